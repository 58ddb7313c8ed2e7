"""Inputs that cut the focal function off from the rest of its library, for branches that no other input reaches."""
