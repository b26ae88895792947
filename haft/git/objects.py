"""Commits, trees and blobs, read with pygit2."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

import pygit2
from pygit2.enums import FileMode, Option, RepositoryOpenFlag, SortMode

from haft import writes
from haft.errors import HaftError
from haft.git.content import MissingObject, TreeEntry
from haft.git.paths import join

# The git program has already applied `safe.directory`, with the caller's configuration.
pygit2.option(Option.SET_OWNER_VALIDATION, False)
# By default libgit2 keeps up to 256 MB of the objects that it has read.
pygit2.option(Option.SET_CACHE_MAX_SIZE, 16 << 20)

# One pass over a raw tree is several times faster than a pygit2 object for each entry.
_TREE_ENTRY = re.compile(rb"(\d+) ([^\0]+)\0(.{20})", re.DOTALL)
_DIRECTORY_MODES = (b"40000", b"040000")
_NOBODY = "haft@invalid"
_CACHED_TREE_ENTRIES = 60_000

type _Tree = dict[bytes, tuple[bytes, bytes, bytes]]


class Objects:
    """Ids are hex strings, and "" stands for no commit, tree or file."""

    def __init__(self, git_dir: str, common_dir: str) -> None:
        try:
            self._repo = pygit2.Repository(git_dir, RepositoryOpenFlag.NO_SEARCH | RepositoryOpenFlag.BARE)
        except pygit2.GitError as error:
            raise HaftError(f"pygit2 cannot open this repository: {error}", "Use a plain `git clone` of it") from None
        self.shallow = frozenset((writes.read(os.path.join(common_dir, "shallow")) or b"").decode().split())
        self._trees: dict[str, _Tree] = {}
        self._tree_entries = 0

    def head(self) -> str:
        return _head(self._repo)

    def branches(self, prefix: str) -> dict[str, str]:
        """The commit of each ref below a prefix, by the rest of its name."""
        names = (name for name in map(os.fsdecode, self._repo.raw_listall_references()) if name.startswith(prefix))
        refs = ((name, self._repo.references.get(name)) for name in names if name.isprintable())
        return {
            name[len(prefix) :]: str(ref.target) for name, ref in refs if ref and isinstance(ref.target, pygit2.Oid)
        }

    def symbolic_target(self, name: str) -> str:
        ref = self._repo.references.get(name)
        return ref.target if ref and isinstance(ref.target, str) else ""

    def previous(self, branch: str) -> str:
        """Where a branch was before its last move."""
        ref = self._repo.references.get(branch) if branch.isprintable() else None
        return next((str(entry.oid_old) for entry in ref.log()), "") if ref else ""

    def has(self, object_id: str) -> bool:
        return object_id in self._repo

    def blob(self, blob_id: str) -> bytes:
        found = self._repo.get(blob_id)
        if not isinstance(found, pygit2.Blob):
            raise MissingObject(blob_id)
        return found.data

    def size(self, blob_id: str) -> int:
        """Without reading the blob. It is 0 for one that this clone lacks."""
        return self._repo.odb.read_header(blob_id)[1] if self.has(blob_id) else 0

    def parents(self, commit: str) -> list[str]:
        return [] if commit in self.shallow else [str(parent) for parent in self._commit(commit).parent_ids]

    def is_cut(self, commit: str) -> bool:
        """Whether a shallow clone lacks this commit's parents. A root commit can be marked shallow too."""
        return commit in self.shallow and b"\nparent " in self._commit(commit).read_raw().partition(b"\n\n")[0]

    def commit_time(self, commit: str) -> int:
        return self._commit(commit).commit_time

    def author_time(self, commit: str) -> int:
        return self._commit(commit).author.time

    def is_draft(self, commit: str) -> bool:
        return self._commit(commit).committer.email == _NOBODY

    def descends(self, commit: str, ancestor: str) -> bool:
        return commit == ancestor or self._repo.descendant_of(commit, ancestor)

    def merge_base(self, one: str, *others: str) -> str:
        """A commit that they all have."""
        for other in others:
            if not (one := str(self._repo.merge_base(one, other) or "")):
                break
        return one

    def walk(self, tip: str, *known: str, in_order: bool = False) -> Iterator[str]:
        """The commits that `tip` reaches and no known one does. `in_order` puts parents first."""
        if tip:
            walker = self._repo.walk(tip, SortMode.TOPOLOGICAL | SortMode.REVERSE if in_order else SortMode.NONE)
            for commit in filter(None, known):
                walker.hide(commit)
            yield from (str(commit.id) for commit in walker)

    def authorship(self, commit: str) -> tuple[str, dict[str, str]]:
        """A commit's message, and the variables that make git give a new commit its author."""
        found = self._commit(commit)
        author, (hours, minutes) = found.author, divmod(abs(found.author.offset), 60)
        date = f"@{author.time} {'-' if author.offset < 0 else '+'}{hours:02}{minutes:02}"
        return found.message, {
            "GIT_AUTHOR_NAME": author.name,
            "GIT_AUTHOR_EMAIL": author.email,
            "GIT_AUTHOR_DATE": date,
        }

    def tree_of(self, commit: str) -> str:
        return self._find(commit, "")[1]

    def differs_outside(self, one: str, other: str, names: Collection[str]) -> bool:
        """Whether two commits differ, if only in a file's mode, outside some entries of their root."""
        before, after = (set(self._tree(self.tree_of(commit)).values()) for commit in (one, other))
        return any(os.fsdecode(entry[1]) not in names or entry[0] not in _DIRECTORY_MODES for entry in before ^ after)

    def tree_with(self, commit: str, files: Mapping[str, bytes | None]) -> str:
        """Store a commit's tree with some files replaced or, for None, removed."""
        return self._edited(self.tree_of(commit), files) or str(self._repo.TreeBuilder().write())

    def draft(self, tree: str, *parents: str) -> str:
        """Store a commit that is only for working with. Nothing will refer to it."""
        nobody = pygit2.Signature("haft", _NOBODY, 0, 0)
        return str(self._repo.create_commit(None, nobody, nobody, "Draft", tree, [each for each in parents if each]))

    def _edited(self, tree: str, files: Mapping[str, bytes | None]) -> str:
        builder = self._repo.TreeBuilder(tree) if tree else self._repo.TreeBuilder()
        below: dict[str, dict[str, bytes | None]] = {}
        for path, content in files.items():
            name, _, rest = path.partition("/")
            if rest:
                below.setdefault(name, {})[rest] = content
            elif content is not None:
                builder.insert(name, self._repo.create_blob(content), FileMode.BLOB)
            elif builder.get(name) is not None:
                builder.remove(name)
        for name, inner in below.items():
            if subtree := self._edited(_split(self._tree(tree), os.fsencode(name))[1], inner):
                builder.insert(name, subtree, FileMode.TREE)
            elif builder.get(name) is not None:
                builder.remove(name)
        return str(builder.write()) if len(builder) else ""

    def top_level(self, commit: str, names: Sequence[str]) -> list[str]:
        """The ids of some entries in a commit's root, at less cost than reading all of it."""
        tree = self._repo.get(self._commit(commit).tree_id)
        if not isinstance(tree, pygit2.Tree):
            raise MissingObject(commit)
        return [str(tree[name].id) if name in tree else "" for name in names]

    def file(self, commit: str, path: str) -> str:
        return self._find(commit, path)[0]

    def is_link(self, commit: str, path: str) -> bool:
        return self._mode(commit, path) == "120000"

    def entries_in(self, commit: str, *, unlike: str) -> dict[str, TreeEntry]:
        """What a commit has at each path where another one has something else."""
        return {path: TreeEntry(self._mode(commit, path), blob) for path, _, blob in self.changes(unlike, commit)}

    def _mode(self, commit: str, path: str) -> str:
        folder, _, name = path.rpartition("/")
        return self._tree(self._find(commit, folder)[1]).get(os.fsencode(name), [b""])[0].decode()

    def files(self, commit: str, path: str) -> dict[str, str]:
        """The blob (for a submodule, the commit) of each file at or below a path."""
        return {name: blob for name, _, blob in self.changes("", commit, path)}

    def changes(self, old: str, new: str, path: str = "") -> Iterator[tuple[str, str, str]]:
        """The path, old blob and new blob of each file at or below a path that differs between two commits."""
        pending = [(path, self._find(old, path), self._find(new, path))]
        while pending:
            path, (old_blob, old_tree), (new_blob, new_tree) = pending.pop()
            if old_blob != new_blob:
                yield path, old_blob, new_blob
            if old_tree != new_tree:
                before, after = self._tree(old_tree), self._tree(new_tree)
                names = [name for name, entry in after.items() if before.get(name) != entry]
                for name in (*names, *before.keys() - after.keys()):
                    pending.append((join(path, os.fsdecode(name)), _split(before, name), _split(after, name)))

    def close_packs(self) -> None:
        """libgit2 keeps every page of a pack that it has read in memory. The next read opens the pack again."""
        self._repo.free()

    def forget_trees(self) -> None:
        self._trees, self._tree_entries = {}, 0

    def _find(self, commit: str, path: str) -> tuple[str, str]:
        """The blob id and the tree id at a path. At most one of them is set."""
        found = ("", str(self._commit(commit).tree_id) if commit else "")
        for name in os.fsencode(path).split(b"/") if path else ():
            found = _split(self._tree(found[1]), name)
        return found

    def _commit(self, commit: str) -> pygit2.Commit:
        found = self._repo.get(commit)
        if not isinstance(found, pygit2.Commit):
            raise MissingObject(commit)
        return found

    def _tree(self, tree_id: str) -> _Tree:
        if not tree_id:
            return {}
        if (tree := self._trees.get(tree_id)) is None:
            try:
                raw = self._repo.odb.read(tree_id)[1]
            except KeyError:
                raise MissingObject(tree_id) from None
            if self._tree_entries > _CACHED_TREE_ENTRIES:
                self.forget_trees()
            tree = self._trees[tree_id] = {entry[1]: entry for entry in _TREE_ENTRY.findall(raw)}
            self._tree_entries += len(tree)
        return tree


def _split(tree: _Tree, name: bytes) -> tuple[str, str]:
    if (entry := tree.get(name)) is None:
        return "", ""
    return ("", entry[2].hex()) if entry[0] in _DIRECTORY_MODES else (entry[2].hex(), "")


def _head(repo: pygit2.Repository) -> str:
    try:
        return str(repo.head.target)
    except pygit2.GitError:
        # Asking this first would read HEAD twice for every answer.
        if repo.head_is_unborn:
            return ""
        raise


def submodule_head(directory: str) -> str:
    """The commit that a submodule has checked out, or "" if it is not checked out."""
    try:
        return _head(pygit2.Repository(directory, RepositoryOpenFlag.NO_SEARCH))
    except pygit2.GitError:
        return ""


def hunks(old: bytes, new: bytes) -> str | None:
    """The hunks of a unified diff, or None for binary content."""
    patch = pygit2.Patch.create_from(old, new)
    if patch.delta.is_binary:
        return None
    _, mark, rest = patch.data.decode(errors="replace").partition("\n@@ ")
    return mark[1:] + rest
