"""What the hooks tell of rules: each violation once, and again if it was fixed and comes back."""

from collections.abc import Sequence

from blake3 import blake3

from haft.findings.finding import Finding
from haft.findings.kinds import Kind
from haft.queries.violations_brought import Brought
from haft.rules.waivers import Key
from haft.told import Topics

_KNOWN, _LAST_COMMIT = "violations", "last commit's violations"
_MOST_KNOWN = 5000


def take_committed(told: Topics, found: Brought, parents: Sequence[str]) -> tuple[list[Finding], list[Finding]]:
    """The errors and the moves to tell of. Only a commit that replaces the last one, as an amend does, repeats any."""
    take_arrived(told, found, is_same_line=True)
    keys = {finding: f"{parents[0]} {_key(finding)}" for finding in (*found.errors, *found.moved)}
    repeated = told.entries.pop(_LAST_COMMIT, {})
    if keys:
        told.entries[_LAST_COMMIT] = dict.fromkeys(keys.values(), "")
    errors, moved = ([each for each in some if keys[each] not in repeated] for some in (found.errors, found.moved))
    return errors, moved


def take_arrived(told: Topics, found: Brought, *, is_same_line: bool) -> list[Finding]:
    """The errors to tell of. What another branch lacks has not been fixed, so going back and forth repeats none."""
    if is_same_line and found.fixed and _KNOWN in told.entries:
        fixed = {_name(*each) for each in found.fixed}
        told.entries[_KNOWN] = {key: "" for key in told.entries[_KNOWN] if key.partition(" ")[0] not in fixed}
    return told.take_new(_KNOWN, found.errors, _key, most=_MOST_KNOWN)


def _key(finding: Finding) -> str:
    details = finding.violated
    assert details
    path = finding.path if details.has_file else ""
    key = Key(details.rule_kind, details.target, path, finding.kind is Kind.RULE_UNCHECKED)
    return f"{_name(finding.decision or '', key)} {details.number}"


def _name(decision: str, key: Key) -> str:
    return blake3(ascii((decision, *key)).encode()).hexdigest(8)
