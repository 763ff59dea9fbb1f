"""Parsers for chat exports and transcripts. Each returns `Message` records."""
