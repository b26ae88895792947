"""Rules about imports, where a decision says that a place must not import something, or rules out a standard module."""

import re
import sys
from collections.abc import Iterator

from haft.adopt.drafts import Draft, Reading
from haft.adopt.named_places import Places
from haft.adopt.passages import Part, Passage, decided
from haft.adopt.stance import Stance, stance
from haft.records.model import Rule, RuleKind

_NEVER_IMPORTS = re.compile(
    r"(?i)(?:\b(?:must|shall|may|should|does|do|will|can) ?(?:not|never)|\bnever|n['\u2019]t) "
    r"(?:imports?|depends? on)\b(?: anything)?(?: from)?"
)
_NOTHING_IMPORTS = re.compile(
    r"(?i)^\W*no(?:thing| \w+) (?:in|under) (\S+) (?:may |must |shall )?(?:imports?|depends? on)\b"
)
_ONLY_IMPORTS = re.compile(r"(?i)\bonly (\S+) (?:may |can )?imports? `([\w@][\w./:-]*)`")
_CODE = re.compile(r"`([\w@][\w./:-]*)`")
_LIST = re.compile(r"(?:[ ,]|\b(?:or|and|nor|the)\b|`[^`]*`|[\w.-]*/[\w./-]*)*")
_MODULE = re.compile(r"(?<![\w./-])(?:node:[a-z_/]+|[a-z][a-z_\d]*(?:\.[a-z_]+)?)(?![\w(/-]|\.\w)")
_PLAINLY_MODULES = frozenset({"pickle", "marshal", "shelve", "urllib", "optparse", "argparse", "unittest", "os.path"})


class ImportRules:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._has_python = any(path.endswith(".py") for path in places.files)

    def drafts(self, reading: Reading) -> Iterator[Draft]:
        for passage in decided(reading.passages):
            if passage.is_code:
                continue
            page = reading.decision.path
            rules = list(self._boundaries(passage.text, page)) or list(self._standard_modules(passage))
            for rule in rules:
                yield Draft(reading.decision, rule, f"ruled out importing {', '.join(rule.targets)}", passage.text)

    def _boundaries(self, text: str, page: str) -> Iterator[Rule]:
        if (only := _ONLY_IMPORTS.search(text)) and (inside := self._named(only[1], page)):
            yield Rule(RuleKind.FORBID_IMPORT, tuple(self._named(only[2], page) or [only[2]]), exceptions=tuple(inside))
        elif verb := _NOTHING_IMPORTS.search(text) or _NEVER_IMPORTS.search(text):
            subject = verb[1] if verb.groups() else " ".join(text[: verb.start()].split()[-3:])
            scope = self._named(subject, page)
            listed = _LIST.match(text, verb.end())
            objects = listed[0] if listed else ""
            modules = [name for name in _CODE.findall(objects) if not self._named(f"`{name}`", page)]
            targets = (*self._named(objects, page), *(name for name in modules if not name.endswith("/")))
            if scope and targets and not re.search(r"(?i)\b(?:except|unless|other than|directly)\b", text):
                yield Rule(RuleKind.FORBID_IMPORT, targets, scope=tuple(scope))

    def _named(self, text: str, page: str) -> list[str]:
        """A bare name in backticks counts if just one folder has it."""
        paths = [each.path for each in self._places.named_in(text, page)]
        for name in _CODE.findall(text):
            folders = [path for path in self._places.called(name) if path in self._places.folders]
            paths += folders if len(folders) == 1 else ()
        return list(dict.fromkeys(map(self._places.spelled, paths)))

    def _standard_modules(self, passage: Passage) -> Iterator[Rule]:
        text = passage.text
        for found in _MODULE.finditer(text) if passage.part in {Part.TITLE, Part.LEAD} else ():
            name = found[0]
            is_code = text[found.start() - 1 : found.start()] == "`" == text[found.end() : found.end() + 1]
            is_pythons = name in _PLAINLY_MODULES or (is_code and name in sys.stdlib_module_names)
            is_standard = name.startswith("node:") or (is_pythons and self._has_python)
            if is_standard and stance(text, found.start(), found.end()) is Stance.AGAINST:
                yield Rule(RuleKind.FORBID_IMPORT, (name,))
