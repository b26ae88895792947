"""A question about one file's content, and the content that it is put to."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, ClassVar, cast

from msgspec import Struct

_SNIFFED = 8000
"""Like git, haft takes a file for binary if it has a NUL among this many bytes."""
_CONTROLS = bytes([*range(1, 9), *range(14, 27), *range(28, 32)])
_UTF16 = (BOM_UTF16_LE, BOM_UTF16_BE)


class Content:
    """The bytes of one version of a file. All the questions about that version share it."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self._shared: dict[Hashable, object] = {}

    @property
    def is_binary(self) -> bool:
        return is_binary(self.raw)

    @cached_property
    def text(self) -> bytes:
        """With no byte order mark, and with LF line ends. It is UTF-8 unless the file is in a legacy encoding."""
        text = self.raw.removeprefix(BOM_UTF8)
        if text.startswith(_UTF16):
            text = text.decode("utf-16", errors="replace").encode()
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return text

    def shared[T, *Arguments](self, function: Callable[[Content, *Arguments], T], *arguments: *Arguments) -> T:
        """What a function makes of this content, such as a syntax tree. It is worked out once for all questions."""
        key = function, arguments
        if key not in self._shared:
            self._shared[key] = function(self, *arguments)
        return cast("T", self._shared[key])


def is_binary(start: bytes) -> bool:
    return b"\0" in start[:_SNIFFED] and not start.startswith(_UTF16)


def is_data(start: bytes) -> bool:
    """Whether it is no source code whatever its name, as a video in a `.ts` file. Code may have a NUL in a string."""
    if not is_binary(start):
        return False
    sample = start[:_SNIFFED]
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    return controls > max(len(sample) // 25, 8)


class Question[Answer](Struct, frozen=True):
    """The answer depends only on the question's fields and on the content, so it is cached under those two."""

    ANSWER: ClassVar[Any]
    """The type of the answer, which msgspec has to be able to store."""
    IS_SLOW: ClassVar[bool] = False
    """Whether answering takes a parser, and so is worth spreading over the cores."""

    def may_apply(self, content: Content) -> bool:
        """A quick test. If it fails, the answer is None, and `answer` is not called."""
        return True

    def answer(self, content: Content) -> Answer | None:
        """None, the usual answer, means that there is nothing to say. It takes no room in the cache."""
        raise NotImplementedError
