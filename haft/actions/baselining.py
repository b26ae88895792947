"""The actions that write baseline files. Only `accept` clears drift."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from haft.actions import entries as filling
from haft.actions import following
from haft.actions.plan import Plan
from haft.checks.drift import DriftCheck
from haft.checks.provisional import needs_no_baseline
from haft.checks.records import RecordsCheck
from haft.drift.bindings import parse
from haft.drift.compare import PROVISIONAL, Comparison, Source
from haft.drift.copies import keep
from haft.drift.ledger import Entries
from haft.drift.lineage import Lineage
from haft.drift.subjects import found_in, path_of, spelled, split, subject, subject_of
from haft.errors import HaftError
from haft.findings.kinds import Kind
from haft.git.content import Version
from haft.queries import explain
from haft.records import layout, splice
from haft.records.baseline_file import write_baselines
from haft.records.model import Baseline, BaselineAction, Decision, Entry

type _Planned = Mapping[str, Sequence[Entry]]


class Widened(NamedTuple):
    """Each list has a decision's id once for each of its symbols."""

    done: list[str]
    left: list[str]
    """This clone lacks the code as it was recorded."""


class Baselining:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._workspace = plan.workspace
        self._workspace.settle(plan.now)
        self.files: list[Baseline] = []
        self.moved: dict[str, str] = {}
        """The moves that `accept` has followed."""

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
        provisional = {
            d.id: _flat(self._workspace.check(DriftCheck).provisional.baseline(d)[1])
            for d in recorded
            if self.source(d)
        }
        if recorded:
            self._write({**fresh, **provisional}, BaselineAction.SNAPSHOT, baselined=True)
        return recorded

    def widen(self, decisions: Iterable[Decision]) -> Widened:
        """Make each baseline that covers only a symbol's own text cover what the symbol used when it was recorded.

        The own text stays as it was recorded, and so does any drift in it.
        """
        rounds: list[dict[str, list[Entry]]] = []
        widened = Widened([], [])
        for decision in decisions:
            comparison = self._workspace.comparisons.get(decision.id)
            keys = comparison.narrow_symbols() if comparison else []
            recorded = self._workspace.catalog.ledger.by_subject(decision.id) if keys else {}
            for key in keys:
                current = {name: recorded[key][name] for name in Lineage(recorded[key]).current()}
                wider = [self._wider(name, entry) for name, entry in current.items() if entry.is_narrow]
                if not all(entry.uses for entry in wider):
                    widened.left.append(decision.id)
                    continue
                widened.done.append(decision.id)
                # A file has one entry for a subject, and merged branches may have left several to be widened.
                rounds += [{} for _ in range(len(wider) - len(rounds))]
                for entries, entry in zip(rounds, wider, strict=False):
                    entries.setdefault(decision.id, []).append(entry)
        for entries in rounds:
            self._write(entries, BaselineAction.SNAPSHOT)
        return widened

    def _wider(self, file_id: str, entry: Entry) -> Entry:
        contents, repo = self._workspace.contents, self._workspace.repo
        used = filling.recorded_uses(contents, entry)
        present = self._workspace.tree.version(entry.path)
        # Content that was accepted and never committed is in no clone, so the present is all there is.
        if not used and present and not repo.objects.shallow and not repo.is_partial:
            used = filling.recorded_uses(contents, replace(entry, blob=present.blob))
        return replace(_again(entry), follows=(file_id,), uses=used)

    def bind(self, decision: Decision, bindings: Sequence[str]) -> None:
        """Snapshot what new bindings bring in. Whatever has an entry, or had drift, stays as it is."""
        if self.source(decision) in PROVISIONAL and needs_no_baseline(decision):
            self._write(self._present({decision.id: self._covered(bindings)}), BaselineAction.SNAPSHOT, baselined=True)
        elif self.source(decision) in PROVISIONAL:
            self.record([replace(decision, bindings=(*decision.bindings, *bindings))])
        elif self.source(decision) is Source.RECORDED:
            comparison = self._workspace.comparisons[decision.id]
            had = comparison.covered | comparison.entries.keys()
            if new := {key for key in self._covered(bindings) - had if _is_free(comparison, key)}:
                self._write(self._present({decision.id: new}), BaselineAction.SNAPSHOT)

    def hand_over(self, old: Comparison, new: Decision) -> None:
        """Give a successor the baseline of the decision that it replaces, so that any drift goes with it."""
        files = {path_of(key) for key in old.covered}
        drifted = {key for key, drift in old.drift.items() if drift.is_error}
        # A file's entry may be there only for its symbols.
        drifted |= {path_of(key) for key in drifted} - old.covered
        carried: list[Entry] = []
        merged: set[str] = set()
        for key, entries in old.entries.items():
            if key not in old.covered and key not in files:
                continue
            if len(entries) > 1 and key not in drifted:
                merged.add(key)
                continue
            # Of several reviews that the code has drifted from, it has to be one that differs from the code.
            present = self._workspace.tree.version(path_of(key))
            entry = next((each for each in entries if not present or each.blob != present.blob), entries[0])
            carried.append(replace(entry, follows=(), lines="", base_lines="", moved_from=None))
        carried += self._present({new.id: merged}, are_judged=True)[new.id]
        self._write({new.id: carried}, BaselineAction.SNAPSHOT, baselined=True)

    def unbind(self, decision: Decision, remaining: Sequence[str], reason: str) -> bool:
        """Restate the entries of what leaves with drift, so that binding it again shows the same drift.

        Returns whether there were any, to store the reason with.
        """
        comparison = self._workspace.comparisons.get(decision.id)
        if not comparison:
            return False
        drifted = comparison.drift_outside(remaining)
        if not reason and (drifted or not comparison.is_known):
            cause = (
                f"{spelled(drifted[0])} has drifted"
                if drifted
                else "this clone cannot tell whether the code has drifted"
            )
            raise HaftError(f"{cause}, and unbinding would hide that", 'Say why, with --reason "..."')
        self.record([decision])
        # Restating several current entries as one would lose their merge.
        restated = [self._restated(comparison, key) for key in drifted if len(comparison.entries_for(key)) < 2]
        if restated:
            self._write({decision.id: restated}, BaselineAction.UNBIND, reason)
        return bool(restated)

    def accept(self, chosen: Mapping[str, Collection[str] | None], reason: str) -> dict[str, list[str]]:
        """Review the present content of some of each decision's subjects, or of all. Returns what was accepted."""
        reviewed, pinned = {}, {}
        for name, keys in sorted(chosen.items()):
            comparison = self._workspace.comparisons[name]
            if not comparison.is_known and keys is not None:
                raise HaftError(
                    f"this clone lacks the baseline of {name}",
                    f"Run `git fetch --unshallow`, or take all its code as it is with `haft accept {name}`",
                )
            if not comparison.is_known:
                pinned[name] = self._covered(comparison.decision.bindings)
            elif due := _due(comparison, keys):
                reviewed[name] = due
        self.record(self._workspace.cases[name].decision for name in reviewed)
        moves = self._moves(reviewed)
        for name, own in moves.items():
            reviewed[name] |= set(own.values())
        for keys_by_decision, baselined in ((reviewed, False), (pinned, True)):
            if keys_by_decision:
                present = {
                    name: _with_origins(own, moves.get(name, {}))
                    for name, own in self._present(keys_by_decision, are_judged=not baselined).items()
                }
                self._write(present, BaselineAction.REVIEW, reason, baselined=baselined)
        for name, own in moves.items():
            self._follow(self._workspace.comparisons[name], own)
        return {name: sorted(keys) for name, keys in sorted({**reviewed, **pinned}.items())}

    def _moves(self, reviewed: Mapping[str, set[str]]) -> dict[str, dict[str, str]]:
        moves: dict[str, dict[str, str]] = {}
        found = [finding for name in reviewed for finding in self._workspace.cases[name].findings]
        for finding in explain.with_moves(self._workspace, found):
            name, key = finding.decision or "", found_in(finding)
            if finding.drift.moved_to and key in reviewed[name]:
                moves.setdefault(name, {})[key] = subject(
                    finding.drift.moved_to, finding.drift.moved_as or finding.symbol or ""
                )
        return moves

    def _follow(self, comparison: Comparison, moves: dict[str, str]) -> None:
        self.moved |= {spelled(old): spelled(new) for old, new in moves.items()}
        if replaced := following.rebind(self._workspace, comparison, moves):
            self._plan.edit(comparison.decision, lambda content: splice.replace_bindings(content, replaced))

    def _covered(self, bindings: Iterable[str]) -> set[str]:
        within = self._workspace.tree.within
        meanings = [parse(binding).among(within) for binding in bindings]
        return {subject(path, meaning.symbol) for meaning in meanings for path in meaning.select(within)}

    def _present(self, subjects: Mapping[str, Collection[str]], *, are_judged: bool = False) -> _Planned:
        tree = self._workspace.tree
        versions: dict[str, Version] = {}
        paths = sorted({path_of(key) for keys in subjects.values() for key in keys})
        for batch in self._plan.batches(paths, are_judged=are_judged):
            versions |= tree.storable(batch)
        keep(tree, versions)

        def entry(path: str, symbol: str) -> Entry:
            version = versions.get(path, Version(""))
            return Entry(path, version.blob, version.hash, symbol=symbol)

        return {name: [entry(*split(key)) for key in keys] for name, keys in subjects.items()}

    def _restated(self, comparison: Comparison, key: str) -> Entry:
        path, symbol = split(key)
        (known,) = comparison.entries_for(key) or (Entry(path, "", symbol=symbol),)
        if known.symbol != symbol:
            return Entry(path, known.blob, known.hash, symbol=symbol)
        return _again(known)

    def _write(self, entries: _Planned, action: BaselineAction, reason: str = "", *, baselined: bool = False) -> None:
        plan, catalog = self._plan, self._workspace.catalog
        if broken := [
            fault for fault in self._workspace.check(RecordsCheck).findings() if layout.is_baseline(fault.path)
        ]:
            raise HaftError(broken[0].message, "A new baseline could hide drift until that file is readable")
        whole = filling.complete(plan, entries.values())
        linked, changes = {}, dict[tuple[Entry, tuple[Entry, ...]], Entry]()
        for name, own in entries.items():
            if name in catalog.decisions:
                catalog.refuse_twins(catalog.decisions[name])
            earlier = catalog.ledger.by_subject(name, self.files)
            linked[name] = [self._linked(whole[entry], _before(entry, earlier), action, changes) for entry in own]
        for file_id, content in write_baselines(
            linked, action, baselined=baselined, author=plan.author, now=plan.now, reason=reason, agent=plan.agent
        ):
            baseline = plan.create(f"{layout.BASELINES}/{file_id}.toml", content)
            assert isinstance(baseline, Baseline)
            self.files.append(baseline)

    def _linked(
        self,
        entry: Entry,
        earlier: dict[str, Entry],
        action: BaselineAction,
        changes: dict[tuple[Entry, tuple[Entry, ...]], Entry],
    ) -> Entry:
        """An entry that follows all the current ones. `changes` spares repeating the work for each decision."""
        if not earlier and action is BaselineAction.SNAPSHOT:
            return entry
        lineage = Lineage(earlier)
        # An entry that names what it follows replaces that one alone.
        current = list(entry.follows) or lineage.current()
        if (key := (entry, tuple(earlier.values()))) not in changes:
            followed = {name: earlier[name] for name in current}
            changes[key] = filling.with_change(self._workspace.contents, entry, lineage, followed)
        return replace(changes[key], follows=tuple(current))


