"""Style change between short units, from the default method's features."""
