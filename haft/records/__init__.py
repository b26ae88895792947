"""Text to typed records and back. docs/format.md describes the text."""
