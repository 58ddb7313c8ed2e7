"""The part of Pathwise that runs inside Pyodide."""
