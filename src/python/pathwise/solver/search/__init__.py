"""Runs inputs against the probed source, and steers them towards the goals."""
