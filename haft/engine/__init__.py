"""One checkout kept current: what changed, and who is told of it."""
