"""Hypotheses and their evidence, under `.fpf/`."""
