"""Visible stand-ins for the imports and names that a file lacks."""
