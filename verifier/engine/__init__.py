"""Models, the catalog of bundled ones, and the way from log-odds to results."""
