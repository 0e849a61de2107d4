"""Access paths: names for the parts of memory, as one procedure sees them."""

from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from poem.analysis.shapes import UNION_MEMBER, UNKNOWN, Shape

MOST_POINTERS = 4  # that one path follows
MOST_STEPS = 8  # within one object
_REMEMBERED = 1 << 14

Step: TypeAlias = str | int | None  # a field, an element, or any element
Steps: TypeAlias = tuple[Step, ...]


class Root(NamedTuple):
    """An object, or several that are not told apart.

    A `pointee` is what the place `via` pointed to before this procedure wrote to it. An object is `allocated` at a
    site, or `opaque` if unknown code returned it there. `anywhere` is every object that a pointer can reach.
    """

    kind: Literal["local", "parameter", "global", "pointee", "allocated", "opaque", "anywhere"]
    name: str = ""
    number: int = 0  # a variable's, or which of a site's objects it is
    site: int = 0
    is_single: bool = True
    via: "AccessPath | None" = None


class AccessPath(NamedTuple):
    """A pointer's steps end in an index if it points into an array, as it may into any object that has no name."""

    root: Root
    steps: Steps = ()
    shape: Shape = UNKNOWN


ANYWHERE = Root("anywhere", is_single=False)


def argument(position: int) -> Root:
    """What a parameter points to on entry."""
    return Root("pointee", via=AccessPath(Root("parameter", number=position)))


def pointee(path: AccessPath) -> Root:
    """A path that is too long, or follows one field twice as in a linked list, leads anywhere."""
    if path.root.kind == "parameter" and not path.steps:
        return argument(path.root.number)
    followed, root, field = 1, path.root, last_field(path.steps)
    while root.via:
        if field and last_field(root.via.steps) == field:
            return ANYWHERE
        followed, root = followed + 1, root.via.root
    if root == ANYWHERE or followed > MOST_POINTERS:
        return ANYWHERE
    return Root("pointee", is_single=is_single(path), via=path)


def origin(root: Root) -> Root:
    """The object from which pointers were followed to reach it."""
    while root.via:
        root = root.via.root
    return root


def is_external(root: Root) -> bool:
    """Whether it was there before the procedure was called."""
    kind = origin(root).kind
    return kind in ("global", "anywhere") or (kind == "parameter" and root.via is not None)


def is_single(path: AccessPath) -> bool:
    return path.root.is_single and None not in path.steps


@lru_cache(maxsize=_REMEMBERED)
def last_field(steps: Steps) -> str | None:
    """A member of a union does not count, as it shares its memory with the others."""
    for step in reversed(steps):
        if isinstance(step, str) and step[:1] != UNION_MEMBER:
            return step
    return None


@lru_cache(maxsize=_REMEMBERED)
def is_in_union(steps: Steps) -> bool:
    return any(isinstance(step, str) and step[:1] == UNION_MEMBER for step in steps)


def extended(pointer: AccessPath, more: Steps, shape: Shape = UNKNOWN) -> AccessPath:
    """The part of what `pointer` points to. If `more` starts with an index, that moves the pointer."""
    steps = pointer.steps
    if more and not isinstance(offset := more[0], str):
        if offset == 0:
            more = more[1:]
        elif steps and not isinstance(index := steps[-1], str):
            steps, more = steps[:-1], (None if index is None or offset is None else index + offset, *more[1:])
    steps += more
    if pointer.root.kind == "anywhere" or len(steps) > MOST_STEPS:
        kept = filter(None, (last_field(steps), UNION_MEMBER * is_in_union(steps)))
        return AccessPath(ANYWHERE, (None, *kept), shape)
    return AccessPath(pointer.root, steps, shape)


def parts_overlap(first: AccessPath, second: AccessPath) -> bool:
    """Of two paths into one object."""
    for one, other in zip(first.steps, second.steps, strict=False):
        if isinstance(one, str) != isinstance(other, str):
            return True  # a cast gave the object two layouts
        if one == other or one is None or other is None:
            continue
        if isinstance(one, str) and isinstance(other, str):
            return one[:1] == other[:1] == UNION_MEMBER
        # Elements of two widths may overlap whatever their indexes.
        return first.shape.name != second.shape.name and not last_field(first.steps + second.steps)
    return True


def covers(whole: AccessPath, part: AccessPath) -> bool:
    """Whether writing one leaves nothing of the other."""
    if whole.steps != part.steps[: len(whole.steps)] or whole.root != part.root:
        return False
    return whole.shape == part.shape or (len(whole.steps) < len(part.steps) and whole.shape.kind != "number")
