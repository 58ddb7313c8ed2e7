"""Keeps a test from touching, or depending on, the machine that it runs on."""
