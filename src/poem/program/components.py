"""Strongly connected components, by Tarjan's algorithm with a stack of its own in place of recursion."""

from collections.abc import Iterable, Iterator, Mapping


def strong_components(successors: Mapping[str, Iterable[str]]) -> Iterator[tuple[str, ...]]:
    """Each comes after all that it reaches."""
    order: dict[str, int] = {}
    lowest: dict[str, int] = {}  # of the nodes that are in no component yet
    unplaced: list[str] = []
    path: list[tuple[str, Iterator[str], int]] = []

    def enter(node: str) -> None:
        order[node] = lowest[node] = len(order)
        path.append((node, iter(successors[node]), len(unplaced)))
        unplaced.append(node)

    for root in successors:
        if root not in order:
            enter(root)
        while path:
            node, remaining, height = path[-1]
            for successor in remaining:
                if successor not in order:
                    enter(successor)
                    break
                if successor in lowest:
                    lowest[node] = min(lowest[node], order[successor])
            else:
                path.pop()
                if lowest[node] < order[node]:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
                    continue
                yield tuple(unplaced[height:])
                while len(unplaced) > height:
                    del lowest[unplaced.pop()]
