"""Runs the scenarios of a net against a subject, on a loop with a virtual clock."""
