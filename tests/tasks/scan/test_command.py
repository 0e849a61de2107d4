import json
from pathlib import Path

import pytest
from helpers.repositories import make
from helpers.scans import ACROSS_FILES, SEVERAL, SOUND, TWICE, found, names

import poem


def test_a_finding_has_its_place_weakness_and_evidence(cli, project):
    result = cli("scan", "src", "--format", "json")
    (line,) = result.lines
    assert (result.status, line["path"], line["function"], line["line"]) == (1, "src/a.c", "drop", 4)
    assert (line["flagged"], line["cwe"], line["evidence"][0]) == (True, "CWE-415", 11)
    assert poem.scan("src") == result.lines
    text = cli("scan", "src")
    assert text.out.startswith("src/a.c:11:5: high: Double free in drop [CWE-415, score ")
    assert "     11 | free(buffer);\n        | ^~~~~~~~~~~~" in text.out
    assert "src/a.c:9, in drop: " in text.out and "  Why: " in text.out and "  Fix: " in text.out
    assert "1 finding (1 high) in 2 functions of 1 file" in text.err


def test_all_ranks_every_function_and_the_threshold_moves_the_flag(cli, project):
    ranked = cli("scan", "src", "--all", "--format", "json").lines
    assert [(line["function"], line["flagged"]) for line in ranked] == [("drop", True), ("add", False)]
    assert [line["candidates"] for line in ranked] == [[], []]
    doubted = cli("scan", "src", "--all", "--threshold", "1", "--format", "json")
    assert (doubted.status, found(doubted), doubted.lines[0]["candidates"]) == (0, [], ranked[0]["findings"])
    assert cli("scan", "src", "--threshold", "80").is_refusal("from 0 to 1")


def test_sound_code_exits_with_0(cli, project):
    (project / "src" / "a.c").write_text(SOUND)
    assert cli("scan", "src")[:2] == (0, "")


@pytest.mark.parametrize(
    "saved",
    [
        TWICE.replace("\n", "\r\n").encode(),
        TWICE.replace("\n", "\r").encode(),
        TWICE.encode("utf-8-sig"),
        TWICE.replace("{", "{ /* größe */").encode("latin-1"),
        TWICE.replace("    ", "\t").encode(),
    ],
)
def test_how_a_file_is_saved_changes_nothing(cli, tmp_path, saved):
    (tmp_path / "a.c").write_text(TWICE)
    clean = cli("scan", "a.c", "--format", "json").lines
    (tmp_path / "a.c").write_bytes(saved)
    assert cli("scan", "a.c", "--format", "json").lines == clean != []


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("// poem: ignore\n\n" + TWICE, 0),
        ("/* Freed twice on purpose. POEM: Ignore */\n" + TWICE, 0),
        (TWICE.replace("finish(size);", "finish(size); // poem: ignore"), 0),
        (TWICE.replace("finish(size);", 'finish("// poem: ignore");'), 1),
        (SOUND.replace("}", "} // poem: ignore") + TWICE, 1),
        ("/* why */ /* poem: ignore */\n" + TWICE, 0),
        pytest.param("// poem: ignore\n" * 20_000 + TWICE, 0, id="many lines"),
        (TWICE + "// poem: ignore\n" + SOUND, 1),
    ],
)
def test_a_comment_suppresses_its_own_function_alone(cli, tmp_path, code, status):
    (tmp_path / "a.c").write_text(code)
    result = cli("scan", "a.c")
    assert result.status == status
    assert status or "1 suppressed" in result.err


@pytest.mark.parametrize("header", ['X(a, 1)\nX(b, "x")\n', "1, 2, 3,\n4, 5, 6,\n", "int f(int);\n", "/* soon */"])
def test_a_header_without_functions_passes(cli, header):
    make(".", {"a.h": header})
    assert cli("scan", "a.h", "--strict").status == 0


def test_named_files_may_all_be_excluded_but_not_a_folder(cli, project):
    result = cli("scan", "--strict", "--exclude", "src/", "src/a.c")
    assert (result.status, "1 excluded" in result.err) == (0, True)
    assert cli("scan", "--exclude", "src/", ".").is_refusal("is left")


@pytest.mark.parametrize("pattern", ["vendor", "vendor/", "./vendor/*", "**/b.c", "b.*"])
def test_exclude(cli, project, pattern):
    (project / "vendor").mkdir()
    (project / "vendor" / "b.c").write_text(TWICE)
    assert [line["path"] for line in cli("scan", ".", "--exclude", pattern, "--format", "json").lines] == ["src/a.c"]


