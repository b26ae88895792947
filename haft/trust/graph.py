"""Walks over the links between decisions. None of them recurses, since a chain may be very long."""

from collections.abc import Callable, Collection, Iterable, Iterator

type Edges = Callable[[str], Iterable[str]]


def reach(starts: Iterable[str], edges: Edges) -> set[str]:
    """The starts, and all that they lead to."""
    found = set(starts)
    pending = list(found)
    while pending:
        for node in edges(pending.pop()):
            if node not in found:
                found.add(node)
                pending.append(node)
    return found


def components(nodes: Collection[str], edges: Edges) -> Iterator[list[str]]:
    """The strongly connected components among some nodes, each after all that it leads to (Tarjan's algorithm)."""
    low: dict[str, int] = {}
    done: set[str] = set()
    open_nodes: list[str] = []
    for root in nodes:
        if root in low:
            continue
        low[root] = 0
        open_nodes.append(root)
        path = [(root, 0, iter(edges(root)))]
        while path:
            node, position, rest = path[-1]
            for target in rest:
                if target in nodes and target not in low:
                    low[target] = len(open_nodes)
                    path.append((target, len(open_nodes), iter(edges(target))))
                    open_nodes.append(target)
                    break
                if target in low and target not in done:
                    low[node] = min(low[node], low[target])
            else:
                path.pop()
                if low[node] == position:
                    component = open_nodes[position:]
                    del open_nodes[position:]
                    done.update(component)
                    yield component
                else:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
