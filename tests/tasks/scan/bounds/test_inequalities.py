from hypothesis import given, settings
from hypothesis import strategies as st

from poem.tasks.scan.bounds.inequalities import Prover, advance, assume, forget
from poem.tasks.scan.bounds.linear import ZERO, Linear, term

NAMES = "abc"
RANGES = {"a": (0, 9), "b": (0, None), "c": (None, None)}
points = st.fixed_dictionaries({"a": st.integers(0, 9), "b": st.integers(0, 9), "c": st.integers(-9, 9)})
forms = st.builds(
    lambda factors: ZERO.plus(Linear(tuple(zip(NAMES, factors, strict=True)))), st.tuples(*[st.integers(-3, 3)] * 3)
)
conditions = st.lists(st.tuples(forms, st.integers(0, 3)), max_size=6)


def value(form, point):
    return form.constant + sum(factor * point[name] for name, factor in form.terms)


def true_at(point, drawn):
    facts = {}
    for form, slack in drawn:
        assume(facts, form.shifted(slack - value(form, point)))
    return facts


def broken(facts, point):
    return [terms for terms, constant in facts.items() if value(Linear(terms, constant), point) < 0]


def test_a_proof_combines_inequalities_and_ranges():
    facts = {}
    assume(facts, term("c").minus(term("b")).shifted(-4))
    assume(facts, term("b").plus(term("a"), -2))
    prover = Prover(RANGES)
    assert prover.least(term("c").minus(term("a")), facts) == 4
    assert prover.least(term("a").minus(term("c")), facts) is None


@settings(max_examples=200)
@given(points, conditions, forms)
def test_a_lower_bound_holds_wherever_the_facts_do(point, drawn, form):
    least = Prover(RANGES).least(form, true_at(point, drawn))
    assert least is None or least <= value(form, point)


@settings(max_examples=200)
@given(points, conditions, points, conditions, st.booleans())
def test_a_join_holds_on_both_sides(one, at_one, other, at_other, adds):
    facts = Prover(RANGES).joined(true_at(one, at_one), true_at(other, at_other), adds)
    assert broken(facts, one) == broken(facts, other) == []


@given(points, conditions, st.integers(-3, 3), st.integers(-99, 99))
def test_the_facts_follow_an_assignment(point, drawn, step, anything):
    facts = true_at(point, drawn)
    advance(facts, "c", term("a").shifted(step))
    point["c"] += point["a"] + step
    assert broken(facts, point) == []
    forget(facts, ["b"])
    assert broken(facts, point | {"b": anything}) == []
