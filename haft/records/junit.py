"""Reads JUnit reports, and finds in them the tests that a claim names."""

import re
import sys
from collections.abc import Container
from enum import StrEnum
from xml.parsers import expat

from msgspec import Struct

from haft.records.model import RecordError

LARGEST = 64 << 20
_DEEPEST = 64
_MOST_CASES = 500_000
_MOST_WORDS = 64
_SEPARATORS = re.compile(r"::|[\s./\\#$>\u203a]+")
_SOURCE_FILE = re.compile(r"(\S*?)(?:\.(?:test|spec))?\.(py|go|java|kt|[cm]?[jt]sx?)")
_PARAMETERS = re.compile(r"(?<=\w)[\[({]")


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    ABSENT = "absent"
    AMBIGUOUS = "ambiguous"


class _Case(Struct, gc=False):
    place: tuple[str, ...]
    """The words of its package, file or class."""
    name: tuple[str, ...]
    parameters: tuple[str, ...]
    outcome: Outcome


class Results:
    """Tools spell one test in several ways, so a name is compared as its words."""

    def __init__(self) -> None:
        self._by_name: dict[tuple[str, ...], list[_Case]] = {}
        self._by_place: dict[str, list[_Case]] = {}
        """The first has each case with and without its parameters, and the second under the last word of its place."""

    def read(self, content: bytes) -> None:
        """Add one report. Raises RecordError."""
        if len(content) > LARGEST:
            raise RecordError(1, f"the report is larger than {LARGEST >> 20} MiB")
        for case in _cases(content):
            for name in {case.name, case.name + case.parameters}:
                self._by_name.setdefault(name, []).append(case)
            for word in {*case.place[-1:], *_file_of(case)[-1:]}:
                self._by_place.setdefault(word, []).append(case)

    def outcome(self, test: str, files: Container[str]) -> Outcome:
        """How a test went, with all its parameters; or all the tests of a file or class.

        `files` are the repository's, which tell whether a report means another file of the same name.
        """
        cases = self._find(test.strip(), files)
        if len({_file_of(case) for case in cases}) > 1:
            return Outcome.AMBIGUOUS
        outcomes = {case.outcome for case in cases}
        return next(
            (each for each in (Outcome.FAILED, Outcome.PASSED, Outcome.SKIPPED) if each in outcomes), Outcome.ABSENT
        )

    def _find(self, test: str, files: Container[str]) -> list[_Case]:
        first, _, rest = test.partition("::")
        if not (file := _SOURCE_FILE.fullmatch(first)):
            return self._lookup(_words(test))
        place, name = _words(file[1].rpartition("/")[0] if file[2] == "go" else file[1]), _words(rest)
        if file[2] != "py":
            # Without its file, which jest seldom gives, a test is known by its title.
            return self._lookup((*place, *name)) or [case for case in self._lookup(name) if not case.place]
        # pytest names files from its root directory, which may be above or below the claim's.
        for start in range(len(place)):
            found = [
                case for case in self._lookup((*place[start:], *name)) if not start or _file_of(case) == place[start:]
            ]
            if found := [c for c in found if _file_of(c) == place or "/".join(_file_of(c)) + ".py" not in files]:
                return found
        return []

    def _lookup(self, key: tuple[str, ...]) -> list[_Case]:
        """The cases whose place and name are these words, or else end in them, or else whose place does."""
        named = [
            (case, key[:cut])
            for cut in range(len(key) + 1)
            for case in self._by_name.get(key[cut:], ())
            if _ends_in(case.place, key[:cut])
        ]
        if named or not key:
            return [case for case, place in named if case.place == place] or [case for case, _ in named]
        # A pytest class is part of its file, but a Go package is no part of the one above it.
        near = self._by_place.get(key[-1], ())
        return [case for case in near if _ends_in(case.place, key) or _ends_in(_file_of(case), key)]


def _ends_in(words: tuple[str, ...], end: tuple[str, ...]) -> bool:
    return not end or words[-len(end) :] == end


def _file_of(case: _Case) -> tuple[str, ...]:
    """Its place, less a pytest class."""
    is_in_class = len(case.place) > 1 and case.place[-1][:1].isupper() and re.match(r"test_|\w+_test$", case.place[-2])
    return case.place[:-1] if is_in_class else case.place


def _words(text: str) -> tuple[str, ...]:
    name, parameters = _name_and_parameters(text)
    return name + parameters


def _name_and_parameters(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Parameters stay as they are, since `[a.b]` is another test than `[a/b]`."""
    found = _PARAMETERS.search(text) if text.endswith(("]", ")", "}")) else None
    name, parameters = (text[: found.start()], (text[found.start() :],)) if found else (text, ())
    # A report repeats few words many times over.
    return tuple(map(sys.intern, filter(None, _SEPARATORS.split(name, _MOST_WORDS)))), parameters


def _cases(content: bytes) -> list[_Case]:
    parser = expat.ParserCreate()
    cases: list[_Case] = []
    within: list[str] = []

    def refuse(cause: str) -> RecordError:
        return RecordError(parser.CurrentLineNumber, cause)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if not within and tag not in {"testsuites", "testsuite"}:
            raise refuse(f"this is not a JUnit report: it starts with <{tag[:40]}>")
        if len(within) > _DEEPEST:
            raise refuse(f"the report nests more than {_DEEPEST} deep")
        if tag == "testcase":
            if len(cases) == _MOST_CASES:
                raise refuse(f"the report has more than {_MOST_CASES:,} tests")
            cases.append(_case(attributes))
        elif within[-1:] == ["testcase"] and tag in {"failure", "error"}:
            cases[-1].outcome = Outcome.FAILED
        elif within[-1:] == ["testcase"] and tag == "skipped" and cases[-1].outcome is Outcome.PASSED:
            cases[-1].outcome = Outcome.SKIPPED
        within.append(tag)

    def doctype(*_: object) -> None:
        raise refuse("a JUnit report has no DOCTYPE")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: within.pop()
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise RecordError(error.lineno, f"the report is not XML ({expat.ErrorString(error.code)})") from None
    except LookupError, ValueError:
        raise RecordError(1, "the report's encoding cannot be read; have it written as UTF-8") from None
    return cases


def _case(attributes: dict[str, str]) -> _Case:
    name, place = attributes.get("name", "").strip(), attributes.get("classname", "").strip()
    if place == name:  # jest gives the whole title twice, and the file only if asked to.
        file = _SOURCE_FILE.fullmatch(attributes.get("file", ""))
        place = file[1] if file else ""
    status = attributes.get("status", "").lower()
    outcome = Outcome.SKIPPED if status in {"notrun", "disabled", "skipped"} else Outcome.PASSED
    outcome = Outcome.FAILED if status in {"fail", "failed"} else outcome
    return _Case(_words(place)[-16:], *_name_and_parameters(name), outcome)
