"""Chooses inputs that tell a function from its likely wrong versions."""
