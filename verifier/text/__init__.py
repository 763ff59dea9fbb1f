"""The text layer that every method shares."""
