"""Runs a test file under pytest, for its results, its coverage and its traces."""
