"""Writes the next ADR of a log as its neighbours are written, and words the change of status in an old one."""
