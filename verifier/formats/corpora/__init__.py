"""Corpora, collections, truth and answers."""
