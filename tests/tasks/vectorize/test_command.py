import errno
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from helpers.loops import BYTES, FLOAT_SUM

import poem
from poem.tasks.vectorize import rewriting

FIXTURES = Path(__file__).parents[2] / "fixtures"
FLAGS = ("-O3", "-march=znver4")
SHORT = ("--trip-count", "8")


@pytest.fixture
def vectorize(cli, monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    Path("a.c").write_text(BYTES + FLOAT_SUM)
    return lambda *arguments: cli("vectorize", *arguments, "--", *FLAGS)


@pytest.mark.parametrize("name", ["a.c", 'in folder/-é "x".c'])
def test_the_diff_applies_and_equals_write_and_a_second_run_changes_nothing(vectorize, name):
    path, original = Path(name), (BYTES + FLOAT_SUM).rstrip().replace("\n", "\r\n").encode()
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(original)
    path.chmod(0o640)
    diff = vectorize(path, *SHORT)
    assert diff.status == 0 and path.read_bytes() == original
    subprocess.run(["git", "apply", "-"], input=diff.out.encode(), check=True, capture_output=True)
    patched = path.read_bytes()
    path.write_bytes(original)
    path.chmod(0o640)
    assert vectorize(path, *SHORT, "--write").out == ""
    assert path.read_bytes() == patched and patched.count(b"#pragma clang loop") == 1
    assert path.stat().st_mode & 0o777 == 0o640
    again = vectorize(path, *SHORT)
    assert again.out == "" and "it has a pragma already" in again.err


@pytest.mark.parametrize("tool", [("git", "apply"), ("patch", "-p1", "--batch")])
@pytest.mark.parametrize(("folder", "name"), [(".", "link.c"), (".", "linked/b.c"), ("build", "../src/b.c")])
def test_the_diff_applies_through_links_and_from_another_folder(vectorize, tmp_path, monkeypatch, tool, folder, name):
    original = b"\xef\xbb\xbf// caf\xc3\xa9\r\n" + BYTES.replace("    ", "\t").replace("\n", "\r\n").rstrip().encode()
    for one in ("src", "build"):
        Path(one).mkdir()
    Path("src/b.c").write_bytes(original)
    Path("link.c").symlink_to("src/b.c")
    Path("linked").symlink_to("src")
    monkeypatch.chdir(folder)
    diff = vectorize(name, *SHORT)
    assert (f"apply the patch in {tmp_path}" in diff.err) == (folder == "build")
    subprocess.run(tool, input=diff.out.encode(), cwd=tmp_path, check=True, capture_output=True)
    assert re.subn(rb"(?s)#ifdef __clang__.*?#endif(\r\n)+", b"", Path(name).read_bytes()) == (original, 2)


@pytest.mark.parametrize("name", [".", "link.c"])
def test_write_does_not_follow_a_link_out_of_the_folder(vectorize, monkeypatch, name):
    Path("project").mkdir()
    monkeypatch.chdir("project")
    Path("link.c").symlink_to("../a.c")
    Path("own.txt").write_text(BYTES)
    Path("near.c").symlink_to("own.txt")
    result = vectorize(name, "near.c", *SHORT, "--write")
    assert result.status == 0 and "link.c is left alone: it links to" in result.err
    assert "pragma" not in Path("../a.c").read_text() and "pragma" in Path("own.txt").read_text()
    assert Path("near.c").is_symlink()
    assert vectorize(name, "../a.c", *SHORT, "--write").status == 0 and "pragma" in Path("../a.c").read_text()


def test_a_link_loop_is_named_and_the_other_files_are_written(cli, vectorize):
    for name in ("loop.c", "loop.json"):
        Path(name).symlink_to(name)
    result = vectorize("loop.c", "a.c", *SHORT, "--write")
    assert result.status == 2 and "loop.c: Too many levels" in result.err and "pragma" in Path("a.c").read_text()
    assert "fault in poem" not in vectorize(".", *SHORT, "--write").err
    assert cli("graph", "a.c", "-o", "loop.json").is_refusal("loop.json: Too many levels")


def test_two_names_of_one_file_get_one_pragma_and_stay_one_file(vectorize):
    os.link("a.c", "b.c")
    assert vectorize("a.c", "b.c", *SHORT, "--write").status == 0
    assert Path("a.c").samefile("b.c") and Path("a.c").read_text().count("clang loop") == 1


@pytest.mark.parametrize(("room", "words"), [({0, 2}, "no file was changed"), ({0}, "could not be put back: a.c")])
def test_a_write_that_fails_halfway_is_undone_or_told(vectorize, monkeypatch, room, words):
    Path("b.c").write_text(BYTES)
    write, turns = rewriting.write_atomically, iter(range(9))

    def fill_the_disk(path, content):
        if next(turns) not in room:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    monkeypatch.setattr(rewriting, "write_atomically", fill_the_disk)
    assert vectorize("a.c", "b.c", *SHORT, "--write").is_refusal("cannot write b.c: No space", words)
    assert ("pragma" in Path("a.c").read_text(), Path("b.c").read_text()) == (room == {0}, BYTES)


def test_a_sum_of_floats_is_reordered_only_on_request(vectorize):
    strict = vectorize("a.c", "--format", "json", "--only", "a.c:7")
    (line,) = strict.lines
    assert (line["line"], line["vf"], line["interleave"], line["reassociates"]) == (7, None, None, False)
    assert line["speedup_with_reassociation"] > 1.5 and "with --allow-reassociation" in strict.err
    (line,) = vectorize("a.c", "--format", "json", "--only", "a.c:7", "--allow-reassociation").lines
    assert line["vf"] > 1 and line["reassociates"]


def test_a_long_sum_that_must_keep_its_order_is_not_unrolled_on_a_guess(vectorize):
    Path("a.c").write_text("double f(float *c, double t) { for (int i = 0; i < 90000; i++) t += c[i]; return t; }")
    (line,) = vectorize("a.c", "--format", "json").lines
    assert (line["unroll"], line["remedy"]) == (None, "--allow-reassociation")


def test_fast_math_does_not_hide_that_results_may_change(vectorize):
    (line,) = poem.vectorize("a.c", only="a.c:7", trip_count=32, flags=[*FLAGS, "-ffast-math"])
    assert (line["vf"], line["reason"]) == (None, "a pragma would reorder floating-point arithmetic")


def test_the_trip_count_moves_the_setting(vectorize):
    short, long = (poem.vectorize("a.c", trip_count=trips, flags=FLAGS)[0] for trips in (8, 4096))
    assert short["vf"] * short["interleave"] <= 8
    assert long["vf"] is None or long["vf"] * long["interleave"] > 16


def test_loops_that_cannot_take_a_pragma_are_left_with_the_reason(vectorize):
    Path("b.c").write_text(
        "#define ALL(body) for (int i = 0; i < n; i++) body\nvoid g(int);\n"
        "void f(char *a, int n) {\nALL(a[i]++);\n"
        "for (int i = 0; i < n; i++) g(a[i]);\n"
        "for (int i = 0; i < n; i++) a[i] = 0;\n}\n"
    )
    lines = vectorize("b.c", *SHORT, "--format", "json", "--allow-reassociation").lines
    assert [(line["line"], line["vf"]) for line in lines] == [(4, None), (5, None), (6, None)]
    assert "macro" in lines[0]["reason"] and "replaces it by a call" in lines[2]["reason"]


def test_flags_come_from_the_compilation_database_and_gcc_is_guarded(cli):
    Path("a.c").write_text(BYTES.replace("unsigned char", "PIXEL"))
    entry = {"directory": str(Path.cwd()), "file": "a.c", "command": f"gcc {' '.join(FLAGS)} -DPIXEL=char -c a.c"}
    Path("compile_commands.json").write_text(json.dumps([entry]))
    plain, guarded = cli("vectorize", "a.c", *SHORT), cli("vectorize", "a.c", *SHORT, "--guard")
    assert "only Clang heeds" in plain.err and plain.out == guarded.out
    assert "warning" not in guarded.err and "+#ifdef __clang__\n+    #pragma" in guarded.out


def test_another_cpu_gets_a_warning(cli, vectorize):
    assert "warning" not in vectorize("a.c").err
    assert "built for skylake, so it offers" in cli("vectorize", "a.c", "--", "-O3", "-march=skylake").err


def test_bad_files_are_named_and_the_others_still_get_their_patch(vectorize):
    Path("bad.c").write_text("void f(void) { for (;;) nowhere++; }")
    Path("flat.c").write_text("int one(void) { return 1; }")
    result = vectorize("bad.c", "gone.c", "flat.c", "a.c", *SHORT)
    assert result.status == 2 and "+++ b/a.c" in result.out
    for words in ("bad.c", "undeclared identifier 'nowhere'", "gone.c", "flat.c: no loops"):
        assert words in result.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--trip-count", "0"], "at least 1"),
        (["--only", "a.c"], "FILE:LINE"),
        (["--only", "a.c:1"], "no innermost loop starts on line 1"),
        (["--only", "b.c:2"], "not among the files"),
        (["--verify"], "go together"),
        (["--verify", "--build", "true"], "both a build command and a run command"),
        (["--model", "scan-c"], "not a model of single loops"),
        (["--compiler", "no-such-cc"], "no-such-cc"),
    ],
)
def test_bad_arguments_are_refused(vectorize, arguments, words):
    assert vectorize("a.c", *arguments).is_refusal(words)


