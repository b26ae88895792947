"""Pure functions of records and a time."""
