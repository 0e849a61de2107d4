"""`vectorize` must see the loop that the project's own build sees."""

import json
import platform
from pathlib import Path

import pytest

import poem
from poem.frontend.syntax.source import Source
from poem.tasks.vectorize.loops.analysis import analyse_loops
from poem.tasks.vectorize.measure.loops import measuring_compiler
from poem.tasks.vectorize.project import Project
from poem.tasks.vectorize.vectorizer import SCALAR

pytestmark = pytest.mark.filterwarnings("ignore:the model was trained for", "ignore:this project builds with gcc")
CODE = """#include <stdint.h>
#include <stdlib.h>
void add(int32_t *restrict a, int32_t *restrict b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
void scale(float *a, int n) { for (int i = 0; i < n; i++) a[i] *= 1.1f; }
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CC", raising=False)
    Path("a.c").write_text(CODE)


def build_with(command):
    entry = {"directory": ".", "file": "a.c", "command": f"{command} -O3 -c a.c"}
    Path("compile_commands.json").write_text(json.dumps([entry]))


def compiler(*flags):
    return Project(None, flags, None, guard=False).compiler_for(Path("a.c"))


def loops():
    return {line: loop for (line, _), loop in analyse_loops(Source(CODE.encode()), compiler()).loops.items()}


def module(*flags):
    return compiler(*flags).analyse(CODE.encode()).module


@pytest.mark.parametrize(
    ("flag", "line"),
    [
        ("-ftrapv", 3),
        ("-fsanitize=address,undefined", 3),
        ("-frounding-math", 4),
        ("-ftrapping-math", 4),
        ("-ffp-model=strict", 4),
        ("-ffp-exception-behavior=strict", 4),
    ],
)
def test_a_flag_that_stops_vectorizing_is_heeded(flag, line):
    build_with(f"cc -march=x86-64-v3 {flag}")
    assert loops()[line].default == SCALAR
    (advice,) = poem.vectorize("a.c", only=f"a.c:{line}", trip_count=16)
    assert advice["vf"] in (None, 1)


@pytest.mark.parametrize("flag", ["-ffp-model=fast", "-ffp-model=aggressive", "-freciprocal-math"])
def test_loose_arithmetic_is_seen(flag):
    build_with(f"cc {flag}")
    assert loops()[4].uses_fast_math


def test_what_only_gcc_has_is_named_and_the_rest_is_kept():
    build_with("gcc -march=skylake -mtune=intel -fsanitize=bounds-strict,signed-integer-overflow -fsignaling-nans")
    with pytest.warns(poem.PoemWarning, match="not take -fsanitize=bounds-strict -fsignaling-nans -mtune=intel,"):
        text = module()
    assert '"target-cpu"="skylake"' in text and "__ubsan_handle_add_overflow" in text


def test_a_slip_in_the_users_cpu_is_an_error():
    with pytest.raises(poem.PoemError, match="abacus"):
        module("-march=abacus")


@pytest.mark.parametrize(
    ("command", "triple"),
    [
        ("cc --target=aarch64-linux-gnu", "aarch64"),
        ("cc -target arm64-apple-macos13", "arm64-apple"),
        ("cc -march=armv8.2-a", "aarch64"),
        ("arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb", "thumbv7em"),
        ("riscv64-linux-gnu-gcc -march=rv64gcv", "riscv64"),
        ("x86_64-w64-mingw32-gcc", "x86_64-w64-windows"),
        ("cc -march=x86-64 -m32", "i386"),
    ],
)
def test_code_is_built_for_the_projects_target(command, triple):
    build_with(command)
    assert f'target triple = "{triple}' in module()
    assert [line["line"] for line in poem.vectorize("a.c", trip_count=16)] == [3, 4]


def test_the_flags_in_cc_count(monkeypatch):
    monkeypatch.setenv("CC", "cc --target=powerpc64le-linux-gnu")
    assert 'target triple = "powerpc64le' in module()


@pytest.mark.filterwarnings("ignore:Clang does not take -mcpu=native")  # unless this machine is an Arm
@pytest.mark.parametrize("name", ["aarch64", "arm64"])
def test_on_arm_code_is_built_for_arm_unless_the_flags_are_for_x86(monkeypatch, name):
    monkeypatch.setattr(platform, "machine", lambda: name)
    assert 'target triple = "aarch64' in module()
    assert loops()[3].default.vf == 4
    assert [line["line"] for line in poem.vectorize("a.c", trip_count=16)] == [3, 4]
    assert '"target-cpu"="znver4"' in module("-march=znver4")


@pytest.mark.parametrize("flag", ["--target=aarch64-linux-gnu", "-m32", "-fsanitize=address"])
def test_what_cannot_be_loaded_is_not_measured(flag):
    with pytest.raises(poem.PoemError, match="cannot be loaded"):
        measuring_compiler("clang", [flag]).check_runs_here()
