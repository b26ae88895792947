"""The tokens of a language with braces, as far as it takes to pair the brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from haft.syntax.repair.statements import Unparsable

STRING = b'""'
"""What stands for any string, character or regular expression."""
OTHER_BRANCH = b"#else ..."
"""What stands for the branches of an `#if` that open or close the same brackets as its first does."""

_OPENERS = {b")": b"(", b"]": b"[", b"}": b"{"}
_IN_TEMPLATE = re.compile(rb"\\.|`|\$\{", re.DOTALL)
_DIRECTIVE_NAME = re.compile(rb"#\s*(\w*)")
_DEEPEST_TEMPLATE = 50


class Token(NamedTuple):
    text: bytes
    """For a preprocessor's line, `#` and its name."""
    start: int
    end: int

    @property
    def is_directive(self) -> bool:
        return len(self.text) > 1 and self.text.startswith(b"#")


def pattern(own: bytes) -> re.Pattern[bytes]:
    """`own` is for one language. `scan` knows its groups by name, and passes over the others as comments."""
    shared = rb"(?P<block>/\*(?s:.*?)\*/)|(?P<unclosed>/\*)|[\w$\x80-\xff]+|::|[-=]>|[=!]=+|\S"
    return re.compile(own + b"|" + shared, re.MULTILINE)


def scan(source: bytes, tokens: re.Pattern[bytes], at: int = 0, depth: int = 0) -> Iterator[Token]:
    while match := tokens.search(source, at):
        start, at = match.span()
        match match.lastgroup:
            case None:
                yield Token(match[0], start, at)
            case "string":
                yield Token(STRING, start, at)
            case "template":
                at = _template_end(source, tokens, start, depth)
                yield Token(STRING, start, at)
            case "directive":
                start = source.index(b"#", start)
                name = _DIRECTIVE_NAME.match(source, start, at)
                yield Token(b"#" + ((name and name[1]) or b"null"), start, at)
            case "unclosed" | "unclosed_string":
                raise Unparsable(start)


def _template_end(source: bytes, tokens: re.Pattern[bytes], start: int, depth: int) -> int:
    at = start + 1
    while depth < _DEEPEST_TEMPLATE and (match := _IN_TEMPLATE.search(source, at)):
        at = match.end()
        if match[0] == b"`":
            return at
        if match[0] == b"${":
            open_braces = 1
            for token in scan(source, tokens, at, depth + 1):
                open_braces += _effect(token)
                at = token.end
                if not open_braces:
                    break
    raise Unparsable(start)


def _effect(token: Token) -> int:
    return (token.text == b"{") - (token.text == b"}")


def with_one_branch(tokens: Iterator[Token]) -> list[Token]:
    """Where each branch of an `#if` opens or closes a brace, only the first may count."""
    kept: list[Token] = []
    depth = 0
    # For each open conditional: the depth at its start, and the index and the depth where its second branch starts.
    conditionals: list[list[int]] = []
    for token in tokens:
        depth += _effect(token)
        if token.text.startswith(b"#if"):
            conditionals.append([depth])
        elif token.text.startswith(b"#el") and conditionals and len(conditionals[-1]) == 1:
            conditionals[-1] += (len(kept), depth)
        elif token.text == b"#endif" and conditionals and len(marks := conditionals.pop()) > 1:
            at_start, second, after_first = marks
            if after_first not in (at_start, depth):
                kept[second:] = [Token(OTHER_BRANCH, kept[second].start, kept[-1].end)]
                depth = after_first
        kept.append(token)
    return kept


def partners(tokens: list[Token]) -> dict[int, int]:
    """By the index of an opening bracket, that of its closing one. Only braces must all be paired."""
    found: dict[int, int] = {}
    stack: list[int] = []
    for index, token in enumerate(tokens):
        if token.text in (b"(", b"[", b"{"):
            stack.append(index)
        elif opener := _OPENERS.get(token.text):
            while opener == b"{" and stack and tokens[stack[-1]].text != opener:
                stack.pop()
            if stack and tokens[stack[-1]].text == opener:
                found[stack.pop()] = index
            elif opener == b"{":
                raise Unparsable(token.start)
    for index in reversed(stack):
        if tokens[index].text == b"{":
            raise Unparsable(tokens[index].start)
    return found


def conditionals(tokens: list[Token]) -> list[list[Token]]:
    """The lines of each conditional, from its `#if` to its `#endif`."""
    found: list[list[Token]] = []
    stack: list[list[Token]] = []
    for token in tokens:
        if token.text.startswith(b"#if"):
            stack.append([token])
        elif token.text.startswith((b"#el", b"#endif")):
            if not stack:
                raise Unparsable(token.start)
            stack[-1].append(token)
            if token.text == b"#endif":
                found.append(stack.pop())
    if stack:
        raise Unparsable(stack[-1][0].start)
    return found
