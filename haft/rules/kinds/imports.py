"""Rules about what files import."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from haft.drift.bindings import parse
from haft.drift.glob import is_pattern
from haft.facts.code.model import Imports
from haft.facts.reader import Unreadable
from haft.facts.resolve.languages import family_of, resolver_of
from haft.facts.resolve.resolver import Reference, Words
from haft.facts.resolve.tokens import Uses
from haft.rules.import_targets import (
    Standing,
    Target,
    any_of,
    families_in,
    is_named,
    read_target,
    unit_of,
    with_directory,
)
from haft.rules.kinds.importing import ImportingJudge, doubts, families_of, out_of_reach
from haft.rules.violation import NO_FILE, Violation, broken, has_no_file, unchecked
from haft.syntax.languages import language_of


class ImportJudge(ImportingJudge):
    def words(self, family: str) -> Words:
        targets = self._targets(family, self.rule.targets)
        return any_of(target.words for target in targets if target.name or target.places)

    def judge(self, path: str, answer: Imports) -> Iterator[Violation]:
        family = family_of(language_of(path))
        allowed = self._targets(family, self.rule.allowed)
        references = [
            (line, reference)
            for line, reference in self.references(path, answer)
            if not any(self._matched(path, reference, each) for each in allowed)
        ]
        for target in self._targets(family, self.rule.targets):
            if self.rule.kind.requires:
                yield from self._require(path, answer, references, target)
            else:
                yield from self._forbid(path, answer, references, target)

    def judge_silence(self, path: str) -> Iterable[Violation]:
        return self.judge(path, Imports(()))

    def judge_all(self, paths: Collection[str], answered: Collection[str]) -> Iterator[Violation]:
        families = sorted(families_of(paths))
        for text in self.rule.targets:
            meanings = {family: self.premise(read_target, family, text) for family in families}
            standings = {target.standing for target in meanings.values()}
            if Standing.NO_FILE in standings and Standing.KNOWN not in standings:
                yield has_no_file(text, text)
            elif standings == {Standing.NO_NAME}:
                resolver = resolver_of(families[0])
                cause = f"no import in {resolver.LANGUAGE} can be called {text}; write it as in {resolver.EXAMPLE}"
                yield unchecked(text, NO_FILE, cause)
            elif any(target.is_place and target.places for target in meanings.values()):
                yield from self._doubts_of_place(paths, meanings)

    def _targets(self, family: str, texts: tuple[str, ...]) -> list[Target]:
        return [self.premise(read_target, family, text) for text in texts]

    def _forbid(
        self, path: str, imports: Imports, references: list[tuple[int, Reference]], target: Target
    ) -> Iterator[Violation]:
        found: dict[int, str] = {}
        for line, reference in references:
            name = self._matched(path, reference, target)
            is_told = reference.through and self._matched(path, reference.through, target)
            if name and not is_told and not self._is_itself(path, imports, reference, target):
                found.setdefault(line, f"imports {name}")
        yield from broken(target.text, path, found.items())
        if not self._lies_in(path, target) or self._keeps_apart(target):
            yield from self._doubts(path, imports, references, target)

    def _require(
        self, path: str, imports: Imports, references: list[tuple[int, Reference]], target: Target
    ) -> list[Violation]:
        if target.standing is Standing.NO_FILE or any(self._matched(path, each, target) for _, each in references):
            return []
        if self._lies_in(path, target) or self._is_called(path, imports, Reference((target.name,), (path,)), target):
            return []
        lacking = broken(target.text, path, [(1, f"does not import {target.text}")])
        return self._doubts(path, imports, references, target) or lacking

    def _doubts(
        self, path: str, imports: Imports, references: list[tuple[int, Reference]], target: Target
    ) -> list[Violation]:
        family = family_of(language_of(path))
        may_lead_there = any(family in self.premise(families_in, place) for place in target.places)
        if not target.name and not may_lead_there:
            return []
        return doubts(target.text, path, imports, references if may_lead_there else ())

    def _matched(self, path: str, reference: Reference, target: Target) -> str:
        """What to call the reference, if it is to the target."""
        family = family_of(language_of(path))
        separator = resolver_of(family).SEPARATOR
        for name in reference.names if target.name else ():
            if is_named(name, target.name, separator):
                return _shown(reference.names[0], name, separator)
        if any(_units(target, each) for each in reference.paths):
            return reference.names[0]
        module, _, member = target.name.rpartition(separator)
        if reference.is_wildcard and module in reference.names and self._uses(path, member, family):
            return target.name
        return ""

    def _uses(self, path: str, word: str, family: str) -> bool:
        with suppress(Unreadable):
            return bool(self.files.ask(Uses(word, family == "python"), path))
        return True

    def _is_itself(self, path: str, imports: Imports, reference: Reference, target: Target) -> bool:
        own = _units(target, path)
        if own and self._keeps_apart(target):
            return all(_units(target, each) <= own for each in reference.paths)
        is_to_place = any(_units(target, each) for each in reference.paths)
        return bool(own and is_to_place) or self._is_called(path, imports, reference, target)

    def _is_called(self, path: str, imports: Imports, reference: Reference, target: Target) -> bool:
        """Whether the file's own name makes it a part of the target."""
        resolver = resolver_of(family_of(language_of(path)))
        names = resolver.own_names(self.files, path, imports, reference) if target.name else ()
        return any(is_named(name, target.name, resolver.SEPARATOR) for name in names)

    def _lies_in(self, path: str, target: Target) -> bool:
        return bool(_units(target, path))

    def _keeps_apart(self, target: Target) -> bool:
        """Whether the rule is about the very files that a glob matches. Then each match is a target of its own."""
        globs = [place for place in target.places if is_pattern(place)]
        return any(_is_about(scope, glob) for scope in self.rule.scope for glob in globs)

    def _doubts_of_place(self, paths: Collection[str], meanings: dict[str, Target]) -> list[Violation]:
        target = next(target for target in meanings.values() if target.is_place and target.places)
        in_place = {family for place in target.places for family in self.premise(families_in, place)}
        by_place = {family for family, each in meanings.items() if each.is_place}
        if in_place & (meanings.keys() - by_place) and not in_place & by_place:
            return []
        is_apart = self._keeps_apart(target) and is_pattern(target.places[0].rstrip("/").removesuffix("/**"))
        importers = {family for family in by_place if is_apart or self._has_outsider(paths, family, target)}
        if not importers and not self.rule.kind.requires:
            cause = f"every file in its scope is a part of {target.text}, which may import itself"
            return [unchecked(target.text, NO_FILE, cause)]
        return out_of_reach(target.text, importers or by_place, in_place)

    def _has_outsider(self, paths: Collection[str], family: str, target: Target) -> bool:
        return any(family_of(language_of(path)) == family and not self._lies_in(path, target) for path in paths)


def _units(target: Target, path: str) -> set[str]:
    """The files or directories of a target that a path belongs to."""
    return {unit for place in target.places for each in with_directory(path) if (unit := unit_of(place, each))}


def _is_about(scope: str, glob: str) -> bool:
    place, pattern = parse(scope), parse(glob)
    takes_all = pattern.name.removesuffix("/**") == f"{place.root}/*"
    return takes_all or place.name == pattern.name or unit_of(glob, place.name) is not None


def _shown(usual: str, matched: str, separator: str) -> str:
    """The name that matched, and the one that the file writes where that does not show it."""
    is_alike = usual.rpartition(separator)[2] in matched.removeprefix("node:") or matched.startswith(usual)
    is_alike |= usual.removeprefix("node:") == matched.removeprefix("node:")
    if is_alike:
        return matched if matched.startswith(usual) else usual
    return f"{matched} as {usual}"
