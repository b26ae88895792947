"""Brings the index up to date, asks it, and has each project say how its decisions stand now."""

import os
import sqlite3
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from typing import NamedTuple

from msgspec import Struct

from haft.engine.host import Host
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.recall import projects
from haft.recall.index import EDITION, Hit, Index, discard
from haft.recall.stored_text import Excerpt
from haft.records import layout
from haft.trust.case import RETIRED, State
from haft.trust.score import Trust
lazy from haft.recall.entries import entries

_COPIES = 8
"""Clones and linked work trees have the same decisions, so the index is asked for this many hits a result."""


class Recalled(Struct, frozen=True):
    """The fields are those of the JSON output."""

    id: str
    title: str
    project: str
    root: str
    path: str
    state: str
    r_eff: float | None
    trust: Trust | None
    sentence: str
    matched: tuple[str, ...]


def recall(
    host: Host, env: Mapping[str, str], here: str | None, text: str, limit: int, at: int | None
) -> list[Recalled]:
    """`here` is the work tree that asks, if there is one."""
    if here:
        projects.note(env, here)
    # The index is only a cache. A damaged one is made anew, and one that cannot be used at all gives way to memory.
    for _ in range(2):
        try:
            return _Search(host, env, here, projects.home(env)).run(text, limit, at)
        except sqlite3.Error as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                discard(projects.home(env))
    return _Search(host, env, here, None).run(text, limit, at)


type _Found = tuple[Hit, Index]


class _Copies(NamedTuple):
    """One decision, and the work trees to ask about it."""

    id: str
    roots: tuple[str, ...]


class _Search:
    def __init__(self, host: Host, env: Mapping[str, str], here: str | None, directory: str | None) -> None:
        self._host, self._env, self._here, self._directory = host, env, here, directory
        self._roots = {projects.key(root): root for root in (*projects.known(env), *filter(None, [here]))}

    def run(self, text: str, limit: int, at: int | None) -> list[Recalled]:
        with ExitStack() as opened:
            shared = opened.enter_context(closing(Index(self._directory)))
            # One work tree's opt-out also holds for those that were indexed before it.
            for _ in range(2):
                indexes, stamps, opt_outs = [shared], shared.stamps(), projects.opt_outs(self._env)
                for key in stamps.keys() - self._roots.keys():
                    shared.forget(key)
                for key, root in self._roots.items():
                    if private := self._refresh(shared, key, root, stamps.get(key), EDITION + opt_outs):
                        indexes.append(opened.enter_context(closing(private)))
                if opt_outs == projects.opt_outs(self._env):
                    break
            matches = {index: index.search(text, limit * _COPIES) for index in indexes}
            hits = [(hit, index) for index in indexes for hit in matches[index].hits]
            best = self._best(sorted(hits, key=lambda each: each[0].score), limit)
            excerpts: dict[_Copies, Excerpt] = {}
            for index in indexes:
                rows = {copies: hit.row for copies, (hit, holder) in best.items() if holder is index}
                by_row = index.excerpts(matches[index].query, set(rows.values()))
                excerpts |= {copies: by_row[row] for copies, row in rows.items()}
        return self._describe({copies: excerpts[copies] for copies in best}, at)

    def _refresh(self, shared: Index, key: str, root: str, indexed: str | None, opt_outs: str) -> Index | None:
        """Returns an index of its own for a project that has opted out, if that is the one that asks."""
        stamp = None if self._host.is_warm(root) else opt_outs + projects.stamp(self._env, root)
        if stamp and stamp == indexed and root != self._here:
            return None
        try:
            with self._host.visit(root) as workspace:
                # While the daemon's records stay as they are, so does this token.
                stamp = stamp or opt_outs + workspace.record_memo.of(_Search, lambda: os.urandom(8).hex())
                is_shared = projects.takes_part(self._env, workspace)
                if stamp != indexed:
                    if is_shared:
                        projects.note_logs(self._env, workspace)
                    shared.update(key, stamp, entries(workspace) if is_shared else {})
                if not is_shared and root == self._here:
                    private = Index(None)
                    private.update(key, stamp, entries(workspace))
                    return private
        except HaftError, OSError:
            if root == self._here:
                raise
            shared.forget(key)
        return None

    def _best(self, hits: list[_Found], limit: int) -> dict[_Copies, _Found]:
        """The decisions that were hit, in order. If the work tree that asks has one, its other copies do not matter."""
        holders: dict[tuple[str, object], dict[str, _Found]] = {}
        for hit, index in hits:
            # An id that was made by hand, such as ADR-001, can be another decision's in another project.
            is_unique = layout.random_end(hit.id) not in {"", hit.id}
            likeness = None if is_unique else (hit.title, hit.score)
            if root := self._roots.get(hit.project):
                holders.setdefault((hit.id, likeness), {}).setdefault(root, (hit, index))
        best: dict[_Copies, _Found] = {}
        for (name, _), by_root in holders.items():
            roots = (self._here,) if self._here and self._here in by_root else tuple(by_root)
            best.setdefault(_Copies(name, roots), by_root[roots[0]])
            if len(best) == limit:
                break
        return best

    def _describe(self, best: Mapping[_Copies, Excerpt], at: int | None) -> list[Recalled]:
        """Of a decision's copies one that is retired is shown, since that is the later state."""
        versions: dict[_Copies, list[Recalled]] = {copies: [] for copies in best}
        for root in dict.fromkeys(root for copies in best for root in copies.roots):
            with suppress(HaftError, OSError), self._host.visit(root) as workspace:
                for copies, excerpt in best.items():
                    if root in copies.roots and (recalled := _recalled(workspace, copies.id, excerpt, at)):
                        versions[copies].append(recalled)
        latest = (max(each, key=lambda one: one.state in RETIRED) for each in versions.values() if each)
        return list(dict.fromkeys(latest))


def _recalled(workspace: Workspace, name: str, excerpt: Excerpt, at: int | None) -> Recalled | None:
    root = workspace.repo.root
    project = os.path.basename(root)
    if assessment := workspace.report_at(at).assessments.get(name):
        decision, r_eff = assessment.case.decision, assessment.r_eff / 100
        state, trust = assessment.state, assessment.trust
        return Recalled(name, decision.title, project, root, decision.path, state, r_eff, trust, *excerpt)
    if note := workspace.catalog.documents.get(name):
        kind = "note" if note.is_live and not workspace.catalog.is_deprecated(name) else State.DEPRECATED
        return Recalled(name, note.title, project, root, note.path, kind, None, None, *excerpt)
    return None
