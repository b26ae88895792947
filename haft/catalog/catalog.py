"""The records of one checkout, by id and by what they refer to."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from msgspec.structs import replace

from haft.catalog.record_index import RecordIndex
from haft.catalog.succession import Succession
from haft.drift.compare import Source
from haft.drift.index import BindingIndex
from haft.drift.ledger import Ledger
from haft.errors import HaftError
from haft.records import layout
from haft.records.model import (
    AdrLog,
    Annex,
    Baseline,
    Config,
    Decision,
    Document,
    Evidence,
    Gate,
    Parsed,
    ParseFault,
    Record,
    Refresh,
    RefreshAction,
    with_annexes,
)
from haft.trust.case import Case, open_case
from haft.wording import listed

_CANDIDATES_NAMED = 8


class Catalog:
    def __init__(self, redirected: Callable[[Decision], Decision] = lambda decision: decision) -> None:
        self.redirected = redirected
        """Gives a decision the bindings that its written ones stand for."""
        self.config = Config()
        self.ledger = Ledger()
        self.files: dict[str, Parsed] = {}
        self.decisions: dict[str, Decision] = {}
        """By id. If two files share an id, the first by path is here, so that its drift is still seen."""
        self.cases: dict[str, Case] = {}
        """What the records say of each decision, before any check has added to it."""
        self.unreadable: Counter[str] = Counter()
        """How many decisions that cannot be read seem to have each id."""
        self.records = RecordIndex[Record]()
        self.evidence = RecordIndex[Evidence]()
        """By the decisions that it names."""
        self.refreshes = RecordIndex[Refresh]()
        """By their targets."""
        self.annexes = RecordIndex[Annex]()
        """By their ADR's id."""
        self.gates = RecordIndex[Gate]()
        """By their target."""
        self.documents: dict[str, Document] = {}
        self.succession = Succession(self.decisions, self.refreshes)
        self.troubled_paths: set[str] = set()
        self.unread: Sequence[tuple[str, ParseFault]] = ()
        """The notices on what looks like an ADR and is not read, each with a path."""
        self.named_by_file: set[str] = set()
        """The decisions whose id changes with their file's name."""
        self._attaching = RecordIndex[Decision]()
        """For an id, the decisions that list it as their evidence."""
        self.renames: dict[str, str] = {}
        """For an id that stored records give and an ADR no longer has, the id that it has now."""
        self._index: BindingIndex | None = None

    @property
    def index(self) -> BindingIndex:
        """It is built at its first use, since most commands that run without the daemon do not need it."""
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
        old = self.files.get(path)
        if old is parsed:
            return set()
        affected: set[str] = set()
        if old:
            affected = self._enter(old, remove=True)
        self.troubled_paths.discard(path)
        if parsed:
            self.files[path] = parsed
            affected |= self._enter(parsed, remove=False)
            if parsed.faults:
                self.troubled_paths.add(path)
        else:
            del self.files[path]
        return affected

    def _enter(self, parsed: Parsed, *, remove: bool) -> set[str]:
        """Add a file's content to the indexes, or remove it from them. Returns the ids that it bears on."""
        affected: set[str] = set()
        match parsed.content:
            case Baseline() as baseline:
                return self.ledger.remove(baseline) if remove else self.ledger.add(baseline)
            case Config() as config:
                self.config = Config() if remove else config
            case AdrLog(decisions):
                for decision in decisions:
                    affected |= self._enter_record(decision, remove=remove)
                affected = self.succession.with_predecessors(affected)
            case None:
                self.unreadable[parsed.unreadable_decision] += -1 if remove else 1
                affected = {parsed.unreadable_decision} - {""}
            case Annex() as annex:
                self.annexes.enter([annex.adr], annex, remove=remove)
                additions = replace(annex.added, id=annex.adr)
                affected = {annex.adr} | self._enter_links(additions, remove=remove)
            case record:
                affected = self._enter_record(record, remove=remove)
                affected = self.succession.with_predecessors(affected)
        return affected

    def _enter_record(self, record: Record, *, remove: bool) -> set[str]:
        affected = {record.id, *self._owners(record.id)}
        self.records.enter([record.id], record, remove=remove)
        match record:
            case Decision():
                affected |= self._enter_links(record, remove=remove)
            case Evidence():
                self.evidence.enter(record.decisions, record, remove=remove)
                affected.update(record.decisions)
            case Refresh():
                self.succession.enter_refresh(record, remove=remove)
                self.refreshes.enter(record.targets, record, remove=remove)
                affected.update(record.targets, *map(self._owners, record.targets))
            case Document():
                self.documents.pop(record.id, None)
                namesakes = self.records.get(record.id, ())
                self.documents |= {each.id: each for each in namesakes if isinstance(each, Document)}
            case Gate():
                self.gates.enter([record.target], record, remove=remove)
        return affected

    def _enter_links(self, decision: Decision, *, remove: bool) -> set[str]:
        self._attaching.enter(decision.attached, decision, remove=remove)
        self._update_decision(decision.id)
        return self.succession.enter_decision(decision, remove=remove)

    def _update_decision(self, name: str) -> None:
        """Set the entry in `decisions` from the files that have this id now."""
        self.decisions.pop(name, None)
        self.named_by_file.discard(name)
        decision = self.as_written(name)
        if not decision:
            return
        is_adr = layout.is_adr(decision.path)
        if is_adr or decision.named_by_file:
            self.named_by_file.add(name)
        if is_adr:
            decision = with_annexes(decision, self.annexes.get(name, ()))
        self.decisions[name] = self.redirected(decision)

    def redirect_again(self) -> set[str]:
        """Call this when a link has changed. Returns the decisions whose bindings now stand for something else."""
        changed = set()
        for name, old in self.decisions.items():
            as_written = replace(old, bindings=old.written, redirects=(), written=()) if old.redirects else old
            if (new := self.redirected(as_written)) != old:
                self.decisions[name] = new
                changed.add(name)
        return changed

    def as_written(self, name: str) -> Decision | None:
        """A decision as its own file has it, with no annex."""
        for record in self.records.get(name, ()):
            if isinstance(record, Decision):
                return record
        return None

    def case(self, decision: Decision) -> Case:
        evidence = [*decision.measurements, *self.evidence.get(decision.id, ())]
        for name in dict.fromkeys(decision.attached):
            evidence += [item for item in self.evidence_called(name) if decision.id not in item.decisions]
        refreshes: dict[str, Refresh] = {}
        for record in (decision, *evidence) if self.refreshes else ():
            for refresh in self.refreshes.get(record.id, ()):
                refreshes[refresh.path] = refresh
        successors = self.succession.successors(decision.id)
        case = open_case(decision, evidence, list(refreshes.values()), successors)
        if self.ledger.is_recorded(decision.id):
            return replace(case, implemented=True, baseline=Source.RECORDED)
        return case

    def is_referred_to(self, name: str) -> bool:
        """Whether a stored record adds something to the decision with this id."""
        indexes = (self.annexes, self.evidence, self.refreshes, self.gates)
        return any(name in index for index in indexes) or bool(self.ledger.files(name))

    def is_deprecated(self, name: str) -> bool:
        return any(refresh.action is RefreshAction.DEPRECATE for refresh in self.refreshes.get(name, ()))

    def evidence_called(self, name: str) -> list[Evidence]:
        return [record for record in self.records.get(name, ()) if isinstance(record, Evidence)]

    def owners(self, item: Evidence) -> list[str]:
        """The decisions that an item of evidence belongs to."""
        return sorted(self._owners(item.id) & self.decisions.keys())

    def _owners(self, name: str) -> set[str]:
        """The ids that evidence with this id bears on."""
        found = {decision.id for decision in self._attaching.get(name, ())}
        for record in self.records.get(name, ()):
            if isinstance(record, Evidence):
                found.update(record.decisions)
        if holder := layout.holder_id(name):
            found.add(holder)
        return found

    def find_decision(self, part: str) -> Decision:
        """The decision with this id, or else the only one whose id has this in it."""
        return self.decisions[self.resolve_among(part, self.decisions, "decision")]

    def find_record(self, part: str) -> Record:
        """Any record, by its id or a unique part of it."""
        name = self.resolve(part)
        return self._evidence_in_text(name) or self.decisions.get(name) or self.records[name][0]

    def resolve(self, part: str, more: Collection[str] = ()) -> str:
        """The whole id that has `part` in it, among those of the records and those in `more`."""
        if part in self.records or self._evidence_in_text(part):
            return part
        ids = self.records.keys() | more if more else self.records
        return self.resolve_among(part, ids, "record")

    def _evidence_in_text(self, name: str) -> Evidence | None:
        holder = self.decisions.get(layout.holder_id(name))
        if not holder:
            return None
        return next((item for item in holder.measurements if item.id == name), None)

    def refuse_twins(self, record: Record) -> None:
        """Call this before a write. If two files have the record's id, haft cannot tell which of them to change."""
        if len(twins := self.records.get(record.id, [])) > 1:
            paths = " and ".join(twin.path for twin in twins[:_CANDIDATES_NAMED])
            raise HaftError(f"{paths} share the id {record.id}", "Give each its own id, or remove the copy")

    def resolve_among(self, part: str, ids: Collection[str], noun: str) -> str:
        if part in ids:
            return part
        if part in self.renames and self.renames[part] in ids:
            return self.renames[part]
        matches = _containing(part, ids)
        matches = [name for name in matches if layout.short_id(name) == part] or matches
        if len(matches) == 1:
            return matches[0]
        if matches:
            named = listed(matches, _CANDIDATES_NAMED)
            raise HaftError(f'"{part}" is part of {len(matches)} ids: {named}', "Give more of the id")
        broken = sorted(p for p in self.troubled_paths if part and part in p and not self.files[p].content)
        if broken:
            fault = self.files[broken[0]].faults[0]
            raise HaftError(f"{broken[0]}:{fault.line}: {fault.cause}", "Correct that file first")
        command = "status" if noun == "problem" else "list"
        raise HaftError(f'no {noun} has "{part}" in its id', f"See the ids with `haft {command}`")


def _containing(part: str, ids: Collection[str]) -> list[str]:
    """Case is ignored only if no id has `part` as it is written."""
    if not part:
        return []
    exact = sorted(name for name in ids if part in name)
    return exact or sorted(name for name in ids if part.lower() in name.lower())
