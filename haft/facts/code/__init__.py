"""The imports and the calls of a source file, from its text alone."""
