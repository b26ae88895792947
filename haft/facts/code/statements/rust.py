"""Rust's `use` and `extern crate`, and the paths that name a module with neither.

The grammar leaves a macro's arguments as loose tokens, and they can hold any of these. So the tree only tells what is
code and which modules it is in, and the paths are read from the text.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from haft.facts.code.model import Import
from haft.facts.code.source import Source
from haft.facts.code.statements.reading import Doubts, Reading, doubt_of_name, doubts_at, in_order
from haft.facts.code.text import decoded

_NAME = rb"(?:r#|\$)?[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_USE_TOKEN = re.compile(rb"\s*+(?://.*|/\*(?s:.*?)\*/|(?P<token>" + _NAME + rb"|::|[{},*;]))")
_CRATE = re.compile(rb"extern\s+crate\s+(" + _NAME + rb")(?:\s+as\s+(" + _NAME + rb"))?")
_PATH = re.compile(rb"(?<![\w$\x80-\xff])(?:(?<![>:])::)?" + _NAME + rb"(?:\s*+::\s*+" + _NAME + rb")++")
_TEXTS = frozenset({"string_content", "string_literal", "raw_string_literal", "doc_comment", "escape_sequence"})
_TEXTS |= {"line_comment", "block_comment", "shebang"}


class Use(NamedTuple):
    """One leaf of a `use` tree."""

    at: int
    parts: tuple[str, ...]
    """The first is empty for a path that starts with `::`."""
    alias: str = ""


class Declaration(NamedTuple):
    keyword: Node
    end: int
    uses: list[Use]


def read(source: Source) -> Reading:
    found = []
    declared = list(declarations(source))
    for declaration in declared:
        inside = modules_around(source, declaration.keyword)
        for use in declaration.uses:
            found.append(Import(source.line(use.at), "::".join(use.parts), inside=inside, alias=use.alias))
    doubts = doubts_at(source, [b"use", b"extern"], rb"use\s+[\w:{$]|extern\s+crate")
    found += _mentions(source, declared, doubts)
    return Reading(in_order(found), doubts)


def declarations(source: Source) -> Iterator[Declaration]:
    for keyword in source.nodes(b"use"):
        if is_code(keyword) and (declaration := _use_tree(source.text, keyword)):
            yield declaration
    for keyword in source.nodes(b"extern"):
        if is_code(keyword) and (crate := _CRATE.match(source.text, keyword.start_byte)):
            use = Use(crate.start(), (plain(crate[1]),), plain(crate[2] or b""))
            yield Declaration(keyword, crate.end(), [use])


def is_code(node: Node) -> bool:
    return node.type not in _TEXTS


def plain(name: bytes) -> str:
    text = decoded(name).strip().removeprefix("r#")
    return "crate" if text == "$crate" else text


def modules_around(source: Source, node: Node) -> tuple[str, ...]:
    modules = [each for each in source.ancestors(node) if each.type == "mod_item"]
    return tuple(source.read(each.child_by_field_name("name")).removeprefix("r#") for each in reversed(modules))


def _use_tree(text: bytes, keyword: Node) -> Declaration | None:
    """In a macro's pattern a tree may stop making sense. What has been read by then counts."""
    uses = []
    prefixes: list[tuple[str, ...]] = [()]
    parts: list[str] = []
    alias = None
    start = at = keyword.end_byte
    while match := _USE_TOKEN.match(text, at):
        at = match.end()
        token = match["token"]
        if token == b"{":
            prefixes.append((*prefixes[-1], *parts))
            parts = []
        elif token in (b",", b"}", b";"):
            if parts:
                uses.append(_leaf(start, (*prefixes[-1], *parts), alias or ""))
            parts, alias = [], None
            if token == b";" or len(prefixes) == 1:
                break
            if token == b"}":
                prefixes.pop()
        elif token == b"as":
            alias = ""
        elif token and alias is not None:
            alias = plain(token)
        elif token and (token != b"::" or not parts):
            start = start if parts else match.start("token")
            parts.append("" if token == b"::" else plain(token))
    else:
        if known := (*prefixes[-1], *parts):
            uses.append(_leaf(start, known, ""))
    return Declaration(keyword, at, uses) if uses else None


def _leaf(at: int, parts: tuple[str, ...], alias: str) -> Use:
    """`a::{self}` is `a`."""
    return Use(at, parts[:-1] if len(parts) > 1 and parts[-1] == "self" else parts, alias)


def _mentions(source: Source, declared: list[Declaration], doubts: Doubts) -> Iterator[Import]:
    """Adds to `doubts` the paths in code that cannot be understood."""
    spans = sorted(((each.keyword.start_byte, each.end) for each in declared), reverse=True)
    has_modules = next(source.nodes(b"mod"), None) is not None
    for path in _PATH.finditer(source.text):
        at = path.start()
        while spans and spans[-1][1] <= at:
            spans.pop()
        parts = [plain(part) for part in path[0].split(b"::")]
        # What starts with a type, or goes on from one as in `<T>::a::b`, names no module.
        follows_a_type = source.text.endswith(b"::", 0, at)
        if (spans and spans[-1][0] <= at) or parts[0][:1].isupper() or parts[0].startswith("$") or follows_a_type:
            continue
        node = source.node_at(at, at + 1)
        if node is None:
            doubts += doubt_of_name(source, at, path[0])
        elif is_code(node) and not _is_visibility(source.text, at):
            inside = modules_around(source, node) if has_modules else ()
            yield Import(source.line(at), "::".join(parts), inside=inside, is_mention=True)


def _is_visibility(text: bytes, at: int) -> bool:
    return text.endswith(b"pub(in ", 0, at)
