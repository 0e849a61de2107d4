"""Families that skip through memory, walk it backwards, or look things up."""

from poem.tasks.vectorize.generate.draft import ANY, BYTES, INTEGERS, NARROW, SHORTS, WORDS, LoopDraft, Stream
from poem.tasks.vectorize.generate.formulas import combined, formula, put, varied, weighted
from poem.tasks.vectorize.generate.values import FLOATS, Value

_SAMPLES = (*BYTES, *BYTES, *SHORTS, *WORDS, "float")


def _perhaps_varied(draft: LoopDraft, value: Value) -> Value:
    return varied(draft, value) if draft.chance(0.5) else value


def column(draft: LoopDraft, types: list[str], *, written: bool = False) -> Stream:
    """Of a matrix whose width the compiler may not know."""
    width = draft.pick((5, 8, 12, 17, 24))
    stride = draft.parameter("int32_t", width, width) if draft.chance(0.5) else width
    return draft.stream(types, width, written=written, index=f"i * {stride}")


def merge_channels(draft: LoopDraft) -> None:
    step = draft.pick((2, 2, 3, 3, 4))
    source = draft.stream(_SAMPLES, step)
    parts = [source[offset] for offset in range(draft.pick((step, step, max(2, step - 1))))]
    target = draft.output(draft.pick(([source.array.type], [source.array.type], NARROW)))[0]
    put(draft, target, weighted(draft, parts) if draft.chance(0.75) else formula(draft, parts))


def split_channels(draft: LoopDraft) -> None:
    step = draft.pick((2, 2, 3, 4))
    source = draft.stream(_SAMPLES, step)
    types = [draft.pick((source.array.type, source.array.type, "int32_t"))]
    parts, mixes = [draft.let(source[offset]) for offset in range(step)], draft.chance(0.3)
    for part in parts[: draft.pick((step, step, 1, 2))]:
        draft.store(draft.output(types)[0], weighted(draft, parts[:3]) if mixes else _perhaps_varied(draft, part))


def join_channels(draft: LoopDraft) -> None:
    step = draft.pick((2, 2, 3, 3, 4))
    target = draft.output(_SAMPLES, step)
    types = [draft.pick((target.array.type, target.array.type, "int32_t"))]
    parts = [draft.let(draft.stream(types)[0]) for _ in range(draft.between(1, min(step, 3)))]
    mixes = draft.chance(0.35)
    for offset in range(step):
        put(draft, target[offset], weighted(draft, parts[:2]) if mixes else parts[offset % len(parts)])


def pixels(draft: LoopDraft) -> None:
    types, step = [draft.pick(_SAMPLES)], draft.pick((2, 3, 3, 4, 4))
    target = draft.output(types, draft.pick((step, step, step, 3, 4)))
    source = target if target.array.step == step and draft.chance(0.4) else draft.stream(types, step)
    parts = [draft.let(source[offset]) for offset in range(step)]
    draft.random.shuffle(parts)
    mixes, last = draft.chance(0.6), parts[-1]
    for offset in range(target.array.step - draft.chance(0.2)):
        part = parts[offset % step]
        draft.store(target[offset], combined(draft, part, last) if mixes and part is not last else part)


def downsample(draft: LoopDraft) -> None:
    types = [draft.pick(_SAMPLES)]
    rows = [draft.stream(types, 2) for _ in range(draft.between(1, 2))]
    points = [row[offset] for row in rows for offset in range(draft.pick((1, 2, 2, 3)))]
    draft.store(draft.output(types)[0], weighted(draft, points))


def upsample(draft: LoopDraft) -> None:
    types = [draft.pick(_SAMPLES)]
    if draft.chance(0.25):
        inputs = [draft.stream(types, index="(i >> 1)")[0], draft.stream(types)[0]]
        draft.store(draft.output(types)[0], formula(draft, inputs))
        return
    source, target = draft.stream(types), draft.output(types, 2)
    for offset in range(2):
        draft.store(
            target[offset], weighted(draft, [source[1], source[2 * offset]]) if draft.chance(0.8) else source[1]
        )


