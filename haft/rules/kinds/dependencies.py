"""Rules about what manifests declare."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from haft.facts.files import Files
from haft.facts.manifests import direct, names, registry
from haft.facts.manifests.model import Declared, Dependency, Doubt, Ecosystem, Manifest
from haft.facts.manifests.own import own_packages
from haft.rules.judge import Judge
from haft.rules.places import covers
from haft.rules.sentences import where
from haft.rules.violation import NO_FILE, Violation, broken, unchecked
lazy from haft.facts.manifests.ranges import allows_older


class _Found(NamedTuple):
    """What one file has of one target."""

    ecosystem: Ecosystem
    dependencies: list[Dependency]
    doubts: list[Doubt]


class DependencyJudge(Judge[Manifest]):
    READS = "manifest"

    sort_of = staticmethod(registry.sort_of)

    def question(self, sort: str) -> Declared:
        return Declared(sort)

    def judge(self, path: str, answer: Manifest) -> Iterator[Violation]:
        for target in self.rule.targets:
            for file, found in self._found(path, target).items():
                if file != path and self._is_judged_itself(file):
                    continue
                if not self.rule.kind.requires:
                    yield from self._forbidden(target, file, found)
                elif self.rule.minimum:
                    yield from self._too_old(target, file, found)

    def judge_all(self, paths: Collection[str], answered: Collection[str]) -> Iterator[Violation]:
        for target in self.rule.targets if self.rule.kind.requires else ():
            if any(found.dependencies for path in answered for found in self._found(path, target).values()):
                continue
            doubts = {file: found for path in answered for file, found in self._found(path, target).items()}
            # A file that cannot be read is reported as such, and so is each doubt if there is a `min`.
            if not self.rule.minimum:
                for file in sorted(doubts):
                    yield from _doubted(target, file, doubts[file])
            if not doubts and not any(self._found(path, target) for path in paths if path not in answered):
                yield from broken(target, NO_FILE, [(1, f"no manifest{where(self.rule)} declares {target}")])

    def _found(self, path: str, target: str) -> dict[str, _Found]:
        return self.files.memo(_matching, path, target, self.rule.allowed, self.rule.exceptions)

    def _is_judged_itself(self, path: str) -> bool:
        return bool(self.sort_of(path)) and self.scope().covers(path)

    def _forbidden(self, target: str, path: str, found: _Found) -> Iterator[Violation]:
        yield from broken(target, path, {(each.line, f"depends on {each.name}") for each in found.dependencies})
        if not found.dependencies:
            yield from _doubted(target, path, found)

    def _too_old(self, target: str, path: str, found: _Found) -> Iterator[Violation]:
        minimum = self.rule.minimum
        older, unknown = set(), set()
        for each in found.dependencies:
            if each.source and self._is_judged_itself(each.source):
                continue
            is_older = None if each.constraint is None else allows_older(found.ecosystem, each.constraint, minimum)
            if is_older is None:
                unknown.add((each.line, f"does not tell which version of {each.name} it takes"))
            elif is_older and each.constraint:
                older.add((each.line, f"takes {each.name} {each.constraint}, which allows a version before {minimum}"))
            elif is_older:
                older.add((each.line, f"takes any version of {each.name}, also one before {minimum}"))
        yield from broken(target, path, older)
        if unknown:
            yield Violation(target, path, tuple(sorted(unknown)), len(unknown), is_unchecked=True)
        elif not found.dependencies:
            yield from _doubted(target, path, found)


def _doubted(target: str, path: str, found: _Found) -> list[Violation]:
    return [
        unchecked(target, path, f"{doubt.cause}, and may declare {target}", doubt.line) for doubt in found.doubts[:1]
    ]


def _matching(
    files: Files, path: str, target: str, allowed: tuple[str, ...], exceptions: tuple[str, ...]
) -> dict[str, _Found]:
    """What a manifest has of a target, by the file that it is written in."""
    sort = registry.sort_of(path)
    assert sort
    ecosystem = registry.SORTS[sort].ecosystem
    by_file: dict[str, _Found] = {}
    # A target such as `@shop/*` is likely meant for the repository's own packages, so only `*` leaves them out.
    own = files.memo(own_packages, ecosystem) if target == "*" else set()
    for file, each in files.memo(direct.entries, path, sort):
        if isinstance(each, Doubt):
            is_about_it = names.may_hold(ecosystem, target, each)
        else:
            is_about_it = names.matches(ecosystem, target, each.name) and names.normal(ecosystem, each.name) not in own
            is_about_it = is_about_it and not any(names.matches(ecosystem, name, each.name) for name in allowed)
        if not is_about_it or any(covers(place, file) for place in exceptions):
            continue
        found = by_file.setdefault(file, _Found(ecosystem, [], []))
        if isinstance(each, Doubt):
            found.doubts.append(each)
        else:
            found.dependencies.append(each)
    return by_file
