"""What an edge does to the path and the label that travel along it."""

from typing import Any, NamedTuple, TypeAlias

from poem.tasks.scan.flow import graph
from poem.tasks.scan.flow.flags import (
    ABOUT_SIZE,
    ABOUT_TEXT,
    ALONE,
    ANYWHERE,
    BEHIND_UNKNOWN,
    COMPARED,
    EXACT,
    FLOOR,
    INDIRECT,
    LIMITED,
    LOWER,
    NO_BOUND,
    NONZERO,
    NORMALISED,
    NUMBER,
    PREFIXED,
    SAFE_ADDRESS,
    SAFE_PATH,
    SCALAR,
    SIZED,
    UNSCALED,
    UNWRAPPED,
    UPPER,
)
from poem.tasks.scan.flow.graph import Path, is_any_element, is_element

MOST_STEPS = 4
_MOST_HOLES = 8
_LARGEST_INT = 2**31 - 1


class Label(NamedTuple):
    flags: int = UNSCALED | UNWRAPPED | ALONE | ANYWHERE
    bound: int = NO_BOUND  # of its value if it is a scalar, or else of its length
    holes: frozenset[Path] = frozenset()  # the parts below the path that were overwritten or checked

    def covers(self, other: "Label") -> bool:
        """It is at least as dangerous."""
        return not self.flags & ~other.flags and self.bound >= other.bound and self.holes <= other.holes

    def meet(self, other: "Label") -> "Label":
        return Label(self.flags & other.flags, max(self.bound, other.bound), self.holes & other.holes)


Taint: TypeAlias = tuple[Path, Label]


def follow(operation: int, argument: Any, path: Path, label: Label) -> Taint | None:
    """None if nothing untrusted arrives."""
    if operation == graph.MARK:
        return _checked(path, label, *argument)
    if operation == graph.POP:
        return _read(argument, path, label)
    if operation == graph.REACH:
        return _read(argument, path, label) if len(path) > len(argument) or path == argument else None
    if operation == graph.PUSH:
        return _stored(argument, path, label)
    if operation == graph.KILL:
        return _overwritten(argument, path, label)
    if operation == graph.SHIFT:
        return _shifted(argument, path, label)
    if operation == graph.ITEM:
        return path[1:] if path and is_element(path[0]) else path, label
    if not is_whole(path) and argument[0] != "fields":
        return None
    return (), _derived(label, *argument) if operation == graph.DERIVE else _computed(label, *argument)


def is_whole(path: Path) -> bool:
    """Text with an untrusted character is untrusted, but an object with an untrusted field is not."""
    return not path or all(map(is_element, path))


def typed(label: Label, flags: int, bound: int) -> Label:
    """At a node. What was known of a text's length says nothing of a number that is read from it."""
    if flags & SCALAR and not label.flags & SCALAR:
        return Label(label.flags & ~ABOUT_SIZE | flags, bound)
    return Label(label.flags | flags, min(label.bound, bound), label.holes)


def _checked(path: Path, label: Label, flags: int, bound: int) -> Taint | None:
    if flags & EXACT:
        return None
    if flags & PREFIXED:
        flags = flags & ~PREFIXED | (SAFE_PATH if label.flags & NORMALISED else 0)
    return path, Label(label.flags | flags, min(label.bound, bound), label.holes)


def _read(steps: Path, path: Path, label: Label) -> Taint | None:
    for step in steps:
        while path and is_element(path[0]) and not is_element(step):  # in C, `p->f` is `p[0].f`
            path = path[1:]
        if path:
            if path[0] != step and not (is_element(path[0]) and (path[0] == "[]" or is_any_element(step))):
                return None
            if is_element(path[0]) != is_element(step):
                return None
            path = path[1:]
        elif label.holes:
            if (step,) in label.holes:
                return None
            label = label._replace(holes=frozenset(hole[1:] for hole in label.holes if hole[0] == step))
    return path, label


def _stored(steps: Path, path: Path, label: Label) -> Taint | None:
    """What lies too deep is given up: to count its whole container as untrusted would raise many false alarms."""
    if len(steps) + len(path) > MOST_STEPS or any(step in path for step in steps if not is_element(step)):
        return None
    return tuple("[]" if is_any_element(step) else step for step in steps) + path, label


