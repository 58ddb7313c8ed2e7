"""Finds an input for each path of a function, and writes it down as a test."""
