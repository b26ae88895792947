"""The files that one command is going to write."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from haft import writes
from haft.drift.bindings import alternatives, keys_among
from haft.engine.workspace import Workspace
from haft.errors import CallerNeeded, HaftError
from haft.git.worktree import Mode
from haft.records import annex, dates, layout
from haft.records.compose import Field, compose
from haft.records.model import (
    DECISION,
    EVIDENCE,
    GATE,
    NEWEST_FORMAT,
    NOTE,
    PORTFOLIO,
    PROBLEM,
    REFRESH,
    AdrLog,
    Annex,
    Baseline,
    Config,
    Decision,
    Record,
    Refresh,
    RefreshAction,
    Rule,
    decision_in,
    naming,
    with_annexes,
)
from haft.records.read import read
from haft.writes import Write
lazy from haft.actions.raising import with_newest_format
lazy from haft.merge.record import merge_record

type Progress = Callable[[range], Iterable[int]]

_KINDS = {
    layout.DECISIONS: DECISION,
    layout.EVIDENCE: EVIDENCE,
    layout.REFRESH: REFRESH,
    layout.GATES: GATE,
    layout.PROBLEMS: PROBLEM,
    layout.SOLUTIONS: PORTFOLIO,
    layout.NOTES: NOTE,
}
_BATCH = 200
_MOST_FILES_IN_DAEMON = 200
_MOST_JUDGED_IN_DAEMON = 2000


class Plan:
    def __init__(self, workspace: Workspace, env: Mapping[str, str], progress: Progress = iter) -> None:
        self.workspace = workspace
        self.now = workspace.report.at
        self.agent = ""
        self._env = env
        self._progress = progress
        self.writes: list[Write] = []
        self.paths: list[str] = []
        self.records: list[Record | Baseline | Config] = []
        """What haft will read from the planned files. An ADR is here as its annex leaves it."""

    @cached_property
    def author(self) -> str:
        return self.workspace.repo.author(self._env)

    @property
    def email(self) -> str:
        return self.author.rpartition("<")[2].rstrip(">")

    def batches[T](self, files: Sequence[T], *, are_judged: bool = False) -> Iterable[Sequence[T]]:
        """Files to hash or parse. Long work belongs in the caller's process, where it can show its progress.

        Files that `are_judged` have been parsed already, which is most of the work.
        """
        most = _MOST_JUDGED_IN_DAEMON if are_judged else _MOST_FILES_IN_DAEMON
        if len(files) > most and self.workspace.tree.mode is Mode.BACKGROUND:
            raise CallerNeeded
        return (files[start : start + _BATCH] for start in self._progress(range(0, len(files), _BATCH)))

    def create(self, path: str, content: bytes) -> Record | Baseline | Config:
        """Plan a new file. Returns what haft will read from it."""
        return self._add(path, content, None)

    def add_record(self, folder: str, record_id: str, header: Mapping[str, Field], title: str, body: str) -> Record:
        """Plan a new Markdown record. `header` has the fields that follow its id, kind and title."""
        stamp = {"owner": self.email, "created_at": dates.instant(self.now)}
        fields = {"id": record_id, "kind": _KINDS[folder], "title": title, **stamp, **header}
        record = self.create(f"{folder}/{record_id}.md", compose(fields, title, body))
        assert not isinstance(record, Baseline | Config)
        return record

    def add_refresh(
        self, action: RefreshAction, targets: Sequence[str], title: str, reason: str, **fields: Field
    ) -> Record:
        header = {"action": action, "targets": targets, **fields}
        return self.add_record(layout.REFRESH, layout.new_id("ref", self.now), header, title, reason)

    def edit(self, record: Record, change: Callable[[bytes], bytes]) -> Record | Baseline | Config:
        """For an ADR the change goes into its annex, and what is returned is the two joined."""
        catalog = self.workspace.catalog
        catalog.refuse_twins(record)
        if not layout.is_adr(record.path) or not (adr := catalog.as_written(record.id)):
            return self._edit(record, change)
        if known := catalog.annexes.get(adr.id):
            added = self._edit_annexes(known, lambda content: annex.edited(adr, content, change))
        else:
            self._refuse_unreadable_annex(adr)
            added = self.create(layout.new_annex_path(adr.id), annex.edited(adr, None, change))
        if not isinstance(added, Annex):
            return added
        self.records.append(joined := catalog.redirected(with_annexes(adr, [added])))
        return joined

    def _edit_annexes(self, annexes: Sequence[Annex], change: Callable[[bytes], bytes]) -> Record | Baseline | Config:
        """Several are folded into the first, since the change may take away what any of them adds."""
        first, *others = annexes
        contents = {other.path: self._on_disk(other.path) for other in others}

        def folded(content: bytes) -> bytes:
            for path, other in contents.items():
                merged = merge_record(first.path, None, content, annex.as_twin_of(content, other))
                if merged.conflicts or merged.content is None:
                    cause = f"{first.path} and {path} differ in {', '.join(merged.conflicts)}"
                    raise HaftError(cause, "Make them agree, or move what the second adds into the first")
                content = merged.content
            return change(content)

        edited = self._edit(first, folded)
        for path, content in contents.items():
            self.write(path, None, content)
        return edited

    def _refuse_unreadable_annex(self, adr: Decision) -> None:
        """What it adds would seem to be gone, beside a new annex."""
        catalog = self.workspace.catalog
        for path in sorted(catalog.troubled_paths):
            if layout.is_annex_path(path, adr.id) and not catalog.files[path].content:
                raise HaftError(f"{path} cannot be read as the annex of {adr.id}", "See why with `haft check`")

    def _edit(self, record: Record, change: Callable[[bytes], bytes]) -> Record | Baseline | Config:
        old = self._on_disk(record.path)
        with naming(record.path, "Make this change by hand"):
            return self._add(record.path, change(old), old)

    def _on_disk(self, path: str) -> bytes:
        if not os.path.lexists(os.path.join(self.workspace.repo.root, path)):
            folder = path.partition("/")[0]
            raise HaftError(f"{path} is not checked out", f"Run `git sparse-checkout add {folder}`")
        return self.workspace.tree.on_disk(path, 2 << 20)

    def write(self, path: str, content: bytes | None, old: bytes | None = None) -> None:
        """Plan a change to a file that is no record. None is a file that is not there."""
        file = _inside(self.workspace.repo.root, path)
        if old is None and os.path.lexists(file):
            raise HaftError(f"{path} is there already", "Move it away first")
        self.writes.append(Write(file, content, old))
        self.paths.append(path)

    def extend(self, path: str, lines: bytes) -> None:
        self.writes.append(appended(self.workspace.repo.root, path, lines))
        self.paths.append(path)

    def write_last(self, path: str) -> None:
        """Write a decision after its baseline. If haft were killed between the two, it would otherwise have none."""
        position = self.paths.index(path)
        self.paths.append(self.paths.pop(position))
        self.writes.append(self.writes.pop(position))

    def _add(self, path: str, content: bytes, old: bytes | None) -> Record | Baseline | Config:
        file, parsed = _inside(self.workspace.repo.root, path), read(path, content)
        if parsed.content is None or isinstance(parsed.content, AdrLog) or any(fault.fatal for fault in parsed.faults):
            hint = "Shorten or reword the text" if old is None else "Make this change by hand"
            raise HaftError(f"the record would be unreadable: {parsed.faults[0].cause}", hint)
        if self._binds_a_new_key(path, parsed.content) or self._is_about_rules(path, parsed.content):
            self._raise_format()
        self.writes.append(Write(file, content, old))
        self.paths.append(path)
        held = parsed.content
        self.records.append(self.workspace.catalog.redirected(held) if isinstance(held, Decision) else held)
        return self.records[-1]

    def _binds_a_new_key(self, path: str, record: object) -> bool:
        known = self.workspace.catalog.files.get(path)
        new = set(_bindings(record)).difference(_bindings(known and known.content))
        within = self.workspace.tree.within
        meant = [each for text in new for each in alternatives(text, within)]
        return any(each.among(within).is_key for each in keys_among(meant))

    def _is_about_rules(self, path: str, record: object) -> bool:
        """Whether it adds a rule, or is a record that only a haft with rules can read."""
        if isinstance(record, Refresh):
            return record.action in {RefreshAction.WAIVE_BROKEN, RefreshAction.REMOVE_RULE}
        known = self.workspace.catalog.files.get(path)
        return len(_rules(record)) > len(_rules(known and known.content))

    def _raise_format(self) -> None:
        if self.workspace.catalog.config.format >= NEWEST_FORMAT or layout.CONFIG in self.paths:
            return
        old = self._on_disk(layout.CONFIG) if layout.CONFIG in self.workspace.tree.files else None
        if old is not None and read(layout.CONFIG, old).content is None:
            raise HaftError(
                f"{layout.CONFIG} cannot be read, and this change needs a line in it", "See why with `haft check`"
            )
        self._add(layout.CONFIG, with_newest_format(old or b""), old)


def _bindings(record: object) -> Sequence[str]:
    decision = decision_in(record)
    return decision.bindings if decision else ()


def _rules(record: object) -> Sequence[Rule]:
    decision = decision_in(record)
    return decision.rules if decision else ()


def appended(root: str, path: str, lines: bytes) -> Write:
    """Some lines at the end of a file, which may not exist."""
    file = _inside(root, path)
    old = writes.read(file)
    start = old.rstrip(b"\n") + b"\n" if old else b""
    return Write(file, start + lines, old)


def _inside(root: str, path: str) -> str:
    file = os.path.join(root, *path.split("/"))
    if os.path.realpath(file) != file:
        raise HaftError(
            f"{path} leads through a symbolic link", f"Make {path.partition('/')[0]} and its folders real directories"
        )
    return file
