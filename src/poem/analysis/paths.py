"""Access paths: names for the parts of memory, as one procedure sees them."""

from functools import lru_cache
from typing import Literal, TypeAlias

from poem.analysis.interning import Interned, interned
from poem.analysis.shapes import UNION_MEMBER, UNKNOWN, Shape

MOST_POINTERS = 4  # that one path follows
MOST_STEPS = 8  # within one object
_REMEMBERED = 1 << 14

Step: TypeAlias = str | int | None  # a field, an element, or any element
Steps: TypeAlias = tuple[Step, ...]
Kind: TypeAlias = Literal["local", "parameter", "global", "pointee", "allocated", "opaque", "anywhere"]


class Root(Interned):
    """An object, or several that are not told apart.

    A `pointee` is what the place `via` pointed to before this procedure wrote to it. An object is `allocated` at a
    site, or `opaque` if unknown code returned it there. `anywhere` is every object that a pointer can reach.

    Attributes:
        number: a variable's, or which of a site's objects it is.
        is_external: whether it was there before the procedure was called.
        newest_of: the site of which its origin is the newest object, or 0.
    """

    __slots__ = "is_external", "is_single", "kind", "name", "newest_of", "number", "site", "via"

    def __new__(
        cls,
        kind: Kind,
        name: str = "",
        number: int = 0,
        site: int = 0,
        is_single: bool = True,
        via: "AccessPath | None" = None,
    ) -> "Root":
        root: Root = interned(cls, kind, name, number, site, is_single, via)
        return root

    def fill(self, kind: Kind, name: str, number: int, site: int, is_single: bool, via: "AccessPath | None") -> None:
        self.kind, self.name, self.number, self.site, self.is_single, self.via = (
            kind,
            name,
            number,
            site,
            is_single,
            via,
        )
        first = origin(self)
        self.is_external = first.kind in ("global", "anywhere") or (first.kind == "parameter" and via is not None)
        self.newest_of = first.site if first.is_single else 0


class AccessPath(Interned):
    """A pointer's steps end in an index if it points into an array, as it may into any object that has no name."""

    __slots__ = "is_single", "root", "shape", "steps"

    def __new__(cls, root: Root, steps: Steps = (), shape: Shape = UNKNOWN) -> "AccessPath":
        path: AccessPath = interned(cls, root, steps, shape)
        return path

    def fill(self, root: Root, steps: Steps, shape: Shape) -> None:
        self.root, self.steps, self.shape = root, steps, shape
        self.is_single = root.is_single and None not in steps

    def within(self, root: Root) -> "AccessPath":
        """The same part of another object."""
        return AccessPath(root, self.steps, self.shape)


def origin(root: Root) -> Root:
    """The object from which pointers were followed to reach it."""
    while root.via:
        root = root.via.root
    return root


ANYWHERE = Root("anywhere", is_single=False)


def argument(position: int) -> Root:
    """What a parameter points to on entry."""
    return Root("pointee", via=AccessPath(Root("parameter", number=position)))


@lru_cache(maxsize=_REMEMBERED)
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
    return Root("pointee", is_single=path.is_single, via=path)


@lru_cache(maxsize=_REMEMBERED)
def older(path: AccessPath) -> AccessPath:
    """The same part of all the objects that its site made before."""
    root = path.root
    return path.within(Root(root.kind, root.name, root.number, root.site, False, root.via and older(root.via)))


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


@lru_cache(maxsize=_REMEMBERED)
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
