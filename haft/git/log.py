"""The commits that changed some files."""

import os
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
lazy from tempfile import NamedTemporaryFile

from msgspec import Struct

from haft.git.paths import parent
from haft.git.program import pathspecs
from haft.git.repository import Repository
lazy from haft.git.content import NO_BLOB, TreeEntry

_MOST_PATHSPECS = 200
_AS_ONE_EDIT = "--diff-merges=first-parent"
_MAIN_LINE = ("--ignore-missing", "--first-parent", _AS_ONE_EDIT, "-z", "--format=%H%x00%ct%x00%aN%x00%B")
_RAW = (
    "--raw",
    "--root",
    "--no-abbrev",
    "--no-renames",
    "--no-follow",
    "--no-show-signature",
    "--no-relative",
    "--encoding=UTF-8",
    "--no-color",
    "--no-notes",
)


class Commit(Struct, frozen=True, gc=False):
    id: str
    author: str
    subject: str


class Edit(Struct, frozen=True, gc=False):
    """What one commit did to one file. A blob is "" where there was no file."""

    commit: Commit
    time: int
    old: str
    new: str
    is_merge: bool


class Step(Struct, frozen=True, gc=False):
    commit: Commit
    time: int
    message: str
    changes: dict[str, tuple[str, str]]
    """The old blob and the new one of each file."""


class Parentage(Struct, frozen=True, gc=False):
    commit: Commit
    parents: list[str]


class Recent(Struct, frozen=True):
    edits: dict[str, list[Edit]]
    before: str
    """The commit at which the search ended, or "" if it went to the start of the history."""


def main_line(repo: Repository) -> list[Step]:
    """The first parents of HEAD, the newest first. There are none before the first commit."""
    return _steps(repo.git.run("log", *_RAW, *_MAIN_LINE, "HEAD", "--"))


@contextmanager
def reading_main_line(repo: Repository) -> Iterator[Callable[[], list[Step]]]:
    """Has git start on it at once. Git writes to a file, since it would soon have to wait for a pipe."""
    if repo.is_partial:
        # Git would fetch what it lacks.
        yield partial(main_line, repo)
        return
    with NamedTemporaryFile(prefix="haft-") as file:
        running = repo.git.start("log", *_RAW, *_MAIN_LINE, f"--output={file.name}", "HEAD", "--")

        def finish() -> list[Step]:
            running.output()
            return _steps(os.fsdecode(file.read()))

        try:
            yield finish
        finally:
            running.stop()


def _steps(text: str) -> list[Step]:
    words, steps = iter(text.split("\0")), list[Step]()
    for word in words:
        if (line := word.lstrip("\n")).startswith(":"):
            steps[-1].changes[next(words)] = _blobs(line)
        elif line:
            time, author, message = int(next(words) or 0), next(words), next(words)
            steps.append(Step(Commit(line, author, message.partition("\n")[0]), time, message, {}))
    return steps


def first_parents(repo: Repository, head: str) -> Generator[tuple[Parentage, dict[str, TreeEntry]]]:
    """As `main_line`, but while git runs. Each commit comes with what its first parent has where the two differ."""
    options = ("--first-parent", _AS_ONE_EDIT, "--ignore-submodules=none", "-z", "--format=%H %P%x00%aN%x00%s")
    step, before = None, dict[str, TreeEntry]()
    with closing(repo.git.start("log", *_RAW, *options, head, "--").stream()) as words:
        for word in words:
            if (line := word.lstrip("\n")).startswith(":"):
                before[next(words)] = TreeEntry(line[1:7], _blobs(line)[0])
            elif line:
                if step:
                    yield step, before
                commit, *parents = line.split()
                step, before = Parentage(Commit(commit, next(words), next(words)), parents), {}
    if step:
        yield step, before


def last_removal(repo: Repository, head: str, place: str, is_meant: Callable[[str], bool]) -> Commit | None:
    """The newest commit that removed one of some files at or below a path."""
    options = ("--diff-filter=D", "-z", "--format=%H %P%x00%ct%x00%aN%x00%s")
    with closing(repo.git.start("log", *_RAW, *options, head, *pathspecs([place])).stream()) as words:
        return next((edit.commit for path, edit in _parse(words) if is_meant(path)), None)


