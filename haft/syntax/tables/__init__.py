"""One table for each language: what its formatter may change, and what its symbols are."""
