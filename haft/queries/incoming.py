"""The decisions that git has fetched and this branch lacks: the team branch's, and those on teammates' branches."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from blake3 import blake3
from msgspec import Struct
from msgspec.structs import replace

from haft import cache
from haft.catalog.catalog import Catalog
from haft.catalog.changes import Changes
from haft.catalog.record_cache import parse
from haft.engine.workspace import Workspace
from haft.git import log, remotes
from haft.git.content import MissingObject, Version
from haft.git.remotes import Remote
from haft.records import dates, layout
from haft.records.model import SIZE_LIMIT, AdrLog, Decision, Parsed
from haft.trust import graph
from haft.trust.case import Case
from haft.trust.lifecycle import NEVER, Assessment
from haft.trust.report import Report

_RECENT = 30 * dates.DAY
_CACHE = "incoming"


class Arrival(Struct, frozen=True):
    branch: str
    blob: str
    is_new: bool
    """Otherwise it is a newer version of a decision that is here."""
    assessment: Assessment
    """As its branch has it, drift aside."""


class _Branch(Struct, frozen=True):
    """The records that a branch has changed since it left another: each one's old blob, new blob and content."""

    other: str
    fork: str
    files: dict[str, tuple[str, str, Parsed]]


class _Offer(NamedTuple):
    label: str
    tip: str
    branch: _Branch
    decisions: list[Decision]
    """Those that are not here as the branch has them."""


