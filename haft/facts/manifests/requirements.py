"""pip's requirements files, and a single requirement as the other manifests of Python write it too."""

import re
from collections.abc import Iterator
from typing import NamedTuple
lazy from urllib.parse import unquote

lazy from packaging.requirements import InvalidRequirement, Requirement

from haft.facts.manifests.data import plain_text
from haft.facts.manifests.model import Dependency, Doubt, Include, Manifest, words
from haft.facts.question import Content

_COMMENT = re.compile(r"(?:^|\s)#")
_INCLUDE = re.compile(r"(?:-r|--requirement\b)[\s=]*(.+)")
_EDITABLE = re.compile(r"^(?:-e|--editable\b)[\s=]*")
_OPTIONS = re.compile(r"\s--[a-z].*")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_ARCHIVE = re.compile(r"(?:.*[/\\])?([\w.-]+?)-(\d[\w.!+]*?)(?:-[^/\\]+\.whl|\.tar\.\w+|\.tgz|\.zip)(?:[#?\[;\s].*)?")
_NAME_AT_ADDRESS = re.compile(r"([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*\])?\s*@")
_ADDRESS = re.compile(r"[\w+]+://|(?:git|hg|svn|bzr)\+")
_PATH = re.compile(r"[./~]|file:|[A-Za-z]:[\\/]|\$\{|[\w.-]+[/\\]")
_COMPILED = re.compile(r"^#.*(?:pip-compile|uv pip compile|uv export)", re.MULTILINE)
_NOT_ANNOTATED = re.compile(r"^#.*--no-annotate", re.MULTILINE)
# What asked for a direct entry is a file: `-r base.in`, or `shop (pyproject.toml)`.
_ASKED_BY_PROJECT = re.compile(r"\(\S*(?:\.toml|setup\.py|setup\.cfg)\S*\)")
_ASKED_BY_FILE = re.compile(r"-r (\S+?),?(?:\s|$)")
_LONGEST = 2000


class _Line(NamedTuple):
    number: int
    code: str
    comments: list[str]
    """Its own, and the indented ones below it."""


def read_requirements(content: Content) -> Manifest:
    text = plain_text(content)
    is_compiled = bool(_COMPILED.search(text))
    if is_compiled and _NOT_ANNOTATED.search(text):
        return Manifest()  # Nothing tells its direct entries from the others, so it is a lock file.
    has_inputs = any(file.endswith(".in") for file in _ASKED_BY_FILE.findall(text))
    found: list[Dependency | Doubt] = []
    includes = []
    for line in _lines(text):
        if included := _INCLUDE.fullmatch(line.code):
            includes.append(Include(line.number, included[1].strip("\"'"), "requirements"))
        elif not _is_indirect(line, is_compiled=is_compiled, has_inputs=has_inputs):
            found += requirement(line.number, _OPTIONS.sub("", line.code))
    return collected(found, includes)


def requirement(line: int, text: str) -> Iterator[Dependency | Doubt]:
    """What one requirement declares. An option declares nothing, and nor does a directory of the project."""
    text = _EDITABLE.sub("", text.strip())
    if not text or text.startswith("-"):
        return
    if len(text) > _LONGEST:
        yield Doubt(line, "has a requirement that is too long to read", words(text))
    elif named := _NAME_AT_ADDRESS.match(text) or _EGG.search(text):
        archive = _ARCHIVE.fullmatch(unquote(text))
        yield Dependency(line, named[1], archive and f"=={archive[2]}")
    elif archive := _ARCHIVE.fullmatch(unquote(text)):
        yield Dependency(line, archive[1], f"=={archive[2]}")
    elif _ADDRESS.match(text) and not text.startswith("file:"):
        parts = words(re.sub(r"\.git\b|[/@]", " ", text.partition("://")[2].partition("/")[2]))
        yield Doubt(line, "has an address with no name; write it as `NAME @ ADDRESS`", parts)
    elif not _PATH.match(text):
        yield parsed(line, text) or Doubt(line, "has a requirement that is not valid", words(text))


def parsed(line: int, text: str) -> Dependency | None:
    """A requirement of PEP 508. It counts whatever its marker says."""
    try:
        found = Requirement(text.partition(";")[0])
    except InvalidRequirement:
        return None
    return Dependency(line, found.name, None if found.url else str(found.specifier))


def collected(found: list[Dependency | Doubt], includes: list[Include]) -> Manifest:
    dependencies = tuple(each for each in found if isinstance(each, Dependency))
    doubts = tuple(each for each in found if isinstance(each, Doubt))
    return Manifest(dependencies, doubts, tuple(includes))


def _lines(text: str) -> list[_Line]:
    """A line that ends in a backslash goes on in the next."""
    lines: list[_Line] = []
    pieces: list[str] = []
    start = 1
    is_attached = False
    for number, written in enumerate([*text.split("\n"), ""], 1):
        start = start if pieces else number
        is_comment = written.lstrip().startswith("#")
        if written.endswith("\\") and not is_comment:
            pieces.append(written[:-1])
            continue
        code, *comment = _COMMENT.split("".join(pieces) + " " * is_comment + written, maxsplit=1)
        pieces = []
        if code.strip():
            lines.append(_Line(start, code.strip(), comment))
            is_attached = True
        elif is_attached and is_comment and written[0].isspace():
            lines[-1].comments.extend(["\n", *comment])
        else:
            is_attached = False
    return lines


def _is_indirect(line: _Line, *, is_compiled: bool, has_inputs: bool) -> bool:
    """pip-compile and uv say what asked for each entry, in a comment that starts with `via`."""
    comment = "".join(line.comments)
    via = re.search(r"^ via\b" if is_compiled else r"\n via\b", comment, re.MULTILINE)
    if not via or _ASKED_BY_PROJECT.search(comment):
        return False
    # Beside `.in` files, a `.txt` file is the output of another run, with indirect entries of its own.
    return all(has_inputs and file.endswith(".txt") for file in _ASKED_BY_FILE.findall(comment))
