"""Judges the rules of decisions: which files each covers, what it finds there, and what is waived."""
