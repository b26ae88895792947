"""What the one algorithm needs to be told about a language."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from haft.syntax.misread import Finder
lazy from haft.syntax.repair.statements import Layout


class Embedded(NamedTuple):
    """Code that the grammar leaves as loose tokens, to be parsed by itself."""

    source: bytes
    otherwise: Sequence[Item]
    part: Callable[[Node], Sequence[Node]] = lambda root: [root]
    """What to take of its tree."""


type Item = Node | bytes | Embedded
"""A node to walk, or a finished token."""

type Rule = Callable[[Node, Node], Sequence[Item] | None]
"""Given a node and its parent, what to hash in the node's place. None hashes it as it stands."""

type Parse = Callable[[bytes], Node | None]
"""The grammar's tree of a text, if that has no error."""

type Definer = Callable[[Node], Iterable[tuple[str, Node | None]]]
"""The names that a node defines, each with the node that holds its members."""


@dataclass(frozen=True)
class Table:
    grammar: Callable[[], object]
    comments: frozenset[str]
    directive: re.Pattern[bytes]
    """Finds a comment that a tool acts on. The group `top` marks one that acts only in the first two lines, `node` one
    that acts on the next node whatever its line, and `tag` one where the rest of the comment is prose."""
    optional: Mapping[str, str]
    """By type of node, the tokens among its children that mean nothing."""
    rules: Mapping[str, Rule]
    definitions: Mapping[str, Definer]
    layout: Callable[[bytes], Layout]
    """Cuts a source that does not parse into statements."""
    wrappers: frozenset[str] = frozenset()
    """Nodes that are part of the definition inside them, such as `export`."""
    groups: frozenset[str] = frozenset()
    """Nodes whose definitions belong to the scope around them, such as `#if`."""
    before: frozenset[str] = frozenset()
    """Nodes that are part of the definition after them."""
    after: frozenset[str] = frozenset()
    """Nodes that are part of the definition before them."""
    unparsed: frozenset[str] = frozenset()
    """Code that the grammar leaves as text. It may define a name again, so it is part of every symbol it names."""
    indented: bool = False
    """Whether a definition's own lines say which groups it is in."""
    indivisible: Mapping[str, Callable[[Node], bool]] = field(default_factory=dict)
    """Groups that count as wrappers when their definitions depend on each other."""
    passage: re.Pattern[bytes] | None = None
    """Finds a directive that goes on through the comments after it."""
    read_comments: Callable[[Node, bytes], set[int]] | None = None
    """Given a tree and its source, the rows of the comments that become part of the program or of its tests."""
    own_rules: Callable[[bytes], Mapping[str, Rule]] = lambda source: {}
    """Rules for one source, which by what it defines or reads gives a meaning to more of its text."""
    unreadable: Callable[[bytes], bool] | None = None
    """Whether the compiler would read these bytes otherwise than the grammar does."""
    stand_ins: Callable[[bytes, Parse], Iterable[bytes]] = lambda source, _: (source,)
    """The texts to give the parser, in order, until one parses. Each is as long as the source, with syntax that the
    grammar lacks spelled as syntax that it has. Only the tree's shape comes from it: all text is the source's."""
    compiler: Callable[[bytes], int | None] = lambda source: None
    """The line at which the language's own compiler refuses a source, where haft has that compiler at hand."""
    sections: Callable[[bytes], list[int]] = lambda source: []
    """Offsets at which to cut a source, such that if each section parses alone, the whole has just their statements."""
    misread: Finder = lambda root, source: None
    """The offset of something that the grammar accepted, but that the language refuses or reads in another way."""


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


def each[T](names: str, value: T) -> dict[str, T]:
    return dict.fromkeys(names.split(), value)


def directives(pattern: bytes) -> re.Pattern[bytes]:
    """A language's own directives, and those of tools that read every language."""
    shared = rb"\bNOSONAR\b|\bnosemgrep\b|\bnosec\b|\b[LG]COVR?_EXCL_|\b(?:codeql|lgtm) ?\[|\bgitleaks:allow"
    return re.compile(pattern + b"|" + shared)
