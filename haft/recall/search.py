"""Brings the index up to date, asks it, and has each project say how its decisions stand now."""

import os
import sqlite3
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress

from msgspec import Struct

from haft.errors import HaftError
from haft.recall import projects
from haft.recall.index import Hit, Index, discard
from haft.records import layout
from haft.records.model import NOTE, PROBLEM, Decision, Document
from haft.trust.case import RETIRED, State
from haft.trust.score import Trust
from haft.workspace import queries
from haft.workspace.engine import Workspace
from haft.workspace.host import Host

_ANSWERS_SHOWN = 3
_COPIES = 8
"""Clones and linked work trees have the same decisions, so so many times as many hits are asked for."""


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


def recall(
    host: Host, env: Mapping[str, str], here: str | None, text: str, limit: int, at: int | None
) -> list[Recalled]:
    """`here` is the work tree that asks, if there is one."""
    if here:
        projects.note(env, here)
    for directory in (projects.home(env), projects.home(env)):
        try:
            return _Search(host, env, here, directory).run(text, limit, at)
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                discard(directory)
    return _Search(host, env, here, None).run(text, limit, at)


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
                    shared.update(key, None, {}, _nothing)
                for key, root in self._roots.items():
                    if private := self._refresh(shared, key, root, stamps.get(key), opt_outs):
                        indexes.append(opened.enter_context(closing(private)))
                if opt_outs == projects.opt_outs(self._env):
                    break
            hits = [hit for index in indexes for hit in index.search(text, limit * _COPIES)]
        return self._describe(sorted(hits, key=lambda hit: hit.score), limit, at)

    def _refresh(self, shared: Index, key: str, root: str, indexed: str | None, opt_outs: str) -> Index | None:
        """Returns an index of its own for a project that has opted out, if that is the one that asks."""
        stamp = None if self._host.is_warm(root) else opt_outs + projects.stamp(root)
        if stamp and stamp == indexed and root != self._here:
            return None
        try:
            with self._host.visit(root) as workspace:
                # While the daemon's records stay as they are, so does this token.
                stamp = stamp or opt_outs + str(workspace.record_memo.setdefault(_Search, os.urandom(8).hex()))
                is_shared = projects.takes_part(self._env, workspace)
                if stamp != indexed:
                    _fill(shared, key, stamp, workspace if is_shared else None)
                if not is_shared and root == self._here:
                    _fill(private := Index(None), key, stamp, workspace)
                    return private
        except (HaftError, OSError):
            if root == self._here:
                raise
            shared.update(key, None, {}, _nothing)
        return None

    def _describe(self, hits: list[Hit], limit: int, at: int | None) -> list[Recalled]:
        """Of a decision's copies the one here is shown, or else one that is retired, which is the later state."""
        copies: dict[tuple[str, object], dict[str, None]] = {}
        for hit in hits:
            # An id that was made by hand, such as ADR-001, can be another decision's in another project.
            identity = hit.id, layout.short_id(hit.id) != hit.id or (hit.title, hit.score)
            if root := self._roots.get(hit.project):
                copies.setdefault(identity, {})[root] = None
        groups = ((name, (self._here,) if self._here in roots else tuple(roots)) for (name, _), roots in copies.items())
        best, found = list(dict.fromkeys(groups))[:limit], dict[tuple[str, str], Recalled | None]()
        for root in {root for _, roots in best for root in roots}:
            with suppress(HaftError, OSError), self._host.visit(root) as workspace:
                found |= {(name, root): _recalled(workspace, name, at) for name, roots in best if root in roots}
        versions = ([each for root in roots if (each := found.get((name, root)))] for name, roots in best)
        return list(dict.fromkeys(max(each, key=lambda one: one.state in RETIRED) for each in versions if each))


def _fill(index: Index, key: str, stamp: str, workspace: Workspace | None) -> None:
    if workspace is None:
        index.update(key, stamp, {}, _nothing)
        return
    catalog, answers = workspace.catalog, _answers(workspace)
    texts = (each for each in catalog.documents.values() if each.kind == NOTE or each.id in answers)
    listed: list[Decision | Document] = [*catalog.decisions.values(), *texts]
    records = {each.path: each for each in listed}

    def names(record: Decision | Document) -> list[str]:
        own = isinstance(record, Decision) or record.kind == NOTE
        return [record.id] * own + sorted(answers.get(record.id, ()))[:_ANSWERS_SHOWN]

    def read(path: str) -> tuple[str, str, str]:
        record = records[path]
        tags = (*record.tags, *record.bindings) if isinstance(record, Decision) else ()
        return "\n".join(names(record)), record.title, "\n".join([queries.body(workspace, record), *tags])

    versions = {
        path: workspace.shelf.version(path) + repr(each.id in answers and names(each)) for path, each in records.items()
    }
    index.update(key, stamp, versions, read)


def _answers(workspace: Workspace) -> dict[str, set[str]]:
    """For a problem, the decisions that are linked with it. Someone with a like problem is looking for those."""
    decisions, documents = workspace.catalog.decisions, workspace.catalog.documents
    problems = {name for name, each in documents.items() if each.kind == PROBLEM}
    problems |= {name for name, each in decisions.items() if each.path.startswith(f"{layout.FORGEPLAN}/problems/")}
    found: dict[str, set[str]] = {}
    for name, decision in decisions.items() if problems else ():
        for other in (*decision.problems, *decision.attached):
            for problem, answer in ((other, name), (name, other)):
                if problem in problems and answer in decisions and answer not in problems:
                    found.setdefault(problem, set()).add(answer)
    return found


def _nothing(_: str) -> tuple[str, str, str]:
    return "", "", ""


def _recalled(workspace: Workspace, name: str, at: int | None) -> Recalled | None:
    root = workspace.repo.root
    if standing := workspace.report_at(at).standings.get(name):
        decision = standing.case.decision
        return Recalled(
            name,
            decision.title,
            os.path.basename(root),
            root,
            decision.path,
            standing.state,
            standing.r_eff / 100,
            standing.trust,
        )
    note = workspace.catalog.documents.get(name)
    state = "note" if note and note.is_live and not workspace.catalog.is_deprecated(name) else State.DEPRECATED
    return Recalled(name, note.title, os.path.basename(root), root, note.path, state, None, None) if note else None
