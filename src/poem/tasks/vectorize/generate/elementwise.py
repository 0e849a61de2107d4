"""Families whose iterations each read and write their own neighbouring elements."""

from poem.tasks.vectorize.generate.draft import ANY, BYTES, INTEGERS, NARROW, SHORTS, WORDS, LoopDraft
from poem.tasks.vectorize.generate.formulas import (
    combined,
    condition,
    formula,
    put,
    rounded,
    saturated,
    varied,
    weighted,
)
from poem.tasks.vectorize.generate.values import FLOATS, Value


def same_type(draft: LoopDraft) -> None:
    types = [draft.pick(INTEGERS)]
    draft.store(draft.output(types)[0], formula(draft, [draft.stream(types)[0] for _ in range(draft.between(1, 3))]))


def update(draft: LoopDraft) -> None:
    target = draft.output(INTEGERS)[0]
    others = [draft.stream(draft.pick(([target.type], INTEGERS)))[0] for _ in range(draft.between(0, 2))]
    put(draft, target, formula(draft, [target, *others]))


def widen(draft: LoopDraft) -> None:
    source = [draft.pick((*NARROW, "int32_t"))]
    target = draft.output(SHORTS + WORDS if source[0] in BYTES else (*WORDS, "int64_t"))[0]
    inputs = [draft.stream(source)[0] for _ in range(draft.between(1, 2))]
    draft.store(target, inputs[0] if len(inputs) == 1 and draft.chance(0.4) else formula(draft, inputs))


def narrow(draft: LoopDraft) -> None:
    source = [draft.pick(SHORTS + WORDS)]
    target = draft.output(BYTES if source[0] in SHORTS else NARROW)[0]
    value = formula(draft, [draft.stream(source)[0] for _ in range(draft.between(1, 2))], 0)
    value = rounded(draft, value, draft.between(1, 8)) if draft.chance(0.6) else value
    draft.store(target, saturated(draft, value, target.type) if draft.chance(0.6) else value)


def mixed_widths(draft: LoopDraft) -> None:
    target = draft.output(INTEGERS)[0]
    put(draft, target, formula(draft, [draft.stream(INTEGERS)[0] for _ in range(draft.between(2, 4))]))


def blend(draft: LoopDraft) -> None:
    types = [draft.pick(("uint8_t", "uint8_t", "uint16_t", "int16_t"))]
    target, front = draft.output(types)[0], draft.stream(types)[0]
    back = target if draft.chance(0.4) else draft.stream(types)[0]
    alpha = draft.stream(["uint8_t"])[0] if draft.chance(0.5) else draft.parameter("int32_t", 1, 255)
    mix = front * alpha + back * (alpha.like(255) - alpha)
    draft.store(target, mix / 255 if draft.chance(0.3) else rounded(draft, mix, draft.pick((6, 8, 8))))


def saturating(draft: LoopDraft) -> None:
    target = draft.output(NARROW)[0]
    first = target if draft.chance(0.5) else draft.stream([target.type])[0]
    second = draft.stream(draft.pick(([target.type], ["int16_t"], ["int32_t"])))[0]
    second = varied(draft, second) if draft.chance(0.4) else second
    draft.store(target, saturated(draft, first + second if draft.chance(0.6) else first - second, target.type))


def fixed_point(draft: LoopDraft) -> None:
    types = [draft.pick(("int16_t", "int16_t", "int32_t", "int32_t", "uint32_t"))]
    target = draft.output(draft.pick((types, types, NARROW)))[0]
    sample = target if target.type in types and draft.chance(0.3) else draft.stream(types)[0]
    gain = draft.stream(types)[0] if draft.chance(0.4) else draft.parameter(types[0], 100, 30000)
    is_long = types[0] != "int16_t" or draft.chance(0.25)
    product = (sample.cast(draft.pick(("int64_t", "uint64_t"))) if is_long else sample) * gain
    value = rounded(draft, product, draft.pick((15, 16, 28, 31)) if is_long else draft.pick((8, 14, 15)))
    put(draft, target, value + draft.stream([target.type])[0] if draft.chance(0.4) else value)


