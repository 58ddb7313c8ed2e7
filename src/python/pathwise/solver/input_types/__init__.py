"""The types of value that the solver can make, write and assert on. `registry.py` lists them."""
