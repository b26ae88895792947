"""The data in the versions of configuration files and manifests.

A file can have a hundred thousand keys. So the cache has only the answers that were asked for, by blob id.
"""

from collections.abc import Callable
from functools import partial

from blake3 import blake3
from msgspec import Struct

from haft import cache
from haft.drift.shapes import OPAQUE, Part, Shape
from haft.findings.data import Cause, KeyChange
from haft.git.content import Version
from haft.git.worktree import WorkTree
from haft.syntax.formats.names import format_of
from haft.syntax.languages import LARGEST
lazy from haft.syntax.formats.changes import changes
lazy from haft.syntax.formats.document import Document, read

_IN_MEMORY = 32
_DOCUMENT_BYTES = 1 << 18
"""Documents are kept for their other keys, until their sources together are this large."""
_TOO_LARGE = Shape(unread=Cause.SIZE)


class DataShape(Shape, frozen=True, kw_only=True):
    """It lists no symbols. Its keys are looked up one by one, and only a whole key is found."""

    look_up: Callable[[str], Part | None]

    def name_of(self, symbol: str) -> str | None:
        return symbol if self.look_up(symbol) else None

    def find(self, symbol: str) -> Part | None:
        return self.look_up(symbol)


class KeyChanges(Struct, frozen=True, array_like=True):
    first: tuple[KeyChange, ...] = ()
    left_out: int = 0


class _Answers(Struct, array_like=True):
    """What is known of one version."""

    shape: Shape
    parts: dict[str, Part | None] = {}
    changes: dict[str, KeyChanges] = {}
    """By the older version's blob id, followed by the key."""


def _name(path: str, version: Version) -> str:
    return f"syntax/{format_of(path)}-{version.blob}"


class DataFiles:
    """Every path that it is given must have a format."""

    def __init__(self, tree: WorkTree, content: Callable[[str, Version], bytes | None]) -> None:
        self._tree = tree
        self._content = content
        self._answers: dict[str, _Answers] = {}
        self._unsaved: set[str] = set()
        self._documents: dict[str, Document] = {}

    def shape(self, path: str, version: Version) -> Shape:
        answers = self._answers_for(path, version)
        if not answers.shape.fingerprint:
            return answers.shape
        return DataShape(answers.shape.fingerprint, look_up=partial(self._part, path, version))

    def changes(self, path: str, key: str, old: Version, new: Version) -> KeyChanges:
        """What changed in a file or below a key. Nothing, if a version is not read or not in this clone."""
        answers, question = self._answers_for(path, new), old.blob + key
        if question not in answers.changes:
            before, after = self.document(path, old), self.document(path, new)
            if not before or not after:
                return KeyChanges()
            first, left_out = changes(before, after, key)
            answers.changes[question] = KeyChanges(tuple(first), left_out)
            self._unsaved.add(_name(path, new))
        return answers.changes[question]

    def text(self, path: str, version: Version, key: str) -> bytes | None:
        document = self.document(path, version)
        return document.excerpt(values) if document and (values := document.find(key)) else None

    def document(self, path: str, version: Version) -> Document | None:
        read = self._read(path, version)
        return None if isinstance(read, Shape) else read

    def save(self) -> None:
        for name in self._answers:
            self._save(name)

    def _save(self, name: str) -> None:
        if name in self._unsaved:
            self._unsaved.remove(name)
            cache.save(self._tree.repo.cache_dir, name, self._answers[name])

    def drop_large_documents(self) -> None:
        """A small one stays, since the next edit is compared with the same baseline."""
        self._make_room(0)

    def _part(self, path: str, version: Version, key: str) -> Part | None:
        answers = self._answers_for(path, version)
        if key not in answers.parts:
            if not (document := self.document(path, version)):
                return None
            answers.parts[key] = _part_of(document, key)
            self._unsaved.add(_name(path, version))
        return answers.parts[key]

    def _answers_for(self, path: str, version: Version) -> _Answers:
        name, directory = _name(path, version), self._tree.repo.cache_dir
        answers = self._answers.pop(name, None) or cache.load(directory, name, _Answers)
        if not answers:
            read = self._read(path, version)
            if read is OPAQUE or read is _TOO_LARGE:
                return _Answers(read)
            answers = _Answers(read if isinstance(read, Shape) else Shape(read.fingerprint(read.roots)))
            self._unsaved.add(name)
        self._answers[name] = answers
        if len(self._answers) > _IN_MEMORY:
            oldest = next(iter(self._answers))
            self._save(oldest)
            del self._answers[oldest]
        return answers

    def _read(self, path: str, version: Version) -> Document | Shape:
        """A shape says why there is no document."""
        name, format = _name(path, version), format_of(path)
        document = self._documents.pop(name, None)
        if not document:
            if self._tree.size(path, version) > LARGEST:
                return _TOO_LARGE
            if not format or (content := self._content(path, version)) is None:
                return OPAQUE
            found = read(format, content)
            if not isinstance(found, Document):
                return Shape(error_line=found.line, unread=found.cause)
            document = found
        self._documents[name] = document
        # Two versions of one file are often asked about in turn.
        self._make_room(2)
        return document

    def _make_room(self, fewest: int) -> None:
        documents = self._documents
        while len(documents) > fewest and (
            len(documents) > _IN_MEMORY or sum(len(each.source) for each in documents.values()) > _DOCUMENT_BYTES
        ):
            del documents[next(iter(documents))]


def _part_of(document: Document, key: str) -> Part | None:
    if not (values := document.find(key)):
        return None
    return Part(document.fingerprint(values), blake3(document.excerpt(values)).hexdigest(), document.spans(values))
