"""What the judges of imports and of layers have in common."""

from collections.abc import Callable, Collection, Hashable
from typing import Any

from haft.facts.code.components import code_language_of
from haft.facts.code.imports import ImportsOf
from haft.facts.code.model import Import, Imports
from haft.facts.files import Files
from haft.facts.resolve.languages import family_of, resolver_of
from haft.facts.resolve.resolver import Reference, Words
from haft.records.model import Rule
from haft.rules.judge import Judge
from haft.rules.places import Places
from haft.rules.scope import Selection
from haft.rules.violation import NO_FILE, Violation, unchecked

type Located = list[tuple[int, Reference]]
"""References, each with its line."""


class ImportingJudge(Judge[Imports]):
    READS = "source file"

    def __init__(self, rule: Rule, files: Files, places: Places) -> None:
        super().__init__(rule, files, places)
        self._premises: dict[tuple[Callable[..., Any], tuple[Any, ...]], Any] = {}
        self._witnesses: dict[Hashable, str] = {}

    @staticmethod
    def sort_of(path: str) -> str | None:
        return code_language_of(path)

    def premise[T, *Arguments](self, function: Callable[[Files, *Arguments], T], *arguments: *Arguments) -> T:
        """A result that the whole rule rests on. If a change gives another one, the rule is judged afresh."""
        key = function, arguments
        if key not in self._premises:
            # It is not the file at hand that has to be judged again if this changes.
            with self.files.judging(NO_FILE):
                self._premises[key] = self.files.memo(function, *arguments)
        result: T = self._premises[key]
        return result

    def is_outdated(self) -> bool:
        premises = self._premises.items()
        return any(self.files.memo(function, *arguments) != result for (function, arguments), result in premises)

    def any_file(self, selection: Selection, key: Hashable, test: Callable[[str], bool]) -> bool:
        """Whether a file in scope passes a test of its path. `key` names the test, to try the last such file first."""
        if self._witnesses.get(key) not in selection.sorts:
            self._witnesses[key] = next(filter(test, selection.sorts), "")
        return bool(self._witnesses[key])

    def words(self, family: str) -> Words:
        raise NotImplementedError

    def question(self, sort: str) -> ImportsOf | None:
        return ImportsOf(sort, self.words(family_of(sort)))

    def references(self, path: str, imports: Imports) -> Located:
        """Those that may bear on the rule."""
        family = family_of(code_language_of(path))
        resolver, words = resolver_of(family), self.words(family)
        return [
            (imported.line, reference)
            for imported in imports.found
            if not words or _may_hold(imported, words)
            for reference in resolver.references(self.files, path, imported, imports)
        ]


def _may_hold(imported: Import, words: Words) -> bool:
    written = " ".join((imported.module, *imported.names))
    return "*" in written or any(word in written for word in words)


def doubts(target: str, path: str, imports: Imports, unresolved: Located) -> list[Violation]:
    """The first reason why a file may import a target in a way that was not seen."""
    if imports.unread_line is not None:
        return [unchecked(target, path, f"cannot be understood here, and may import {target}", imports.unread_line)]
    for line, reference in unresolved:
        if reference.doubt:
            cause = f"imports {reference.names[0]}, which may lead to {target}; {reference.doubt}"
            return [unchecked(target, path, cause, line)]
    return []


def out_of_reach(target: str, importers: Collection[str], in_place: Collection[str]) -> list[Violation]:
    """Why imports cannot be followed into a place, given the families of the files in scope and of those in it."""
    shared = [resolver_of(family) for family in sorted(importers) if family in in_place]
    if by_name := [resolver.LANGUAGE for resolver in shared if not resolver.ENDINGS]:
        cause = f"{target} is a place, and imports in {by_name[0]} are matched only by name"
        return [unchecked(target, NO_FILE, cause)]
    if not shared:
        return [unchecked(target, NO_FILE, f"no file in its scope is in a language that can import {target}")]
    return []
