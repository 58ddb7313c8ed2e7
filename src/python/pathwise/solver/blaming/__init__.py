"""Decides whether what went wrong is the fault of the code, or of the input."""
