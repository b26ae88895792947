"""The change since the baseline, as a diff."""

from msgspec import Struct

from haft.drift import line_ends, lines, uses
from haft.drift.compare import Comparison
from haft.drift.contents import Contents, excerpt
from haft.drift.subjects import found_in, split
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.kinds import DRIFT, Kind
from haft.git.content import Version
from haft.queries import explain
from haft.syntax.uses.model import Pieces, digests, joined
lazy from haft.git.objects import hunks


class Change(Struct, frozen=True):
    """How one file or symbol differs from one baseline version. It has a finding for each decision."""

    findings: list[Finding]

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def key(self) -> str:
        return found_in(self.first)

    @property
    def decisions(self) -> list[str]:
        return [finding.decision or "" for finding in self.findings]


def changes(workspace: Workspace, chosen: dict[str, set[str] | None]) -> list[Change]:
    """`chosen` has, for each decision, the subjects that are wanted, or None for all."""
    found = [
        finding
        for name, keys in sorted(chosen.items())
        for finding in workspace.cases[name].findings
        if finding.kind in DRIFT and (keys is None or found_in(finding) in keys)
    ]
    grouped: dict[tuple[str, tuple[str, ...]], Change] = {}
    for finding in explain.with_commits(workspace, explain.with_moves(workspace, found)):
        key = found_in(finding)
        blobs = tuple(entry.blob for entry in workspace.comparisons[finding.decision or ""].entries_for(key))
        grouped.setdefault((key, blobs), Change([])).findings.append(finding)
    return [grouped[key] for key in sorted(grouped)]


def patch(workspace: Workspace, change: Change) -> tuple[str, str]:
    """The hunks of a change, or else why there are none to show. A move is compared with where it went."""

    finding, comparison = change.first, workspace.comparisons[change.decisions[0]]
    path, symbol = finding.drift.moved_to or finding.path, finding.drift.moved_as or finding.symbol or ""
    now = workspace.tree.version(path)
    if symbol and now and not workspace.contents.shape(path, now).fingerprint:
        symbol = ""  # It does not parse, so the whole file is shown.
    is_gone = now is None or (finding.kind is Kind.SYMBOL_MISSING and not finding.drift.moved_to)
    new = b"" if is_gone or now is None else _text(workspace, path, now, symbol)
    old = (
        b""
        if finding.kind is Kind.ADDED
        else _baseline_text(workspace, comparison, change.key, symbol and (finding.symbol or ""), new)
    )
    is_wide = finding.kind is Kind.MODIFIED and symbol and not comparison.is_narrow(change.key)
    if is_wide and now and old is not None and new is not None:
        old, new = _with_uses(workspace.contents, comparison, change.key, now, (old, new))
    if new is None:
        return "", "the file cannot be read, or is larger than 1 MiB"
    if old is None:
        return "", "the baseline's content is not in this clone, or is larger than 1 MiB"
    if old and old == new and finding.kind is Kind.MODIFIED and finding.is_drift and now:
        blobs = [entry.blob for entry in comparison.entries_for(change.key) if entry.blob]
        if line_ends.have_changed(workspace.tree, path, blobs, now, is_same_text=not symbol):
            return "", "only the file's line ends have changed, and git will not convert them back"
    text = hunks(old, new)
    return (
        (text, "")
        if text
        else ("", "the file is binary" if text is None else "the content is the same" if old else "it is empty")
    )


def _with_uses(
    contents: Contents, comparison: Comparison, key: str, now: Version, own: tuple[bytes, bytes]
) -> tuple[bytes, bytes]:
    """A symbol's text before and after, with the code that it uses wherever that differs."""
    path, symbol = split(key)
    present = contents.uses(path, now, symbol) or {}
    versions = (Version(entry.blob) for entry in comparison.entries_for(key) if entry.blob)
    recorded = {version: pieces for version in versions if (pieces := contents.uses(path, version, symbol))}
    if not recorded:
        return own
    merged = comparison.merged(key)
    first = next(iter(recorded))
    allowed = (merged and merged.uses) or uses.allowed_by(digests(recorded[first]).items(), {})
    changed, others = uses.compare(contents, path, now, present, allowed)
    # A name that the symbol merely stopped using would look as if it had been deleted.
    new_text = contents.text(path, now) or b""
    gone = [name for name in others if _lines(contents, path, first, recorded[first], [name]) not in new_text]
    names = [*changed, *(name for name in others if name in present or name in gone)]
    if not merged:
        return (
            _lines(contents, path, first, recorded[first], names, symbol),
            _lines(contents, path, now, present, names, symbol),
        )
    old, new = own
    for name in names:
        accepted = allowed[name].digests if name in allowed else frozenset()
        holders = [version for version, pieces in recorded.items() if digests(pieces).get(name) in accepted]
        holder = (holders or [first])[0]
        old += _lines(contents, path, holder, recorded[holder], [name])
        new += _lines(contents, path, now, present, [name])
    return old, new


def _lines(
    contents: Contents, path: str, version: Version, pieces: Pieces, names: list[str], symbol: str = ""
) -> bytes:
    """The lines of some pieces and perhaps of a symbol, in the order of the file."""
    spans = [span for name in names if name in pieces for span in pieces[name].spans]
    if symbol and (part := contents.shape(path, version).find(symbol)):
        spans += part.spans
    return excerpt((contents.text(path, version) or b"").split(b"\n"), joined(spans))


def _text(workspace: Workspace, path: str, version: Version, symbol: str) -> bytes | None:
    if path in workspace.tree.submodules:
        return f"Subproject commit {version.blob}\n".encode()
    return workspace.contents.text(path, version, symbol)


def _baseline_text(
    workspace: Workspace, comparison: Comparison, key: str, symbol: str, new: bytes | None
) -> bytes | None:
    path = split(key)[0]
    texts = [_text(workspace, path, Version(entry.blob), symbol) for entry in comparison.entries_for(key) if entry.blob]
    if (merged := comparison.merged(key)) is None:
        return next((text for text in texts if text is not None), None)
    # The merge is known only as hashes, and each of its lines is in some version that this clone may have.
    known = {
        digest: line
        for text in (new, *texts)
        if text
        for digest, line in zip(lines.hash_lines(text) or (), lines.split(text), strict=False)
    }
    return b"".join(known.get(digest, b"(an accepted line that this clone does not have)\n") for digest in merged.lines)