class Incoming:
    def __init__(self, workspace: Workspace) -> None:
        self._tree = workspace.tree
        self._repo = workspace.repo
        self._catalog = workspace.catalog
        self._cases = workspace.cases
        self._adrs = workspace.adrs
        self._stamp: object = None
        self._valid = range(0)
        self._version = 0
        self._arrivals: dict[str, Arrival] = {}
        self._known: dict[str, _Branch] | None = None
        self._used: dict[str, _Branch] = {}
        self._setting = ""
        """A hash of the ADR folders and the shallow boundary, since a cached `_Branch` depends on those too."""

    def update(self, changes: Changes) -> None:
        if changes.records:
            self._stamp = None

    def at(self, now: int) -> dict[str, Arrival]:
        self.version(now)
        return self._arrivals

    def version(self, now: int) -> int:
        """A number that changes whenever the answer does. Refs have no events, so this looks at them."""
        if not (name := remotes.remote_name(self._repo)):
            return 0
        stamp = name, self._tree.head(), remotes.stamp(self._repo, name), self._adrs.places
        if stamp != self._stamp or now not in self._valid:
            self._stamp, self._valid = stamp, range(now, NEVER)
            arrivals = self._find(Remote(self._repo, name, self._catalog.config.sync_team_branch), now)
            self._version += arrivals != self._arrivals
            self._arrivals = arrivals
        return self._version

    def _find(self, remote: Remote, now: int) -> dict[str, Arrival]:
        team, offers = remote.tips.get(remote.team, ""), self._offers(remote, now)
        found: dict[str, Arrival] = {}
        sources: dict[str, str] = {}
        for offer in self._unseen(offers):
            for arrival in self._arrivals_of(offer, now):
                decision = arrival.assessment.case.decision.id
                known = sources.setdefault(decision, offer.tip)
                # If two branches have a decision, the one that builds on the other has the newer version.
                if known == offer.tip or (known != team and self._repo.objects.descends(offer.tip, known)):
                    found[decision], sources[decision] = arrival, offer.tip
        return found

    def _offers(self, remote: Remote, now: int) -> list[_Offer]:
        """The team's first, then those of the recent branches."""
        head, team = self._tree.head(), remote.tips.get(remote.team, "")
        offers, self._used = [], {}
        self._setting = blake3(repr((self._adrs.places, sorted(self._repo.objects.shallow))).encode()).hexdigest(8)
        for name in sorted(remote.tips, key=lambda name: (name != remote.team, name)):
            # A partial clone may lack the records. Sync fetches the team's.
            with suppress(MissingObject):
                tip, is_team = remote.tips[name], name == remote.team
                last = NEVER if is_team else self._repo.objects.commit_time(tip) + _RECENT
                if now <= last and tip != head and (is_team or tip != team):
                    self._hold_until(last)
                    branch = self._branch(tip, head if is_team else team or head)
                    if decisions := self._lacking(branch, only_new=not is_team):
                        offers.append(_Offer(remote.label(name), tip, branch, decisions))
        if self._known is not None and self._used != self._known:
            self._known = self._used
            cache.save(self._repo.cache_dir, _CACHE, self._used)
        return offers

    def _unseen(self, offers: list[_Offer]) -> Iterator[_Offer]:
        """A version that this branch once had, and has since edited or deleted, is no news."""
        head, objects = self._tree.head(), self._repo.objects
        behind = [offer for offer in offers if offer.branch.fork not in {"", head}]
        past: dict[str, list[log.Edit]] = {}
        if head and behind:
            base = objects.merge_base(*{offer.branch.fork for offer in behind})
            paths = {each.path for offer in behind for each in offer.decisions}
            past = log.edits(self._repo, f"{base}..{head}" if base else head, paths)

        def was_here(path: str, branch: _Branch) -> bool:
            commits = (edit.commit.id for edit in past.get(path, ()) if edit.new == branch.files[path][1])
            return bool(branch.fork) and not all(objects.descends(branch.fork, commit) for commit in commits)

        for offer in offers:
            yield offer._replace(decisions=[each for each in offer.decisions if not was_here(each.path, offer.branch)])

    def _hold_until(self, last: int) -> None:
        self._valid = range(self._valid.start, min(self._valid.stop, last + 1))

    def _branch(self, tip: str, other: str) -> _Branch:
        if self._known is None:
            self._known = cache.load(self._repo.cache_dir, _CACHE, dict[str, _Branch]) or {}
        objects, key = self._repo.objects, tip + self._setting
        branch = self._known.get(key)
        if not branch or branch.other != other:
            fork = other and objects.merge_base(tip, other)
            if branch and branch.fork == fork:
                branch = _Branch(other, fork, branch.files)
            else:
                is_unrelated = bool(other) and not fork
                branch = _Branch(other, fork, {} if is_unrelated else self._changed(fork, tip))
        self._used[key] = branch
        return branch

    def _changed(self, fork: str, tip: str) -> dict[str, tuple[str, str, Parsed]]:
        objects = self._repo.objects
        return {
            path: (old, new, parse(path, objects.blob(new)))
            for root in (*layout.ROOTS, *self._adrs.places)
            for path, old, new in objects.changes(fork, tip, root)
            if new and (self._adrs.holds(path) or (layout.is_shared(path) and layout.is_stored(path)))
        }

    def _lacking(self, branch: _Branch, *, only_new: bool) -> list[Decision]:
        lacking = []
        for path, (old, new, parsed) in branch.files.items():
            if not parsed.decisions or self._is_here(path, new):
                continue
            # An ADR that is here keeps the id that it has here, which may have its folder in it.
            filed = self._catalog.files.get(path, Parsed()).decisions if layout.is_adr(path) else ()
            ids = {each.adr_ids[0]: each.id for each in filed}
            for decision in self._edited_in(path, old, new) if isinstance(parsed.content, AdrLog) else parsed.decisions:
                name = ids.get(decision.id, decision.id)
                if not (only_new and (name in self._cases or (old and not decision.line))):
                    lacking.append(replace(decision, id=name))
        return lacking

    def _edited_in(self, path: str, old: str, new: str) -> list[Decision]:
        """The entries of a one-file log whose own text is neither that of the old blob nor that of the file here."""
        blobs = self._repo.objects.blob
        here = self._tree.read(path, SIZE_LIMIT) if path in self._tree.files else b""
        known = {text for content in (blobs(old) if old else b"", here) for _, text in _entries(path, content)}
        return [decision for decision, text in _entries(path, blobs(new)) if text not in known]

    def _arrivals_of(self, offer: _Offer, now: int) -> Iterator[Arrival]:
        theirs, files = Catalog(), offer.branch.files
        for path, (_, _, parsed) in files.items():
            theirs.put(path, parsed)
        cases = {decision.id: theirs.case(decision) for decision in offer.decisions}
        needed = graph.reach(cases, lambda name: _dependencies(cases.get(name) or self._cases.get(name)))
        report = Report({name: self._cases[name] for name in needed & self._cases.keys()} | cases, {})
        report.update(needed, now)
        self._hold_until(report.until)
        for name, case in sorted(cases.items()):
            yield Arrival(offer.label, files[case.decision.path][1], name not in self._cases, report.assessments[name])

    def _is_here(self, path: str, blob: str) -> bool:
        here = self._tree.version(path)
        return bool(here and self._tree.same(here, Version(blob)))


def _entries(path: str, content: bytes) -> list[tuple[Decision, bytes]]:
    lines = content.splitlines()
    entries = parse(path, content).decisions
    return [(each, b"\n".join(lines[each.line - 1 : each.last_line])) for each in entries if each.line]


def _dependencies(case: Case | None) -> tuple[str, ...]:
    return (*case.decision.depends_on, *case.successors) if case else ()
