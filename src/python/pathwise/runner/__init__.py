"""Runs a test file under pytest: once for results and coverage, once for traces."""
