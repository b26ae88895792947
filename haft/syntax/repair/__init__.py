"""Keeps a parse error within the statement that holds it."""
