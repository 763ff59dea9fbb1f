"""Training, cross-validation, and rebuilding the bundled models."""
