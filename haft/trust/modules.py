"""Which files make a directory a module."""

import re

_SOURCE_ENDINGS = frozenset(
    {"py", "pyx", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "go", "rs", "zig", "nim"}
    | {"java", "kt", "scala", "groovy", "clj", "c", "h", "cc", "cpp", "cxx", "hpp", "m", "mm", "swift", "cs", "fs"}
    | {"rb", "php", "pl", "pm", "lua", "r", "jl", "dart", "ex", "exs", "erl", "hs", "ml", "sh", "ps1", "sql", "tf"}
    | {"proto", "sol"}
)
_NOT_OURS = re.compile(
    r"(?:^|/)(?:vendor|vendored|node_modules|bower_components|third[-_]?party|site-packages|\.venv|\.yarn|Pods"
    r"|dist|generated|__generated__)/"
    r"|(?:\.min\.js|\.pb(?:\.gw)?\.(?:go|cc|h)|_pb2(?:_grpc)?\.py|[._](?:gen|generated)\.\w+|\.g\.(?:cs|dart))$"
)


def is_source(path: str) -> bool:
    """Whether a file is source code and, to judge by its path, neither vendored nor generated."""
    _, dot, ending = path.rpartition(".")
    return bool(dot) and ending.lower() in _SOURCE_ENDINGS and not _NOT_OURS.search(path)
