"""Works out the shape of each parameter from annotations, defaults, docstrings and use."""
