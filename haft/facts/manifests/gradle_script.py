"""Cuts a Gradle script, in Groovy or in Kotlin, into statements."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from haft.facts.manifests.model import NotUnderstood

_TOKEN = re.compile(
    r"""
    (?P<skipped> [^\S\n]++ | \\\n | //[^\n]*+ | /\*.*?(?:\*/|\Z) | \A\#![^\n]*+ )
    # An unfinished text matches too, so that no search goes over the same line twice.
    | (?P<text> "{3}.*?(?:"{3,}|\Z) | '{3}.*?(?:'{3}|\Z)
        | "(?:\$\{[^{}\n]{0,200}+\}|[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'? )
    # Groovy's /pattern/ may hold quotes and braces.
    | (?P<pattern> (?:(?<=[~(,=])|(?<=[~(,=]\ )) /(?:[^/\\\n]|\\.){1,200}+/ )
    | (?P<name> [\w$]++(?:\.[\w$]++)*+ )
    | (?P<sign> [=!<>+]= | -> | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_GOING_ON = frozenset(",+=:.")
_DEEPEST = 200


class Token(NamedTuple):
    kind: str
    """One of `text`, `pattern`, `name` and `sign`. A name may have dots in it."""
    text: str
    """For a text, what is between its quotes."""
    line: int

    def is_sign(self, signs: str) -> bool:
        return self.kind == "sign" and self.text in signs.split(" ")


class Statement(NamedTuple):
    tokens: list[Token]
    blocks: tuple[str, ...]
    """The last name before the arguments of each block around it, the outermost first."""


def statements(text: str) -> Iterator[Statement]:
    """What stands before a block is a statement too, and comes before those in the block."""
    tokens: list[Token] = []
    blocks: tuple[str, ...] = ()
    depths = [0]
    """For each open block, the number of brackets that are open in it."""
    line = 1
    for token in _tokens(text):
        line = token.line
        is_continued = depths[-1] or (tokens and tokens[-1].kind == "sign" and tokens[-1].text in _GOING_ON)
        if token.is_sign("\n") and is_continued:
            continue
        if not token.is_sign("\n ; { }"):
            depths[-1] = max(0, depths[-1] + token.is_sign("( [") - token.is_sign(") ]"))
            tokens.append(token)
            continue
        if tokens:
            yield Statement(tokens, blocks)
        if token.text == "{":
            blocks = (*blocks, _block_name(tokens))
            depths.append(0)
        elif token.text == "}":
            blocks = blocks[:-1]
            depths.pop()
        if not 0 < len(depths) < _DEEPEST:
            break
        tokens = []
    if len(depths) != 1:
        raise NotUnderstood("has braces that do not match", line)
    if tokens:
        yield Statement(tokens, blocks)


def _tokens(text: str) -> Iterator[Token]:
    line = 1
    for found in _TOKEN.finditer(text):
        kind, written = found.lastgroup or "", found[0]
        if kind != "skipped":
            yield Token(kind, written.strip(written[0]) if kind == "text" else written, line)
        line += written.count("\n")


def _block_name(tokens: list[Token]) -> str:
    depth = 0
    for token in reversed(tokens):
        depth += token.is_sign(")") - token.is_sign("(")
        if depth <= 0 and token.kind == "name":
            return token.text.rpartition(".")[2]
    return ""