def edits(repo: Repository, revisions: str, paths: Collection[str], *options: str) -> dict[str, list[Edit]]:
    """The edits to each path, the newest first."""
    found: dict[str, list[Edit]] = {path: [] for path in paths}
    for path, edit in _walk(repo, revisions, paths, options):
        found[path].append(edit)
    return found


def recent_edits(
    repo: Repository,
    head: str,
    paths: Collection[str],
    is_enough: Callable[[str, Sequence[Edit]], bool],
    *,
    with_branches: bool = False,
) -> Recent:
    """The edits to each path along the first parents, read no further back than until it has enough.

    `with_branches` adds the commits that the merges in that stretch brought, each after its merge.
    """
    found: dict[str, list[Edit]] = {path: [] for path in paths}
    wanting, oldest = set(paths), ""
    with closing(_walk(repo, head, paths, ["--first-parent", _AS_ONE_EDIT])) as walk:
        for path, edit in walk:
            if path in wanting:
                found[path].append(edit)
                if is_enough(path, found[path]):
                    wanting.remove(path)
            if not wanting:
                oldest = edit.commit.id
                break
    before = next(iter(repo.objects.parents(oldest)), "") if oldest else ""
    if with_branches and any(edit.is_merge for own in found.values() for edit in own):
        # To put the commits in this order, git walks all that it is given before it prints any.
        found = edits(repo, f"{before}..{head}" if before else head, paths, "--topo-order", _AS_ONE_EDIT)
    return Recent(found, before)


def _walk(
    repo: Repository, revisions: str, paths: Collection[str], options: Sequence[str]
) -> Generator[tuple[str, Edit]]:
    if not (wanted := set(paths)):
        return
    # Git holds every file that changed against every pathspec, so many files are asked for by their directories.
    places = wanted
    while len(places) > _MOST_PATHSPECS:
        deepest = max(place.count("/") for place in places)
        places = {parent(place) if place.count("/") == deepest else place for place in places}
    shape = ("-z", "--format=%H %P%x00%ct%x00%aN%x00%s")
    with closing(repo.git.start("log", *_RAW, *shape, *options, revisions, *pathspecs(places)).stream()) as words:
        yield from ((path, edit) for path, edit in _parse(words) if path in wanted)


def first_authors(repo: Repository, head: str, places: Collection[str]) -> dict[str, str]:
    """For each file at or below some paths, the address on the oldest commit that added it."""
    options = ("--diff-filter=A", "--no-renames", "--no-follow", "--no-show-signature", "--no-relative", "--root")
    text = repo.git.run("log", *options, "--name-only", "-z", "--format=/%ae", head, *pathspecs(places))
    found, author = {}, ""
    for word in (each.lstrip("\n") for each in text.split("\0")):
        if word.startswith("/"):
            author = word[1:]
        else:
            found[word] = author
    return found


def first_author_of_text(repo: Repository, head: str, path: str, text: str) -> str:
    """The address on the oldest commit that put some text into a file, or ""."""
    options = ("--no-textconv", "--no-ext-diff", "--no-follow", "--no-show-signature", "--no-patch", "--root")
    authors = repo.git.run("log", *options, f"-S{text}", "--format=%ae", head, *pathspecs([path]))
    return authors.strip().rpartition("\n")[2]


def _blobs(line: str) -> tuple[str, str]:
    _, _, old, new, _ = line.split()
    return "" if old == NO_BLOB else old, "" if new == NO_BLOB else new


def _parse(words: Iterator[str]) -> Iterator[tuple[str, Edit]]:
    commit, time, is_merge = Commit("", "", ""), 0, False
    for word in words:
        if (line := word.lstrip("\n")).startswith(":"):
            yield next(words), Edit(commit, time, *_blobs(line), is_merge)
        elif line:
            time = int(next(words))
            commit, is_merge = Commit(line[:40], next(words), next(words)), len(line.split()) > 2
