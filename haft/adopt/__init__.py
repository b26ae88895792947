"""Proposes bindings for decisions that have none, or whose own are too wide, and tries each on the history."""