def _overwritten(steps: Path, path: Path, label: Label) -> Taint | None:
    shared = zip(steps, path, strict=False)
    if not all(step == held or (step.startswith("[$") and is_element(held)) for step, held in shared):
        return path, label
    if len(path) >= len(steps):
        return None
    return path, label._replace(holes=label.holes | {steps[len(path) :]}) if len(label.holes) < _MOST_HOLES else label


def _shifted(removed: int | None, path: Path, label: Label) -> Taint | None:
    if not path or not path[0][1:-1].isdecimal():
        return path, label
    index = int(path[0][1:-1])
    if index == removed:
        return None
    return ("[]" if removed is None else f"[{index - (index > removed)}]", *path[1:]), label


def _derived(label: Label, way: str, gained: int) -> Label:
    flags, bound = label.flags, label.bound
    if way == "length":
        is_text = not flags & SCALAR
        return Label(flags | INDIRECT | SCALAR | NUMBER | LOWER | (0 if is_text else LIMITED), bound)
    if flags & SCALAR and not flags & NUMBER:  # characters have become text again
        flags, bound = flags & ~(SCALAR | ABOUT_SIZE) | LIMITED, NO_BOUND
    if way == "decoded":
        flags &= ~(ABOUT_TEXT | NORMALISED)
    elif way in ("appended", "confined"):
        flags &= ~(ALONE | NORMALISED | (ANYWHERE if way == "confined" else 0))
    elif way == "derived" and not flags & SCALAR:
        flags &= ~BEHIND_UNKNOWN
    elif way == "host" and flags & SAFE_ADDRESS == SAFE_ADDRESS:
        flags |= NUMBER
    return Label(flags | gained, bound)


def _computed(label: Label, operator: str, constant: int | None) -> Label:
    flags, bound = label.flags, label.bound
    if operator == "least":
        return Label(flags | (LIMITED if constant is None else UPPER), min(bound, constant or NO_BOUND))
    if operator == "greatest":
        return Label(flags | LOWER | FLOOR | (0 if constant == 0 else NONZERO), bound)
    if operator == "negated" or (operator == "signed" and bound > _LARGEST_INT and not flags & (INDIRECT | LIMITED)):
        return Label(flags & ~(LOWER | FLOOR), bound)
    if operator == "wrapping":
        if constant and constant > 1 and not flags & (FLOOR | INDIRECT):
            return Label(flags & ~(UNWRAPPED | UPPER | LIMITED | COMPARED | SIZED))
        operator = "-"
    if operator == "counter":
        return Label(
            flags | INDIRECT | LOWER | NONZERO | NUMBER, bound if bound == NO_BOUND else bound + (constant or 0)
        )
    if operator in ("&", "%"):
        if constant is not None and not 0 <= constant < _LARGEST_INT:
            return label
        limit = NO_BOUND if constant is None else constant - (operator == "%")
        return Label(flags & ~NONZERO | LOWER | UNSCALED | (LIMITED if constant is None else 0), min(bound, limit))
    if operator in ("/", ">>") and constant and _bound_after(NO_BOUND, operator, constant) <= 2**40:
        flags |= LIMITED  # scaling a product back down
    if operator == "+" and constant and flags & LOWER:
        flags |= NONZERO | FLOOR
    if operator == "-" and constant and constant > 1 and not flags & (FLOOR | INDIRECT | LIMITED):
        flags &= ~LOWER  # a length from which a header's size is taken may become negative
    if constant is None or constant < 0:
        bound = NO_BOUND if operator in ("*", "<<") and not flags & UPPER else bound
    elif bound < NO_BOUND:
        bound = min(_bound_after(bound, operator, constant), NO_BOUND)
    if operator in ("*", "<<") and bound > _LARGEST_INT and not flags & (UPPER | LIMITED | INDIRECT):
        flags &= ~UNSCALED
    return Label(flags, bound)


def _bound_after(bound: int, operator: str, constant: int) -> int:
    match operator:
        case "+":
            return bound + constant
        case "-":
            return max(bound - constant, 0)
        case "*":
            return bound * constant
        case "<<":
            return bound << min(constant, 64)
        case "/":
            return bound // max(constant, 1)
        case ">>":
            return bound >> min(constant, 64)
    return bound
