"""Which files have a syntax tree. Importing this loads no parser."""

LARGEST = 1 << 20
"""A file of more bytes than this is not parsed."""

# Raise this when a change to the walk or to a table changes any fingerprint.
_ALGORITHM = 1

# The series that pyproject.toml holds each grammar to, and the endings of its files.
_LANGUAGES = {
    "python": ("0.25", "py pyi pyw"),
    "javascript": ("0.25", "js jsx mjs cjs"),
    "typescript": ("0.23", "ts mts cts"),
    "tsx": ("0.23", "tsx"),
    "go": ("0.25", "go"),
    "rust": ("0.24", "rs"),
    "java": ("0.23", "java"),
    "c": ("0.24", "c"),
    "cpp": ("0.23", "cc cpp cxx c++ hh hpp hxx h++ C H"),
    "header": ("0.24+0.23", "h"),
    "csharp": ("0.25", "cs"),
    "ruby": ("0.23", "rb rake gemspec"),
}
_BY_ENDING = {ending: language for language, (_, endings) in _LANGUAGES.items() for ending in endings.split()}


def language_of(path: str) -> str | None:
    """A `.h` file is a `header`: it is C++ or C, and only parsing tells which."""
    _, dot, ending = path.rpartition(".")
    return _BY_ENDING.get(ending) if dot else None


def version(language: str) -> str:
    """What stands before the colon in this language's fingerprints. Those of two versions cannot be compared."""
    return f"{_ALGORITHM}-{language}-{_LANGUAGES[language][0]}"
