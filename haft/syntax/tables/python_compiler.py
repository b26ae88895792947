"""Python's own parser, as the judge of what is Python. It runs nothing that it reads."""

lazy import ast
lazy import symtable
lazy import warnings

_MODULE = "haft_parsed_source"


def refused_line(source: bytes) -> int | None:
    """The line at which Python refuses a source.

    This is the compiler up to its table of names. Generating code would double the time, and what only that refuses,
    such as a `return` outside a function, shows in the tree.
    """
    _silence()
    try:
        # It takes bytes as `compile` does, and so heeds a declared encoding.
        symtable.symtable(source, _MODULE, "exec", module=_MODULE)  # type: ignore[arg-type]
    except SyntaxError as error:
        return error.lineno or 1
    except ValueError, RecursionError, MemoryError, SystemError:
        return 1
    return None


def parse(source: bytes) -> ast.Module | None:
    """None if it is not Python, or nests too deeply for the parser."""
    _silence()
    try:
        return ast.parse(source, module=_MODULE)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


def _silence() -> None:
    # Unlike `catch_warnings`, a filter for one module does not disturb other threads.
    warnings.filterwarnings("ignore", module=_MODULE)
