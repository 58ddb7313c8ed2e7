"""Runs threaded code one thread at a time, in an order that can be chosen and repeated."""