def bytes_to_words(draft: LoopDraft) -> None:
    size = draft.pick((2, 2, 3, 4))
    words, order = ["uint16_t" if size == 2 else "uint32_t"], list(range(size))[:: draft.pick((1, -1))]
    if draft.chance(0.5):
        source, target = draft.let(_perhaps_varied(draft, draft.stream(words)[0])), draft.output(["uint8_t"], size)
        for offset, place in enumerate(order):
            draft.store(target[offset], source >> 8 * place if place else source)
        return
    octets = draft.stream(["uint8_t"], size)
    value = octets[order[0]].cast("uint32_t")
    for place, offset in enumerate(order[1:], 1):
        value = value | (octets[offset].cast("uint32_t") << 8 * place)
    draft.store(draft.output(words)[0], _perhaps_varied(draft, value))


def complex_numbers(draft: LoopDraft) -> None:
    types = [draft.pick(("int16_t", "int32_t", *FLOATS))]
    left, right, target = draft.stream(types, 2), draft.stream(types, 2), draft.output(types, 2)
    if draft.chance(0.5):
        parts = [(left[0] * right[0] - left[1] * right[1]) >> 8, (left[0] * right[1] + left[1] * right[0]) >> 8]
    else:
        parts = [_perhaps_varied(draft, left[0] + right[1]), _perhaps_varied(draft, left[1] - right[0])]
    for offset, part in enumerate([draft.let(part) for part in parts]):
        draft.store(target[offset], part)


def matrix_column(draft: LoopDraft) -> None:
    types, writes = [draft.pick((*ANY, "double", "double"))], draft.chance(0.4)
    target = column(draft, types, written=True) if writes else draft.output(types)
    source = draft.stream(types) if writes and draft.chance(0.6) else column(draft, types)
    draft.store(target[0], formula(draft, [source[0], target[0]]) if draft.chance(0.5) else source[0])


def backwards(draft: LoopDraft) -> None:
    types, both = [draft.pick(ANY)], draft.chance(0.5)
    target = draft.output(types, index="n - 1 - i" if both else None)[0]
    inputs = [draft.stream(draft.pick((types, types, NARROW)), index="n - 1 - i")[0]]
    inputs += draft.pick(([], [target], [draft.stream(types)[0]]))
    draft.store(target, inputs[0] if len(inputs) == 1 and not both else formula(draft, inputs))


def lookup(draft: LoopDraft) -> None:
    step, count = draft.pick((1, 1, 1, 3)), draft.pick((1, 1, 2, 3))
    table = draft.table(ANY, 1024)
    keys = draft.stream(("uint8_t", "uint8_t", "uint16_t", "int32_t"), step, span=(0, 255))
    found = [table.at(f"{keys[offset]}{f' + {256 * offset}' * bool(offset)}") for offset in range(count)]
    value = found[0] if count == 1 and draft.chance(0.6) else formula(draft, found, 0)
    put(draft, draft.output(draft.pick(([table.array.type], NARROW)))[0], value)


def computed_lookup(draft: LoopDraft) -> None:
    types = [draft.pick(NARROW)]
    key = draft.let(formula(draft, [draft.stream(types)[0] for _ in range(draft.between(1, 2))]) & 1023)
    found = draft.table(INTEGERS, 1024).at(key.text)
    draft.store(draft.output(types)[0], combined(draft, found, key) if draft.chance(0.5) else found)


def scatter(draft: LoopDraft) -> None:
    table = draft.table(("uint32_t", "uint16_t", "double"), 1024, written=True)
    key = draft.stream(WORDS, span=(0, 1023))
    if draft.chance(0.3):
        draft.say(f"{table.at(key[0].text)}++;")
    else:
        draft.store(table.at(key[0].text), formula(draft, [draft.stream([table.array.type])[0]]))


FAMILIES = (
    *(merge_channels, split_channels, join_channels, pixels, downsample, upsample, bytes_to_words, complex_numbers),
    *(matrix_column, backwards, lookup, computed_lookup, scatter),
)
