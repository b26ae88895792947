"""Git hooks, and what they tell."""
