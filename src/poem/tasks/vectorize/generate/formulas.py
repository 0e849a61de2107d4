"""Random arithmetic, of the kinds that signal and image code is made of."""

from collections.abc import Sequence

from poem.tasks.vectorize.generate.draft import LoopDraft
from poem.tasks.vectorize.generate.values import INTEGER_RANGES, Value, fits


def formula(draft: LoopDraft, inputs: Sequence[Value], steps: int | None = None) -> Value:
    """Uses every input."""
    values = list(inputs)
    for _ in range(draft.pick((0, 0, 1, 1, 2, 3)) if steps is None else steps):
        index = draft.random.randrange(len(values))
        values[index] = varied(draft, values[index])
    while len(values) > 1:
        index = draft.random.randrange(len(values) - 1)
        values[index : index + 2] = [combined(draft, values[index], values[index + 1])]
    return varied(draft, values[0]) if len(inputs) == 1 or draft.chance(0.35) else values[0]


def combined(draft: LoopDraft, left: Value, right: Value) -> Value:
    choices = [left + right, left + right, left - right, left - right, left * right, abs(left - right)]
    choices += [draft.pick((left.at_least, left.at_most))(right), (left + right + 1) >> 1]
    if not (left.is_float or right.is_float):
        choices += [left ^ right, draft.pick((left | right, left & right))]
    return _named_if_long(draft, draft.pick(choices))


def varied(draft: LoopDraft, value: Value) -> Value:
    match draft.between(0, 5 if value.is_float else 8):
        case 0 | 1:
            value = value * draft.factor(value)
        case 2:
            value = draft.pick((value.__add__, value.__sub__))(draft.factor(value))
        case 3:
            value = value >> draft.between(1, 6)
        case 4:
            value = draft.pick((value.at_least, value.at_most))(draft.factor(value))
        case 5:
            value = abs(value) if value.low < 0 else value * value
        case 6:
            value = value << draft.between(1, 8)
        case 7:
            value = value & (1 << draft.between(2, 12)) - 1
        case _:
            value = value >> draft.parameter("int32_t", 1, 7)
    return _named_if_long(draft, value)


def weighted(draft: LoopDraft, inputs: Sequence[Value]) -> Value:
    """A filter: a sum of multiples, scaled back with rounding."""
    small = draft.chance(0.5)
    terms = [one * draft.pick((2, 3, 4, 5)) if small else one * draft.factor(one) for one in inputs]
    terms = [one if small and draft.chance(0.5) else term for one, term in zip(inputs, terms, strict=True)]
    total = terms[0]
    for term in terms[1:]:
        total = total - term if draft.chance(0.2) else total + term
    return total if draft.chance(0.2) else rounded(draft, total, draft.between(1, 4) if small else draft.between(6, 15))


def rounded(draft: LoopDraft, value: Value, bits: int) -> Value:
    return (value + (1 << bits - 1) if draft.chance(0.6) and not value.is_float else value) >> bits


def saturated(draft: LoopDraft, value: Value, type_: str) -> Value:
    if type_ not in INTEGER_RANGES or not fits(*INTEGER_RANGES[type_], "int32_t") or type_ == "int32_t":
        return value
    return draft.let(value).clamp(*INTEGER_RANGES[type_])


def put(draft: LoopDraft, target: Value, value: Value) -> None:
    draft.store(target, saturated(draft, value, target.type) if draft.chance(0.25) else value)


def condition(draft: LoopDraft, value: Value, other: Value | None = None) -> str:
    """True seldom, often or half of the time."""
    if other is not None and draft.chance(0.5):
        return f"{value} {draft.pick(('<', '>', '>=', '!='))} {other}"
    if not value.is_float and draft.chance(0.25):
        return draft.pick((f"{value} != 0", f"{value} == 0", f"({value} & {1 << draft.between(0, 5)})"))
    limit = int(value.low + (value.high - value.low) * draft.pick((0.02, 0.1, 0.5, 0.9, 0.98)))
    limit = min(max(limit, -30000), 30000)
    bound = draft.parameter("int32_t", limit, limit) if draft.chance(0.5) else value.like(limit)
    return f"{value} {draft.pick(('<', '>', '>='))} {bound}"


def _named_if_long(draft: LoopDraft, value: Value) -> Value:
    return draft.let(value) if len(value.text) > 40 else value
