"""The text and the syntax of a file's versions. A version is parsed once, and remembered by its blob id."""

from collections.abc import Iterable
from contextlib import suppress
lazy from concurrent.futures import BrokenExecutor

from blake3 import blake3

from haft import cache
from haft.git.content import Version, as_text, blob_id
from haft.git.worktree import WorkTree
lazy from haft.drift import copies, line_ends
lazy from haft.drift.data import DataFiles
lazy from haft.drift.shapes import OPAQUE, Part, Shape
lazy from haft.syntax.formats.names import format_of
lazy from haft.syntax.languages import LARGEST, language_of
lazy from haft.syntax.outline import outline_or_error
lazy from haft.syntax.uses.model import Piece, Pieces, differing, digests
lazy from haft.syntax.uses.source import Source
lazy from haft.system.pool import can_share, workers

_IN_MEMORY = 32
_AT_ONCE = 200
_TREE_BYTES = 1 << 18
"""Trees are kept for their other symbols, until their sources together are this large. A tree is far larger."""


def shape_of(path: str, text: bytes | None) -> Shape:
    language = language_of(path)
    if not language or text is None:
        return OPAQUE
    found, error_line = outline_or_error(language, text)
    if not found:
        return Shape(error_line=error_line)
    lines = text.split(b"\n")
    symbols = {
        name: Part(symbol.fingerprint, blake3(excerpt(lines, symbol.spans)).hexdigest(), symbol.spans)
        for name, symbol in found.symbols.items()
    }
    return Shape(found.fingerprint, symbols)


def excerpt(lines: list[bytes], spans: Iterable[tuple[int, int]]) -> bytes:
    return b"".join([b"\n".join(lines[first - 1 : last]) + b"\n" for first, last in spans])


def _name(path: str, blob: str) -> str:
    return f"syntax/{language_of(path)}-{blob}"


