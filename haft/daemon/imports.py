"""Which of haft's modules the daemon holds, and when it may load another.

All of them together would add a fifth to its memory. But an upgrade replaces the files under a running daemon, which
must not come to run a mix of two versions. So it loads a module late only from the file that was there at its start.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType, ModuleType

import haft
from haft.catalog.changes import Changes
from haft.checks.rules import RulesCheck
from haft.drift.bindings import has_symbol
from haft.engine.workspace import Workspace
from haft.syntax import grammar
from haft.syntax.languages import language_of
from haft.system import watches

# The modules and packages within haft that wait until they are needed.
_FOR_RULES = """
    facts rules records.patterns team.broken_notice queries.rule_history queries.snapshot
    queries.violations_brought queries.violations_explained queries.violations_since
"""
_FOR_SYMBOLS = "syntax.uses"
_FOR_LANGUAGES = "syntax.tables"
_FOR_RARE_COMMANDS = """
    actions.adr adopt agents board merge reasoning daemon.health team.carry team.driver team.sync
    cli.adopt_text cli.adopt_walk cli.commands.adopt cli.commands.audit cli.commands.board cli.commands.demo
    cli.commands.doctor cli.commands.gate cli.commands.hypothesis cli.commands.merge_driver cli.commands.review
    cli.commands.rule cli.commands.setup cli.commands.sync
"""
_NEVER = "__main__" if watches.HAS_INOTIFY else "__main__ daemon.inotify"

type _Stamp = tuple[int, int] | None


class Upgraded(Exception):
    """A module is not the one that was installed when the daemon started.

    This is neither an ImportError nor an OSError, which would pass for a missing library or an unreadable file.
    """


_files: dict[str, tuple[str, _Stamp]] = {}
"""The file of each of haft's modules, as `start` found it."""


def start() -> None:
    """Load what the daemon's own work and the everyday commands need, and guard every later import."""
    package = os.path.dirname(haft.__file__)
    for folder, _, names in os.walk(package):
        for path in (os.path.join(folder, name) for name in names if name.endswith(".py")):
            dotted = path.removeprefix(package).removesuffix(".py").replace(os.sep, ".")
            _files["haft" + dotted.removesuffix(".__init__")] = path, _stamp(path)
    sys.meta_path.insert(0, _Finder())
    _load(_files.keys() - _within(_FOR_RULES, _FOR_SYMBOLS, _FOR_LANGUAGES, _FOR_RARE_COMMANDS, _NEVER))
    # One language brings in the code that all of them share.
    grammar.load("python")


def _within(*lists: str) -> set[str]:
    """The modules that these lists name, and all that are in the packages that they name."""
    prefixes = tuple(f"haft.{name}." for names in lists for name in names.split())
    return {module for module in _files if f"{module}.".startswith(prefixes)}


def _load(modules: set[str]) -> None:
    for module in sorted(modules):
        import_module(module)


class Foresight:
    """A view that loads what a work tree's next edit may need, so that the answer after it waits for no import."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._languages = set(map(language_of, workspace.tree.files))
        self._decisions = set(workspace.cases)
        self._loaded: set[str] = set()

    def update(self, changes: Changes) -> None:
        self._languages.update(map(language_of, changes.added_or_removed))
        self._decisions.update(changes.decisions)

    def load(self) -> None:
        decisions = self._workspace.catalog.decisions
        wanted: set[str] = set()
        if self._workspace.check(RulesCheck).cases:
            wanted.add(_FOR_RULES)
        if any(has_symbol(decisions[name].bindings) for name in self._decisions if name in decisions):
            wanted.add(_FOR_SYMBOLS)
        self._decisions.clear()
        # No answer needs these yet. One that does will be refused in its turn.
        with suppress(Upgraded):
            if wanted - self._loaded:
                _load(_within(*wanted))
                self._loaded |= wanted
            for language in filter(None, self._languages):
                list(grammar.candidates(language))


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _files:
            return None
        file, stamp = _files[name]
        if spec := spec_from_file_location(name, file):
            spec.loader = _Unchanged(name, file, stamp)
        return spec


class _Unchanged(SourceFileLoader):
    def __init__(self, name: str, path: str, stamp: _Stamp) -> None:
        super().__init__(name, path)
        self._stamp = stamp

    def get_code(self, fullname: str) -> CodeType | None:
        try:
            return super().get_code(fullname)
        finally:
            # This comes after the reading, so that the file cannot be replaced between the two.
            if _stamp(self.path) != self._stamp:
                raise Upgraded(f"{fullname} has been replaced since the daemon started")


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
