"""Rules about layers: no file imports one of a higher layer."""

from collections.abc import Iterator
from functools import cached_property

from haft.drift.bindings import parse
from haft.drift.glob import is_pattern
from haft.facts.code.components import code_language_of
from haft.facts.code.imports import ImportsOf
from haft.facts.code.model import Imports
from haft.facts.files import Files
from haft.facts.resolve.languages import FAMILIES, family_of, resolver_of
from haft.facts.resolve.resolver import Words
from haft.records.set_aside import is_set_aside
from haft.rules.import_places import any_of, families_in, has_file, overlaps, unit_of, with_directory, words_of_place
from haft.rules.import_targets import places_named
from haft.rules.kinds.importing import ImportingJudge, doubts, out_of_reach
from haft.rules.scope import Scope, Selection
from haft.rules.violation import Violation, broken, has_no_file, sees_nothing


class LayersJudge(ImportingJudge):
    NEEDS_FILES = False

    @cached_property
    def _layers(self) -> list[tuple[str, ...]]:
        """The places of each layer."""
        return [self.premise(_places_of, text) for text in self.rule.targets]

    @cached_property
    def _by_precedence(self) -> list[tuple[str, int]]:
        """Each place with the number of its layer, the most specific first."""
        numbered = [(place, number) for number, places in enumerate(self._layers) for place in places]
        return sorted(numbered, key=lambda each: _specificity(each[0]), reverse=True)

    def scope(self) -> Scope:
        if self.rule.scope:
            return Scope.of(self.rule)
        # The highest layer may import anything, so its files need not be read.
        places = [place for places in self._layers[1:] for place in places]
        below = [f"{place.rstrip('/')}/**" for place in places if is_pattern(place)]
        heads = [f"{place.rstrip('/')}.rs" for place in places]
        # Someone who names `examples/` as a layer means those very files.
        sets_aside = not any(is_set_aside(f"{place.rstrip('/')}/") for place in places)
        return Scope((*places, *below, *heads) or self.rule.targets, self.rule.exceptions, sets_aside)

    def words(self, family: str) -> Words:
        return self.premise(_words, family, tuple(self._layers))

    def question(self, sort: str) -> ImportsOf | None:
        return super().question(sort) if resolver_of(family_of(sort)).ENDINGS else None

    def judge(self, path: str, answer: Imports) -> Iterator[Violation]:
        own = self._layer_of(path)
        if not own:
            return
        references = self.references(path, answer)
        found: dict[int, dict[int, str]] = {}
        for line, reference in references:
            told = set(map(self._layer_of, reference.through.paths)) if reference.through else set()
            for layer in set(map(self._layer_of, reference.paths)) - told:
                if layer is not None and layer < own:
                    what = f"imports {reference.label}, of the higher layer {self.rule.targets[layer]}"
                    found.setdefault(layer, {}).setdefault(line, what)
        for layer in sorted(found):
            yield from broken(self.rule.targets[layer], path, found[layer].items())
        family = family_of(code_language_of(path))
        if reachable := [layer for layer in range(own) if family in self._families(layer)]:
            yield from doubts(self.rule.targets[reachable[0]], path, answer, references)

    def judge_selection(self, selection: Selection) -> Iterator[Violation]:
        texts = self.rule.targets
        if empty := [text for text, places in zip(texts, self._layers, strict=True) if not places]:
            yield from (has_no_file(text, text) for text in empty)
            return
        if not self.any_file(selection, "lower", lambda path: bool(self._layer_of(path))):
            yield sees_nothing(texts[0], "there is no source file of a lower layer in its scope")
            return
        in_scope = set(map(family_of, selection.counts))
        for layer, text in enumerate(texts[:-1]):
            lower = {family for each in range(layer + 1, len(texts)) for family in self._families(each)}
            yield from out_of_reach(text, in_scope & lower, self._families(layer))

    def _families(self, layer: int) -> set[str]:
        return {family for place in self._layers[layer] for family in self.premise(families_in, place)}

    def _layer_of(self, path: str) -> int | None:
        spellings = with_directory(path)
        for place, layer in self._by_precedence:
            if any(unit_of(place, each) for each in spellings):
                return layer
        return None


def _places_of(files: Files, layer: str) -> tuple[str, ...]:
    """A layer that is no place may be the name of a module."""
    if has_file(files, layer):
        return (layer,)
    is_a_path = layer.endswith("/") and not layer.startswith(("@", "~", "$", "#"))
    families = () if is_a_path else FAMILIES
    return tuple(dict.fromkeys(place for family in families for place in places_named(files, family, layer)))


def _specificity(place: str) -> tuple[int, int]:
    binding = parse(place)
    return len(binding.root), len(binding.name.replace("*", "").strip("/"))


def _words(files: Files, family: str, layers: tuple[tuple[str, ...], ...]) -> Words:
    """A file need not name a directory that it lies in, as it does in a layer within a layer."""
    roots = [[parse(place).root for place in places] for places in layers]
    for number, higher in enumerate(roots):
        lower = [root for each in roots[number + 1 :] for root in each]
        if any(overlaps(one, other) for one in higher for other in lower):
            return ()
    return any_of(words_of_place(files, family, place) for places in layers[:-1] for place in places)
