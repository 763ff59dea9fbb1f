"""People's own files, one module for each type."""
