"""Raises the format in `.haft/config.toml`, so that a haft which would misread a record asks for an upgrade."""

import re

from haft.records.model import NEWEST_FORMAT

_FORMAT_LINE = re.compile(rb"""^((?:\xef\xbb\xbf)?[ \t]*["']?format["']?[ \t]*=[ \t]*)[^\s#]+""", re.I | re.M)
_FIRST_TABLE = re.compile(rb"^[ \t]*\[", re.MULTILINE)
_BOM = b"\xef\xbb\xbf"


def with_newest_format(config: bytes) -> bytes:
    """Everything else in the file stays as it is."""
    number = str(NEWEST_FORMAT).encode()
    stated = _FORMAT_LINE.search(config)
    if stated and not _FIRST_TABLE.search(config, 0, stated.start()):
        return config[: stated.end(1)] + number + config[stated.end() :]
    line_end = b"\r\n" if b"\r\n" in config else b"\n"
    return b"format = " + number + line_end + config.removeprefix(_BOM)
