"""Functions that a framework calls, and that a test therefore reaches through its runner or its client."""
