"""Reads a JUnit report into cases. Each test runner fills in the format in its own way."""

import re
import sys
from collections import Counter
from enum import StrEnum
from xml.parsers import expat

from msgspec import Struct
from msgspec.structs import replace

from haft.records.model import RecordError

LARGEST = 64 << 20
_DEEPEST = 64
_MOST_CASES = 500_000
_MOST_WORDS = 64
_MOST_LEVELS = 16
_SEPARATORS = re.compile(r"::|[\s./\\#$>\u203a]+")
_PARAMETERS = re.compile(r"(?<=\w)[\[({]")
_SCRIPTS = (".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx", ".cts", ".mts")
_SURELY_A_PATH = re.compile(r"[/\\]|\.(?:test|spec)\.")
_NODE_FAILURES = re.compile(r" fail (\d{1,9}) ")
_JEST_HOOK_FAILURE = "Test execution failure: "
_JEST_FILE_FAILURE = "Test suite failed to run"

type Words = tuple[str, ...]


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    ABSENT = "absent"
    AMBIGUOUS = "ambiguous"
    UNCERTAIN = "uncertain"
    """It looks like a pass, but the report's own counts show that not all that looks so has passed."""


class Group(Struct, frozen=True, gc=False, cache_hash=True):
    """Where some tests stand."""

    levels: tuple[Words, ...]
    """The packages, classes, modules or `describe` blocks around them, the outermost first."""
    classname: str = ""
    """Empty for JavaScript, where it says nothing more."""
    file: str = ""
    """For JavaScript, if the report gives it."""
    twin: int = 0
    """Tells apart the files that have a test of one title, where the report does not name them."""


class Case(Struct, gc=False):
    group: Group
    name: Words
    """Empty for a result of the group as a whole."""
    parameters: Words
    outcome: Outcome


class Doubt(Struct):
    """Some cases that look alike, and how many of them are an `it.todo`. The others have passed."""

    suspects: list[Case]
    todos: int


class Report(Struct):
    cases: list[Case]
    doubts: list[Doubt]


class _Suite(Struct):
    names: tuple[str, ...]
    """Those of the suites around it, and then its own."""
    stated_count: str
    first_case: int


def words(text: str) -> Words:
    name, parameters = _name_and_parameters(text)
    return name + parameters


def read(content: bytes) -> Report:
    """Raises RecordError."""
    if len(content) > LARGEST:
        raise RecordError(1, f"the report is larger than {LARGEST >> 20} MiB")
    return _Reader().read(content)


