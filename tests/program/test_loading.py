import json
import os
from pathlib import Path

import pytest
from helpers.projects import callees, load_project, write_files


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("POEM_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "my project" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "my project")


def test_include_folders_are_inferred_and_the_nearest_header_wins():
    write_files(
        Path(),
        {
            "include/lib/api.h": '#include "detail.h"\n#define api() detail()\n',
            "private/detail.h": "#define detail deep\n",
            "app/conf/config.h": "#define configured near\n",
            "other/config.h": "#define configured far\n",
            "compat/stddef.h": "#define offsetof(a, b) shadowed()\n",
            "app/src/main.c": """
                #include <lib/api.h>
                #include <stddef.h>
                #include "config.h"
                #include "../compat/../compat/missing.h"
                struct s { int n; };
                int main(void) { api(); configured(); return offsetof(struct s, n); }
            """,
        },
    )
    found = callees(load_project("app/src/main.c").procedures["main"])
    assert found[:2] == ["deep", "near"] and "shadowed" not in found


def test_flags_and_a_compilation_database_come_before_what_is_inferred():
    command = {"directory": str(Path.cwd()), "file": "src/a.c", "command": "cc -Ifar -DONE=first -c src/a.c"}
    files = {"src/near/x.h": "#define X near\n", "far/x.h": "#define X far\n"}
    files |= {"src/a.c": '#include "x.h"\nvoid f(void) { X(); ONE(); TWO(); }'}
    write_files(Path(), files | {"compile_commands.json": json.dumps([command])})
    assert callees(load_project("src/a.c", flags=["-DTWO=second"]).procedures["f"]) == ["far", "first", "second"]


def test_a_function_in_a_header_exists_once_and_those_who_include_it_call_it():
    inline = "static inline int twice(int n) { return 2 * n; }\n"
    files = {f"{name}.c": f'#include "util.h"\nint {name}(void) {{ return twice(1); }}' for name in "ab"}
    write_files(Path(), files | {"include/util.h": inline, "unused.h": inline})
    program = load_project(".")
    assert sorted(program.procedures) == ["a", "b", "include/util.h:twice", "unused.h:twice"]
    assert program.call_graph.callers["include/util.h:twice"] == ["a", "b"]


def test_of_several_definitions_the_one_for_this_platform_is_called():
    files = {
        "a_darwin.c": "#include <mach/mach.h>\nvoid now(void) {}",
        "b_windows.c": "#ifdef _WIN32\nvoid now(void) {}\n#endif\n",
        "c_linux.c": "#include <time.h>\nvoid now(void) {}",
        "main.c": "int main(void) { now(); }",
    }
    write_files(Path(), files)
    assert callees(load_project(".").procedures["main"]) == ["c_linux.c:now"]


def test_a_bad_file_costs_no_other():
    write_files(Path(), {"a.c": b"\0\1\2", "b.c": "void f(void) {}"})
    os.mkfifo("c.c")
    errors = []
    assert list(load_project(".", on_error=errors.append).procedures) == ["f"]
    assert sorted(str(error)[:20] for error in errors) == ["a.c: not source text", "c.c: not a regular f"]


def test_after_each_edit_cached_and_cold_runs_agree_and_only_what_changed_is_lowered(tmp_path):
    def entries():
        return {(path, path.stat().st_ino) for path in tmp_path.glob("cache/units/*/*")}

    def state(program):
        return [(linked.digest, repr(linked.load())) for linked in program.linked_units]

    files = {
        "a.c": '#include "a.h"\n#include "config.h"\nvoid f(void) { STEP(); stop(); MORE(); }',
        "b.c": "void stop(void) {}",
        "c.c": '#define NAME "named.inc"\n#include NAME\nvoid g(void) { NAMED(); }',
        "inc/a.h": "#define STEP one\n",
        "named.inc": "#define NAMED one\n",
    }
    write_files(Path(), files)
    before = state(load_project("a.c", "b.c", "c.c"))
    for name, text in [
        ("b.c", "void stop(void) { abort(); }"),  # a callee, which now cuts its caller's flow
        ("inc/a.h", "#define STEP two\n"),
        ("a.h", "#define STEP nearer\n"),
        ("build/config.h", "#define MORE generated\n"),
        ("named.inc", "#define NAMED two\n"),
    ]:
        write_files(Path(), {name: text})
        stored = entries()
        cached = state(load_project("a.c", "b.c", "c.c"))
        assert len(entries() - stored) == 1
        assert cached == state(load_project("a.c", "b.c", "c.c", cache=False))
        assert [text for _, text in cached] != [text for _, text in before]
        before = cached


def test_an_included_file_is_read_with_the_macros_and_functions_of_its_includer():
    includer = '#include "names.h"\nstatic void helper(void) {}\n#if 1\n#include "impl/body.c"\n#endif\n'
    files = {"a.c": includer + "void f(void) { int_sort(); }", "names.h": "#define SORT int_sort\n"}
    files["_later.c"] = '#include <stddef.h>\n#include <stdarg.h>\n#define SORT other\n#include "impl/body.c"\n'
    write_files(Path(), files | {"impl/body.c": "static void SORT(void) { helper(); }"})
    assert load_project(".").call_graph.callees == {
        "f": ["impl/body.c:int_sort"],
        "impl/body.c:int_sort": ["a.c:helper"],
        "a.c:helper": [],
    }


def test_active_code_calls_active_definitions_and_inactive_code_its_own():
    code = """
        #ifdef SOLO
        static void put(void) {}
        void get(void) {}
        void solo(void) { put(); get(); }
        #else
        void get(void) {}
        #endif
        int main(void) { put(); get(); }
    """
    write_files(Path(), {"a.c": code, "b.c": "void put(void) {}"})
    graph = load_project(".").call_graph
    assert (graph.callees["main"], graph.callees["solo"]) == (["get", "put"], ["a.c:put", "get#2"])
