"""The decisions that git has fetched and this branch lacks: the team branch's, and those on teammates' branches."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec import Struct

from haft.git import cache, log, remotes
from haft.git.content import MissingObject, Version
from haft.git.remotes import Remote
from haft.git.worktree import WorkTree
from haft.records import dates, layout
from haft.records.model import Decision, Parsed
from haft.trust import graph
from haft.trust.case import Case
from haft.trust.lifecycle import NEVER, Standing
from haft.trust.report import Report
from haft.workspace.adrs import Adrs
from haft.workspace.catalog import Catalog
from haft.workspace.shelf import parse

_RECENT = 30 * dates.DAY
_CACHE = "incoming"


class Arrival(Struct, frozen=True):
    branch: str
    blob: str
    is_new: bool
    """Otherwise it is a newer version of a decision that is here."""
    standing: Standing
    """As its branch has it, drift aside."""


class _Branch(Struct, frozen=True):
    """The records that a branch has changed since it left some commit: each one's old blob, new blob and content."""

    fork: str
    files: dict[str, tuple[str, str, Parsed]]


class Incoming:
    def __init__(self, tree: WorkTree, adrs: Adrs, catalog: Catalog, cases: Mapping[str, Case]) -> None:
        self._tree, self._repo, self._catalog, self._cases = tree, tree.repo, catalog, cases
        self._adrs = adrs
        self._stamp: object = None
        self._valid = range(0)
        self._version = 0
        self._arrivals: dict[str, Arrival] = {}
        self._known: dict[str, _Branch] | None = None
        self._used: dict[str, _Branch] = {}

    def touch(self) -> None:
        """The records here have changed."""
        self._stamp = None

    def at(self, now: int) -> dict[str, Arrival]:
        self.version(now)
        return self._arrivals

    def version(self, now: int) -> int:
        """A number that changes whenever the answer does. Refs have no events, so this looks at them."""
        if not (name := remotes.remote_name(self._repo)):
            return 0
        stamp = name, self._tree.head(), remotes.stamp(self._repo, name)
        if stamp != self._stamp or now not in self._valid:
            self._stamp, self._valid = stamp, range(now, NEVER)
            arrivals = self._find(Remote(self._repo, name, self._catalog.config.sync_team_branch), now)
            self._version += arrivals != self._arrivals
            self._arrivals = arrivals
        return self._version

    def _find(self, remote: Remote, now: int) -> dict[str, Arrival]:
        head, team = self._tree.head(), remote.tips.get(remote.team, "")
        found: dict[str, Arrival] = {}
        sources: dict[str, str] = {}
        self._used = {}
        for name in sorted(remote.tips, key=lambda name: (name != remote.team, name)):
            # A partial clone may lack the records. Sync fetches the team's.
            with suppress(MissingObject):
                tip, is_team = remote.tips[name], name == remote.team
                last = NEVER if is_team else self._repo.objects.commit_time(tip) + _RECENT
                if now <= last and tip != head and (is_team or tip != team):
                    self._hold_until(last)
                    branch = self._branch(tip, head if is_team else team or head)
                    for arrival in self._arrivals_of(remote.label(name), branch, now, only_new=not is_team):
                        # Of two branches that have a decision, the one that builds on the other has it newer.
                        known = sources.setdefault(decision := arrival.standing.case.decision.id, tip)
                        if known == tip or (known != team and self._repo.objects.descends(tip, known)):
                            found[decision], sources[decision] = arrival, tip
        if self._known is not None and self._used != self._known:
            self._known = self._used
            cache.save(self._repo, _CACHE, self._used)
        return found

    def _hold_until(self, last: int) -> None:
        self._valid = range(self._valid.start, min(self._valid.stop, last + 1))

    def _branch(self, tip: str, other: str) -> _Branch:
        if self._known is None:
            self._known = cache.load(self._repo, _CACHE, dict[str, _Branch]) or {}
        objects, key = self._repo.objects, f"{tip} {other}"
        if not (branch := self._known.get(key)):
            fork = other and objects.merge_base(tip, other)
            branch = next((each for at, each in self._known.items() if at.startswith(tip) and each.fork == fork), None)
            changes = (
                change for root in (*layout.ROOTS, *self._adrs.folders) for change in objects.changes(fork, tip, root)
            )
            branch = branch or _Branch(
                fork,
                {
                    path: (old, new, parse(path, objects.blob(new)))
                    for path, old, new in (changes if fork or not other else ())
                    if new and (self._adrs.holds(path) or (layout.is_shared(path) and layout.is_stored(path)))
                },
            )
        self._used[key] = branch
        return branch

    def _arrivals_of(self, label: str, branch: _Branch, now: int, *, only_new: bool) -> Iterator[Arrival]:
        decisions = {
            path: parsed.content
            for path, (old, new, parsed) in branch.files.items()
            if isinstance(parsed.content, Decision)
            and not (only_new and (old or parsed.content.id in self._cases))
            and not self._is_here(path, new)
        }
        if not decisions:
            return
        # A version that this branch once had, and has since edited or deleted, is no news.
        head = self._tree.head()
        past = log.edits(self._repo, f"{branch.fork}..{head}", decisions) if branch.fork not in {"", head} else {}
        theirs = Catalog()
        for path, (_, _, parsed) in branch.files.items():
            theirs.put(path, parsed)
        cases = {
            decision.id: theirs.case(decision)
            for path, decision in decisions.items()
            if all(edit.new != branch.files[path][1] for edit in past.get(path, ()))
        }
        needed = graph.reach(cases, lambda name: _dependencies(cases.get(name) or self._cases.get(name)))
        report = Report({name: self._cases[name] for name in needed & self._cases.keys()} | cases, {})
        report.update(needed, now)
        self._hold_until(report.until)
        for name, case in sorted(cases.items()):
            yield Arrival(label, branch.files[case.decision.path][1], name not in self._cases, report.standings[name])

    def _is_here(self, path: str, blob: str) -> bool:
        here = self._tree.version(path)
        return bool(here and self._tree.same(here, Version(blob)))


def _dependencies(case: Case | None) -> tuple[str, ...]:
    return (*case.decision.depends_on, *case.successors) if case else ()
