"""Finds in git's history the commit from which a decision has governed each of its bindings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cmp_to_key

from msgspec import Struct

from haft.drift.bindings import parse
from haft.drift.ledger import Entries
from haft.drift.subjects import subject_of
from haft.git.content import MissingObject
from haft.git.paths import is_within
from haft.records import layout
from haft.records.adr_folders import without_number
from haft.records.model import Annex, Decision, Entry, Evidence, Record, with_annexes
lazy from haft.git.objects import Objects

type Reader = Callable[[str, str], Sequence[Record]]
"""Gives the records that a blob holds when it is at a path."""

type _Fact = tuple[str, str]
"""That a decision is implemented and has a binding: its newest measurement section, if any, and the binding."""


class BindingHistory(Struct):
    """What is known of the commits that `tip` reaches. It is cached, and a new HEAD costs only the commits between."""

    tip: str = ""
    shallow: frozenset[str] = frozenset()
    adr_folders: tuple[str, ...] = ()
    renames: dict[str, str] = {}
    """The ADRs that were renumbered, whose history goes by their present ids."""
    homes: dict[str, set[str]] = {}
    """For each decision, the paths that have ever held it or a measurement of it."""
    unread: set[str] = set()
    """The paths that have held a blob which a partial clone lacks."""
    starts: dict[str, dict[str, frozenset[_Fact]]] = {}
    """For each decision, the commits at which some facts hold that held at none of their parents."""


class History:
    """Raises MissingObject if a partial clone lacks the history's trees."""

    def __init__(
        self,
        objects: Objects,
        read: Reader,
        binding_history: BindingHistory,
        adr_folders: tuple[str, ...],
        renames: Mapping[str, str],
    ) -> None:
        self._objects = objects
        self._read = read
        usable = (
            not binding_history.unread
            and binding_history.adr_folders == adr_folders
            and binding_history.renames == renames
            and binding_history.shallow == objects.shallow
            and (not binding_history.tip or objects.has(binding_history.tip))
        )
        fresh = BindingHistory(shallow=objects.shallow, adr_folders=adr_folders, renames=dict(renames))
        self.binding_history = binding_history if usable else fresh
        # On the way from its first number to its last, an ADR may have had others.
        self._renamed_by_words = {without_number(old): new for old, new in renames.items() if without_number(old)}

    def reads(self, adr: Decision, renames: Mapping[str, str]) -> bool:
        known = self.binding_history
        return known.renames == renames and any(is_within(adr.path, folder) for folder in known.adr_folders)

    def move_to(self, head: str) -> set[str]:
        """Follow HEAD. Returns the decisions whose origins may have changed."""
        known, changed = self.binding_history, set()
        if head == known.tip:
            return set()
        if known.tip and not self._objects.has(known.tip):
            changed = set(known.starts)
            known = self.binding_history = BindingHistory("", known.shallow, known.adr_folders, known.renames)
        if gone := set(self._objects.walk(known.tip, head)):
            # Commits that are dated out of order can make a walk return too many.
            suspects = gone & {commit for starts in known.starts.values() for commit in starts}
            gone = {commit for commit in suspects if not (head and self._objects.descends(head, commit))}
            for decision, starts in known.starts.items():
                for commit in gone & starts.keys():
                    del starts[commit]
                    changed.add(decision)
        # Every path that holds a decision has to be known before any commit is judged.
        for commit, decisions in list(self._touches(self._objects.walk(head, known.tip))):
            parents = self._objects.parents(commit)
            for decision in decisions:
                facts = self._facts(decision, commit)
                if begun := facts and facts.difference(*(self._facts(decision, parent) for parent in parents)):
                    known.starts.setdefault(decision, {})[commit] = frozenset(begun)
                    changed.add(decision)
        known.tip = head
        return changed

    def origins(self, decision: Decision) -> list[tuple[str, str]]:
        """Each binding that the decision has had while implemented, with its earliest commit, the oldest first.

        Those that it no longer has count too, so that rewording a binding clears no drift.
        """
        starts: dict[str, frozenset[_Fact]] = {}
        for name in _subjects(decision):
            for commit, facts in self.binding_history.starts.get(name, {}).items():
                starts[commit] = starts.get(commit, frozenset()) | facts
        found: dict[str, str] = {}
        for commit in sorted(starts, key=cmp_to_key(self._compare)):
            for epoch, binding in sorted(starts[commit]):
                if epoch == _epoch(decision):
                    found.setdefault(binding, commit)
        return list(found.items())

    def has_gap(self, decision: Decision) -> bool:
        """Whether a blob that this clone lacks may have held the decision: at its path, or at one since given up."""
        homes = {decision.path, *self.binding_history.homes.get(decision.id, ())}
        return any(
            path in homes or not self._objects.file(self.binding_history.tip, path)
            for path in self.binding_history.unread
        )

    def _subjects(self, record: Record) -> tuple[str, ...]:
        names, renames = _subjects(record), self.binding_history.renames
        if not renames:
            return names
        is_adr = isinstance(record, Decision) and layout.is_adr(record.path)
        present = self._renamed_by_words.get(without_number(record.id)) if is_adr else None
        return (*(renames.get(name, name) for name in names), *filter(None, [present]))

    def _records(self, path: str, blob: str) -> Sequence[Record]:
        try:
            return self._read(path, blob)
        except MissingObject:
            self.binding_history.unread.add(path)
            return ()

    def is_cut(self, origins: Iterable[tuple[str, str]]) -> bool:
        """Whether the search ended at a shallow clone's boundary."""
        return any(self._objects.is_cut(commit) for _, commit in origins)

    def files(self, binding: str, commit: str) -> Entries:
        """What a binding covered at a commit."""
        blobs: dict[str, str] = {}

        def lister(place: str) -> dict[str, str]:
            blobs.update(found := self._objects.files(commit, place))
            return found

        meaning = parse(binding).among(lister)
        entries = (Entry(path, blobs[path], symbol=meaning.symbol) for path in meaning.select(lister))
        return {subject_of(entry): (entry,) for entry in entries}

    def _compare(self, one: str, other: str) -> int:
        """Ancestors come first, whatever their dates say."""
        if self._objects.descends(other, one):
            return -1
        if self._objects.descends(one, other):
            return 1
        return -1 if (self._objects.commit_time(one), one) < (self._objects.commit_time(other), other) else 1

    def _touches(self, commits: Iterable[str]) -> Iterable[tuple[str, set[str]]]:
        """The commits that differ from their first parent in some decisions' files, with those decisions."""
        roots = (*layout.ROOTS, *self.binding_history.adr_folders)
        tops: dict[str, list[str]] = {"": [""] * len(roots)}

        def top(commit: str) -> list[str]:
            if commit not in tops:
                tops[commit] = self._objects.top_level(commit, roots)
            return tops[commit]

        for commit in commits:
            parent = next(iter(self._objects.parents(commit)), "")
            decisions = set()
            for root, before, after in zip(roots, top(parent), top(commit), strict=True):
                for path, _, blob in self._objects.changes(parent, commit, root) if before != after else ():
                    is_record = layout.is_document(path) if layout.is_adr(path) else layout.is_markdown(path)
                    records = self._records(path, blob) if blob and is_record else ()
                    for decision in (name for record in records for name in self._subjects(record)):
                        self.binding_history.homes.setdefault(decision, set()).add(path)
                        decisions.add(decision)
            if decisions:
                yield commit, decisions

    def _facts(self, decision: str, commit: str) -> set[_Fact]:
        blobs = ((path, self._objects.file(commit, path)) for path in self.binding_history.homes[decision])
        held = (record for path, blob in blobs if blob for record in self._records(path, blob))
        records = [record for record in held if decision in self._subjects(record)]
        measured = any(isinstance(record, Evidence) for record in records)
        annexes = [record for record in records if isinstance(record, Annex)]
        return {
            fact
            for record in records
            if isinstance(record, Decision) and (measured or record.says_implemented)
            for fact in _facts_of(with_annexes(record, annexes))
        }


def _subjects(record: Record) -> tuple[str, ...]:
    """The decisions that a record can make implemented."""
    if isinstance(record, Decision):
        # A record with no id is known again after a rename by its title, or failing that by its bindings.
        alias = "\n" + ("\n".join(record.bindings) if record.title == record.id else record.title)
        if layout.is_adr(record.path):
            ids = record.adr_ids
            return (*ids, "\n".join(("", record.title, *record.bindings))) if record.bindings else ids
        return (record.id, alias) if record.named_by_file else (record.id,)
    if isinstance(record, Annex):
        return (record.adr,)
    return record.decisions if isinstance(record, Evidence) and record.is_measurement else ()


def _epoch(decision: Decision) -> str:
    """The Go haft takes a new baseline with each measurement."""
    return decision.measurements[-1].id.rpartition("@")[2] if decision.measurements else ""


def _facts_of(decision: Decision) -> set[_Fact]:
    """The empty binding dates a decision that has none."""
    return {(_epoch(decision), binding) for binding in decision.bindings or ("",)}
