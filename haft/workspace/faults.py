"""What is wrong with the records themselves: a file that cannot be read, or ids that do not fit together."""

from haft.drift.bindings import scope
from haft.records import layout
from haft.records.model import Decision
from haft.trust.findings import Finding, invalid
from haft.workspace.catalog import Catalog

_RENAME = "replace {} with the new id in every file under .haft/"


class Faults:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._troubled: set[str] = set()
        self._orphans: set[str] = set()
        """The ids that have a recorded baseline and no decision."""

    def findings(self) -> list[Finding]:
        catalog = self._catalog
        suspects = self._troubled | catalog.take_suspects()
        by_id = {name: faults for name in suspects if (faults := self._of_id(name))}
        self._troubled = set(by_id)
        self._orphans = {
            name
            for name in self._orphans | suspects
            if name not in catalog.decisions and catalog.ledger.is_recorded(name)
        }
        found = [
            invalid(path, problem.line, problem.message, fatal=problem.fatal)
            for path in catalog.troubled_paths
            for problem in catalog.files[path].problems
        ]
        if self._orphans:
            found += filter(None, (self._of_rename(catalog.decisions[name]) for name in catalog.named_by_file))
        return found + [fault for faults in by_id.values() for fault in faults]

    def _of_rename(self, decision: Decision) -> Finding | None:
        """A record with no `id` that is renamed leaves its baseline behind, and its drift with it."""
        ledger = self._catalog.ledger
        if ledger.is_recorded(decision.id):
            return None
        scopes = [scope(binding) for binding in decision.bindings]
        for orphan in sorted(self._orphans):
            if any(each.covers(path) for path in ledger.current(orphan) for each in scopes):
                if layout.is_adr(decision.path):
                    cure = f"{_RENAME.format(orphan)}; if not, run `haft baseline`"
                else:
                    cure = f"add `id: {orphan}` to keep its baseline; if not, give it its own id"
                return invalid(decision.path, 1, f"if this was {orphan}, {cure}", decision=decision.id)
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
        if is_adr and len(annexes) > 1:
            return [invalid(annex.path, 1, f"{name} has an annex already") for annex in annexes[1:]]
        if annexes and not is_adr:
            cause = f"no ADR has the id {name}; if it has another now, {_RENAME.format(name)}"
            return [invalid(annex.path, 1, cause) for annex in annexes]
        if owner and catalog.succession.is_in_ring(name):
            return [invalid(records[0].path, 1, "it is superseded by a decision that it supersedes", decision=owner)]
        return [] if records else self._of_dangling(name)

    def _of_dangling(self, name: str) -> list[Finding]:
        """The records that name an id which nothing has."""
        catalog = self._catalog
        found = [
            invalid(item.path, item.decision_line, f"no readable decision has the id {name}; give the whole id")
            for item in catalog.evidence.get(name, ())
            if item.decision_line
        ]
        if name.rpartition("@")[0] not in catalog.decisions:
            found += [
                invalid(refresh.path, refresh.line, f"no readable record has the id {name}", fatal=False)
                for refresh in catalog.refreshes.get(name, ())
                if refresh.line
            ]
        return found
