"""Find what a document carries that its writer did not compose. `extraction.py` runs the rules in order."""
