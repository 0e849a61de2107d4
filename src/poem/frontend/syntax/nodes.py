"""Searching tree-sitter's own nodes."""

from collections.abc import Collection, Iterable, Iterator

from tree_sitter import Node


def descendants(tops: Iterable[Node], kinds: Collection[str]) -> Iterator[Node]:
    """The nodes of these kinds, in source order."""
    for top in tops:
        cursor, more = top.walk(), True
        while more:
            node = cursor.node
            if node is not None and node.type in kinds:
                yield node
            if not cursor.goto_first_child():
                while more and not cursor.goto_next_sibling():
                    more = cursor.goto_parent()
