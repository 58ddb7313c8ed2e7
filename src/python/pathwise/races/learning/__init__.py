"""Finds what a class offers, and learns what its calls do when they come one at a time."""
