"""The files that one command is going to write."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from haft.errors import CallerNeeded, HaftError
from haft.records import layout
from haft.records.model import Baseline, Config, Record, RecordError
from haft.records.read import read
from haft.workspace.engine import Workspace
from haft.writes import Write

Progress = Callable[[Sequence[list[str]]], Iterable[list[str]]]

_BATCH = 500
_MOST_FILES_IN_DAEMON = 2000


class Plan:
    def __init__(self, workspace: Workspace, env: Mapping[str, str], progress: Progress = iter) -> None:
        self.workspace = workspace
        self.now = workspace.report.at
        self._env = env
        self._progress = progress
        self.writes: list[Write] = []
        self.paths: list[str] = []

    @cached_property
    def author(self) -> str:
        return self.workspace.repo.author(self._env)

    @property
    def email(self) -> str:
        return self.author.rpartition("<")[2].rstrip(">")

    def batches(self, paths: Sequence[str]) -> Iterable[list[str]]:
        """Files to hash. Long work belongs in the caller's process, where it can show its progress."""
        if len(paths) > _MOST_FILES_IN_DAEMON and not self.workspace.tree.may_filter:
            raise CallerNeeded
        return self._progress([list(paths[start : start + _BATCH]) for start in range(0, len(paths), _BATCH)])

    def create(self, path: str, content: bytes) -> Record | Baseline | Config:
        """Plan a new file. Returns what haft will read from it."""
        return self._add(path, content, None)

    def edit(self, record: Record, change: Callable[[bytes], bytes]) -> Record | Baseline | Config:
        self.workspace.catalog.refuse_twins(record)
        old = self.workspace.tree.on_disk(record.path, 2 << 20)
        try:
            return self._add(record.path, change(old), old)
        except RecordError as error:
            raise HaftError(f"{record.path}:{error.line}: {error.cause}", "Make this change by hand") from None

    def write_last(self, path: str) -> None:
        """A record that lands before its baseline would, if haft were killed there, get a provisional one."""
        position = self.paths.index(path)
        self.paths.append(self.paths.pop(position))
        self.writes.append(self.writes.pop(position))

    def _add(self, path: str, content: bytes, old: bytes | None) -> Record | Baseline | Config:
        file = os.path.join(self.workspace.repo.root, *path.split("/"))
        if os.path.realpath(file) != file:
            raise HaftError(
                f"{path} leads through a symbolic link", f"Make {layout.HOME} and its folders real directories"
            )
        parsed = read(path, content)
        if parsed.content is None:
            hint = "Shorten or reword the text" if old is None else "Make this change by hand"
            raise HaftError(f"the record would be unreadable: {parsed.problems[0].message}", hint)
        self.writes.append(Write(file, content, old))
        self.paths.append(path)
        return parsed.content
