"""Bindings, baselines, and the difference between a baseline and the code."""
