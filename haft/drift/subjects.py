"""What an entry is about: a file, or one symbol of a file. As a key that is the path, then a NUL and the symbol."""

from haft.drift.bindings import spell
from haft.findings.finding import Finding
from haft.records.model import Entry


def subject(path: str, symbol: str = "") -> str:
    return f"{path}\0{symbol}" if symbol else path


def subject_of(entry: Entry) -> str:
    return f"{entry.path}\0{entry.symbol}" if entry.symbol else entry.path


def found_in(finding: Finding) -> str:
    return subject(finding.path, finding.symbol or "")


def split(key: str) -> tuple[str, str]:
    path, _, symbol = key.partition("\0")
    return path, symbol


def path_of(key: str) -> str:
    return key.partition("\0")[0]


def spelled(key: str) -> str:
    """As a binding has it."""
    return spell(*split(key))
