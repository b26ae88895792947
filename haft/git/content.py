"""What it means for two files to have the same content."""

from collections.abc import Iterable
lazy import hashlib

from blake3 import blake3
from msgspec import Struct

NO_BLOB = "0" * 40
"""How git spells the blob of a file that is not there."""


class TreeEntry(Struct, frozen=True, gc=False):
    """What a commit has at a path. The blob is "" where it has no file."""

    mode: str
    blob: str


class MissingObject(Exception):
    """This clone lacks an object: it is shallow or partial, or the object was never committed."""


class Version(Struct, frozen=True, gc=False):
    """One state of a file.

    The BLAKE3 hash decides whether two versions are the same. Equal blob ids prove it sooner,
    so the hash stays "" until it is needed.
    """

    blob: str
    hash: str = ""


def stored(blob: str) -> Version | None:
    """The version with a blob id, or None for the "" of a file that is not there."""
    return Version(blob) if blob else None


UNREADABLE = Version("unreadable", "unreadable")


def as_text(content: bytes) -> bytes:
    """Content as it is hashed: CRLF reads as LF, unless there is a NUL."""
    return content if b"\0" in content else content.replace(b"\r\n", b"\n")


def blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def version_of(size: int, chunks: Iterable[bytes]) -> Version:
    """Hash content that may be too large to hold. The hash is that of `as_text(content)`."""
    blob = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    raw, text = blake3(), blake3()
    binary, held = False, b""
    for chunk in chunks:
        blob.update(chunk)
        raw.update(chunk)
        binary = binary or b"\0" in chunk
        if not binary:
            # A CR at the end of a chunk may be half of a CRLF.
            joined = held + chunk
            held = b"\r" if joined.endswith(b"\r") else b""
            text.update(as_text(joined.removesuffix(held)))
    return Version(blob.hexdigest(), (raw if binary else text.update(held)).hexdigest())
