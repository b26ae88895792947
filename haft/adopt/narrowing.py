"""What a decision is about, among all that its wide bindings cover.

How often something changes is no clue. A person chose the place, so two weak clues within it are enough.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from haft.adopt.clues import CITES, ENOUGH, MOST_EACH, Candidate, Clue, Clues, foremost, reason_of, weight_of
from haft.adopt.drafts import Reading
from haft.adopt.replay import Replay
from haft.adopt.roles import is_aside, is_inline_test, is_manual, is_test, manifests
from haft.adopt.words import words
from haft.drift.bindings import covered_files, is_storable, parse, spell
from haft.drift.judge import changed_symbols
from haft.drift.shapes import OPAQUE, Shape
from haft.engine.workspace import Workspace
from haft.git.content import stored
from haft.git.paths import parent
from haft.records.layout import is_adr

type _Found = dict[str, list[Clue]]

_MOST_FILES_READ = 100


class Narrowing:
    """Of one decision."""

    def __init__(self, workspace: Workspace, replay: Replay, clues: Clues, reading: Reading) -> None:
        decision = reading.decision
        self._workspace, self._clues, self._decision = workspace, clues, decision
        self._text = reading.text
        self._title = clues.telling_words(decision.title)
        self._paths = clues.paths(decision, self._text)
        origin = replay.origin(decision)
        self._origin = None if origin is None else replay.steps[origin]
        self._came_with = self._origin.changes if self._origin else {}
        self._came_alone = self._origin and clues.is_telling(self._origin)
        within = workspace.tree.within
        self._files = {binding: set(covered_files(binding, within)) for binding in decision.bindings}

    def of(self, loud: Sequence[str]) -> list[Candidate]:
        """What could take the place of some bindings. One that has no clue under it goes if the rest have one."""
        chosen = {binding: self._best(binding) for binding in loud if self._may_go(binding)}
        going = [each for each, best in chosen.items() if each not in best and (best or not self._is_titled(each))]
        new = {narrow: clues for binding in going for narrow, clues in chosen[binding].items()}
        named = (binding for binding, files in self._files.items() if binding not in going and files == {binding})
        found = new or _foremost({path: self._file_clues(path) for path in named})
        return [Candidate(binding, reason_of(clues), going) for binding, clues in found.items()] if going else []

    def _may_go(self, binding: str) -> bool:
        """To drop a binding whose files are gone would hide that they are. A rule holds for files yet to be written."""
        adr = self._workspace.catalog.as_written(self._decision.id) if is_adr(self._decision.path) else None
        is_rule = parse(binding).is_selective and self._files[binding] != {binding}
        is_rule = is_rule or (adr is not None and binding in adr.bindings)
        is_on_tests = is_test(binding) and bool(words(self._decision.title) & {"test", "testing"})
        return bool(self._files[binding]) and not is_rule and not is_on_tests

    def _is_titled(self, binding: str) -> bool:
        """Whether the title has the name of the folder that is bound, or that holds the file."""
        folder = parent(binding) if self._files[binding] == {binding} else parse(binding).root
        name = words(folder.rpartition("/")[2])
        return bool(name) and name <= words(self._decision.title) and not is_test(binding)

    def _best(self, binding: str) -> _Found:
        files = self._files[binding]
        if len(files) > 1 and (found := self._manifests()):
            return found
        likely = files if len(files) == 1 else files & {*self._paths, *self._came_with}
        likely = set(filter(is_storable, likely))
        read = sorted(likely, key=lambda path: (-weight_of(self._file_clues(path)), path))[:_MOST_FILES_READ]
        within = {narrow: clues for path in read for narrow, clues in self._within(path).items()}
        # A file's clues add up to more than a symbol's can, so each is compared only with its like.
        found = _foremost({narrow: clues for narrow, clues in within.items() if narrow not in files})
        found |= {path: clues for path, clues in _foremost(within).items() if path in files}
        # A file that a person named stays, unless it only tests or describes the code.
        return found or ({binding: []} if files == {binding} and not (is_test(binding) or is_manual(binding)) else {})

    def _within(self, path: str) -> _Found:
        """The symbols of a file that have clues enough, or else the file."""
        if is_test(path) or (is_manual(path) and not words(path) & words(self._decision.title)):
            return {}
        symbols = {} if is_aside(path) else self._symbol_clues(path)
        # It takes more to overrule a person who named the file. Where most of one has clues enough, a few symbols may
        # still have more.
        for least in (ENOUGH + 1,) if path in self._decision.bindings else (ENOUGH, ENOUGH + 1):
            telling = {spell(path, name): clues for name, clues in symbols.items() if weight_of(clues) >= least}
            if 0 < len(telling) <= max(MOST_EACH, len(symbols) // 2):
                return telling
        return {path: self._file_clues(path)}

    def _file_clues(self, path: str) -> list[Clue]:
        clues = list(self._paths.get(path) or self._clues.of_name(path, self._title))
        if self._origin and path in self._came_with and path not in self._paths:
            clues.append(Clue(0.8, f"it changed in {self._origin.commit.id[:7]}, which added the decision"))
        if path in self._decision.bindings:
            clues.append(Clue(0.7, "it is bound"))
        return clues

    def _symbol_clues(self, path: str) -> _Found:
        version = self._workspace.tree.version(path)
        found: _Found = {name: [] for name in self._shape(path, version.blob if version else "").symbols}
        for name in self._clues.citing_symbols(self._decision, path):
            found[name].append(Clue(3, CITES))
        for name in self._clues.symbols(path, self._text):
            found[name].append(Clue(2, "the text names it"))
        in_title = {name: self._title & words(name.rpartition(".")[2]) for name in found}
        # A word that many of the file's symbols have singles out none of them.
        usual = {word for word, times in Counter(w for own in in_title.values() for w in own).items() if times > 3}
        for name, clues in found.items():
            is_whole = bool(in_title[name]) and in_title[name] == words(name)
            if shared := in_title[name] if is_whole else in_title[name] - usual:
                clues.append(
                    Clue(len(shared) + 0.5 * is_whole, f"its name shares {', '.join(sorted(shared))} with the title")
                )
        if self._origin and path in self._came_with:
            old, new = (self._shape(path, blob) for blob in self._came_with[path])
            # An edit to the very file that was bound says more than a new file, all of which is new.
            weight = 0.5 if not self._came_alone else ENOUGH if old.symbols and path in self._decision.bindings else 1
            for name in found.keys() & changed_symbols(old, new):
                found[name].append(
                    Clue(weight, f"it was written in {self._origin.commit.id[:7]}, which added the decision")
                )
        return {name: clues for name, clues in found.items() if not is_inline_test(name)}

    def _manifests(self) -> _Found:
        bound = set[str]().union(*self._files.values())
        present = sorted(manifests(self._decision.title, bound, self._workspace.tree.files))
        return {path: [Clue(ENOUGH, "the title is about how the program is built")] for path in present}

    def _shape(self, path: str, blob: str) -> Shape:
        version = stored(blob)
        return self._workspace.contents.shape(path, version) if version else OPAQUE


def _foremost(found: Mapping[str, list[Clue]]) -> _Found:
    return {name: found[name] for name in foremost(found, 1.5)[:MOST_EACH]}
