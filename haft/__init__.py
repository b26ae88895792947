"""haft keeps engineering decisions honest."""

import os

__version__ = "0.1.0"


def build() -> str:
    """Name this installation: its version, then when it was installed.

    A daemon or a cache serves only the build that made it, since two installs
    from a git URL can share a version and differ in their code.
    """
    return f"{__version__}+{os.stat(__file__).st_mtime_ns}"
