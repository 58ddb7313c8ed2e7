"""Rewrites source so that each call reports the decisions that it takes."""