def test_other_commands_refuse_the_model_of_loops(cli, vectorize):
    for command in ("predict", "embed", "explain"):
        assert cli(command, "vectorize", "a.c").is_refusal("poem vectorize")
    assert "znver4" in cli("info", "vectorize").out


def test_generate_measure_train_and_use(cli):
    Path("a.c").write_text(BYTES)
    assert cli("generate", "loops", "--count", "2", "-o", "loops.jsonl").status == 0
    assert "holds 2 loops" in cli("measure", "loops", "loops.jsonl", "-o", "m.gz").err
    assert "from 2 loops" in cli("train-vectorizer", "m.gz", "-o", "mine.poem", "--epochs", "2").err
    result = cli("vectorize", "a.c", "--model", "mine.poem", "--format", "json")
    assert [line["line"] for line in result.lines] == [2] and "trained for" not in result.err


def test_a_model_of_version_1_still_gives_its_advice(vectorize):
    options = ("--trip-count", "16", "--allow-reassociation", "--format", "json")
    lines = vectorize("a.c", *options, "--model", FIXTURES / "v1.loops.poem")
    expected = json.loads((FIXTURES / "v1.loops.poem.json").read_text())
    for line, known in zip(lines.lines, expected, strict=True):
        assert {key: line[key] for key in known} == pytest.approx(known, abs=0.002)
