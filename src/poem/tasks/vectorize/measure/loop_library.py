"""One loop's variants, built together into a shared library with the code that times them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from poem.support.errors import CompileError
from poem.tasks.vectorize.generate.program import LoopProgram
from poem.tasks.vectorize.vectorizer import SETTINGS, Position, Setting, Vectorizer

VARIANTS: tuple[Setting | None, ...] = (None, *SETTINGS)  # the compiler's default is first
_NARROWEST = Setting(2, 1)
_WIDE, _WIDE_SECONDS = 256, 4.0

_DRIVER = """
#include <stdint.h>
#include <time.h>
static long poem_now(void) {{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}}
struct poem_array {{ char *data; const char *pristine; long bytes_to_restore, pitch; }};
/* The nanoseconds of all passes but the first, which warms the caches. */
long poem_time(__typeof__(kernel_0) *kernel, const struct poem_array *poem_arrays, void *poem_results,
               long n, long poem_calls, long poem_passes) {{
    long poem_total = 0;
    for (long poem_pass = 0; poem_pass <= poem_passes; poem_pass++) {{
        for (int k = 0; k < {count}; k++)
            __builtin_memcpy(poem_arrays[k].data, poem_arrays[k].pristine, poem_arrays[k].bytes_to_restore);
        long poem_before = poem_now(), poem_start = poem_now();
        for (long poem_call = 0; poem_call < poem_calls; poem_call++) {{
            {pointers}
            {keep}{call};
        }}
        if (poem_pass) poem_total += poem_now() - poem_start - (poem_start - poem_before);
    }}
    return poem_total;
}}
"""


@dataclass(frozen=True)
class Built:
    done: Sequence[Setting | None]  # what Clang really did for each variant; None if it was not built
    reassociates: bool  # whether vector code reorders floating-point arithmetic


def build_variants(program: LoopProgram, compiler: Vectorizer, library: Path) -> Built:
    """The widest variants of a strided loop can take minutes to compile. Those are given up."""
    wide = [setting for setting in SETTINGS if setting.vf * setting.interleave >= _WIDE]
    narrow = [setting for setting in VARIANTS if setting not in wide]
    objects = [library.with_suffix(".o"), library.with_suffix(".wide.o")]
    done = _compile(program, narrow, compiler, objects[0], driver_source(program))
    try:
        done |= _compile(program, wide, replace(compiler, timeout=_WIDE_SECONDS), objects[1])
    except CompileError:
        objects.pop().unlink(missing_ok=True)
    compiler.link_library(objects, library)
    for path in objects:
        path.unlink()
    # Whether the order must change does not depend on the width, so the cheapest vector variant tells for all.
    source, positions = _variants(program, [_NARROWEST])
    in_order = compiler.report(source.encode(), keep_order=True).done_at(positions[0])
    return Built([done.get(variant) for variant in VARIANTS], in_order != done[_NARROWEST])


def _compile(
    program: LoopProgram, variants: Sequence[Setting | None], compiler: Vectorizer, path: Path, driver: str = ""
) -> dict[Setting | None, Setting]:
    source, positions = _variants(program, variants)
    report = compiler.build_object((source + driver).encode(), path)
    return {variant: report.done_at(position) for variant, position in zip(variants, positions, strict=True)}


def _variants(program: LoopProgram, variants: Sequence[Setting | None]) -> tuple[str, list[Position]]:
    code = program.code.split("\n")
    lines, positions = program.context.split("\n"), []
    for variant in variants:
        lines.append(f"#define kernel kernel_{VARIANTS.index(variant)}")
        lines += [*code[: program.line - 1], variant.pragma if variant else ""]
        positions.append((len(lines) + 1, program.position[1]))
        lines += [*code[program.line - 1 :], "#undef kernel"]
    return "\n".join(lines), positions


def driver_source(program: LoopProgram) -> str:
    pointers = (
        f"{array.type} *{array.name} = ({array.type} *)poem_arrays[{index}].data"
        f" + poem_call * poem_arrays[{index}].pitch;"
        for index, array in enumerate(program.arrays)
    )
    keep = "" if program.result == "void" else f"(({program.result} *)poem_results)[poem_call] = "
    return _DRIVER.format(count=len(program.arrays), pointers=" ".join(pointers), keep=keep, call=program.call)
