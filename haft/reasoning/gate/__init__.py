"""The verification gate for a verdict document."""
