"""The records of a checkout: read, filed by id, and kept current."""
