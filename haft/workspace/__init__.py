"""The engine, which holds one checkout and keeps it current, and the actions that write to it."""
