"""Repositories, objects and work trees. No other package imports pygit2 or runs git."""
