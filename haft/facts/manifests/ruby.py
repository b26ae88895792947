"""Gemfiles and gemspecs. They are programs, of which only the literals are read."""

lazy from tree_sitter import Node

from haft.facts.manifests.model import Dependency, Doubt, Include, Manifest, NotUnderstood, words
from haft.facts.question import Content
lazy from haft.syntax import outline, rules

_DECLARING = frozenset({"gem", "add_dependency", "add_runtime_dependency", "add_development_dependency"})
_ELSEWHERE = frozenset({"git", "github", "gitlab", "bitbucket", "gist", "path"})
_TEXTS = frozenset({"string_content", "simple_symbol", "hash_key_symbol"})


def read_gemfile(content: Content) -> Manifest:
    source = content.text
    if not (tree := outline.parse("ruby", source)):
        raise NotUnderstood("is not valid Ruby", outline.outline_or_error("ruby", source)[1])
    dependencies, includes, doubts = [], [], []
    for unread in tree.unread:
        text = source[unread.start : unread.end].decode(errors="replace")
        doubts.append(Doubt(source.count(b"\n", 0, unread.start) + 1, "is not valid Ruby", words(text)))
    nodes = _descendants(tree.root)
    computed_at = 0
    for call in nodes:
        arguments = call.child_by_field_name("arguments")
        if call.type != "call" or not arguments or not rules.code(arguments):
            continue
        method = _method(call)
        first, *others = rules.code(arguments)
        line, name = first.start_point.row + 1, _literal(first)
        if method in _DECLARING and name:
            dependencies.append(Dependency(line, name, _constraint(call, others)))
        elif method in _DECLARING:
            computed_at = computed_at or line
        elif method == "eval_gemfile" and name:
            includes.append(Include(line, name, "gemfile"))
    if computed_at:
        texts = " ".join(rules.name(node) for node in nodes if node.type in _TEXTS)
        doubts.append(Doubt(computed_at, "works out the name of a gem when it runs", words(texts)))
    return Manifest(tuple(dependencies), tuple(doubts), tuple(includes))


def _descendants(root: Node) -> list[Node]:
    found, waiting = [], [root]
    while waiting:
        found.append(waiting.pop())
        waiting += reversed(found[-1].named_children)
    return found


def _method(call: Node) -> str:
    return rules.name(call.child_by_field_name("method"))


def _literal(node: Node) -> str | None:
    if node.type == "call" and _method(node) == "freeze":
        node = node.child_by_field_name("receiver") or node
    if node.type in {"string", "bare_string"} and all(each.type == "string_content" for each in node.named_children):
        return "".join(map(rules.name, node.named_children))
    return None


def _constraint(call: Node, arguments: list[Node]) -> str | None:
    parts: list[str | None] = []
    for argument in arguments:
        if argument.type in {"array", "string_array"}:
            parts += map(_literal, rules.code(argument))
        elif argument.type not in {"pair", "hash", "hash_splat_argument"}:
            parts.append(_literal(argument))
    if None in parts or (not parts and _is_from_elsewhere(call, arguments)):
        return None
    return ", ".join(filter(None, parts))


def _is_from_elsewhere(call: Node, arguments: list[Node]) -> bool:
    """Whether a gem comes from a repository or a directory, by an option or by a block around it."""
    names = {rules.name(each.child_by_field_name("key")).strip(":\"'") for each in arguments}
    around = call.parent
    while around:
        names.add(_method(around))
        around = around.parent
    return not _ELSEWHERE.isdisjoint(names)
