"""The part of Pathwise that runs the user's code. It is shipped inside Pyodide, and tested natively too."""
