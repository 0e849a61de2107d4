"""Leaving constructs early: break, continue, goto, return and exceptions, through any cleanups."""

from collections.abc import Callable, Iterable

from poem.frontend.syntax.grammar import Visit, Work
from poem.frontend.syntax.walk import DEAD, Frame, Walk

# A cleanup is walked twice so that normal and early exits stay apart. Nested ones would double each time.
_NESTED_CLEANUP_COPIES = 3


def _route(walk: Walk, depth: int, target: int) -> int:
    """The first stop on the way to `target`, when leaving `frames[depth:]`."""
    frames = walk.place.frames
    for index in range(len(frames) - 1, depth - 1, -1):
        if frames[index].kind == "cleanup":
            frames[index].interrupted[depth, target] = None
            return frames[index].end
    return target


def innermost(walk: Walk, *kinds: str, name: str | None = None) -> int | None:
    frames = walk.place.frames
    for index in range(len(frames) - 1, -1, -1):
        if frames[index].kind in kinds and name in (None, frames[index].name):
            return index
    return None


def leave(walk: Walk, index: int | None, *, again: bool = False) -> None:
    """Jump to the end of a frame, or to its next round. A fragment may lack the frame: then nothing happens."""
    if index is not None:
        frame = walk.place.frames[index]
        walk.jump(_route(walk, index + 1, frame.again if again else frame.end))


def break_or_continue(walk: Walk, label: int | None, *, again: bool) -> None:
    if label is None:
        leave(walk, innermost(walk, "loop") if again else innermost(walk, "loop", "switch"), again=again)
        return
    walk.roles[label] = "label"
    index = innermost(walk, "label", name=walk.tree.labels[label])
    if again and index is not None:
        frames = walk.place.frames
        index = next((inner for inner in range(index, len(frames)) if frames[inner].kind == "loop"), None)
    leave(walk, index, again=again)


def labelled(walk: Walk, label: int, name: str, statement: int | None) -> Visit:
    walk.roles[label] = "label"
    walk.place.frames.append(Frame("label", walk.new_block(), name=name))
    yield walk.statement(statement)
    walk.enter(walk.place.frames.pop().end)
    return None


def goto_target(walk: Walk, label: int) -> int:
    walk.roles[label] = "label"
    targets, name = walk.place.goto_targets, walk.tree.labels[label]
    if name not in targets:
        targets[name] = walk.new_block()
    return targets[name]


def return_from(walk: Walk, node: int, result: Work) -> Visit:
    walk.emit("ret", node, (yield result))
    walk.jump(_route(walk, 0, walk.place.exit))
    return None


def _exception_target(walk: Walk) -> int:
    index = innermost(walk, "handler")
    if index is None:
        return _route(walk, 0, walk.place.exit)
    return _route(walk, index + 1, walk.place.frames[index].end)


def throw(walk: Walk, node: int, exception: Work) -> Visit:
    walk.emit("throw", node, (yield exception))
    walk.jump(_exception_target(walk))
    return None


def may_throw(walk: Walk) -> None:
    """End the block here, with an exception edge, if anything in this function would see the exception."""
    place = walk.place
    if place.block != DEAD and innermost(walk, "handler", "cleanup") is not None:
        target = place.body.raises[place.block] = _exception_target(walk)
        place.entered.add(target)
        walk.enter(walk.new_block())


def try_catch(walk: Walk, protected: Work, catches: Iterable[Work], *, catches_all: bool) -> Visit:
    dispatch, end = walk.new_block(), walk.new_block()
    walk.place.frames.append(Frame("handler", dispatch))
    yield protected
    walk.place.frames.pop()
    for catch in catches:
        walk.jump(end)
        walk.link(dispatch, start := walk.new_block())
        walk.place.block = start
        with walk.scopes.nested():
            yield catch
    if not catches_all and innermost(walk, "handler", "cleanup") is not None:
        target = walk.place.body.raises[dispatch] = _exception_target(walk)
        walk.place.entered.add(target)
    walk.enter(end)
    return None


def with_cleanup(walk: Walk, protected: Work, cleanup: Callable[[], Work]) -> Visit:
    """Run `cleanup` however `protected` is left: `finally`, `defer`, closing a resource."""
    frame = Frame("cleanup", walk.new_block())
    walk.place.frames.append(frame)
    value = yield protected
    walk.place.frames.pop()
    end = walk.new_block()
    exits = [_route(walk, depth, target) for depth, target in frame.interrupted]
    walk.cleanup_copies += 1
    if walk.place.block != DEAD or not exits:
        if exits and walk.cleanup_copies > _NESTED_CLEANUP_COPIES:
            exits.append(end)
        else:
            yield cleanup()
            walk.jump(end)
    if exits:
        walk.enter(frame.end)
        yield cleanup()
        walk.jump(*exits)
    walk.cleanup_copies -= 1
    walk.enter(end)
    return value