def bit_mixing(draft: LoopDraft) -> None:
    type_ = draft.pick(("uint8_t", "uint16_t", "uint32_t", "uint32_t", "uint64_t"))
    bits, target = int(type_[4:-2]), draft.output([type_])[0]
    value = target if draft.chance(0.4) else draft.stream([type_])[0]
    for _ in range(draft.between(1, 3)):
        shift = draft.between(1, bits - 1)
        match draft.between(0, 5):
            case 0:
                value = (value << shift) | (value >> bits - shift)
            case 1:
                value = value ^ (value >> shift)
            case 2:
                value = value ^ draft.stream([type_])[0]
            case 3:
                value = value * draft.pick((31, 0x9E37, 0x01000193))
            case 4:
                value = ((value & 0x00FF00FF) << 8) | ((value >> 8) & 0x00FF00FF)
            case _:
                name = draft.pick(("popcount", "clz", "bswap32"))
                value = Value(f"(uint32_t)__builtin_{name}({value.cast('uint32_t')} | 1)", "uint32_t", 0, 2**32 - 1)
        value = draft.let(value.cast(type_))
    draft.store(target, value)


def packed_channels(draft: LoopDraft) -> None:
    pixels = [draft.let(draft.stream(["uint32_t"], span=(0, 2**32 - 1))[0]) for _ in range(draft.between(1, 2))]
    parts = [
        formula(draft, [((pixel >> shift if shift else pixel) & 255).cast("int32_t") for pixel in pixels], 0)
        for shift in (0, 8, 16, 24)[: draft.between(2, 4)]
    ]
    if draft.chance(0.35):
        put(draft, draft.output(NARROW)[0], weighted(draft, parts))
        return
    packed = (parts[0] & 255).cast("uint32_t")
    for index, part in enumerate(parts[1:], 1):
        packed = packed | (
            (draft.let(part).clamp(0, 255) if draft.chance(0.3) else part & 255).cast("uint32_t") << 8 * index
        )
    draft.store(draft.output(["uint32_t"])[0], packed)


def division(draft: LoopDraft) -> None:
    source = draft.stream(ANY)[0]
    divisor = draft.stream([source.type], span=(1, 100))[0] if draft.chance(0.25) else draft.factor(source)
    put(draft, draft.output([source.type])[0], (varied(draft, source) if draft.chance(0.5) else source) / divisor)


def conversion(draft: LoopDraft) -> None:
    real = draft.pick(("float", "float", "double"))
    source, target = draft.pick(
        ((NARROW + WORDS, [real]), ([real], NARROW + WORDS), (NARROW, NARROW), (FLOATS, FLOATS))
    )
    inputs = [draft.stream(source)[0].cast(real) for _ in range(draft.pick((1, 1, 2)))]
    draft.store(draft.output(target)[0], draft.let(formula(draft, inputs)))


def real_arithmetic(draft: LoopDraft) -> None:
    types = [draft.pick(FLOATS)]
    target, inputs = draft.output(types)[0], [draft.stream(types)[0] for _ in range(draft.between(1, 4))]
    value = formula(draft, inputs)
    draft.store(target, target + value * draft.factor(value) if draft.chance(0.5) else value)


def polynomial(draft: LoopDraft) -> None:
    source = draft.let(draft.stream(("float", "double", "uint32_t", "uint16_t"))[0])
    source = source if source.is_float else source.cast("uint32_t")
    value = draft.factor(source)
    for _ in range(draft.between(2, 6)):
        value = draft.let(value * source + draft.factor(source))
    draft.store(draft.output([source.type])[0], value)


def counter(draft: LoopDraft) -> None:
    target = draft.output(ANY)[0]
    position = draft.counter.cast(target.type) if target.is_float else draft.counter
    inputs = [draft.stream([target.type])[0]] if draft.chance(0.6) else []
    draft.store(target, formula(draft, [position, *inputs]))


