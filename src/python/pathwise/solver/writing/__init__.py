"""Turns an input into a test whose assertions hold on every run."""