@pytest.mark.parametrize("content", [b"\x00\x01\x02" * 50, b"<html><p>Not found</p></html> ))) @@@ ]]", None])
def test_what_cannot_be_scanned_is_listed_counted_and_fails_when_strict(cli, tmp_path, content):
    (tmp_path / "good.c").write_text(SOUND)
    bad = tmp_path / "bad.c"
    bad.symlink_to("gone.c") if content is None else bad.write_bytes(content)
    result = cli("scan", ".")
    assert result.status == 0
    assert "not scanned: bad.c" in result.err
    assert "of 1 file; 1 NOT scanned" in result.err
    assert cli("scan", ".", "--strict").status == 2
    assert cli("scan", "bad.c").status == 2


def test_nothing_to_scan_is_an_error(cli, tmp_path):
    (tmp_path / "a.py").write_text("pass")
    assert cli("scan", ".").is_refusal("no C, C++, Java or Swift file")
    assert cli("scan", "missing").is_refusal("missing")


def test_a_classifier_is_no_scanner_nor_the_other_way_round(cli, project, trained):
    assert cli("scan", "src", "--model", trained).is_refusal("not a scanner")
    (project / "t.csv").write_text("code,label\nint f(){},a\nint g(int x){},b\n")
    assert cli("train", "t.csv", "-o", "m", "--init", "scan-c").is_refusal("scanner")


def test_code_has_no_power_over_the_terminal(cli, tmp_path):
    (tmp_path / "\x1b[2J.c").write_text(TWICE.replace("free(buffer);", "free(buffer); // \x1b[2J"))
    out = cli("scan", ".").out
    assert "\x1b" not in out
    assert out.count("\\x1b[2J") >= 2


def test_the_cache_hides_no_change_and_survives_damage(cli, project, monkeypatch):
    monkeypatch.setenv("POEM_CACHE_DIR", str(project / "cache"))
    first = cli("scan", "src", "--format", "json")
    assert names(first) == ["drop"]
    assert not cli("scan", "src", "--format", "json", "--threshold", "1").lines
    entries = list((project / "cache" / "scans").glob("*/*"))
    assert any(b"drop" in entry.read_bytes() for entry in entries)
    for damage in (lambda stored: stored.replace(b"drop", b"drip"), lambda _: b"", lambda _: b"\xff\n\n"):
        for entry in entries:
            entry.write_bytes(damage(entry.read_bytes()))
        assert cli("scan", "src", "--format", "json") == first
    (project / "src" / "a.c").write_text(SOUND + TWICE.replace("    free(buffer);\n}", "}"))
    assert cli("scan", "src").status == 0


def test_a_function_has_all_its_findings_and_its_own_keys_describe_the_strongest(cli):
    make(".", {"a.c": SEVERAL})
    result = cli("scan", "a.c", "--format", "json")
    assert found(result) == [("a.c", "CWE-401", 13), ("a.c", "CWE-415", 5), ("a.c", "CWE-476", 9)]
    (line,) = result.lines
    strongest = max(line["findings"], key=lambda finding: finding["score"])
    assert (line["cwe"], line["score"], line["evidence"][0]) == (
        strongest["cwe"],
        strongest["score"],
        strongest["line"],
    )
    heads = [one.split(": ")[1] for one in cli("scan", "a.c").out.splitlines() if one.startswith("a.c:")]
    assert heads == ["high", "medium", "low"]


def test_a_finding_belongs_to_the_function_of_its_sink(cli):
    make(".", ACROSS_FILES)
    (line,) = cli("scan", ".", "--format", "json").lines
    (finding,) = line["findings"]
    places = [(step["path"], step["line"], step["function"]) for step in finding["trace"]]
    assert (line["path"], line["function"]) == ("drop.c", "drop")
    assert (places[0], places[-1]) == (("user.c", 4, "use"), ("drop.c", 3, "drop"))


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("--severity medium", [415, 476]),
        ("--severity HIGH", [415]),
        ("--severity critical", []),
        ("--cwe 415,401", [401, 415]),
        ("--cwe cwe-476 --cwe 78", [476]),
        ("--cwe 772", [401]),
        ("--cwe 401 --severity high", []),
    ],
)
def test_filters_choose_findings_and_the_exit_status(cli, options, kept):
    make(".", {"a.c": SEVERAL})
    result = cli("scan", "a.c", "--format", "json", *options.split())
    assert ([cwe for _, cwe, _ in found(result)], result.status) == ([f"CWE-{one}" for one in kept], int(bool(kept)))


def test_a_filter_that_means_nothing_is_refused(cli, project):
    assert cli("scan", "src", "--cwe", "sql").is_refusal("'sql' is not a weakness")
    assert cli("scan", "src", "--cwe", "").is_refusal("not a weakness")
    with pytest.raises(poem.PoemError, match="severity"):
        poem.scan("src", severity="grave")


@pytest.mark.parametrize(
    ("comment", "left"),
    [("CWE-415", [401, 476]), ("cwe-476, CWE-401: both are meant", [415]), ("CWE-89", [401, 415, 476])],
)
def test_a_comment_that_names_weaknesses_silences_only_those(cli, comment, left):
    make(".", {"a.c": SEVERAL.replace("return 0;", f"return 0; // poem: ignore {comment}")})
    result = cli("scan", "a.c", "--all", "--format", "json")
    assert [cwe for _, cwe, _ in found(result)] == [f"CWE-{one}" for one in left]
    assert len(found(result, "candidates")) == 3 - len(left)


