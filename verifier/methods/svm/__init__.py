"""A support vector machine on ten features."""
