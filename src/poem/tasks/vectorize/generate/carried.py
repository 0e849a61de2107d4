"""Families whose iterations depend on each other: reductions, recurrences, and arrays that overlap."""

from dataclasses import replace

from poem.tasks.vectorize.generate.draft import ANY, INTEGERS, NARROW, WORDS, LoopDraft
from poem.tasks.vectorize.generate.formulas import combined, condition, formula, put, varied, weighted
from poem.tasks.vectorize.generate.strided import column
from poem.tasks.vectorize.generate.values import FLOATS, Value, promoted


def _pair(draft: LoopDraft, types: tuple[str, ...]) -> tuple[Value, Value]:
    first = draft.stream(types)[0]
    return first, draft.stream([first.type] if draft.chance(0.8) else types)[0]


def total(draft: LoopDraft) -> None:
    source = draft.stream(INTEGERS, draft.pick((1, 1, 1, 2)))[0]
    draft.add_up(source if draft.chance(0.4) else formula(draft, [source]))


def dot_product(draft: LoopDraft) -> None:
    first, second = _pair(draft, (*NARROW, "int16_t", "int16_t", "int32_t", "int32_t"))
    product = (first.cast("int64_t") if draft.chance(0.25) else first) * (first if draft.chance(0.2) else second)
    draft.add_up(product >> draft.between(1, 8) if draft.chance(0.25) else product)


def distance(draft: LoopDraft) -> None:
    first, second = _pair(draft, (*NARROW, "uint8_t", "uint8_t", "int32_t"))
    difference = draft.let(first - second)
    for term in draft.pick(([abs(difference)], [difference * difference], [difference, difference * difference])):
        draft.add_up(term)


def extremes(draft: LoopDraft) -> None:
    source = draft.stream(INTEGERS)[0]
    value = draft.let(draft.pick((source, source, abs(source), formula(draft, [source]))))
    for symbol in draft.pick((">", ">", "<", "<>")):
        best = draft.carried(draft.pick((value.type, promoted(value.type))), "0" if symbol == ">" else "100")
        draft.say(f"if ({value} {symbol} {best}) {best} = {value};")


def bit_summary(draft: LoopDraft) -> None:
    first, second = _pair(draft, INTEGERS)
    value = draft.pick((first, first ^ second, formula(draft, [first, second])))
    summary = draft.carried(draft.pick((first.type, promoted(value.type))))
    draft.say(f"{summary} {draft.pick('|^')}= {value.text};")


def count_matches(draft: LoopDraft) -> None:
    first, second = _pair(draft, ANY)
    with draft.block(f"if ({condition(draft, first, second)})"):
        draft.add_up(Value("1", "int32_t", 1, 1) if draft.chance(0.5) else draft.pick((first, second)))


def last_match(draft: LoopDraft) -> None:
    test, found = condition(draft, *_pair(draft, INTEGERS)), draft.carried("int32_t", "-1")
    draft.say(f"if ({test}) {found} = {draft.pick(('1', draft.counter.text))};")


def statistics(draft: LoopDraft) -> None:
    source, other = draft.stream(NARROW + WORDS), draft.stream(NARROW + WORDS)[0]
    inputs = [draft.let(source[offset]) for offset in range(draft.between(1, 3))] + [other] * draft.chance(0.5)
    for _ in range(draft.between(2, 4)):
        draft.add_up(formula(draft, draft.random.sample(inputs, min(2, len(inputs))), 0))


def store_and_total(draft: LoopDraft) -> None:
    first, second = _pair(draft, ANY)
    value = draft.let(formula(draft, [first, second][: draft.between(1, 2)]))
    put(draft, draft.output([first.type])[0], value)
    draft.add_up(varied(draft, value) if draft.chance(0.5) else value)


