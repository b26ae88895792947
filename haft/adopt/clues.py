"""The files and symbols that a decision seems to be about, each with its weight and the reason."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

from haft.adopt.citations import Citations, symbol_at
from haft.adopt.named_places import Places
from haft.adopt.replay import Replay
from haft.adopt.roles import is_aside, is_inline_test, is_test
from haft.adopt.words import is_compound, words
from haft.drift.bindings import is_storable
from haft.engine.workspace import Workspace
from haft.git.log import Step
from haft.queries import record_text
from haft.records import gohaft_text
from haft.records.model import Decision
from haft.syntax.languages import language_of
from haft.trust.modules import is_source

ENOUGH = 2.0
"""The weight of clues that a proposal needs."""
MOST_EACH = 4
CITES = "it cites the decision"

_LISTING = re.compile(r"(?i)affected.files")
_IDENTIFIER = re.compile(
    r"(?<![\w/-])(?:[a-z]+[A-Z]\w+|[A-Z][a-z\d]+[A-Z]\w+|[A-Za-z]+_\w+)(?![\w/-])|(?<=[`.])[A-Za-z]\w{3,}(?=[`(])",
    re.ASCII,
)
_DEFINED = re.compile(
    rb"(?m)^[ \t]{0,4}(?:[\w*&<>\[\]:,]+ |\([^()\n]*\) ){0,5}"
    rb"[*&]?(\w+)(?=\s?[(=:<{]| struct| interface| extends| implements|$)"
)
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))
_SMALL_COMMIT = 4
_LARGEST_COMMIT = 30
_BY_COMMIT_SIZE = {2: 2.0, 4: 1.6, 12: 1.2, _LARGEST_COMMIT: 0.8}
"""The weight of each file in a commit of up to so many."""
_MOST_MENTIONS = 8
_WIDEST_FOLDER = 40


class Sign(Enum):
    """The kinds of clue that a first binding can rest on."""

    NAMED = auto()
    """The text names the path, or a symbol that is defined there alone."""
    MENTIONED = auto()
    """The text has the file's path outside the decision itself, as among its consequences."""
    CITES = auto()
    CREATED = auto()
    """It was created by a commit that added the decision or mentions it."""
    PLAIN = auto()
    """It is the only file that cites the decision, the only one that such a commit created, or often named."""


class Clue(NamedTuple):
    weight: float
    reason: str
    sign: Sign | None = None


class Candidate(NamedTuple):
    binding: str
    reason: str
    replaces: list[str]


class _Definition(NamedTuple):
    path: str
    symbol: str


def weight_of(clues: Iterable[Clue]) -> float:
    return sum(clue.weight for clue in clues)


def foremost(found: Mapping[str, list[Clue]], margin: float) -> list[str]:
    """Those with clues enough that are within a margin of the best, the best first."""
    weights = {name: weight_of(clues) for name, clues in found.items()}
    least = max(ENOUGH, max(weights.values(), default=0) - margin)
    return sorted((name for name in found if weights[name] >= least), key=lambda name: (-weights[name], name))


def reason_of(clues: Iterable[Clue]) -> str:
    return "; ".join(
        dict.fromkeys(clue.reason for clue in sorted(clues, key=lambda clue: -clue.weight)[:2] if clue.reason)
    )


def text_of(workspace: Workspace, decision: Decision) -> str:
    """Without what was appended later, and the line that lists its bindings, which would name every one of them."""
    lines = gohaft_text.as_decided(record_text.body(workspace, decision)).splitlines()
    if decision.bindings:
        lines = [line for line in lines if not (_LISTING.search(line) and decision.bindings[0] in line)]
    return "\n".join(lines)


