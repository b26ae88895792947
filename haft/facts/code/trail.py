"""Finds nodes and their parents by starting from the last node that was found.

Tree-sitter starts at the root for both. In a sum of thousands of terms, or as long a chain of calls, the tree is as
deep as the expression is long, and so looking at each term would take quadratic time.
"""

from tree_sitter import Node

_FROM_THE_ROOT = 200
"""The first lookups are left to tree-sitter, which is quicker for the few that most files get."""


class Trail:
    def __init__(self) -> None:
        self._path: list[Node] = []
        """From a root down to the last node that was found."""
        self._parents: dict[Node, Node] = {}
        self._lookups = 0

    def node_at(self, root: Node, start: int, end: int) -> Node | None:
        """The smallest node that has these bytes."""
        path = self._path
        if not path or path[0] != root:
            path[:] = [root]
        self._lookups += 1
        if self._lookups <= _FROM_THE_ROOT:
            return root.descendant_for_byte_range(start, end)
        while len(path) > 1 and not path[-1].start_byte <= start < end <= path[-1].end_byte:
            path.pop()
        found = path[-1].descendant_for_byte_range(start, end)
        while found is not None and path[-1] != found and (child := path[-1].child_with_descendant(found)):
            self._parents[child] = path[-1]
            path.append(child)
        return found

    def parent(self, node: Node) -> Node | None:
        self._lookups += 1
        if self._lookups <= _FROM_THE_ROOT:
            return node.parent
        if parent := self._parents.get(node):
            return parent
        # An operand of a node on the path is often asked about too.
        if self._path and node.end_byte > node.start_byte:
            self.node_at(self._path[0], *node.byte_range)
        return self._parents.get(node) or node.parent
