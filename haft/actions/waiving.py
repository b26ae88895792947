"""The action that waives today's violations of a decision's rules."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from haft.actions.plan import Plan
from haft.actions.refreshing import refuse_past
from haft.checks.rules import RulesCheck
from haft.records import dates
from haft.records.compose import Item, block
from haft.records.model import Decision, Record, RefreshAction, Subject
from haft.rules.violation import Violation
from haft.rules.waivers import Key
lazy from haft.rules import pairs

_BYTES_IN_A_FILE = 400_000


class Waiver(NamedTuple):
    records: list[Record]
    violations: int


def waive_broken(plan: Plan, decision: Decision, until: int, reason: str) -> Waiver:
    refuse_past(plan, until)
    present = _present(plan, decision)
    keys = sorted(present)
    entries = [_entry(plan, key, present[key]) for batch in plan.batches(keys) for key in batch]
    title = f"Violations waived until {dates.expiry(until)}"
    records = [
        plan.add_refresh(
            RefreshAction.WAIVE_BROKEN, [decision.id], title, reason, until=dates.expiry(until), violations=part
        )
        for part in _parts(entries)
    ]
    return Waiver(records, sum(violation.count for violation in present.values()))


def _present(plan: Plan, decision: Decision) -> dict[Key, Violation]:
    check = plan.workspace.check(RulesCheck)
    present: dict[Key, Violation] = {}
    for rule in decision.rules:
        for violation in check.trial(rule).violations():
            key = Key.of(rule.kind, violation)
            if key not in present or present[key].count < violation.count:
                present[key] = violation
    return present


def _entry(plan: Plan, key: Key, violation: Violation) -> Item:
    tree = plan.workspace.tree
    version = tree.version(key.path)
    has_lines = version and not key.is_unchecked and key.kind.subject is not Subject.PATH
    lines = pairs.line_texts(tree, violation, version) if has_lines else []
    return {
        "rule": key.kind,
        "target": key.target,
        # A name that is not UTF-8 cannot be stored, and such a file is known by its hash alone.
        "path": os.fsencode(key.path).decode(errors="replace"),
        "count": violation.count,
        "unchecked": "true" if key.is_unchecked else "",
        "hash": tree.hash(version) if version else "",
        "lines": " ".join(pairs.digests(lines)),
    }


def _parts(entries: Sequence[Item]) -> Iterator[list[Item]]:
    """A record has a size limit, so a large waiver spans several."""
    part: list[Item] = []
    size = 0
    for entry in entries:
        if size > _BYTES_IN_A_FILE:
            yield part
            part, size = [], 0
        part.append(entry)
        size += len(block([entry], "  ").encode())
    if part:
        yield part
