"""A change since the baseline, as text."""

from collections.abc import Iterator

from haft.cli import findings_text
from haft.cli.terminal import Terminal, inert_lines
from haft.findings.finding import Finding
from haft.findings.kinds import Kind

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def hunk_lines(terminal: Terminal, hunks: str, note: str) -> Iterator[str]:
    if note:
        yield f"{findings_text.INDENT}({note})"
    for line in inert_lines(hunks) if hunks else ():
        yield terminal.paint(line, _COLOURS[line[0]]) if line[:1] in _COLOURS else line


def is_whole_file(finding: Finding) -> bool:
    """Whether its diff is a file's worth of plus or minus signs."""
    return not (finding.kind is Kind.MODIFIED or finding.drift.moved_to or finding.symbol)
