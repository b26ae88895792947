"""The records of one checkout, by id and by what they refer to."""

from bisect import insort
from collections import Counter
from collections.abc import Collection, Iterable
from operator import attrgetter
from typing import TypeVar

from msgspec.structs import replace

from haft.drift.bindings import scope
from haft.drift.ledger import Ledger
from haft.errors import HaftError
from haft.records import adr_folders, layout
from haft.records.model import Act, Annex, Baseline, Config, Decision, Document, Evidence, Gate, Parsed, Record, Refresh
from haft.trust import graph
from haft.trust.case import Case, is_deprecated, open_case
from haft.trust.findings import Finding, invalid

R = TypeVar("R", bound=Record)

_BY_PATH = attrgetter("path")
_CANDIDATES_NAMED = 8
_RENAME = "replace {} with the new id in every file under .haft/"


class Catalog:
    def __init__(self) -> None:
        self.config = Config()
        self.ledger = Ledger()
        self.files: dict[str, Parsed] = {}
        self.decisions: dict[str, Decision] = {}
        """Of two that share an id the first by path, so that its drift is still seen."""
        self.unreadable: Counter[str] = Counter()
        """How many decisions that cannot be read seem to have each id."""
        self._records: dict[str, list[Record]] = {}
        self._evidence: dict[str, list[Evidence]] = {}
        self._refreshes: dict[str, list[Refresh]] = {}
        self._naming: dict[str, list[Decision]] = {}
        """For an id, the decisions that have it attached."""
        self._replacing: dict[str, list[Decision]] = {}
        self._replaced_by: dict[str, list[Refresh]] = {}
        """For a decision, the refresh records in which it is the successor."""
        self.documents: dict[str, Document] = {}
        self.annexes: dict[str, list[Annex]] = {}
        """By their ADR's id."""
        self.gates: dict[str, list[Gate]] = {}
        """By their target."""
        self._adrs: dict[str, dict[str, Parsed]] = {}
        """By their file's name, which two folders can share, and then by path."""
        self._followed: dict[str, list[Decision]] = {}
        """For an id or an alias, the ADRs that name it as their successor."""
        self._aliased: dict[str, list[Decision]] = {}
        self._troubled_paths: set[str] = set()
        self._troubled_ids: set[str] = set()
        self._orphans: set[str] = set()
        """The ids that have a recorded baseline and no decision."""
        self._named_by_file: set[str] = set()

    def put(self, path: str, parsed: Parsed | None) -> set[str]:
        """Take in a file's new content. Returns the ids of the decisions that may be affected."""
        if not layout.is_adr(path):
            return self._put(path, parsed)
        twins = self._adrs.setdefault(layout.adr_id(path), {})
        twins.pop(path, None)
        twins.update({path: parsed} if parsed else {})
        affected = set() if parsed else self._put(path, None)
        is_shared = sum(bool(each.content or each.unreadable_decision) for each in twins.values()) > 1
        for place, each in twins.items():
            affected |= self._put(place, _with_folder(place, each) if is_shared else each)
        return affected

    def _put(self, path: str, parsed: Parsed | None) -> set[str]:
        old = self.files.get(path)
        if old is parsed:
            return set()
        affected = self._file(old, remove=True) if old else set()
        self._troubled_paths.discard(path)
        if parsed:
            self.files[path] = parsed
            affected |= self._file(parsed, remove=False)
            if parsed.problems:
                self._troubled_paths.add(path)
        else:
            del self.files[path]
        return affected

    def _file(self, parsed: Parsed, *, remove: bool) -> set[str]:
        content = parsed.content
        if content is None:
            self.unreadable[parsed.unreadable_decision] += -1 if remove else 1
            self._troubled_ids |= {parsed.unreadable_decision} - {""}
            return {parsed.unreadable_decision} - {""}
        if isinstance(content, Config):
            self.config = Config() if remove else content
            return set()
        if isinstance(content, Baseline):
            self._troubled_ids.update(name for name in content.baselined if name not in self.decisions)
            return self.ledger.remove(content) if remove else self.ledger.add(content)
        if isinstance(content, Annex):
            return self._annex(content, remove=remove)
        affected = {content.id, *self._owners(content.id)}
        _list(self._records, [content.id], content, remove)
        if isinstance(content, Evidence):
            affected.update(_list(self._evidence, content.decisions, content, remove))
        elif isinstance(content, Refresh):
            _list(self._replaced_by, [content.by] if content.act is Act.SUPERSEDE else [], content, remove)
            for target in _list(self._refreshes, content.targets, content, remove):
                affected.update([target, *self._owners(target)])
        elif isinstance(content, Document):
            self.documents.pop(content.id, None)
            self.documents |= {
                each.id: each for each in self._records.get(content.id, ()) if isinstance(each, Document)
            }
        elif isinstance(content, Gate):
            _list(self.gates, [content.target], content, remove)
        elif isinstance(content, Decision):
            _list(self._naming, content.attached, content, remove)
            affected.update(_list(self._replacing, content.supersedes, content, remove))
            _list(self._followed, content.superseded_by, content, remove)
            if layout.is_adr(content.path) and (alias := adr_folders.alias(content.path)):
                _list(self._aliased, [alias], content, remove)
                affected.update(each.id for each in self._followed.get(alias, ()))
            self._choose(content.id)
        if self._replacing or self._replaced_by or self._followed:
            affected = graph.reach(affected, self._replaces)
        self._troubled_ids |= affected
        return affected

    def _annex(self, annex: Annex, *, remove: bool) -> set[str]:
        _list(self.annexes, [annex.adr], annex, remove)
        standing_in = replace(annex.added, id=annex.adr)
        _list(self._naming, standing_in.attached, standing_in, remove)
        affected = {annex.adr, *_list(self._replacing, standing_in.supersedes, standing_in, remove)}
        self._choose(annex.adr)
        self._troubled_ids |= affected
        return affected

    def _choose(self, name: str) -> None:
        self.decisions.pop(name, None)
        self._named_by_file.discard(name)
        if decision := self.as_written(name):
            annexes = self.annexes.get(name, ()) if layout.is_adr(decision.path) else ()
            self.decisions[name] = annexes[0].join(decision) if annexes else decision
            if decision.named_by_file or layout.is_adr(decision.path):
                self._named_by_file.add(name)

    def as_written(self, name: str) -> Decision | None:
        """A decision as its own file has it, with no annex."""
        return next((record for record in self._records.get(name, ()) if isinstance(record, Decision)), None)

    def case(self, decision: Decision) -> Case:
        evidence = [*decision.measurements, *self._evidence.get(decision.id, ())]
        attached = (record for name in dict.fromkeys(decision.attached) for record in self._records.get(name, ()))
        evidence += [item for item in attached if isinstance(item, Evidence) and decision.id not in item.decisions]
        refreshes = {
            refresh.path: refresh for record in (decision, *evidence) for refresh in self._refreshes.get(record.id, ())
        }
        successors = [] if self._is_in_ring(decision.id) else self._successors(decision.id)
        return open_case(decision, evidence, list(refreshes.values()), successors)

    def is_deprecated(self, name: str) -> bool:
        return any(refresh.act is Act.DEPRECATE for refresh in self._refreshes.get(name, ()))

    def evidence_called(self, name: str) -> list[Evidence]:
        return [record for record in self._records.get(name, ()) if isinstance(record, Evidence)]

    def owners(self, item: Evidence) -> list[str]:
        """The decisions that an item of evidence belongs to."""
        return sorted(self._owners(item.id) & self.decisions.keys())

    def _owners(self, name: str) -> set[str]:
        """The ids that evidence with this id bears on. A measurement in a decision's text is `<decision>@<day>`."""
        found = {decision.id for decision in self._naming.get(name, ())}
        for record in self._records.get(name, ()):
            if isinstance(record, Evidence):
                found.update(record.decisions)
        return found | {name.rpartition("@")[0]} if "@" in name else found

    def _successors(self, name: str) -> list[str]:
        named = {decision.id for decision in self._replacing.get(name, ())}
        for successor in self.decisions[name].superseded_by if name in self.decisions else ():
            # A number that two ADRs share names neither.
            numbered = self._aliased.get(successor, ())
            named.add(numbered[0].id if len(numbered) == 1 else successor)
        named.update(refresh.by for refresh in self._refreshes.get(name, ()) if refresh.act is Act.SUPERSEDE)
        return [
            each
            for each in sorted(named)
            if each in self.decisions and not is_deprecated(self.decisions[each], self._refreshes.get(each, ()))
        ]

    def _replaces(self, name: str) -> list[str]:
        """The ids that a decision is said to supersede."""
        replaced = [target for refresh in self._replaced_by.get(name, ()) for target in refresh.targets]
        replaced += [each.id for each in self._followed.get(name, ())]
        if self._aliased and name in self.decisions:
            replaced += [each.id for each in self._followed.get(adr_folders.alias(self.decisions[name].path), ())]
        return [*replaced, *(self.decisions[name].supersedes if name in self.decisions else ())]

    def _is_in_ring(self, name: str) -> bool:
        """Decisions that supersede each other would all retire, and their drift would vanish."""
        if name not in self._replacing and name not in self._refreshes:
            return False
        return name in graph.reach(self._successors(name), self._successors)

    def faults(self) -> list[Finding]:
        """What is wrong with the files themselves."""
        found = [
            invalid(path, problem.line, problem.message, fatal=problem.fatal)
            for path in self._troubled_paths
            for problem in self.files[path].problems
        ]
        by_id = {name: faults for name in self._troubled_ids if (faults := self._faults_of(name))}
        self._orphans = {
            name
            for name in self._orphans | self._troubled_ids
            if name not in self.decisions and self.ledger.is_recorded(name)
        }
        self._troubled_ids = set(by_id)
        found += self._renamed()
        return found + [fault for faults in by_id.values() for fault in faults]

    def _renamed(self) -> list[Finding]:
        """A record with no `id` that is renamed leaves its baseline behind, and its drift with it."""
        found = []
        for name in self._named_by_file if self._orphans else ():
            decision = self.decisions[name]
            if not self.ledger.is_recorded(name):
                scopes = [scope(binding) for binding in decision.bindings]
                for orphan in sorted(self._orphans):
                    if any(each.covers(path) for path in self.ledger.current(orphan) for each in scopes):
                        cause = (
                            f"if this was {orphan}, add `id: {orphan}` to keep its baseline; if not, give it its own id"
                        )
                        if layout.is_adr(decision.path):
                            cause = f"if this was {orphan}, {_RENAME.format(orphan)}; if not, run `haft baseline`"
                        found.append(invalid(decision.path, 1, cause, decision=name))
                        break
        return found

    def _faults_of(self, name: str) -> list[Finding]:
        records = self._records.get(name, [])
        owner = name if name in self.decisions else None
        if len(records) > 1:
            others = [records[1], *[records[0]] * (len(records) - 1)]
            return [
                invalid(record.path, 1, f"the id {name} is also that of {other.path}", decision=owner)
                for record, other in zip(records, others, strict=True)
            ]
        is_adr = bool(self.unreadable[name] or (owner and layout.is_adr(records[0].path)))
        if strays := self.annexes.get(name, [])[is_adr:]:
            cause = (
                f"{name} has an annex already"
                if is_adr
                else f"no ADR has the id {name}; if it has another now, {_RENAME.format(name)}"
            )
            return [invalid(annex.path, 1, cause) for annex in strays]
        if owner and self._is_in_ring(name):
            return [invalid(records[0].path, 1, "it is superseded by a decision that it supersedes", decision=owner)]
        if records:
            return []
        cause = f"no readable decision has the id {name}; give the whole id"
        found = [
            invalid(item.path, item.decision_line, cause) for item in self._evidence.get(name, ()) if item.decision_line
        ]
        if name.rpartition("@")[0] not in self.decisions:
            cause = f"no readable record has the id {name}"
            found += [
                invalid(refresh.path, refresh.line, cause, fatal=False)
                for refresh in self._refreshes.get(name, ())
                if refresh.line
            ]
        return found

    def find_decision(self, part: str) -> Decision:
        """The decision with this id, or else the only one whose id has this in it."""
        return self.decisions[self.resolve_among(part, self.decisions, "decision")]

    def find_record(self, part: str) -> Record:
        """Any record, by its id or a unique part of it."""
        name = self.resolve(part)
        return self._section(name) or self.decisions.get(name) or self._records[name][0]

    def resolve(self, part: str, more: Collection[str] = ()) -> str:
        """The whole id of a record, or one among some more."""
        if part in self._records or self._section(part):
            return part
        return self.resolve_among(part, self._records.keys() | more if more else self._records, "record")

    def _section(self, name: str) -> Evidence | None:
        holder = self.decisions.get(name.rpartition("@")[0])
        return next((item for item in holder.measurements if item.id == name), None) if holder else None

    def refuse_twins(self, record: Record) -> None:
        """Before a write: with two files of one id, there is no telling which is meant."""
        if len(twins := self._records.get(record.id, [])) > 1:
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
            more = f" and {len(matches) - _CANDIDATES_NAMED} more" if len(matches) > _CANDIDATES_NAMED else ""
            named = ", ".join(matches[:_CANDIDATES_NAMED]) + more
            raise HaftError(f'"{part}" is part of {len(matches)} ids: {named}', "Give more of the id")
        broken = sorted(p for p in self._troubled_paths if part and part in p and not self.files[p].content)
        if broken:
            problem = self.files[broken[0]].problems[0]
            raise HaftError(f"{broken[0]}:{problem.line}: {problem.message}", "Correct that file first")
        raise HaftError(
            f'no {noun} has "{part}" in its id', f"See the ids with `haft {'status' if noun == 'problem' else 'list'}`"
        )


def _with_folder(path: str, parsed: Parsed) -> Parsed:
    name = layout.adr_id(path, with_folder=True)
    if isinstance(parsed.content, Decision):
        return replace(parsed, content=replace(parsed.content, id=name))
    return replace(parsed, unreadable_decision=parsed.unreadable_decision and name)


def _list(index: dict[str, list[R]], keys: Iterable[str], record: R, remove: bool) -> Iterable[str]:
    """Put a record under these keys or take it out, keeping each list in the order of the paths."""
    for key in set(keys):
        if remove:
            index[key].remove(record)
            if not index[key]:
                del index[key]
        elif key in index:
            insort(index[key], record, key=_BY_PATH)
        else:
            index[key] = [record]
    return keys
