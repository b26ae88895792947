"""What makes a symbol's meaning in its file, besides its own text.

`units` cuts a file into statements, and `mentions` reads the names in one. `names` finds what defines a name, and
`changes` what changes it. `goals` joins those into a graph, which `closure` follows from a symbol. `dialects` has a
table for each language.
"""