def test_test_code_ranks_low_unless_it_is_what_was_named(cli, project):
    make(".", {"tests/b.c": TWICE.replace("drop", "in_test")})
    result = cli("scan", ".", "--format", "json")
    assert (names(result), "1 file of tests or examples left out" in result.err) == (["drop"], True)
    assert found(cli("scan", ".", "--all", "--format", "json"), "candidates") == [("tests/b.c", "CWE-415", 8)]
    assert names(cli("scan", "tests", "--format", "json")) == ["in_test"]


@pytest.mark.parametrize("options", [(), ("--all",), ("--threshold", "0.3")])
def test_a_surer_path_from_a_test_hides_no_path_of_the_program(cli, options):
    head = "#include <stdlib.h>\n#include <sys/socket.h>\nvoid run(char *line);\n"
    program = 'void run(char *line) { system(line); }\nvoid start(void) { run(getenv("JOB")); }\n'
    test = "void check(int peer) { char line[9] = {0}; if (recv(peer, line, 8, 0) > 0) run(line); }\n"
    make(".", {"a.c": head + program, "tests/b.c": head + test})
    lines = cli("scan", ".", "--cwe", "78", "--format", "json", *options).lines
    assert [one["trace"][0]["function"] for line in lines for one in line["findings"]] == ["start"]


def test_cpp_is_scanned(cli):
    make(".", {"a.cpp": "namespace a {\nstruct B {\n  int f(int *p) {\n    delete p;\n    return *p;\n  }\n};\n}\n"})
    result = cli("scan", ".", "--format", "json")
    assert (found(result), result.lines[0]["language"], names(result)) == ([("a.cpp", "CWE-416", 5)], "cpp", ["f"])


def test_flags_come_from_options_and_from_the_compilation_database(cli):
    code = "#include <stdlib.h>\n#include <how.h>\nvoid f(char *p) {\n    free(p);\n    if (AGAIN) free(p);\n}\n"
    make(".", {"src/a.c": code, "one/how.h": "#define AGAIN (MODE == 2)\n", "two/how.h": "#define AGAIN 0\n"})
    assert cli("scan", "src", "-I", "one", "-D", "MODE=2").status == 1
    assert cli("scan", "src", "--", "-Ione", "-DMODE=1").status == 0
    assert not poem.scan("src", flags=["-Itwo", "-DMODE=2"])
    for mode, status in ((2, 1), (1, 0)):
        entry = {"directory": str(Path.cwd()), "file": "src/a.c", "command": f"cc -Ione -DMODE={mode} -c src/a.c"}
        make(".", {"compile_commands.json": json.dumps([entry])})
        assert cli("scan", "src").status == status


NONSENSE = "int lost(int a) { @@ ]] a = = = ; if else 3 4 5 ; ? ? : ; return return; }\n"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.c", SOUND + NONSENSE),
        ("A.java", f"class A {{ {SOUND}{NONSENSE}}}"),
        ("a.cpp", SOUND + "int Unknown::lost(Some<int> a) { return a.b<3>(); }\n"),
    ],
)
def test_a_function_that_nothing_analysed_is_not_counted_as_scanned(cli, name, code):
    make(".", {name: code})
    result = cli("scan", name, "--all", "--strict", "--format", "json")
    assert (result.status, names(result), "1 NOT scanned" in result.err) == (2, ["add"], True)
    assert f"not scanned: {name}:4: lost " in result.err
    make(".", {name: code.replace("}\nint", "}\n// poem: ignore\nint")})
    assert cli("scan", name, "--strict").status == 0


def test_what_was_analysed_in_part_is_counted_and_passes_when_strict(cli):
    make(
        ".", {"A.java": "class A {\nint f(int a) { int b = a + 1; if (b > 2) { b++; } a = = 3; return b + a + 1; }\n}"}
    )
    result = cli("scan", ".", "--strict")
    assert (result.status, "1 place in 1 file analysed only in part" in result.err) == (0, True)
    assert "in part: A.java:2: f was read in part" in cli("scan", ".", "--gaps").err


def test_the_examples_have_their_two_flaws_and_no_false_alarm(cli):
    result = cli("scan", Path(__file__).parents[3] / "examples", "--format", "json")
    flaws = [(Path(path).name, cwe, line) for path, cwe, line in found(result)]
    assert flaws == [("release.c", "CWE-415", 9), ("Orders.java", "CWE-89", 24)]
    (trace,) = (line["findings"][0]["trace"] for line in result.lines if line["language"] == "java")
    assert trace[0]["path"].endswith("OrderHandler.java")
