"""The records of one checkout, by id and by what they refer to."""

from collections.abc import Iterable
from operator import attrgetter
from typing import TypeVar

from haft.drift.ledger import Ledger
from haft.errors import HaftError
from haft.records.model import Baseline, Config, Decision, Evidence, Parsed, Record, Status
from haft.trust.findings import Finding, invalid

R = TypeVar("R", bound=Record)

_BY_PATH = attrgetter("path")
_CANDIDATES_NAMED = 8


class Catalog:
    def __init__(self) -> None:
        self.config = Config()
        self.ledger = Ledger()
        self.files: dict[str, Parsed] = {}
        self.decisions: dict[str, Decision] = {}
        """Of two that share an id the first by path, so that its drift is still seen."""
        self._records: dict[str, list[Record]] = {}
        self._evidence: dict[str, list[Evidence]] = {}
        self._successors: dict[str, list[Decision]] = {}
        self._troubled_paths: set[str] = set()
        self._troubled_ids: set[str] = set()

    def put(self, path: str, parsed: Parsed | None) -> set[str]:
        """Take in a file's new content. Returns the ids of the decisions that may be affected."""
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
            return set()
        if isinstance(content, Config):
            self.config = Config() if remove else content
            return set(self.decisions)
        if isinstance(content, Baseline):
            return self.ledger.remove(content) if remove else self.ledger.add(content)
        affected = {content.id}
        _list(self._records, [content.id], content, remove)
        if isinstance(content, Evidence):
            affected.update(_list(self._evidence, content.decisions, content, remove))
        elif isinstance(content, Decision):
            if content.status is not Status.DEPRECATED:
                affected.update(_list(self._successors, content.supersedes, content, remove))
            self.decisions.pop(content.id, None)
            for record in reversed(self._records.get(content.id, ())):
                if isinstance(record, Decision):
                    self.decisions[record.id] = record
        self._troubled_ids |= affected
        return affected

    def evidence(self, decision: Decision) -> tuple[Evidence, ...]:
        return (*decision.measurements, *self._evidence.get(decision.id, ()))

    def successors(self, decision: str) -> tuple[str, ...]:
        return tuple(successor.id for successor in self._successors.get(decision, ()))

    def faults(self) -> list[Finding]:
        """What is wrong with the files themselves."""
        found = [
            invalid(path, problem.line, problem.message, fatal=problem.fatal)
            for path in self._troubled_paths
            for problem in self.files[path].problems
        ]
        by_id = {name: faults for name in self._troubled_ids if (faults := self._faults_of(name))}
        self._troubled_ids = set(by_id)
        return found + [fault for faults in by_id.values() for fault in faults]

    def _faults_of(self, name: str) -> list[Finding]:
        records = self._records.get(name, ())
        if len(records) == 1:
            return []
        if records:
            owner = name if name in self.decisions else None
            others = [records[1], *[records[0]] * (len(records) - 1)]
            return [
                invalid(record.path, 1, f"the id {name} is also that of {other.path}", decision=owner)
                for record, other in zip(records, others, strict=True)
            ]
        cause = f"no readable decision has the id {name}; give the whole id"
        return [
            invalid(item.path, item.decision_line, cause) for item in self._evidence.get(name, ()) if item.decision_line
        ]

    def find_decision(self, part: str) -> Decision:
        """The decision with this id, or else the only one whose id has this in it."""
        return self.decisions[self._resolve(part, self.decisions, "decision")]

    def find_record(self, part: str) -> Record:
        """Any record, by its id or a unique part of it."""
        name = self._resolve(part, self._records, "record")
        return self.decisions.get(name) or self._records[name][0]

    def refuse_twins(self, record: Record) -> None:
        """Before a write: with two files of one id, there is no telling which is meant."""
        if len(twins := self._records[record.id]) > 1:
            paths = " and ".join(twin.path for twin in twins[:_CANDIDATES_NAMED])
            raise HaftError(f"{paths} share the id {record.id}", "Give each its own id, or remove the copy")

    def _resolve(self, part: str, ids: "dict[str, Decision] | dict[str, list[Record]]", noun: str) -> str:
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
        raise HaftError(f'no {noun} has "{part}" in its id', "See the ids with `haft list`")


def _list(index: dict[str, list[R]], keys: Iterable[str], record: R, remove: bool) -> Iterable[str]:
    """Put a record under these keys or take it out, keeping each list in the order of the paths."""
    for key in set(keys):
        if remove:
            index[key].remove(record)
            if not index[key]:
                del index[key]
        elif key in index:
            index[key].append(record)
            index[key].sort(key=_BY_PATH)
        else:
            index[key] = [record]
    return keys
