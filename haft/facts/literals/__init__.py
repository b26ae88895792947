"""The literal values that a file gives its symbols and keys. `values.py` is the way in. Nothing is executed."""
