"""Fingerprints and symbols, from syntax trees."""
