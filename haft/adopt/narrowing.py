"""What a decision is about, among all that its wide bindings cover.

How often something changes is no clue. A person chose the place, so two weak clues within it are enough.
"""

from collections.abc import Sequence

from haft.adopt.clues import Candidate, Clue, Clues, is_aside, is_manual, is_test, reason_of, weight_of
from haft.adopt.replay import Replay
from haft.adopt.words import words
from haft.drift.bindings import scope
from haft.drift.contents import OPAQUE, Shape
from haft.drift.judge import changed_symbols
from haft.git.content import stored
from haft.git.paths import parent
from haft.records.model import Decision
from haft.workspace.engine import Workspace

_ENOUGH = 2.0
_MOST_EACH = 4
_MOST_FILES_READ = 100


class Narrowing:
    """Of one decision."""

    def __init__(self, workspace: Workspace, replay: Replay, clues: Clues, decision: Decision) -> None:
        self._workspace, self._clues, self._decision = workspace, clues, decision
        self._text = clues.text_of(decision)
        self._title = clues.telling_words(decision.title)
        self._paths = clues.paths(decision, self._text)
        origin = replay.origin(decision)
        self._origin = None if origin is None else replay.steps[origin]
        self._came_with = self._origin.changes if self._origin else {}

    def of(self, loud: Sequence[str]) -> list[Candidate]:
        """What could take the place of some bindings. One that has no clue under it goes if the rest have one."""
        # To drop a binding whose files are gone would hide that they are.
        chosen = {binding: self._best(binding) for binding in loud if self._files(binding)}
        going = [each for each, best in chosen.items() if each not in best and (best or not self._is_titled(each))]
        new = {narrow: clues for binding in going for narrow, clues in chosen[binding].items()}
        staying = {
            binding: self._file_clues(binding)
            for binding in self._decision.bindings
            if binding not in going and self._files(binding) == {binding} and self._is_telling(binding)
        }
        found = new or staying or self._first_covered(going)
        return [Candidate(binding, reason_of(clues), going) for binding, clues in found.items()] if going else []

    def _is_titled(self, binding: str) -> bool:
        """Whether the title has the name of the folder that is bound, or that holds the file."""
        folder = scope(binding).root if self._files(binding) != {binding} else parent(binding)
        name = words(folder.rpartition("/")[2])
        return bool(name) and name <= words(self._decision.title) and not is_test(binding)

    def _files(self, binding: str) -> set[str]:
        within = self._workspace.tree.within
        return set(scope(binding, within).select(within))

    def _best(self, binding: str) -> dict[str, list[Clue]]:
        files = self._files(binding)
        likely = files if len(files) == 1 else files & {*self._paths, *self._came_with}
        read = sorted(likely, key=lambda path: (-weight_of(self._file_clues(path)), path))[:_MOST_FILES_READ]
        found = {narrow: clues for path in read for narrow, clues in self._within(path).items()}
        ranked = sorted(found, key=lambda narrow: (-weight_of(found[narrow]), narrow))
        return {narrow: found[narrow] for narrow in ranked[:_MOST_EACH]}

    def _within(self, path: str) -> dict[str, list[Clue]]:
        """The symbols of a file that have clues enough, or else the file if it has."""
        symbols = {} if is_aside(path) else self._symbol_clues(path)
        # Where most of a file has clues enough, a few symbols may still have more.
        for least in (_ENOUGH, _ENOUGH + 1):
            telling = {f"{path}#{name}": clues for name, clues in symbols.items() if weight_of(clues) >= least}
            if 0 < len(telling) <= max(_MOST_EACH, len(symbols) // 2):
                return telling
        return {path: self._file_clues(path)} if self._is_telling(path) else {}

    def _is_telling(self, path: str) -> bool:
        """A file that a person named stays, unless it only tests or describes the code."""
        if path in self._decision.bindings and not (is_test(path) or is_manual(path)):
            return True
        return not is_test(path) and weight_of(self._file_clues(path)) >= _ENOUGH

    def _file_clues(self, path: str) -> list[Clue]:
        clues = list(self._paths.get(path) or self._clues.of_name(path, self._title))
        if self._origin and path in self._came_with and path not in self._paths:
            clues.append(Clue(0.8, f"it changed in {self._origin.commit.id[:7]}, which added the decision"))
        if path in self._decision.bindings:
            clues.append(Clue(0.7, "it is bound"))
        return clues

    def _symbol_clues(self, path: str) -> dict[str, list[Clue]]:
        version = self._workspace.tree.version(path)
        found: dict[str, list[Clue]] = {name: [] for name in self._shape(path, version.blob if version else "").symbols}
        for name in self._clues.symbols(path, self._text):
            found[name].append(Clue(2.5, "the text names it"))
        for name, clues in found.items():
            if shared := self._title & words(name.rpartition(".")[2]):
                is_whole = shared == words(name)
                clues.append(
                    Clue(len(shared) + 0.5 * is_whole, f"its name shares {', '.join(sorted(shared))} with the title")
                )
        if self._origin and path in self._came_with:
            old, new = (self._shape(path, blob) for blob in self._came_with[path])
            # An edit to the very file that was bound says more than a new file, all of which is new.
            weight = _ENOUGH if old.symbols and path in self._decision.bindings else 1
            for name in found.keys() & changed_symbols(old, new):
                found[name].append(
                    Clue(weight, f"it was written in {self._origin.commit.id[:7]}, which added the decision")
                )
        return found

    def _first_covered(self, bindings: Sequence[str]) -> dict[str, list[Clue]]:
        """With no better clue: the few files that came with the decision, which are what its author had in view."""
        covered = {path for binding in bindings for path in self._files(binding)}.difference(bindings)
        added = sorted(path for path in covered & self._came_with.keys() if not is_aside(path))
        if not self._origin or len(added) > _MOST_EACH:
            return {}
        return {path: [Clue(1, f"it came with the decision, in {self._origin.commit.id[:7]}")] for path in added}

    def _shape(self, path: str, blob: str) -> Shape:
        version = stored(blob)
        return self._workspace.contents.shape(path, version) if version else OPAQUE
