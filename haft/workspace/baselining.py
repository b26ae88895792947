"""The actions that write baseline files. Only `accept` clears drift."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from haft.drift.bindings import scope
from haft.drift.compare import PROVISIONAL, Comparison, Source
from haft.drift.kept import keep
from haft.drift.ledger import Entries, Ledger
from haft.errors import HaftError
from haft.git.content import Version
from haft.records import layout
from haft.records.baseline_file import write_baselines
from haft.records.model import Action, Baseline, Decision, Entry
from haft.workspace.plan import Plan

_Planned = Mapping[str, Sequence[Entry]]


class Baselining:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._workspace = plan.workspace
        self._workspace.settle(plan.now)
        self._planned = Ledger()
        self.files: list[Baseline] = []

    def source(self, decision: Decision) -> Source | None:
        comparison = self._workspace.comparisons.get(decision.id)
        return comparison.source if comparison else None

    def record(self, decisions: Iterable[Decision]) -> list[Decision]:
        """Give decisions a recorded baseline, and return those that needed and got one.

        One that is not implemented yet gets the present code. A provisional baseline is recorded as it
        stands, drift and all. An unknown one is left unknown.
        """
        recorded = [decision for decision in decisions if self.source(decision) in {None, *PROVISIONAL}]
        fresh = self._present({d.id: self._covered(d.bindings) for d in recorded if not self.source(d)})
        provisional = {d.id: self._workspace.provisional.baseline(d)[1] for d in recorded if self.source(d)}
        if recorded:
            self._write({**fresh, **self._hashed(provisional)}, Action.SNAPSHOT, baselined=True)
        return recorded

    def bind(self, decision: Decision, bindings: Sequence[str]) -> None:
        """Snapshot the files that new bindings bring in. One that has an entry, or had drift, stays as it is."""
        if self.source(decision) in PROVISIONAL:
            self.record([replace(decision, bindings=(*decision.bindings, *bindings))])
        elif self.source(decision) is Source.RECORDED:
            comparison = self._workspace.comparisons[decision.id]
            if new := self._covered(bindings) - comparison.covered - comparison.entries.keys():
                self._write(self._present({decision.id: new}), Action.SNAPSHOT)

    def unbind(self, decision: Decision, remaining: Sequence[str], reason: str) -> bool:
        """Keep the entries of the files that leave, so that binding them again shows the same drift.

        Returns whether there were any, to store the reason with.
        """
        comparison = self._workspace.comparisons.get(decision.id)
        if not comparison:
            return False
        scopes = [comparison.scope(binding) for binding in remaining]
        leaving = sorted(path for path in comparison.covered if not any(each.covers(path) for each in scopes))
        drifted = [path for path in leaving if path in comparison.drift]
        if not reason and (drifted or comparison.source is Source.UNKNOWN):
            cause = f"{drifted[0]} has drifted" if drifted else "this clone cannot tell whether the code has drifted"
            raise HaftError(f"{cause}, and unbinding would hide that", 'Say why, with --reason "..."')
        self.record([decision])
        if reason and leaving:
            restated = {path: comparison.entries.get(path) or (Entry(path, ""),) for path in leaving}
            self._write(self._hashed({decision.id: restated}), Action.UNBIND, reason)
        return bool(leaving)

    def accept(self, chosen: Mapping[str, Collection[str] | None], reason: str) -> dict[str, list[str]]:
        """Review the present content of some decisions' paths, or of all their paths. Returns what was accepted."""
        reviewed, pinned = {}, {}
        for name, paths in sorted(chosen.items()):
            comparison = self._workspace.comparisons[name]
            if comparison.source is Source.UNKNOWN and paths is not None:
                raise HaftError(
                    f"this clone lacks the baseline of {name}",
                    f"Run `git fetch --unshallow`, or take all its code as it is with `haft accept {name}`",
                )
            if comparison.source is Source.UNKNOWN:
                pinned[name] = self._covered(comparison.decision.bindings)
            elif due := {path for path in _unsettled(comparison) if paths is None or path in paths}:
                reviewed[name] = due
        self.record(self._workspace.cases[name].decision for name in reviewed)
        for paths_by_decision, baselined in ((reviewed, False), (pinned, True)):
            if paths_by_decision:
                self._write(self._present(paths_by_decision), Action.REVIEW, reason, baselined=baselined)
        return {name: sorted(paths) for name, paths in sorted({**reviewed, **pinned}.items())}

    def _covered(self, bindings: Iterable[str]) -> set[str]:
        within = self._workspace.tree.within
        return {path for binding in bindings for path in scope(binding, within).select(within)}

    def _present(self, paths: Mapping[str, Collection[str]]) -> _Planned:
        tree = self._workspace.tree
        versions: dict[str, Version] = {}
        for batch in self._plan.batches(sorted({path for own in paths.values() for path in own})):
            versions |= tree.storable(batch)
        keep(tree, versions)
        entries = {path: Entry(path, version.blob, version.hash) for path, version in versions.items()}
        return {name: [entries.get(path) or Entry(path, "") for path in own] for name, own in paths.items()}

    def _hashed(self, baselines: Mapping[str, Entries]) -> _Planned:
        """Entries from the history have only blob ids so far."""
        flat = {name: [entry for known in entries.values() for entry in known] for name, entries in baselines.items()}
        blobs = sorted({entry.blob for own in flat.values() for entry in own if entry.blob and not entry.hash})
        hashes = {
            blob: self._workspace.tree.hash(Version(blob)) for batch in self._plan.batches(blobs) for blob in batch
        }
        return {
            name: [Entry(entry.path, entry.blob, entry.hash or hashes.get(entry.blob, "")) for entry in own]
            for name, own in flat.items()
        }

    def _write(self, entries: _Planned, action: Action, reason: str = "", *, baselined: bool = False) -> None:
        catalog = self._workspace.catalog
        if broken := [fault for fault in catalog.faults() if layout.is_baseline(fault.path)]:
            raise HaftError(broken[0].message, "A new baseline could hide drift until that file is readable")
        following = {}
        for name, own in entries.items():
            if name in catalog.decisions:
                catalog.refuse_twins(catalog.decisions[name])
            holders = catalog.ledger.holders(name) | self._planned.holders(name)
            following[name] = [replace(entry, follows=holders.get(entry.path, ())) for entry in own]
        plan = self._plan
        for file_id, content in write_baselines(
            following, action, baselined=baselined, author=plan.author, now=plan.now, reason=reason
        ):
            baseline = plan.create(f"{layout.BASELINES}/{file_id}.toml", content)
            assert isinstance(baseline, Baseline)
            self._planned.add(baseline)
            self.files.append(baseline)


def _unsettled(comparison: Comparison) -> set[str]:
    """The paths with drift, and those for which merged branches have left more than one version current."""
    contested = {path for path, entries in comparison.entries.items() if len({entry.blob for entry in entries}) > 1}
    return comparison.drift.keys() | (contested & comparison.covered)
