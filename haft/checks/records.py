"""What is wrong with the records themselves: a file that cannot be read, or ids that do not fit together."""

from collections.abc import Iterable, Iterator, Set
from itertools import chain

from haft.catalog.changes import Changes
from haft.checks.check import Check, Sources
from haft.drift.bindings import keys_among, parse
from haft.findings.finding import Finding, invalid
from haft.records import layout
from haft.records.model import NEWEST_FORMAT, Decision
from haft.trust.case import Case

_RENAME = "replace {} with the new id in every file under .haft/"


class RecordsCheck(Check):
    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._catalog = sources.catalog
        self._by_id: dict[str, list[Finding]] = {}
        self._orphans: set[str] = set()
        """The ids that have a recorded baseline and no decision."""
        self._of_format_2: set[str] = set()
        """The ids of the live decisions that bind a key or have a rule."""
        self._found: list[Finding] = []

    def update(self, changes: Changes) -> Iterable[str]:
        if changes.records:
            self._judge_ids(changes.decisions)
            self._note_format(changes.decisions)
            self._found = [*self._of_files(), *self._of_format(), *self._of_renames(), *chain(*self._by_id.values())]
        return ()

    def findings(self) -> Iterable[Finding]:
        return self._found

    def reads(self, place: str) -> bool:
        return False

    def _judge_ids(self, changed: Set[str]) -> None:
        catalog = self._catalog
        # A fault can be cured by a change to a record with another id, so the known ones are judged again.
        suspects = {*self._unusual(changed), *self._by_id}
        self._by_id = {name: faults for name in suspects if (faults := self._of_id(name))}
        undecided = self._orphans.union(changed).difference(catalog.decisions)
        self._orphans = catalog.ledger.recorded_among(undecided)

    def _unusual(self, names: Set[str]) -> Iterable[str]:
        """Nearly every id belongs to one record and has no annex, and then only a succession can be wrong with it."""
        if self._catalog.succession.is_in_use():
            return names
        records, annexes = self._catalog.records, self._catalog.annexes
        return [name for name in names if len(records.get(name, ())) != 1 or name in annexes]

    def _of_files(self) -> Iterator[Finding]:
        for path in self._catalog.troubled_paths:
            for fault in self._catalog.files[path].faults:
                yield invalid(path, fault.line, fault.cause, fatal=fault.fatal)
        for path, fault in self._catalog.unread:
            yield invalid(path, fault.line, fault.cause, fatal=False)

    def _note_format(self, changed: Set[str]) -> None:
        cases = self._catalog.cases
        # Going through all the cases in their order is much faster than looking each one up.
        suspects = cases if len(changed) >= len(cases) else cases.keys() & self._of_format_2.union(changed)
        self._of_format_2 = {name for name in suspects if _needs_format_2(cases[name])}

    def _of_format(self) -> Iterator[Finding]:
        if self._of_format_2 and self._catalog.config.format < NEWEST_FORMAT:
            has_rules = any(self._catalog.decisions[name].rules for name in self._of_format_2)
            risk = (
                "has rules, which haft 0.1.0 would pass over"
                if has_rules
                else "binds a key, which haft 0.1.0 would misread"
            )
            cause = f"a decision {risk}; write `format = {NEWEST_FORMAT}` here"
            yield invalid(layout.CONFIG, 1, cause, fatal=False)

    def _of_renames(self) -> Iterator[Finding]:
        if not self._orphans:
            return
        for name in self._catalog.named_by_file:
            if finding := self._of_rename(self._catalog.decisions[name]):
                yield finding

    def _of_rename(self, decision: Decision) -> Finding | None:
        """A record with no `id` that is renamed leaves its baseline behind, and its drift with it."""
        ledger = self._catalog.ledger
        if ledger.is_recorded(decision.id):
            return None
        meanings = [parse(binding) for binding in decision.bindings]
        for orphan in sorted(self._orphans):
            if any(each.covers(path) for path in ledger.current(orphan) for each in meanings):
                if layout.is_adr(decision.path):
                    cure = f"{_RENAME.format(orphan)}; if not, run `haft baseline`"
                else:
                    cure = f"add `id: {orphan}` to keep its baseline; if not, give it its own id"
                return invalid(decision.path, decision.line or 1, f"if this was {orphan}, {cure}", decision=decision.id)
        return None

    def _of_id(self, name: str) -> list[Finding]:
        catalog = self._catalog
        records = catalog.records.get(name, [])
        owner = name if name in catalog.decisions else None
        if len(records) > 1:
            first, *twins = records
            pairs = [(first, twins[0]), *((twin, first) for twin in twins)]
            return [
                invalid(record.path, 1, f"the id {name} is also that of {other.path}", decision=owner)
                for record, other in pairs
            ]
        annexes = catalog.annexes.get(name, [])
        is_adr = catalog.unreadable[name] or (owner and layout.is_adr(records[0].path))
        if annexes and not is_adr:
            cause = f"no ADR has the id {name}; if it has another now, {_RENAME.format(name)}"
            return [invalid(annex.path, 1, cause, missing=name) for annex in annexes]
        if owner and catalog.succession.is_in_ring(name):
            cause = "it is superseded by a decision that it supersedes"
            return [invalid(records[0].path, catalog.decisions[name].line or 1, cause, decision=owner)]
        return [] if records else self._of_dangling(name)

    def _of_dangling(self, name: str) -> list[Finding]:
        """The records that name an id which nothing has."""
        catalog = self._catalog
        cause = f"no readable decision has the id {name}; give the whole id"
        found = [
            invalid(item.path, item.decision_line, cause, missing=name)
            for item in catalog.evidence.get(name, ())
            if item.decision_line
        ]
        if layout.holder_id(name) not in catalog.decisions:
            found += [
                invalid(refresh.path, refresh.line, f"no readable record has the id {name}", fatal=False)
                for refresh in catalog.refreshes.get(name, ())
                if refresh.line
            ]
        return found


def _needs_format_2(case: Case) -> bool:
    return not case.retired and bool(case.decision.rules or keys_among(case.decision.bindings))