def gathered_total(draft: LoopDraft) -> None:
    types = [draft.pick((*INTEGERS, *FLOATS))]
    key = draft.stream(("uint8_t", "uint16_t", "int32_t"), span=(0, 255))[0]
    found = draft.let(draft.table(types, 256).at(key.text))
    term = draft.let(found * draft.stream(types)[0]) if draft.chance(0.7) else found
    draft.add_up(term)
    if draft.chance(0.4):
        draft.add_up(combined(draft, term, key))


def real_total(draft: LoopDraft) -> None:
    first, second = _pair(draft, FLOATS)
    for _ in range(draft.pick((1, 1, 1, 2))):
        draft.add_up(draft.pick((first, first * second, first * second, formula(draft, [first, second]))))


def total_in_memory(draft: LoopDraft) -> None:
    types = [draft.pick(("double", "double", "float", "uint32_t"))]
    cell, product = draft.table(types, 1, written=True)[0], draft.stream(types)[0] * draft.stream(types)[0]
    if draft.chance(0.4):
        target = draft.output(types)[0]
        draft.store(target, target + varied(draft, product))
    draft.say(f"{cell} {draft.pick('+-')}= {product.text};")


def column_total(draft: LoopDraft) -> None:
    types = [draft.pick(("double", "double", "float", "int16_t", "int32_t", "uint8_t"))]
    other = column(draft, types) if draft.chance(0.3) else draft.stream(types)
    product = column(draft, types)[0] * other[0]
    draft.add_up(product * draft.factor(product, 9) if draft.chance(0.3) else product)


def previous_value(draft: LoopDraft) -> None:
    source = draft.let(draft.stream(ANY)[0])
    before = replace(draft.carried(source.type), low=source.low, high=source.high)
    put(draft, draft.output([source.type])[0], draft.pick((formula, weighted))(draft, [source, before]))
    draft.store(before, source)


def distant_dependence(draft: LoopDraft) -> None:
    data = draft.stream(("uint8_t", "uint8_t", "uint16_t", "uint32_t", "uint32_t", "uint64_t"), written=True)
    gap = draft.pick((2, 3, 4, 4, 8, 8, 16, 32))
    earlier, later = (data[0], data[gap])[:: draft.pick((1, 1, -1))]
    others = [draft.stream([later.type])[0]] * draft.chance(0.3)
    # Results feed later iterations, so only arithmetic that wraps is safe.
    inputs = [one.cast(promoted(one.type, "uint32_t")) for one in (earlier, later, *others)]
    draft.store(later, draft.pick((inputs[0] + inputs[1], inputs[0] ^ inputs[-1], (inputs[0] >> 1) + inputs[-1])))


def recurrence(draft: LoopDraft) -> None:
    state, source = draft.carried(draft.pick(("uint32_t", "uint64_t")), "1"), draft.stream(INTEGERS)[0]
    draft.store(state, draft.pick((state + source, state * 31 + source, (state >> 1) ^ source, state * (source | 1))))
    if draft.chance(0.5):
        draft.store(draft.output(INTEGERS)[0], state)


def search(draft: LoopDraft) -> None:
    source, found = draft.stream(INTEGERS, span=(0, 100))[0], draft.carried("int32_t", "-1")
    with draft.block(f"if ({source} == {draft.parameter('int32_t', 101, 120)})"):
        draft.store(found, draft.counter)
        draft.say("break;")


def same_array_twice(draft: LoopDraft) -> None:
    types = [draft.pick(ANY)]
    target = draft.output(types)
    source = draft.stream(types, span=(target.array.low, target.array.high))
    draft.overlap = source, target
    put(draft, target[0], formula(draft, [source[0], *[draft.stream(types)[0]] * draft.chance(0.6)]))


FAMILIES = (
    *(total, dot_product, distance, extremes, bit_summary, count_matches, last_match, statistics, store_and_total),
    *(gathered_total, real_total, total_in_memory, column_total, previous_value, distant_dependence, recurrence),
    *(search, same_array_twice),
)
