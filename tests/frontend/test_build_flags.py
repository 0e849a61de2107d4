"""Flags as build systems write them, and the headers that they lead to."""

import json
import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import poem
from poem.frontend.flags import optimising_flags, parsing_flags

USES_LIMIT = "int f(int a) { return a * LIMIT; }\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "inc/limit.h": "#define LIMIT 77",
        "src/limit.h": "#define LIMIT 1",  # a compiler that runs in build/ does not look here
        "pch/limit.h": "#define LIMIT 77",
        "pch/limit.h.pch": "of another Clang",
        "pch/only.h.gch": "of gcc",
        "root/usr/include/library.h": "#include <library_config.h>",
        "root/usr/include/x86_64-linux-gnu/library_config.h": "#define LIMIT 77",
        "root/usr/include/stdlib.h": "#error the bundled one comes first",
        "root/opt/limit.h": "#define LIMIT 77",
        "build/outer.rsp": '\ufeff-I "../inc"\r\n@inner.rsp\r\n',
        "build/inner.rsp": "-include limit.h @outer.rsp",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text + "\n")


def labels(flags, code=USES_LIMIT):
    Path("src/a.c").write_text(code)
    entry = {"directory": ".", "file": "../src/a.c", "command": f"cc {flags} -o a.o -c ../src/a.c"}
    Path("build/compile_commands.json").write_text(json.dumps([entry]))
    (graph,) = poem.build_graphs("src/a.c", ir="compiler", cache=False)
    return graph.labels


@pytest.mark.parametrize(
    "flags",
    [
        "-include limit.h -I../inc",
        "--imacros limit.h --include-directory=../inc",
        "--include=../inc/limit.h",
        "-Xclang -include-pch -Xclang ../pch/limit.h.pch -Xclang -include -Xclang ../pch/limit.h",
        "-Wp,-MD,deps,-I,../inc -Xpreprocessor -include -Xpreprocessor limit.h",
        "-Wp,-DLIMIT=77 -include stdint.h",
        "--sysroot ../root -include stdlib.h -include library.h",
        "-isysroot ../root -I=/opt -include limit.h",
        "@outer.rsp",
        "-I../pch -include only.h -fpch-preprocess -include unbuilt.h -DLIMIT=77",
        "-mavx256-split-unaligned-load -msse2avx -mavx2 -fconserve-stack -DLIMIT=(76+__AVX2__)",
    ],
)
def test_each_way_of_giving_a_header_or_macro(flags):
    assert "i32 77" in labels(flags)


@pytest.mark.skipif(not Path("/usr/include/zlib.h").exists(), reason="zlib's headers are not installed")
def test_an_installed_header_is_found():
    assert "i32 9" in labels("", "#include <zlib.h>\nint f(int a) { return a * Z_BEST_COMPRESSION; }")


def test_code_that_compiles_without_installed_headers_does_not_see_them():
    code = "#if __has_include(<library.h>)\n#define LIMIT 1\n#else\n#define LIMIT 77\n#endif\n" + USES_LIMIT
    assert "i32 77" in labels("--sysroot=../root", code)


def test_a_missing_response_file_is_named():
    with pytest.warns(poem.PoemWarning, match=r"cannot read the response file .*gone\.rsp"):
        assert "i32 77" in labels("@gone.rsp -DLIMIT=77")


@given(st.lists(st.sampled_from(["-DA='b c'", "-I inc", "-include pch/limit.h", "--sysroot root", "-O2", "-o x"])))
def test_flags_mean_the_same_in_a_response_file_and_when_filtered_again(parts):
    Path("all.rsp").write_text("\n".join(parts))
    kept = optimising_flags(shlex.split(" ".join(parts)), Path())
    assert optimising_flags(["@all.rsp"], Path()) == kept
    assert sorted(parsing_flags(kept, "c", Path())) == sorted(word for word in kept if word != "-O2")
