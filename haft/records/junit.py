"""Reads JUnit reports, and finds in them the tests that a claim names."""

import re
from collections.abc import Container, Iterator
from enum import StrEnum
from xml.parsers import expat

from msgspec import Struct

from haft.records.model import RecordError

LARGEST = 64 << 20
_DEEPEST = 64
_SEPARATORS = re.compile(r"::|[\s./\\#$>\u203a]+")
_SOURCE_FILE = re.compile(r"(\S*?)(?:\.(?:test|spec))?\.(py|go|java|kt|[cm]?[jt]sx?)")
_PARAMETERS = re.compile(r"(?<=\w)[\[({].*[\])}]$", re.DOTALL)


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    ABSENT = "absent"
    AMBIGUOUS = "ambiguous"


class _Case(Struct):
    place: tuple[str, ...]
    """The words of its package, file or class."""
    name: str
    outcome: Outcome


class Results:
    """Tools spell one test in several ways, so a name is compared as its words."""

    def __init__(self) -> None:
        self._by_name: dict[tuple[str, ...], list[_Case]] = {}
        self._by_place: dict[tuple[str, ...], list[_Case]] = {}
        """Both are keyed by every end of a case's place, with and without its name."""

    def read(self, content: bytes) -> None:
        """Add one report. Raises RecordError."""
        if len(content) > LARGEST:
            raise RecordError(1, f"the report is larger than {LARGEST >> 20} MiB")
        for case in _cases(content):
            # A pytest class is part of its file, but a Go package is no part of the one above it.
            for start in range(len(case.place) + 1):
                for name in _names(case):
                    self._by_name.setdefault((*case.place[start:], *name), []).append(case)
                for place in filter(None, {case.place[start:], _file_of(case)[start:]}):
                    self._by_place.setdefault(place, []).append(case)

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
        cases = self._by_name.get(key, [])
        exact = [case for case in cases if key in {(*case.place, *name) for name in _names(case)}]
        return exact or cases or self._by_place.get(key, [])


def _file_of(case: _Case) -> tuple[str, ...]:
    """Its place, less a pytest class."""
    is_in_class = len(case.place) > 1 and case.place[-1][:1].isupper() and re.match(r"test_|\w+_test$", case.place[-2])
    return case.place[:-1] if is_in_class else case.place


def _names(case: _Case) -> set[tuple[str, ...]]:
    return {_words(case.name), _words(_PARAMETERS.sub("", case.name))}


def _words(text: str) -> tuple[str, ...]:
    """Parameters stay as they are, since `[a.b]` is another test than `[a/b]`."""
    parameters = _PARAMETERS.search(text[-2000:])
    tail = (parameters[0],) if parameters else ()
    return (*filter(None, _SEPARATORS.split(text.removesuffix("".join(tail)))), *tail)


def _cases(content: bytes) -> Iterator[_Case]:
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
    except (LookupError, ValueError):
        raise RecordError(1, "the report's encoding cannot be read; have it written as UTF-8") from None
    return iter(cases)


def _case(attributes: dict[str, str]) -> _Case:
    name, place = attributes.get("name", "").strip(), attributes.get("classname", "").strip()
    if place == name:  # jest gives the whole title twice, and the file only if asked to.
        file = _SOURCE_FILE.fullmatch(attributes.get("file", ""))
        place = file[1] if file else ""
    status = attributes.get("status", "").lower()
    outcome = Outcome.SKIPPED if status in {"notrun", "disabled", "skipped"} else Outcome.PASSED
    return _Case(_words(place)[-16:], name, Outcome.FAILED if status in {"fail", "failed"} else outcome)
