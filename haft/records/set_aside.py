"""Tells by its path a file that a team did not write as part of its product.

A name such as `vendor` or `example` can also be a part of the product, as in `com/example/`. In doubt, it is.
"""

import re
from functools import lru_cache

ANYWHERE = (
    "node_modules|bower_components|site-packages|\\.venv|\\.yarn|_vendor|_?vendored|_?third[-_]?party|3rd[-_]?party"
    "|__generated__|_?generated|generated-sources|__fixtures__|testdata|test[-_]data|test[-_]?fixtures"
)
"""The names of folders that are not a team's own, at whatever depth."""
_NEAR_THE_TOP = "vendor|examples?|samples?|fixtures?|dist|venv"
_ABOVE_THOSE = "docs?|tests?|specs?|__tests__|e2e|static|assets|public"
_DIRECTORY = (
    rf"(?i)(?:^|/)(?:{ANYWHERE})/"
    rf"|^(?:(?:packages|crates|libs|apps|services|modules)/[^/]+/)?(?:(?:{_NEAR_THE_TOP})|src/vendor)/"
    rf"|(?:^|/)(?:{_ABOVE_THOSE})/(?:(?!java/|kotlin/)[^/]+/)*?(?:{_NEAR_THE_TOP})/"
)
_GENERATED_ENDINGS = (
    *(".min.js", ".min.css", ".bundle.js", ".pnp.cjs", ".pnp.loader.mjs"),
    *("_pb2.py", "_pb2.pyi", "_pb2_grpc.py", ".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", "_pb.js", "_pb.ts", "_pb.rb"),
    *(
        ".generated.ts",
        ".generated.js",
        ".generated.cs",
        "_generated.go",
        ".gen.ts",
        ".gen.go",
        ".g.cs",
        ".Designer.cs",
    ),
)


def is_set_aside(path: str) -> bool:
    """Whether a file is vendored or generated, or is an example or a test fixture."""
    return path.endswith(_GENERATED_ENDINGS) or _is_directory_set_aside(path.rpartition("/")[0])


@lru_cache(maxsize=1 << 14)
def _is_directory_set_aside(directory: str) -> bool:
    return re.search(_DIRECTORY, directory + "/") is not None
