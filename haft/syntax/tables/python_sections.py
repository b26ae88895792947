"""Where a Python file can be cut into sections that mean the same alone as they do together."""

import re
from zlib import crc32

_USUAL_SIZE = 1 << 11
_DEFINITION = re.compile(rb"\n\n((?:def |class |async def |@)[^\n]*)")
_GLOBAL = re.compile(rb"global\b(?<!\wglobal)")
_OTHER_ENCODING = re.compile(rb"(?:.*\n)?.*coding[:=](?![ \t]*(?i:utf-8)\s)")


def cuts(source: bytes) -> list[int]:
    """The offsets of some lines that seem to start a definition. A wrong one leaves a section that Python refuses.

    Each is chosen by the text around it, so that an edit moves only the cuts next to it.
    """
    # With these, one statement can make Python refuse another.
    if _GLOBAL.search(source) or b"barry_as_FLUFL" in source or _OTHER_ENCODING.match(source):
        return []
    found = [0]
    previous = 0
    for match in _DEFINITION.finditer(source):
        at = match.start(1)
        is_chosen = crc32(match[1]) % _USUAL_SIZE < at - previous
        if is_chosen and _seems_whole(source[found[-1] : at]):
            found.append(at)
        previous = at
    return found[1:]


def _seems_whole(section: bytes) -> bool:
    is_in_string = section.count(b'"""') % 2 or section.count(b"'''") % 2
    last_line = section.rstrip().rpartition(b"\n")[2]
    # Which block a last comment is in depends on what follows it.
    return not is_in_string and not last_line.lstrip().startswith(b"#") and not last_line.endswith(b"\\")
