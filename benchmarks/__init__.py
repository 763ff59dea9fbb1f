"""Peers, timings and accuracy tables. Not installed."""