class Contents:
    def __init__(self, tree: WorkTree) -> None:
        self.tree = tree
        self.parsed = 0
        """How many versions have had to be parsed, one at a time."""
        self._data: DataFiles | None = None
        self._shapes: dict[str, Shape] = {}
        self._trees: dict[str, Source] = {}

    @property
    def data(self) -> DataFiles:
        self._data = self._data or DataFiles(self.tree, self._bytes)
        return self._data

    def save(self) -> None:
        if self._data:
            self._data.save()

    def text(self, path: str, version: Version, symbol: str = "") -> bytes | None:
        """A version of a file or of a symbol, with LF line ends. None if it is too large, or not in this clone."""
        if symbol and format_of(path):
            return self.data.text(path, version, symbol)
        content = self._bytes(path, version)
        if content is None or len(content) > LARGEST:
            return None
        if not symbol:
            return as_text(content)
        part = self.shape(path, version).find(symbol)
        return excerpt(as_text(content).split(b"\n"), part.spans) if part else None

    def shape(self, path: str, version: Version) -> Shape:
        if format_of(path):
            return self.data.shape(path, version)
        if (shape := self.known_shape(path, version.blob)) is None:
            if (text := self.text(path, version)) is None:
                return OPAQUE
            self.parsed += 1
            cache.save(self.tree.repo.cache_dir, _name(path, version.blob), shape := shape_of(path, text))
            self._hold(_name(path, version.blob), shape)
        return shape

    def uses(self, path: str, version: Version, symbol: str) -> Pieces | None:
        """What a symbol uses of its file. None if the version lacks the symbol, or this clone lacks the version."""
        if format_of(path):
            return None
        shape = self.shape(path, version)
        if not (name := shape.name_of(symbol)):
            return None
        directory = self.tree.repo.cache_dir
        cached = f"{_name(path, version.blob)}-{blake3(name.encode()).hexdigest(16)}"
        if (pieces := cache.load(directory, cached, dict[str, Piece])) is None and (
            source := self._source(path, version)
        ):
            pieces = source.pieces(name)
            cache.save(directory, cached, pieces)
        return pieces

    def _source(self, path: str, version: Version) -> Source | None:
        name = _name(path, version.blob)
        if not (source := self._trees.pop(name, None)):
            if (text := self.text(path, version)) is None:
                return None
            source = Source(path, text)
        self._trees[name] = source
        # Two versions of one file are often asked about in turn.
        while len(self._trees) > 2 and sum(len(each.text) for each in self._trees.values()) > _TREE_BYTES:
            del self._trees[next(iter(self._trees))]
        return source

    def drop_trees(self) -> None:
        self._trees.clear()
        if self._data:
            self._data.drop_large_documents()

    def read_ahead(self, files: Iterable[tuple[str, str]]) -> None:
        """Parse some paths' blobs on every core, and into the cache. What is left undone here, `shape` does."""
        repo = self.tree.repo
        new = [file for file in files if language_of(file[0]) and cache.lacks(repo.cache_dir, _name(*file))]
        if not can_share(len(new)):
            return

        with suppress(OSError, BrokenExecutor), workers(len(new)) as work:
            for start in range(0, len(new), _AT_ONCE):
                texts = {file: self.text(file[0], Version(file[1])) for file in new[start : start + _AT_ONCE]}
                texts = {file: text for file, text in texts.items() if text is not None}
                for file, shape in zip(texts, work(shape_of, [path for path, _ in texts], texts.values()), strict=True):
                    cache.save(repo.cache_dir, _name(*file), shape)

    def known_shape(self, path: str, blob: str) -> Shape | None:
        """None if it would take parsing."""
        if not language_of(path):
            return OPAQUE
        name = _name(path, blob)
        if shape := self._shapes.pop(name, None) or cache.load(self.tree.repo.cache_dir, name, Shape):
            self._hold(name, shape)
        return shape

    def _hold(self, name: str, shape: Shape) -> None:
        self._shapes[name] = shape
        if len(self._shapes) > _IN_MEMORY:
            del self._shapes[next(iter(self._shapes))]

    def mean_the_same(
        self, path: str, symbol: str, one: Version | None, other: Version | None, *, is_narrow: bool = False
    ) -> bool:
        """Whether a file or a symbol differs at most cosmetically from one version to a later one.

        With `is_narrow`, only a symbol's own text counts.
        """
        if not one or not other:
            return one is other or (bool(symbol) and self._lacks(path, symbol, one or other))
        is_same_text = self.tree.same(one, other)
        if not is_same_text and not self._have_one_meaning(path, symbol, one, other, is_narrow=is_narrow):
            return False
        return not line_ends.have_changed(self.tree, path, [one.blob], other, is_same_text=is_same_text and not symbol)

    def _have_one_meaning(self, path: str, symbol: str, one: Version, other: Version, *, is_narrow: bool) -> bool:
        old, new = self.shape(path, one), self.shape(path, other)
        if not old.fingerprint or not new.fingerprint:
            return False
        if old.fingerprint == new.fingerprint or not symbol:
            return old.fingerprint == new.fingerprint
        before, after = old.find(symbol), new.find(symbol)
        if not before or not after:
            return before is after
        is_narrow = is_narrow or format_of(path) is not None
        return before.fingerprint == after.fingerprint and (is_narrow or self._use_the_same(path, symbol, one, other))

    def _use_the_same(self, path: str, symbol: str, one: Version, other: Version) -> bool:
        before, after = self.uses(path, one, symbol), self.uses(path, other, symbol)
        return before is not None and after is not None and not differing(digests(before), digests(after))

    def _lacks(self, path: str, symbol: str, version: Version | None) -> bool:
        return not version or (bool((shape := self.shape(path, version)).fingerprint) and not shape.find(symbol))

    def _bytes(self, path: str, version: Version) -> bytes | None:
        present = self.tree.version(path)
        if present and present.blob == version.blob:
            try:
                content = self.tree.on_disk(path, LARGEST + 1)
            except OSError:
                content = b""
            # The file may have changed again since it was hashed, or git may store it converted.
            if blob_id(content) == version.blob:
                return content
        return copies.recall(self.tree.repo, version.blob)
