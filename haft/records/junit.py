"""Finds in JUnit reports the tests that a claim names."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from haft.records import junit_report
from haft.records.junit_files import Ambiguous, SourceFiles
from haft.records.junit_report import Case, Doubt, Group, Outcome, Words, words

_FILE_AND_NAME = re.compile(
    r"(?:\./)?(?P<file>.+?\.(?:py|go|rs|java|kt|(?P<script>[cm]?[jt]sx?)))(?:(?:::|[#\s>\u203a])(?P<name>.*))?"
)
_BETWEEN_TITLES = re.compile(r"::| [>\u203a] ")


class _Match(NamedTuple):
    """A claim's words are those of a group's levels from `start` to `end`, and then those of `name`."""

    group: Group
    start: int
    end: int
    name: Words
    cases: Sequence[Case]

    @property
    def whole_name(self) -> tuple[str, int, Words]:
        return self.group.file, self.group.twin, (*chain(*self.group.levels[: self.end]), *self.name)


class Results:
    """Tools spell one test in several ways, so a name is compared as its words."""

    def __init__(self) -> None:
        self._cases: dict[Group, list[Case]] = {}
        self._by_name: dict[Words, list[Case]] = {}
        """Each case, with and without its parameters."""
        self._by_word: dict[str, list[Group]] = {}
        """Each group, under its file's name and the last word of each level."""
        self._doubts: list[Doubt] = []

    def read(self, content: bytes) -> None:
        """Add one report. Raises RecordError."""
        report = junit_report.read(content)
        self._doubts += report.doubts
        for case in report.cases:
            if (group := case.group) not in self._cases:
                for word in {posixpath.basename(group.file), *(level[-1] for level in group.levels)}:
                    self._by_word.setdefault(word, []).append(group)
            self._cases.setdefault(group, []).append(case)
            self._by_name.setdefault(case.name, []).append(case)
            if case.parameters:
                self._by_name.setdefault(case.name + case.parameters, []).append(case)

    def outcome(self, test: str, files: SourceFiles | Collection[str]) -> Outcome:
        """How a test went, with all its parameters; or all the tests of a file, a class or a block."""
        sources = files if isinstance(files, SourceFiles) else SourceFiles(files)
        while self._doubts:
            _settle(self._doubts.pop(), sources.todo_titles)
        try:
            matches = self._find(test.strip(), sources)
        except Ambiguous:
            return Outcome.AMBIGUOUS
        if len({match.whole_name for match in matches}) > 1:
            return Outcome.AMBIGUOUS
        cases = [case for match in matches for case in match.cases]
        outcomes = {case.outcome for case in cases}
        # A test that is uncertain may have been skipped, but a group that is may have failed.
        if any(case.outcome is Outcome.UNCERTAIN and not case.name for case in cases):
            outcomes.discard(Outcome.PASSED)
        ranked = (Outcome.FAILED, Outcome.PASSED, Outcome.UNCERTAIN, Outcome.SKIPPED)
        return next((each for each in ranked if each in outcomes), Outcome.ABSENT)

    def _find(self, test: str, sources: SourceFiles) -> list[_Match]:
        """A title may look like a file, as "runs on Node.js" does, so the text is tried as a name first."""
        found, given = self._named(test), _FILE_AND_NAME.fullmatch(test)
        if found or not given:
            return _best(found)
        path, name = given["file"], given["name"] or ""
        if not words(name):
            return self._whole_file(path, sources)
        named = self._named(name)
        for match in named:
            depth = sources.depth(path, match.group)
            # A node id of pytest names every class. Elsewhere the outer blocks and modules may be left out.
            if depth is not None and (match.start == depth or (match.start > depth and not path.endswith(".py"))):
                found.append(match._replace(start=match.start - depth))
        if not found and given["script"]:
            # Without its file, which jest seldom gives, a test is known by its title.
            found = [match for match in named if not match.group.file and not match.group.classname]
        return _best(found)

    def _whole_file(self, path: str, sources: SourceFiles) -> list[_Match]:
        groups: Collection[Group] = self._cases
        if not path.endswith((".rs", ".go")):
            names = (posixpath.basename(path), *words(posixpath.splitext(path)[0])[-1:])
            groups = {group for name in names for group in self._by_word.get(name, ())}
        depths = ((group, sources.depth(path, group)) for group in groups)
        return [_Match(group, 0, depth, (), self._cases[group]) for group, depth in depths if depth is not None]

    def _named(self, text: str) -> list[_Match]:
        """Brackets end a name as its parameters, but may also end each title before it, as in `get() > is quick`."""
        by_title = tuple(chain.from_iterable(map(words, _BETWEEN_TITLES.split(text))))
        return list(self._lookup(words(text))) or list(self._lookup(by_title))

    def _lookup(self, key: Words) -> Iterator[_Match]:
        for cut in range(len(key)):
            for case in self._by_name.get(key[cut:], ()):
                end = len(case.group.levels)
                if (start := _start(case.group, end, key[:cut])) is not None:
                    yield _Match(case.group, start, end, key[cut:], [case])
        for group in self._by_word.get(key[-1], ()) if key else ():
            # A class is part of the one around it, but a Go package is no part of the one above it.
            is_package = "/" in group.classname and "::" not in group.classname
            for end in range(len(group.levels) if is_package else 1, len(group.levels) + 1):
                if (start := _start(group, end, key)) is not None:
                    yield _Match(group, start, end, (), self._cases[group])


def _settle(doubt: Doubt, titles: Collection[Words]) -> None:
    """Tell the todos from the quick passes, if the source has just as many of their titles as there are todos."""
    wholes = [case.name + case.parameters for case in doubt.suspects]
    are_todos = [any(whole[start:] in titles for start in range(len(whole))) for whole in wholes]
    if sum(are_todos) == doubt.todos:
        for case, is_todo in zip(doubt.suspects, are_todos, strict=True):
            case.outcome = Outcome.SKIPPED if is_todo else Outcome.PASSED


def _start(group: Group, end: int, key: Words) -> int | None:
    """The level from which a group's levels up to `end` have just these words."""
    start = end
    while key:
        start -= 1
        if start < 0 or key[-len(level := group.levels[start]) :] != level:
            return None
        key = key[: -len(level)]
    return start


def _best(matches: list[_Match]) -> list[_Match]:
    """A whole name goes before the end of one, and a test before a group that is not that test's own."""
    matches = [match for match in matches if match.start == 0] or matches
    tests = {match.whole_name for match in matches if match.name}
    return [match for match in matches if not tests or match.whole_name in tests]
