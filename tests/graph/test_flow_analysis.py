"""The fast analyses against their definitions, on random control-flow graphs."""

from hypothesis import given, settings
from hypothesis.strategies import randoms

from poem.graph.dominance import immediate_dominators, reverse
from poem.graph.reaching import NEAREST, NOTHING, Reaching


def random_flow(random):
    size = random.randint(2, 25)
    successors = [set(random.choices(range(1, size), k=random.randint(0, 2))) for _ in range(size)]
    for block in range(1, size):
        successors[random.randrange(block)].add(block)
    return [sorted(targets) for targets in successors]


def reachable(successors, start, stops):
    found = [start]
    for block in found:
        found += [] if block in stops else [target for target in successors[block] if target not in found]
    return set(found)


@settings(max_examples=100)
@given(randoms(use_true_random=True))
def test_dominators(random):
    successors = random_flow(random)
    blocks = set(range(len(successors)))
    strictly_dominated = {block: blocks - reachable(successors, 0, {block}) for block in blocks}
    for block, dominator in list(enumerate(immediate_dominators(successors, reverse(successors), 0)))[1:]:
        above = [other for other in blocks if block in strictly_dominated[other]]
        assert dominator == min(above, key=lambda other: len(strictly_dominated[other]))


@settings(max_examples=100)
@given(randoms(use_true_random=True))
def test_reaching_events(random):
    successors = random_flow(random)
    setters = {block for block in range(len(successors)) if random.random() < 0.4}
    events = [[("x", block, True, block in setters)] for block in range(len(successors))]
    for block, found in Reaching(successors).latest(events):
        expected = {NOTHING} if block in reachable(successors, 0, setters) else set()
        expected |= {one for one in setters if any(block in reachable(successors, t, setters) for t in successors[one])}
        assert set(found) <= expected
        assert len(found) == min(NEAREST, len(expected))
