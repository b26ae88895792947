"""Python's own parser, as the judge of what is Python. It runs nothing that it reads."""

lazy import ast
lazy import warnings

_MODULE = "haft_parsed_source"


def refused_line(source: bytes) -> int | None:
    """The line at which Python refuses a source. Compiling finds what parsing does not, such as a stray `return`."""
    _silence()
    try:
        compile(source, _MODULE, "exec", dont_inherit=True, optimize=0, module=_MODULE)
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