class _Reader:
    def __init__(self) -> None:
        self._parser = expat.ParserCreate()
        self._cases: list[Case] = []
        self._tags: list[str] = []
        self._suites: list[_Suite] = []
        self._groups: dict[tuple[str, tuple[str, ...], str], Group] = {}
        self._attributes: dict[str, str] = {}
        self._outcome = Outcome.PASSED
        self._is_jest = False
        self._untimed: list[Case] = []
        self._jest_titles: Counter[Words] = Counter()
        self._node_failures = 0
        self._failures_seen = 0
        self._doubts: list[Doubt] = []

    def read(self, content: bytes) -> Report:
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CommentHandler = self._comment
        self._parser.StartDoctypeDeclHandler = self._doctype
        try:
            self._parser.Parse(content, True)
        except expat.ExpatError as error:
            raise RecordError(error.lineno, f"the report is not XML ({expat.ErrorString(error.code)})") from None
        except LookupError, ValueError:
            raise RecordError(1, "the report's encoding cannot be read; have it written as UTF-8") from None
        return Report(self._cases + self._unseen_failures(), self._doubts)

    def _refusal(self, cause: str) -> RecordError:
        return RecordError(self._parser.CurrentLineNumber, cause)

    def _doctype(self, *_: object) -> None:
        raise self._refusal("a JUnit report has no DOCTYPE")

    def _comment(self, text: str) -> None:
        if found := _NODE_FAILURES.fullmatch(text):
            self._node_failures = int(found[1])

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._tags and tag not in {"testsuites", "testsuite"}:
            raise self._refusal(f"this is not a JUnit report: it starts with <{tag[:40]}>")
        if len(self._tags) > _DEEPEST:
            raise self._refusal(f"the report nests more than {_DEEPEST} deep")
        is_in_case = self._tags[-1:] == ["testcase"]
        if tag == "testsuites":
            self._is_jest = attributes.get("name") == "jest tests"
        elif tag == "testsuite":
            outer = self._suites[-1].names if self._suites else ()
            self._suites.append(
                _Suite((*outer, attributes.get("name", "")), attributes.get("tests", ""), len(self._cases))
            )
        elif tag == "testcase" and "testcase" not in self._tags:
            if len(self._cases) == _MOST_CASES:
                raise self._refusal(f"the report has more than {_MOST_CASES:,} tests")
            self._attributes, self._outcome = attributes, _stated_outcome(attributes)
        elif is_in_case and tag in {"failure", "error"}:
            # The total of `node --test` leaves out a todo that fails.
            self._failures_seen += self._outcome is Outcome.PASSED
            self._outcome = Outcome.FAILED
        elif is_in_case and tag == "skipped" and self._outcome is Outcome.PASSED:
            self._outcome = Outcome.SKIPPED
        self._tags.append(tag)

    def _end(self, tag: str) -> None:
        self._tags.pop()
        if tag == "testcase" and "testcase" not in self._tags:
            case = self._case()
            self._cases.append(case)
            if case.outcome is Outcome.PASSED and not self._attributes.get("time", "").strip("0."):
                self._untimed.append(case)
        elif tag == "testsuite":
            suite = self._suites.pop()
            if self._is_jest:
                self._mark_todos(suite)
                self._mark_twins(suite)
            self._untimed = []

    def _case(self) -> Case:
        name = self._attributes.get("name", "").strip()
        classname = self._attributes.get("classname", "").strip()
        suites = self._suites[-1].names if self._suites else ()
        file, outcome = _script_of(self._attributes, suites), self._outcome
        if classname == _JEST_FILE_FAILURE or name.startswith(_JEST_HOOK_FAILURE):
            return Case(self._group("", (), file or name), (), (), outcome)
        if name.endswith(_SCRIPTS) and f"/{file}".endswith(f"/{name}"):
            # The file as a whole. `node --test` has it pass if there is no test in it.
            return Case(self._group("", (), file), (), (), Outcome.SKIPPED if outcome is Outcome.PASSED else outcome)
        if not classname and outcome is Outcome.FAILED and re.fullmatch(r"[\w-]+(?:\.[\w-]+)*", name):
            return Case(self._group(name, (), ""), (), (), outcome)  # pytest could not import this module.
        if classname == name:  # jest gives the whole title twice.
            self._is_jest |= bool(name)
            group = self._group("", (), file)
        elif classname == "test" or (file and classname == ".".join(suites) != file):  # node --test
            group = self._group("", suites, file)
        elif file:  # vitest, or jest with its own templates
            *titles, name = name.split(" > ", _MOST_LEVELS)
            outer = () if classname.replace("\\", "/") == file else (classname,)
            group = self._group("", (*outer, *titles), file)
        elif "::" in name and re.fullmatch(r"[\w:#]+", name):  # nextest puts the modules into the name.
            *modules, name = name.split("::", _MOST_LEVELS)
            group = self._group(classname, tuple(modules), "")
        else:
            group = self._group(classname, (), "")
        return Case(group, *_name_and_parameters(name), outcome)

    def _group(self, classname: str, titles: tuple[str, ...], file: str) -> Group:
        if (group := self._groups.get(key := (classname, titles, file))) is None:
            levels = (*((word,) for word in words(classname)), *filter(None, map(words, titles)))
            group = self._groups[key] = Group(levels, classname, file)
        return group

    def _mark_todos(self, suite: _Suite) -> None:
        """jest-junit writes an `it.todo` as a pass that took no time, but leaves it out of the suite's count."""
        if not re.fullmatch(r"[0-9]{1,9}", suite.stated_count):
            return
        tests = [case for case in self._cases[suite.first_case :] if case.name]
        todos = len(tests) - int(suite.stated_count)
        if todos <= 0:
            return
        suspects = self._untimed
        if len(suspects) < todos:
            suspects = [case for case in tests if case.outcome is Outcome.PASSED]
        for case in suspects:
            case.outcome = Outcome.SKIPPED if len(suspects) == todos else Outcome.UNCERTAIN
        if len(suspects) > todos:
            self._doubts.append(Doubt(suspects, todos))

    def _mark_twins(self, suite: _Suite) -> None:
        unplaced = [case for case in self._cases[suite.first_case :] if not case.group.file]
        for case in unplaced:
            if earlier := self._jest_titles[case.name + case.parameters]:
                case.group = replace(case.group, twin=earlier)
        self._jest_titles.update({case.name + case.parameters for case in unplaced})

    def _unseen_failures(self) -> list[Case]:
        """`node --test` writes a test that has subtests as a suite. Its own failure shows only in the total."""
        if self._node_failures <= self._failures_seen:
            return []
        return [Case(group, (), (), Outcome.UNCERTAIN) for group in self._groups.values() if group.levels]


def _stated_outcome(attributes: dict[str, str]) -> Outcome:
    status = attributes.get("status", "").lower()
    if status in {"fail", "failed", "error"}:
        return Outcome.FAILED
    if status in {"notrun", "disabled", "skipped", "todo", "pending"}:
        return Outcome.SKIPPED
    return Outcome.PASSED


def _script_of(attributes: dict[str, str], suites: tuple[str, ...]) -> str:
    """The JavaScript or TypeScript file of a test, wherever the report has put it."""
    file, classname = attributes.get("file", ""), attributes.get("classname", "")
    if file.endswith(_SCRIPTS):
        return file.replace("\\", "/")
    # A title may end as a file does, as in "runs on Node.js".
    for each in (classname, *suites[-1:]):
        if each.endswith(_SCRIPTS) and each != attributes.get("name") and _SURELY_A_PATH.search(each):
            return each.replace("\\", "/")
    # vitest gives a file that it could not load as the suite, the class and the name.
    return classname if classname.endswith(_SCRIPTS) and suites[-1:] == (classname,) else ""


def _name_and_parameters(text: str) -> tuple[Words, Words]:
    """Parameters stay as they are, since `[a.b]` is another test than `[a/b]`."""
    name = text
    parameters: Words = ()
    if text.endswith(("]", ")", "}")) and (found := _PARAMETERS.search(text)):
        name, parameters = text[: found.start()], (text[found.start() :],)
    # A report repeats few words many times over.
    return tuple(map(sys.intern, filter(None, _SEPARATORS.split(name, _MOST_WORDS)))), parameters
