"""Reads JUnit reports, and finds in them the tests that a claim names."""

import re
from collections.abc import Iterator
from enum import StrEnum
from xml.parsers import expat

from msgspec import Struct

from haft.records.model import RecordError

LARGEST = 64 << 20
_DEEPEST = 64
_SEPARATORS = re.compile(r"::|[\s./\\#$>\u203a]+")
_SOURCE_FILE = re.compile(r"(.*?)(?:\.(?:test|spec))?\.(py|go|java|kt|[cm]?[jt]sx?)")
_PARAMETERS = re.compile(r"(?<=\w)[\[(].*[\])]$", re.DOTALL)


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

    def read(self, content: bytes) -> None:
        """Add one report. Raises RecordError."""
        if len(content) > LARGEST:
            raise RecordError(1, f"the report is larger than {LARGEST >> 20} MiB")
        for case in _cases(content):
            for name in {_words(case.name), _words(_PARAMETERS.sub("", case.name))}:
                for start in range(len(case.place) + 1):
                    self._by_name.setdefault((*case.place[start:], *name), []).append(case)
            for end in range(1, len(case.place) + 1):
                for start in range(end):
                    self._by_place.setdefault(case.place[start:end], []).append(case)

    def outcome(self, test: str) -> Outcome:
        """How a test went, with all its parameters; or all the tests of a file or class."""
        cases = self._find(test)
        if cases is None:
            return Outcome.AMBIGUOUS
        outcomes = {case.outcome for case in cases}
        return next(
            (each for each in (Outcome.FAILED, Outcome.PASSED, Outcome.SKIPPED) if each in outcomes), Outcome.ABSENT
        )

    def _find(self, test: str) -> list[_Case] | None:
        first, _, rest = test.strip().partition("::")
        file = _SOURCE_FILE.fullmatch(first)
        if not file:
            return self._lookup(_words(test))
        place, name = _words(file[1].rpartition("/")[0] if file[2] == "go" else file[1]), _words(rest)
        if (found := self._lookup((*place, *name))) != []:
            return found
        # A report may know less of the path than the claim does: pytest ran in a subdirectory, or jest gave none.
        for start in range(1, len(place) + (file[2][-2:] in {"js", "ts", "sx"})):
            key = (*place[start:], *name)
            if whole := [case for case in self._by_name.get(key, ()) if _is_all_of(case, key)]:
                return whole
        return []

    def _lookup(self, key: tuple[str, ...]) -> list[_Case] | None:
        if cases := self._by_name.get(key):
            exact = [case for case in cases if _is_all_of(case, key)]
            return exact or (cases if len({case.place for case in cases}) == 1 else None)
        cases = self._by_place.get(key, [])
        return cases if len({case.place[: case.place.index(key[0])] for case in cases}) <= 1 else None


def _is_all_of(case: _Case, key: tuple[str, ...]) -> bool:
    return key in {(*case.place, *_words(name)) for name in (case.name, _PARAMETERS.sub("", case.name))}


def _words(text: str) -> tuple[str, ...]:
    return tuple(filter(None, _SEPARATORS.split(text)))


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
