"""What git knows of some files' line ends. It is asked only once a file's line ends have changed."""

from collections.abc import Mapping

from haft.git.repository import Repository
from haft.git.survey import UNREAD
lazy from haft.git import attributes
lazy from haft.git.attributes import LineEnds


class LineEndFacts:
    def __init__(self, repo: Repository, commit: str = "") -> None:
        self._repo = repo
        self._commit = commit
        self._rules: dict[str, LineEnds | None] = {}
        self._index: dict[str, str] | None = None
        self._asked: set[str] = set()

    @property
    def is_used(self) -> bool:
        return bool(self._asked)

    def rule(self, path: str, files: Mapping[str, str]) -> LineEnds | None:
        """`files` are the tree's. Line ends tend to change in many at once, so others are looked up on the way."""
        self._asked.add(path)
        if path not in self._rules:
            is_first = not self._rules
            others = (each for each, blob in files.items() if blob == UNREAD or not is_first)
            paths = {path, *others} - self._rules.keys()
            self._rules |= dict.fromkeys(paths) | attributes.line_ends(self._repo, paths, self._commit)
        return self._rules[path]

    def is_staged(self, path: str, blob: str) -> bool:
        """Whether the index has just these bytes, whatever `git add` would make of them."""
        self._asked.add(path)
        if self._index is None:
            entries = (word.partition("\t") for word in self._repo.git.start("ls-files", "--stage", "-z").words())
            self._index = {name: about.split()[1] for about, _, name in entries}
        return self._index.get(path) == blob

    def forget(self) -> set[str]:
        """For when the index or the attributes may have changed. Returns the files that have to be judged again."""
        asked = self._asked
        self._rules, self._index, self._asked = {}, None, set()
        return asked
