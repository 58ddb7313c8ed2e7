"""Runs tests against variants of the source."""
