"""Reads an expression such as `a.b(1)[2]` as a path."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from haft.syntax.rules import name
from haft.syntax.uses.dialect import CALL, ITEM, MARKS, UNKNOWN, Dialect, Path, pick


class Chain(NamedTuple):
    path: Path
    others: list[Node]
    """The code in it that is no step of the path, such as arguments."""
    calls: list[Node]
    """The node of each CALL."""
    links: list[Node]
    """The nodes that join its steps, the outermost aside."""


def chain(dialect: Dialect, node: Node) -> Chain:
    steps: list[str] = []
    others: list[Node] = []
    calls: list[Node] = []
    links: list[Node] = []
    pending: list[tuple[Node, str]] = [(node, "")]
    while pending:
        top, mark = pending.pop()
        kind = top.type
        if mark:
            steps.append(mark)
            if mark == CALL:
                calls.append(top)
        elif kind in dialect.names:
            steps += [name(top)] if steps else _start(dialect, top)
        elif steps and kind in dialect.member_names:
            steps.append(name(top))
        elif (link := dialect.links.get(kind)) and (inner := pick(top, link.fields)):
            others += [child for child in top.named_children if child not in inner]
            if top is not node:
                links.append(top)
            if link.mark:
                pending.append((top, link.mark))
            pending += [(child, "") for child in reversed(inner)]
        else:
            steps.append(ITEM if steps else UNKNOWN)
            others += top.named_children if top is node else [top]
    return Chain(tuple(steps), others, calls, links)


def _start(dialect: Dialect, node: Node) -> Path:
    word = name(node)
    if word in dialect.keywords:
        return (dialect.keywords[word],)
    return (*dialect.names[node.type], word)


def path_of(dialect: Dialect, node: Node) -> Path:
    if node.type not in dialect.names and node.type not in dialect.links:
        return (UNKNOWN,)
    return chain(dialect, node).path


def targets(dialect: Dialect, node: Node, fields: str) -> Iterator[Node]:
    """What a declaration or an assignment binds, with its patterns taken apart."""
    pending = pick(node, fields)
    while pending:
        top = pending.pop()
        if top.type in dialect.patterns:
            pending += pick(top, dialect.patterns[top.type])
        else:
            yield top


def leading_names(path: Path) -> Path:
    return tuple(takewhile(lambda step: step not in MARKS, path))


def without_global_object(dialect: Dialect, path: Path) -> Path:
    for start in dialect.global_objects:
        if path[: len(start)] == start and leading_names(path[len(start) :]):
            return path[len(start) :]
    return path
