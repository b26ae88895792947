"""Where commit messages and code refer to a decision: by its id, or by its number, as in `ADR-12`."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from haft.adopt.replay import Replay
from haft.adopt.roles import is_test
from haft.drift.shapes import Shape
from haft.engine.workspace import Workspace
from haft.git.paths import parent, self_and_parents
from haft.records import layout
from haft.records.model import Decision

_ID = re.compile(r"\w+-[\w-]*\w", re.ASCII)
_NUMBERED = re.compile(r"\b([a-z]+)[-_ #/]*0*(\d{1,4})\b(?!-[a-z])", re.ASCII)
"""A number with words after it is the name of a file, which has to be the decision's own."""
_COMMENT = re.compile(rb"\s*(?:#|//|/?\*|--|<!--|;|\"{3})")
_INLINE_TESTS = re.compile(rb"(?m)^#\[cfg\(test\)\]\s*mod \w+ \{")
_SERIES = re.compile(r"(?:([a-z]+)[-_])?0*(\d+)(?:[-_. ]|$)")
_DATED = re.compile(r"(?:[a-z]+-)?(?:19|20)\d\d-?[01]\d-?[0-3]\d")


class Citations:
    def __init__(self, workspace: Workspace, replay: Replay) -> None:
        self._workspace, self._replay = workspace, replay
        self._lines = lru_cache(maxsize=1)(self._read_lines)

    def commits(self, decision: Decision) -> list[int]:
        """Their positions in the replay."""
        keys = (key for key in _keys_of(decision) if len(self._bearers[key]) == 1)
        return [at for key in keys for at in self._in_messages.get(key, ())]

    def lines(self, decision: Decision) -> dict[str, set[int]]:
        """By file, as it is now. A number that several decisions have stands for the one that lies nearest."""
        found: dict[str, set[int]] = {}
        for key in _keys_of(decision):
            others = [each for each in self._bearers[key] if each != decision.path]
            for path, line in self._in_files.get(key, ()):
                if all(_nearness(path, decision.path) > _nearness(path, other) for other in others):
                    found.setdefault(path, set()).add(line)
        return found

    def is_its_subject(self, decision: Decision, path: str) -> bool:
        """Whether a file cites no other decision."""
        own = set(_keys_of(decision))
        return all(key in own for key, places in self._in_files.items() if any(each == path for each, _ in places))

    @cached_property
    def _bearers(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for decision in self._workspace.catalog.decisions.values():
            for key in _keys_of(decision):
                found.setdefault(key, []).append(decision.path)
        return found

    @cached_property
    def _in_messages(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        messages = [step.message.lower() for step in self._replay.steps]
        everything = "\n".join(messages)
        # Few messages have an id, or the word that stands before a number.
        signs = [sign for sign in {key.partition(" ")[0] for key in self._bearers} if sign in everything]
        for at, message in enumerate(messages):
            for key in _keys_in(message) if any(sign in message for sign in signs) else ():
                found.setdefault(key, []).append(at)
        return found

    @cached_property
    def _in_files(self) -> dict[str, list[tuple[str, int]]]:
        series = {name for decision in self._workspace.catalog.decisions.values() for name in _series(decision)}
        found: dict[str, list[tuple[str, int]]] = {}
        pattern = f"({'|'.join(sorted(series))})([-_ #]*[0-9]|/)[-_a-z0-9]*"
        for path, line, match in self._workspace.repo.grep(pattern) if series else ():
            keys = _keys_in(match) & self._bearers.keys()
            if keys and self._replay.is_code(path) and not is_test(path) and not self._is_data(path, line, match):
                for key in keys:
                    found.setdefault(key, []).append((path, line))
        return found

    def _is_data(self, path: str, line: int, match: str) -> bool:
        """Whether a match is in a string, or among the tests at the end of a Rust file."""
        lines = self._lines(path)
        if line > len(lines):
            return True
        before = lines[line - 1].partition(match.encode(errors="replace"))[0]
        return before.count(b'"') % 2 == 1 and not _COMMENT.match(before)

    def _read_lines(self, path: str) -> list[bytes]:
        version = self._workspace.tree.version(path)
        text = self._workspace.contents.text(path, version) if version else None
        return _INLINE_TESTS.split(text or b"", maxsplit=1)[0].split(b"\n")


def symbol_at(line: int, shape: Shape, text: bytes) -> str:
    """The symbol that a comment stands straight above, or else the innermost one that it is in."""
    spans = sorted((*span, name) for name, part in shape.symbols.items() for span in part.spans)
    inside = [(last, name) for first, last, name in spans if first <= line <= last][-1:]
    for first, _, name in [span for span in spans if span[0] > line][:1]:
        if all(first <= last for last, _ in inside) and all(map(bytes.strip, text.split(b"\n")[line:first])):
            return name
    return inside[0][1] if inside else ""


def _name(decision: Decision) -> str:
    """An ADR is cited by its file's name, also where its id has the folder in it."""
    return (decision.adr_ids[0] if layout.is_adr(decision.path) else decision.id).lower()


def _series(decision: Decision) -> set[str]:
    """The words that may stand before a decision's number or name."""
    if (found := _SERIES.match(_name(decision))) and found[1]:
        return {found[1]}
    return {"adr", *re.findall("[a-z]+$", parent(decision.path).lower())}


def _keys_of(decision: Decision) -> Iterator[str]:
    yield (name := _name(decision))
    if (found := _SERIES.match(name)) and not _DATED.match(name):
        yield from (f"{series} {found[2]}" for series in sorted(_series(decision)))


def _nearness(one: str, other: str) -> int:
    return len(set(self_and_parents(one)).intersection(self_and_parents(other)))


def _keys_in(text: str) -> set[str]:
    text = text.lower()
    ids = _ID.findall(text)
    return {*ids, *(each.removeprefix("adr-") for each in ids), *map(" ".join, _NUMBERED.findall(text))}
