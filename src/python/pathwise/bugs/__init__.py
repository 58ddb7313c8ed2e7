"""Searches beyond the paths: for a bug in one function, or for a difference between two."""
