"""Python's own parser, as the judge of what is Python. It runs nothing that it reads."""

lazy import ast
lazy import warnings

_MODULE = "haft_parsed_source"


def parse(source: bytes) -> ast.Module | None:
    """None if it is not Python, or nests too deeply for the parser."""
    # Unlike `catch_warnings`, a filter for one module does not disturb other threads.
    warnings.filterwarnings("ignore", module=_MODULE)
    try:
        return ast.parse(source, module=_MODULE)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None
