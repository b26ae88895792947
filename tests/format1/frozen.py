"""The frozen samples. A leading dot in a name is stored as `dot-`, so no tool takes them for this project's own."""

from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"


def files(group):
    """The content of each file in a group, by the path at which haft has it."""
    found = (file for file in sorted((SAMPLES / group).rglob("*")) if file.is_file())
    return {file.relative_to(SAMPLES / group).as_posix().replace("dot-", "."): file.read_bytes() for file in found}


def keep(group, path, content):
    file = SAMPLES / group / f"/{path}".replace("/.", "/dot-")[1:]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
