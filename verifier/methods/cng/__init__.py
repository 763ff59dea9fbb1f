"""Ensembles of Common N-Gram classifiers."""
