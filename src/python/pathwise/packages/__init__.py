"""Other people's packages: choosing their versions, unpacking them, and fitting them to the sandbox."""
