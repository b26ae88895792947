"""The part of a function that one of its statements depends on."""

from bisect import bisect_left
from operator import attrgetter, itemgetter

from tree_sitter import Node

from haft.syntax.uses.mentions import Facts, Flow, Mention
from haft.syntax.uses.units import Unit

_MOST_STATEMENTS = 50


def slice_of(function: Unit, facts: Facts, statement: Node) -> Unit:
    """A statement, with the parameters and the earlier statements that give its locals a value or may skip it.

    Where those are many or cannot be told, it is the whole function.
    """
    nodes = _needed(facts.flow, statement) if facts.flow else None
    return function if nodes is None else part_of(function, facts, nodes)


def part_of(function: Unit, facts: Facts, nodes: list[Node]) -> Unit:
    """Some statements of a function, as a unit."""
    used: list[Mention] = []
    for node in nodes:
        first = bisect_left(facts.mentions, node.start_byte, key=attrgetter("at"))
        used += facts.mentions[first : bisect_left(facts.mentions, node.end_byte, key=attrgetter("at"))]
    unit = Unit(nodes, function.scope, function.around, facts=Facts(used), start=nodes[0].start_byte)
    unit.words = [".".join(name).encode() for name in function.names]
    unit.has_directives = False
    return unit


def _needed(flow: Flow, statement: Node) -> list[Node] | None:
    def earlier(nodes: list[Node]) -> list[Node]:
        return [node for node in nodes[: _MOST_STATEMENTS + 1] if node.start_byte < statement.start_byte]

    if len(flow.jumps) > _MOST_STATEMENTS:
        return None
    needed = list(dict.fromkeys([statement, *earlier(flow.jumps)]))
    seen: set[str] = set()
    for node in needed:
        first = bisect_left(flow.local_uses, node.start_byte, key=itemgetter(0))
        last = bisect_left(flow.local_uses, node.end_byte, key=itemgetter(0))
        for local in {word for _, word in flow.local_uses[first:last]} - seen:
            seen.add(local)
            sources = flow.sources.get(local, [])
            needed += [source for source in dict.fromkeys(earlier(sources)) if source not in needed]
            if not sources or len(sources) > _MOST_STATEMENTS or len(needed) > _MOST_STATEMENTS:
                return None
    return sorted(needed, key=attrgetter("start_byte"))