def fill(draft: LoopDraft) -> None:
    for _ in range(draft.between(1, 2)):
        target = draft.output((*SHORTS, *WORDS, "int64_t", *FLOATS), draft.pick((1, 1, 1, 2)))[0]
        draft.store(target, draft.stream([target.type])[0] if draft.chance(0.5) else draft.factor(target))


def several_outputs(draft: LoopDraft) -> None:
    types = [draft.pick(ANY)]
    inputs = [draft.let(draft.stream(types)[0]) for _ in range(draft.between(2, 3))]
    outputs = draft.pick((types, types, INTEGERS))
    for _ in range(draft.between(2, 3)):
        put(draft, draft.output(outputs)[0], draft.pick((weighted, formula))(draft, inputs))


def filter_taps(draft: LoopDraft) -> None:
    source = draft.stream(ANY)
    gap, taps = draft.pick((1, 1, 1, 3, 4)), draft.pick((2, 2, 3, 3, 4, 5, 6, 8))
    target = draft.output(draft.pick(([source.array.type], [source.array.type], ["int32_t"])))[0]
    put(draft, target, weighted(draft, [source[gap * tap] for tap in range(taps)]))


def neighbourhood(draft: LoopDraft) -> None:
    types = [draft.pick(("uint8_t", "uint8_t", "int16_t", "int32_t", "float", "double", "double"))]
    rows = [draft.stream(types) for _ in range(draft.between(2, 3))]
    points = [row[offset] for row in rows for offset in draft.pick(((1,), (0, 1), (0, 2), (0, 1, 2)))]
    put(draft, draft.output(types)[0], weighted(draft, points) if draft.chance(0.7) else formula(draft, points, 0))


def choice(draft: LoopDraft) -> None:
    types = [draft.pick(ANY)]
    first, second = (draft.let(draft.stream(types)[0]) for _ in range(2))
    other = draft.pick((second, varied(draft, second), first.like(0)))
    chosen = varied(draft, first).where(condition(draft, first, second), other)
    draft.store(draft.output(draft.pick((types, types, INTEGERS)))[0], draft.let(chosen))


def conditional_store(draft: LoopDraft) -> None:
    target = draft.output(ANY)[0]
    tested = draft.pick((target, draft.stream([target.type])[0])) if draft.chance(0.6) else draft.stream(INTEGERS)[0]
    with draft.block(f"if ({condition(draft, tested)})"):
        inputs = [draft.stream([target.type])[0]] if draft.chance(0.6) else [tested]
        draft.store(target, formula(draft, inputs))


def branches(draft: LoopDraft) -> None:
    types = [draft.pick(ANY)]
    target, first = draft.output(draft.pick((types, types, NARROW)))[0], draft.let(draft.stream(types)[0])
    second = draft.stream(types)[0]
    heads = [f"{'else ' * bool(arm)}if ({condition(draft, first, second)})" for arm in range(draft.between(1, 2))]
    for head in (*heads, "else"):
        with draft.block(head):
            draft.store(
                target, draft.let(combined(draft, first, second) if draft.chance(0.5) else varied(draft, first))
            )


def sign_and_magnitude(draft: LoopDraft) -> None:
    types = [draft.pick(("int16_t", "int16_t", "int32_t", "int8_t"))]
    source = draft.let(draft.stream(types)[0])
    size = draft.let(formula(draft, [abs(source), *(draft.stream(SHORTS)[0] for _ in range(draft.between(0, 2)))]))
    draft.store(draft.output(types)[0], (size.like(0) - size).where(f"{source} < 0", size))


FAMILIES = (
    *(same_type, update, widen, narrow, mixed_widths, blend, saturating, fixed_point, bit_mixing, packed_channels),
    *(division, conversion, real_arithmetic, polynomial, counter, fill, several_outputs, filter_taps, neighbourhood),
    *(choice, conditional_store, branches, sign_and_magnitude),
)
