"""Questions about a workspace. Nothing here writes a record."""
