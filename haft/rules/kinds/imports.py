"""Rules about what files import."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from haft.facts.code.components import code_language_of
from haft.facts.code.model import Imports
from haft.facts.files import Files
from haft.facts.reader import Unreadable
from haft.facts.resolve.languages import family_of, resolver_of
from haft.facts.resolve.resolver import Reference, Words
from haft.rules.import_places import any_of, families_in, units_of
from haft.rules.import_targets import Standing, Target, is_named, read_target
from haft.rules.kinds.importing import ImportingJudge, Located, doubts, out_of_reach
from haft.rules.scope import Selection
from haft.rules.violation import NO_FILE, Violation, broken, has_no_file, unchecked
lazy from haft.facts.resolve.tokens import Uses


class _Importer:
    """One file, which knows how it and its references stand to a target."""

    def __init__(self, files: Files, path: str, imports: Imports) -> None:
        self._files = files
        self.path = path
        self.imports = imports
        self.family = family_of(code_language_of(path))
        self._resolver = resolver_of(self.family)

    def matched(self, reference: Reference, target: Target) -> str:
        """What to call a reference, if it is to the target."""
        separator = self._resolver.SEPARATOR
        for name in reference.names if target.name else ():
            if is_named(name, target.name, separator):
                return self._resolver.shown(reference.names[0], name)
        if target.places and any(units_of(target.places, path) for path in reference.paths):
            return reference.label
        module, _, member = target.name.rpartition(separator)
        if reference.is_wildcard and module in reference.names and self._uses(member):
            return target.name
        return ""

    def imports_itself(self, reference: Reference, target: Target) -> bool:
        if reference.paths and (own_parts := units_of(target.parts, self.path)):
            return all(units_of(target.parts, path) & own_parts for path in reference.paths)
        is_to_place = any(units_of(target.places, path) for path in reference.paths)
        return (is_to_place and self.lies_in(target)) or self._is_called(reference, target)

    def is_part_of(self, target: Target) -> bool:
        if units_of(target.parts, self.path):
            return False
        return self.lies_in(target) or self._is_called(Reference((target.name,), (self.path,)), target)

    def lies_in(self, target: Target) -> bool:
        return bool(units_of(target.places, self.path))

    def _is_called(self, reference: Reference, target: Target) -> bool:
        """Whether the file's own name makes it a part of the target."""
        names = self._resolver.own_names(self._files, self.path, self.imports, reference) if target.name else ()
        return any(is_named(name, target.name, self._resolver.SEPARATOR) for name in names)

    def _uses(self, word: str) -> bool:
        with suppress(Unreadable):
            return bool(self._files.ask(Uses(word, self.family == "python"), self.path))
        return True


class ImportJudge(ImportingJudge):
    def words(self, family: str) -> Words:
        return any_of(target.words for target in self._targets(family) if target.name or target.places)

    def judge(self, path: str, answer: Imports) -> Iterator[Violation]:
        importer = _Importer(self.files, path, answer)
        references = self.references(path, answer)
        for text in self.rule.allowed:
            allowed = self.premise(read_target, importer.family, text, ())
            references = [(line, each) for line, each in references if not importer.matched(each, allowed)]
        judge = self._require if self.rule.kind.requires else self._forbid
        for target in self._targets(importer.family):
            yield from judge(importer, references, target)

    def judge_silence(self, path: str) -> Iterable[Violation]:
        return self.judge(path, Imports(()))

    def judge_selection(self, selection: Selection) -> Iterator[Violation]:
        families = sorted(set(map(family_of, selection.counts)))
        for number, text in enumerate(self.rule.targets):
            meanings = {family: self._targets(family)[number] for family in families}
            standings = {target.standing for target in meanings.values()}
            if Standing.NO_FILE in standings and Standing.KNOWN not in standings:
                yield has_no_file(text, text)
            elif standings == {Standing.NO_NAME}:
                resolver = resolver_of(families[0])
                cause = f"no import in {resolver.LANGUAGE} is called {text}; write a name such as {resolver.EXAMPLE}"
                yield unchecked(text, NO_FILE, cause)
            elif any(target.is_place for target in meanings.values()):
                yield from self._doubts_of_place(selection, meanings)

    def _targets(self, family: str) -> list[Target]:
        scope = () if self.rule.kind.requires else self.rule.scope
        return [self.premise(read_target, family, text, scope) for text in self.rule.targets]

    def _forbid(self, importer: _Importer, references: Located, target: Target) -> Iterator[Violation]:
        found: dict[int, str] = {}
        for line, reference in references:
            name = importer.matched(reference, target)
            # After `use std::fs`, each `fs::read` is no further import.
            if not name or (reference.through and importer.matched(reference.through, target)):
                continue
            if not importer.imports_itself(reference, target):
                found.setdefault(line, f"imports {name}")
        yield from broken(target.text, importer.path, found.items())
        if (doubted := self._doubts(importer, references, target)) and not importer.is_part_of(target):
            yield from doubted

    def _require(self, importer: _Importer, references: Located, target: Target) -> list[Violation]:
        if target.standing is Standing.NO_FILE or any(importer.matched(each, target) for _, each in references):
            return []
        if importer.is_part_of(target):
            return []
        lacking = broken(target.text, importer.path, [(1, f"does not import {target.text}")])
        return self._doubts(importer, references, target) or lacking

    def _doubts(self, importer: _Importer, references: Located, target: Target) -> list[Violation]:
        may_lead_there = importer.family in self._families_in(target)
        if not target.name and not may_lead_there:
            return []
        return doubts(target.text, importer.path, importer.imports, references if may_lead_there else [])

    def _families_in(self, target: Target) -> set[str]:
        return {family for place in target.places for family in self.premise(families_in, place)}

    def _doubts_of_place(self, selection: Selection, meanings: dict[str, Target]) -> list[Violation]:
        target = next(target for target in meanings.values() if target.is_place)
        in_place = self._families_in(target)
        by_place = {family for family, each in meanings.items() if each.is_place}
        if in_place & meanings.keys() and not in_place & by_place:
            return []
        # The place's own files are often in scope, and say nothing of who else could import it.
        outsiders = {family for family in by_place if self._has_outsider(selection, family, target)}
        return out_of_reach(target.text, outsiders or by_place, in_place)

    def _has_outsider(self, selection: Selection, family: str, target: Target) -> bool:
        def is_outsider(path: str) -> bool:
            return family_of(selection.sorts[path]) == family and bool(
                target.parts or not units_of(target.places, path)
            )

        return self.any_file(selection, (family, target.text), is_outsider)