def _again(entry: Entry) -> Entry:
    """What an entry says of its subject, without how it came about."""
    used = entry.uses and replace(entry.uses, lines=())
    return Entry(entry.path, entry.blob, entry.hash, symbol=entry.symbol, fingerprint=entry.fingerprint, uses=used)


def _with_origins(entries: Sequence[Entry], moves: Mapping[str, str]) -> list[Entry]:
    origins = {new: split(old) for old, new in moves.items()}
    return [replace(entry, moved_from=origins.get(subject_of(entry))) for entry in entries]


def _before(entry: Entry, earlier: Mapping[str, dict[str, Entry]]) -> dict[str, Entry]:
    """The entries that a new one carries on, also from where it has moved."""
    old = earlier.get(subject(*entry.moved_from), {}) if entry.moved_from else {}
    return old | earlier.get(subject_of(entry), {})


def _flat(entries: Entries) -> list[Entry]:
    return [entry for known in entries.values() for entry in known]


def _is_free(comparison: Comparison, key: str) -> bool:
    """Whether a snapshot would hide no drift. A symbol of a file that has drifted is compared with that file."""
    path = path_of(key)
    return (
        key == path
        or (path not in comparison.entries and path not in comparison.covered)
        or (path in comparison.covered and path not in comparison.drift)
    )


def _due(comparison: Comparison, keys: Collection[str] | None) -> set[str]:
    """The subjects with drift, among some or all.

    Of reviews that could not be merged each is clean. To name such a subject settles which of them holds.
    """
    drifted = {key for key, drift in comparison.drift.items() if drift.kind is not Kind.UNMATCHED_BINDING}
    if keys is None:
        return drifted
    named = comparison.covered.intersection(keys)
    contested = (key for key in named if len({entry.blob for entry in comparison.entries.get(key, ())}) > 1)
    return drifted.intersection(keys).union(key for key in contested if comparison.merged(key) is None)
