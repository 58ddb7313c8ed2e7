"""The kinds of value that an input is made of: how to make, vary, build and write each."""
