"""The records of one checkout, by id and by what they refer to."""

from collections import Counter
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from haft.catalog.filing import Filing
from haft.catalog.succession import Succession
from haft.drift.compare import Source
from haft.drift.index import BindingIndex
from haft.drift.ledger import Ledger
from haft.errors import HaftError
from haft.records import layout
from haft.records.model import (
    Annex,
    Baseline,
    Config,
    Decision,
    Document,
    Evidence,
    Gate,
    Parsed,
    Record,
    Refresh,
    RefreshAction,
)
from haft.trust.case import Case, open_case
from haft.wording import listed

_CANDIDATES_NAMED = 8


class Catalog:
    def __init__(self) -> None:
        self.config = Config()
        self.ledger = Ledger()
        self.files: dict[str, Parsed] = {}
        self.decisions: dict[str, Decision] = {}
        """Of two that share an id the first by path, so that its drift is still seen."""
        self.cases: dict[str, Case] = {}
        """What the records say of each decision. No check has had a part in these."""
        self.unreadable: Counter[str] = Counter()
        """How many decisions that cannot be read seem to have each id."""
        self.records = Filing[Record]()
        self.evidence = Filing[Evidence]()
        """By the decisions that it names."""
        self.refreshes = Filing[Refresh]()
        """By their targets."""
        self.annexes = Filing[Annex]()
        """By their ADR's id."""
        self.gates = Filing[Gate]()
        """By their target."""
        self.documents: dict[str, Document] = {}
        self.succession = Succession(self.decisions, self.refreshes)
        self.troubled_paths: set[str] = set()
        self.named_by_file: set[str] = set()
        """The decisions whose id changes with their file's name."""
        self._naming = Filing[Decision]()
        """For an id, the decisions that have it attached."""
        self._adrs: dict[str, dict[str, Parsed]] = {}
        """By their file's name, which two folders can share, and then by path."""
        self._index: BindingIndex | None = None

    @property
    def index(self) -> BindingIndex:
        """It is built at its first use, since most commands that run without the daemon have none for it."""
        if self._index is None:
            self._index = BindingIndex()
            for decision in self.decisions.values():
                self._index.set(decision.id, decision.bindings)
        return self._index

    def reopen_cases(self, names: Iterable[str]) -> None:
        """Call this after `put`, with the ids that it has returned."""
        for name in sorted(names):
            decision = self.decisions.get(name)
            if decision:
                self.cases[name] = self.case(decision)
            else:
                self.cases.pop(name, None)
            if self._index is not None:
                self._index.set(name, decision.bindings if decision else ())

    def put(self, path: str, parsed: Parsed | None) -> set[str]:
        """Take in a file's new content. Returns the ids that it bears on, among them the affected decisions'."""
        if not layout.is_adr(path):
            return self._put(path, parsed)
        twins = self._adrs.setdefault(layout.adr_id(path), {})
        if parsed:
            twins[path], affected = parsed, set()
        else:
            twins.pop(path, None)
            affected = self._put(path, None)
        is_shared = sum(bool(each.content or each.unreadable_decision) for each in twins.values()) > 1
        for place, each in twins.items():
            affected |= self._put(place, _with_folder(place, each) if is_shared else each)
        return affected

    def _put(self, path: str, parsed: Parsed | None) -> set[str]:
        old = self.files.get(path)
        if old is parsed:
            return set()
        affected = self._file(old, remove=True) if old else set()
        self.troubled_paths.discard(path)
        if parsed:
            self.files[path] = parsed
            affected |= self._file(parsed, remove=False)
            if parsed.faults:
                self.troubled_paths.add(path)
        else:
            del self.files[path]
        return affected

    def _file(self, parsed: Parsed, *, remove: bool) -> set[str]:
        affected: set[str] = set()
        match parsed.content:
            case Baseline() as baseline:
                return self.ledger.remove(baseline) if remove else self.ledger.add(baseline)
            case Config() as config:
                self.config = Config() if remove else config
            case None:
                self.unreadable[parsed.unreadable_decision] += -1 if remove else 1
                affected = {parsed.unreadable_decision} - {""}
            case Annex() as annex:
                self.annexes.file([annex.adr], annex, remove=remove)
                affected = {annex.adr, *self._file_links(replace(annex.added, id=annex.adr), remove=remove)}
            case record:
                affected = self.succession.with_predecessors(self._file_record(record, remove=remove))
        return affected

    def _file_record(self, record: Record, *, remove: bool) -> set[str]:
        affected = {record.id, *self._owners(record.id)}
        self.records.file([record.id], record, remove=remove)
        match record:
            case Decision():
                affected |= self._file_links(record, remove=remove)
            case Evidence():
                self.evidence.file(record.decisions, record, remove=remove)
                affected.update(record.decisions)
            case Refresh():
                self.succession.file_refresh(record, remove=remove)
                self.refreshes.file(record.targets, record, remove=remove)
                affected.update(record.targets, *map(self._owners, record.targets))
            case Document():
                self.documents.pop(record.id, None)
                namesakes = self.records.get(record.id, ())
                self.documents |= {each.id: each for each in namesakes if isinstance(each, Document)}
            case Gate():
                self.gates.file([record.target], record, remove=remove)
        return affected

    def _file_links(self, decision: Decision, *, remove: bool) -> set[str]:
        self._naming.file(decision.attached, decision, remove=remove)
        self._choose(decision.id)
        return self.succession.file_decision(decision, remove=remove)

    def _choose(self, name: str) -> None:
        self.decisions.pop(name, None)
        self.named_by_file.discard(name)
        if decision := self.as_written(name):
            annexes = self.annexes.get(name, ()) if layout.is_adr(decision.path) else ()
            self.decisions[name] = annexes[0].join(decision) if annexes else decision
            if decision.named_by_file or layout.is_adr(decision.path):
                self.named_by_file.add(name)

    def as_written(self, name: str) -> Decision | None:
        """A decision as its own file has it, with no annex."""
        return next((record for record in self.records.get(name, ()) if isinstance(record, Decision)), None)

    def case(self, decision: Decision) -> Case:
        evidence = [*decision.measurements, *self.evidence.get(decision.id, ())]
        attached = (record for name in dict.fromkeys(decision.attached) for record in self.records.get(name, ()))
        evidence += [item for item in attached if isinstance(item, Evidence) and decision.id not in item.decisions]
        refreshes = {
            refresh.path: refresh for record in (decision, *evidence) for refresh in self.refreshes.get(record.id, ())
        }
        case = open_case(decision, evidence, list(refreshes.values()), self.succession.successors(decision.id))
        return (
            replace(case, implemented=True, baseline=Source.RECORDED) if self.ledger.is_recorded(decision.id) else case
        )

    def is_deprecated(self, name: str) -> bool:
        return any(refresh.action is RefreshAction.DEPRECATE for refresh in self.refreshes.get(name, ()))

    def evidence_called(self, name: str) -> list[Evidence]:
        return [record for record in self.records.get(name, ()) if isinstance(record, Evidence)]

    def owners(self, item: Evidence) -> list[str]:
        """The decisions that an item of evidence belongs to."""
        return sorted(self._owners(item.id) & self.decisions.keys())

    def _owners(self, name: str) -> set[str]:
        """The ids that evidence with this id bears on. A measurement in a decision's text is `<decision>@<day>`."""
        found = {decision.id for decision in self._naming.get(name, ())}
        for record in self.records.get(name, ()):
            if isinstance(record, Evidence):
                found.update(record.decisions)
        return found | {name.rpartition("@")[0]} if "@" in name else found

    def find_decision(self, part: str) -> Decision:
        """The decision with this id, or else the only one whose id has this in it."""
        return self.decisions[self.resolve_among(part, self.decisions, "decision")]

    def find_record(self, part: str) -> Record:
        """Any record, by its id or a unique part of it."""
        name = self.resolve(part)
        return self._section(name) or self.decisions.get(name) or self.records[name][0]

    def resolve(self, part: str, more: Collection[str] = ()) -> str:
        """The whole id of a record, or one among some more."""
        if part in self.records or self._section(part):
            return part
        return self.resolve_among(part, self.records.keys() | more if more else self.records, "record")

    def _section(self, name: str) -> Evidence | None:
        holder = self.decisions.get(name.rpartition("@")[0])
        return next((item for item in holder.measurements if item.id == name), None) if holder else None

    def refuse_twins(self, record: Record) -> None:
        """Before a write: with two files of one id, there is no telling which is meant."""
        if len(twins := self.records.get(record.id, [])) > 1:
            paths = " and ".join(twin.path for twin in twins[:_CANDIDATES_NAMED])
            raise HaftError(f"{paths} share the id {record.id}", "Give each its own id, or remove the copy")

    def resolve_among(self, part: str, ids: Collection[str], noun: str) -> str:
        if part in ids:
            return part
        matches = sorted(name for name in ids if part in name) if part else []
        matches = matches or sorted(name for name in ids if part and part.lower() in name.lower())
        if len(matches) == 1:
            return matches[0]
        if matches:
            named = listed(matches, _CANDIDATES_NAMED)
            raise HaftError(f'"{part}" is part of {len(matches)} ids: {named}', "Give more of the id")
        broken = sorted(p for p in self.troubled_paths if part and part in p and not self.files[p].content)
        if broken:
            fault = self.files[broken[0]].faults[0]
            raise HaftError(f"{broken[0]}:{fault.line}: {fault.cause}", "Correct that file first")
        raise HaftError(
            f'no {noun} has "{part}" in its id', f"See the ids with `haft {'status' if noun == 'problem' else 'list'}`"
        )


def _with_folder(path: str, parsed: Parsed) -> Parsed:
    name = layout.adr_id(path, with_folder=True)
    if isinstance(parsed.content, Decision):
        return replace(parsed, content=replace(parsed.content, id=name))
    return replace(parsed, unreadable_decision=parsed.unreadable_decision and name)
