"""The parts of the JSON that several commands print. A type that one module of commands uses is defined there.

docs/schema.json is generated from these types, and takes its descriptions from their docstrings.
Defining a Struct costs start-up time, so each module here holds only types that are needed together.
"""