class Clues:
    def __init__(self, workspace: Workspace, replay: Replay) -> None:
        self._workspace, self._replay, self._files = workspace, replay, workspace.tree.files
        self._places = Places(self._files)
        self._times_named = lru_cache(maxsize=4)(self._count_named)
        self._citations = Citations(workspace, replay)
        self._definitions: dict[str, list[_Definition]] = {}

    def paths(self, decision: Decision, text: str) -> dict[str, list[Clue]]:
        """Files, and folders with a `/` at their end."""
        found: dict[str, list[Clue]] = {}
        for path, clue in (
            *self._named(decision, text),
            *self._citing(decision),
            *self._committed(decision),
            *self._defining(text),
            *self._titled(decision),
        ):
            if is_storable(path) and self._replay.is_code(path) and self._replay.is_code(path + "x.md"):
                found.setdefault(path, []).append(clue)
        title = self.telling_words(decision.title)
        for path, clues in found.items():
            clues.extend(self.of_name(path, title))
        return found

    def mentioned(self, decision: Decision, text: str) -> Iterator[tuple[str, Clue]]:
        """The files whose paths are in a text that holds more than what was decided."""
        times = self._times_named(text, decision.path)
        for path, clue in self._named(decision, text):
            if path in self._files and is_storable(path) and self._replay.is_code(path):
                yield path, clue._replace(sign=Sign.MENTIONED)
                if times[path] > 1:
                    yield path, Clue(0, "", Sign.PLAIN)

    def named_in(self, decision: Decision, text: str) -> set[str]:
        """The paths that a text names, and those that define a symbol which it names."""
        return {path for path, clue in (*self._named(decision, text), *self._defining(text)) if clue.sign}

    def of_name(self, path: str, title: set[str]) -> Iterator[Clue]:
        if shared := title & words(path):
            yield Clue(0.7, f"its name shares {', '.join(sorted(shared))} with the title")
        if is_aside(path):
            yield Clue(-1.2, "")

    def telling_words(self, text: str) -> set[str]:
        return words(text) - self._common_words

    def symbols(self, path: str, text: str) -> list[str]:
        """Those of a file's symbols that a text names."""
        version = self._workspace.tree.version(path)
        names = _identifiers(text)
        defined = (
            self._workspace.contents.shape(path, version).symbols if version and names and language_of(path) else {}
        )
        named = _singled_out(
            [name for name in defined if name.rpartition(".")[2] in names and _is_meant(name, text)], text
        )
        # A method says more than the class that holds it.
        return [name for name in named if not any(other.startswith(f"{name}.") for other in named)]

    def definitions_in(self, path: str) -> int:
        """How many symbols a file has at its top level."""
        version = self._workspace.tree.version(path) if language_of(path) else None
        symbols = self._workspace.contents.shape(path, version).symbols if version else ()
        return sum("." not in name for name in symbols)

    def citing_symbols(self, decision: Decision, path: str) -> set[str]:
        version, contents = self._workspace.tree.version(path), self._workspace.contents
        if not version or not language_of(path) or not (lines := self._citations.lines(decision).get(path)):
            return set()
        shape, text = contents.shape(path, version), contents.text(path, version) or b""
        return {symbol_at(line, shape, text) for line in lines} - {""}

    def is_telling(self, step: Step) -> bool:
        """A commit that brings many decisions says little about any one of them."""
        return self._company(step) <= 3

    def _company(self, step: Step) -> int:
        return max(sum(path in self._decision_paths and not old for path, (old, _) in step.changes.items()), 1)

    def _count_named(self, text: str, page: str) -> Counter[str]:
        return Counter(each.path for each in self._places.named_in(text, page))

    def _named(self, decision: Decision, text: str) -> Iterator[tuple[str, Clue]]:
        times = self._times_named(text, decision.path)
        for path, number in times.items():
            weight = min(1.1 + 0.45 * number, 2.6) + _rarity(len(times))
            if path in self._files:
                yield path, Clue(weight, "the text names it", Sign.NAMED)
            elif self._places.folders[path] <= _WIDEST_FOLDER:
                yield f"{path}/", Clue(weight - 0.3, "the text names it", Sign.NAMED)

    def _citing(self, decision: Decision) -> Iterator[tuple[str, Clue]]:
        citing = [path for path in self._citations.lines(decision) if path in self._files]
        for path in citing:
            yield path, Clue(1.3 + _rarity(len(citing)), CITES, Sign.CITES)
        code = [path for path in citing if is_storable(path) and not is_aside(path)]
        if len(code) == 1 and self._citations.is_its_subject(decision, code[0]):
            yield code[0], Clue(0, "", Sign.PLAIN)

    def _committed(self, decision: Decision) -> Iterator[tuple[str, Clue]]:
        steps, origin = self._replay.steps, self._replay.origin(decision)
        mentions = self._citations.commits(decision)[-_MOST_MENTIONS:]
        seen = set()
        for at in dict.fromkeys([*([] if origin is None else [origin]), *mentions]):
            code = [path for path in steps[at].changes if path in self._files and self._replay.is_code(path)]
            if len(code) <= _LARGEST_COMMIT and self.is_telling(steps[at]):
                weight = next(weight for most, weight in _BY_COMMIT_SIZE.items() if len(code) <= most)
                weight /= self._company(steps[at]) ** 0.5
                deed = "added" if at == origin else "mentions"
                reason = f"it changed in {steps[at].commit.id[:7]}, which {deed} the decision"
                created = [path for path in code if not steps[at].changes[path][0] and not is_aside(path)]
                if len(created) == 1 and len(code) <= _SMALL_COMMIT and self._company(steps[at]) == 1:
                    yield created[0], Clue(0, "", Sign.PLAIN)
                for path in code:
                    sign = Sign.CREATED if path in created else None
                    yield path, Clue(weight / 3 if path in seen else weight, reason, sign)
                    if at == origin and sign:
                        yield path, Clue(weight / 2, "")  # It was created along with the decision.
                seen.update(code)

    def _defining(self, text: str) -> Iterator[tuple[str, Clue]]:
        names = _identifiers(text)
        by_file: dict[str, list[str]] = {}
        for name in sorted(names):
            defined = self._definitions.get(name, [])
            if len(defined) == 1 and _is_meant(defined[0].symbol, text):
                by_file.setdefault(defined[0].path, []).append(name)
        for path, named in by_file.items():
            weight = min(0.8 + 0.5 * len(named), 2.2) + _rarity(len(by_file))
            sign = Sign.NAMED if any(map(is_compound, named)) else None
            yield path, Clue(weight, f"the text names its {named[0]}", sign)

    def _titled(self, decision: Decision) -> Iterator[tuple[str, Clue]]:
        """The folders that are called as the decision is."""
        title = self.telling_words(decision.title)
        shared = {path: len(own) for path, own in self._folder_words.items() if own and own <= title}
        best = [path for path, number in shared.items() if number == max(shared.values())]
        for path in best if len(best) <= 2 else ():
            yield f"{path}/", Clue(1.3 if shared[path] > 1 else 0.5, "")

    def learn_definitions(self, texts: list[str]) -> None:
        """Find where the symbols that some texts name are defined. Only the files that have such a word are parsed."""
        names = {name for text in texts for name in _identifiers(text)}
        wanted = {name.encode() for name in names}
        sources = [path for path in self._files if language_of(path) and is_source(path) and not is_test(path)]
        for path in sources if names else ():
            version = self._workspace.tree.version(path)
            content = version and self._workspace.contents.text(path, version)
            if version and content and _seems_to_define(content, wanted):
                for name in self._workspace.contents.shape(path, version).symbols:
                    self._definitions.setdefault(name.rpartition(".")[2], []).append(_Definition(path, name))

    @cached_property
    def _decision_paths(self) -> set[str]:
        return {decision.path for decision in self._workspace.catalog.decisions.values()}

    @cached_property
    def _folder_words(self) -> dict[str, set[str]]:
        narrow = (path for path, files in self._places.folders.items() if files <= 2 * _WIDEST_FOLDER)
        return {path: self.telling_words(path.rpartition("/")[2]) for path in narrow}

    @cached_property
    def _common_words(self) -> set[str]:
        code = list(filter(self._replay.is_code, self._files))
        counts = Counter(word for path in code for word in words(path))
        return {word for word, number in counts.items() if number > max(len(code) // 8, 5)}


@lru_cache(maxsize=256)
def _identifiers(text: str) -> frozenset[str]:
    return frozenset(_IDENTIFIER.findall(text))


def _seems_to_define(content: bytes, wanted: set[bytes]) -> bool:
    """The pattern is slow, so it is tried only on the lines that have one of the names."""
    for name in wanted.intersection(content.translate(_ONLY_WORDS).split()):
        at = -1
        while (at := content.find(name, at + 1)) >= 0:
            found = _DEFINED.match(content, content.rfind(b"\n", 0, at) + 1)
            if found and found[1] in wanted:
                return True
    return False


def _is_meant(symbol: str, text: str) -> bool:
    """The name of a member, such as `orderId`, is often just the team's word for a thing.

    It stands for the member if it is called, comes with its class, or has several words and is set off as code.
    """
    *owners, name = symbol.split(".")
    if is_inline_test(symbol):
        return False
    is_set_off = is_compound(name) and f"`{name}`" in text
    return not owners or is_set_off or f"{name}(" in text or f"{owners[-1]}.{name}" in text


def _singled_out(symbols: list[str], text: str) -> list[str]:
    """A member that several classes have is named only together with its class."""
    times = Counter(name.rpartition(".")[2] for name in symbols)
    said = set(re.findall(r"\w+", text)) if len(times) < len(symbols) else set()
    return [name for name in symbols if times[name.rpartition(".")[2]] == 1 or said.issuperset(name.split(".")[-2:])]


def _rarity(named: int) -> float:
    """A text that names few things is about them."""
    return 0.8 if named <= 3 else 0
