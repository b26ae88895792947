"""Finds the code behind a binding that leads through a symbolic link, or that names several symbols in braces."""

import os
from collections.abc import Set

from msgspec.structs import replace

from haft.drift import bindings
from haft.git.content import MissingObject
from haft.git.paths import follow_links, link_target
from haft.git.worktree import WorkTree
from haft.records import adr_folders, layout
from haft.records.model import Decision, Redirect

_LONGEST_LINK = 4096
_START = 16


class Redirects:
    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self.links: set[str] = set()
        self._starts: tuple[str, ...] = ()
        """How the links' paths start. That rules out nearly every binding in one call."""

    def take(self, changed: Set[str], new: Set[str]) -> bool:
        """Catch up with the changed files, of which `new` are links now. Returns whether a link is among them."""
        gone = self.links & changed
        if not gone and not new:
            return False
        self.links -= gone
        self.links |= new
        self._starts = tuple({link[:_START] for link in self.links})
        return True

    def real(self, path: str) -> str:
        """Where a path leads through links."""
        return follow_links(path, self._target_of)[0] if self.links else path

    def apply(self, decision: Decision) -> Decision:
        """The decision with each link that it leads through bound too, so that pointing one elsewhere is drift."""
        if not self.links and "{" not in "".join(decision.bindings):
            return decision
        suspects = (text for text in decision.bindings if text.startswith(self._starts) or "{" in text)
        redirects = {text: redirect for text in suspects if (redirect := self._redirect(text))}
        if not redirects:
            return decision
        meant: list[str] = []
        for text in decision.bindings:
            redirect = redirects.get(text)
            meant += [*redirect.links, *redirect.targets] if redirect else [text]
        return replace(
            decision,
            bindings=tuple(dict.fromkeys(meant)),
            redirects=tuple(redirects.values()),
            written=decision.bindings,
        )

    def _redirect(self, text: str) -> Redirect | None:
        alternatives = bindings.alternatives(text, self._tree.within)
        links: list[str] = []
        targets: list[str] = []
        for alternative in alternatives:
            target, passed = self._followed(alternative)
            targets.append(target)
            links += passed
        # A glob sees to its own braces, but a binding can have only one symbol.
        has_symbols = len(alternatives) > 1 and any(bindings.parse(each).symbol for each in alternatives)
        return Redirect(text, tuple(links), tuple(targets)) if links or has_symbols else None

    def _followed(self, text: str) -> tuple[str, list[str]]:
        root, links = follow_links(bindings.parse(text).root, self._target_of)
        if not links or adr_folders.is_outside(root) or layout.is_reserved(root) or root in self.links:
            return text, []
        return bindings.moved(text, "" if root == "." else root), links

    def _target_of(self, path: str) -> str | None:
        if path not in self.links:
            return None
        try:
            return link_target(self._tree.repo.root, path, os.fsdecode(self._tree.read(path, _LONGEST_LINK)))
        except OSError, MissingObject:
            return None
