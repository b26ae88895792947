"""haft keeps engineering decisions honest."""

lazy import os

from haft.system import bare

__version__ = "0.1.0"


def build() -> str:
    """Name this installation: its version, then when it was installed.

    A daemon or a cache serves only the build that made it, since two installs
    from a git URL can share a version and differ in their code.
    """
    return f"{__version__}+{bare.stat(__file__).st_mtime_ns}"


def shipped(folder: str, name: str) -> str:
    """The text of a hook or a unit. A wheel has those inside the package, and a source checkout beside it."""
    package = os.path.dirname(os.path.abspath(__file__))
    inside = os.path.join(package, "shipped")
    with open(os.path.join(inside if os.path.isdir(inside) else os.path.dirname(package), folder, name), "rb") as file:
        return file.read().decode()
