"""The parts that the languages' tables are made from."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from tree_sitter import Node

from haft.syntax.table import Definer, Item, Rule, kinds

# Source holds no NUL, so a token that starts with one is never mistaken for source.
CLOSE = b"\0)"


def mark(kind: str) -> bytes:
    return b"\0" + kind.encode()


def text(node: Node | None) -> bytes:
    return (node and node.text) or b""


def name(node: Node | None) -> str:
    return text(node).decode(errors="replace")


def code(node: Node) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def root_of(node: Node) -> Node:
    while parent := node.parent:
        node = parent
    return node


def is_utf8(source: bytes) -> bool:
    return source.isascii() or source.decode(errors="replace").encode() == source


def without(node: Node, *tokens: str) -> list[Node]:
    return [child for child in node.children if child.type not in tokens]


def count(node: Node, token: str) -> int:
    return sum(child.type == token for child in node.children)


def shaped(kind: str, items: Sequence[Item]) -> list[Item]:
    """The same tokens as a node of this type with these children."""
    return [mark(kind), *items, CLOSE]


def nothing(node: Node, parent: Node) -> list[Item]:
    return []


def verbatim(node: Node, parent: Node) -> list[Item]:
    return shaped(node.type, [text(node)])


def exact(node: Node, parent: Node) -> list[Item]:
    """For text with code in it: every byte between the children counts, whitespace too."""
    source, start = text(node), node.start_byte
    items: list[Item] = []
    at = 0
    for child in node.children:
        items += (b"\0=" + source[at : child.start_byte - start], child)
        at = child.end_byte - start
    return shaped(node.type, [*items, b"\0=" + source[at:]])


def dropped_in(parents: str) -> Rule:
    """For an empty statement, which means nothing in a list of statements but is the body of `if (a);`."""
    lists = kinds(parents)
    return lambda node, parent: [] if parent.type in lists else None


def unwrap(node: Node) -> tuple[Node, list[Node]]:
    """What is inside any number of parentheses: alone, and among its comments."""
    inner, before, after = node, list[Node](), list[Node]()
    while inner.type == node.type and len(inside := code(inner)) == 1:
        children = without(inner, "(", ")")
        inner = inside[0]
        at = children.index(inner)
        before += children[:at]
        after[:0] = children[at + 1 :]
    return inner, [*before, inner, *after]


def parentheses(
    operators: str,
    atoms: str,
    ranked: str,
    matter: Callable[[Node, Node, Node], bool] | None = None,
    also: Mapping[str, str] | None = None,
) -> Rule:
    """Drops parentheses, since the shape of the tree already says what they group.

    That holds only where the grammar has the language's precedence, and some do not. So under one of `operators`
    they go only around one of `atoms`, or when both nodes are `ranked`, which lists what the grammar gets right.
    `also` adds, by parent, other nodes that it gets right there.
    `matter` is given the content, the parentheses and their parent, and says whether they do more than group.
    """
    safe = {kind: kinds(f"{atoms} {ranked}" if kind in kinds(ranked) else atoms) for kind in kinds(operators)}
    for parents, inners in (also or {}).items():
        safe |= {kind: safe[kind] | kinds(inners) for kind in kinds(parents)}

    def rule(node: Node, parent: Node) -> Sequence[Item] | None:
        inner, items = unwrap(node)
        if inner is node:
            return None
        plain = parent.type not in safe or inner.type in safe[parent.type]
        if plain and not (matter and matter(inner, node, parent)):
            return items
        return shaped(node.type, items)

    return rule


def leaf(node: Node) -> list[tuple[str, Node | None]]:
    """A definition whose insides are not symbols."""
    return [(name(node.child_by_field_name("name")), None)]


def scope(node: Node) -> list[tuple[str, Node | None]]:
    """A definition with members."""
    return [(name(node.child_by_field_name("name")).replace("::", "."), node.child_by_field_name("body"))]


def find(node: Node | None, wanted: frozenset[str], through: frozenset[str]) -> Iterator[Node]:
    """The nodes of the wanted types that are reached through nodes of the other types, in order."""
    stack = [node] if node else []
    while stack:
        node = stack.pop()
        if node.type in wanted:
            yield node
        elif node.type in through:
            stack += reversed(node.named_children)


def declarators(through: str) -> Definer:
    """For `int a, b;` in Java and C#."""
    wanted, path = kinds("variable_declarator"), kinds(through)
    return lambda node: [found for each in find(node, wanted, path) for found in leaf(each)]
