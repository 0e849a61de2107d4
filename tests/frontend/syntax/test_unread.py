"""Code that gave no function, or a misread one, is reported."""

import warnings

import pytest

import poem

SOUND = "int add(int a, int b) {\n    return a + b;\n}\n"
WITH_A_STRING = {
    "a.c": 'int find(void) {\n    return get("%s");\n}\n',
    "a.cl": 'kernel void find() {\n    printf("%s");\n}\n',
    "A.java": 'class A { int find() {\n    return get("%s");\n} }\n',
    "a.swift": 'func find() -> Int {\n    return get("%s")\n}\n',
}


def warnings_of(path, content, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        list(poem.build_graphs(path, ir="source", per="function", on_error=lambda error: None, **options))
    return [str(one.message).removeprefix(f"{path}:") for one in caught]


@pytest.mark.parametrize("name", WITH_A_STRING)
def test_a_string_that_does_not_end(tmp_path, name):
    text = WITH_A_STRING[name] % "表"  # whose second byte in Shift JIS is a backslash
    assert not warnings_of(tmp_path / name, text.encode("euc_jp"))
    (warning,) = warnings_of(tmp_path / name, text.encode("shift_jis"))
    assert warning.startswith("1: find was not read")


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.c", "class Box {\n  int size() const { return n; }\n};\n", "2: size"),
        ("a.c", "/* never closed\nint lost(void) { return 1; }\n", "2: lost"),
        ("a.c", "int odd(int n) ??<\n  return n;\n??>\n", "2: code"),
        ("a.c", "#if A\nint f(void) {\n#else\nint lost(void) {\n}\nint f(int n) {\n#endif\n}\n", "4: lost"),
        ("a.c", "int f(int n) {\n if (n) {\n END\n}\nint lost(void) {\n BEGIN }\n}\n", "5: lost"),
        ("A.java", 'class A { String s = """\n  void lost(int a) { }\n}', "2: lost"),
    ],
)
def test_text_that_holds_a_function_but_gave_none(tmp_path, name, text, place):
    (warning,) = warnings_of(tmp_path / name, text)
    assert warning.startswith(f"{place} was not read")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.c",
            "#define F(n) int n(void) { return 1; }\n#if 0\nint f() { return \"; }\n#endif\nchar g() { return '\"'; }",
        ),
        ("a.c", "#ifdef WIDE\nint wmain(void) {\n#else\nint main(void) {\n#endif\n return 0;\n}"),
        ("a.c", "struct ALIGNED(8) { int a; } one;\nstruct list { ENTRY(list); };\nint t[] = { F(1) };"),
        ("A.java", "enum E { A() { }, B(1) { }; record P(int x) { } Object o = new Object() { }; }"),
        ("A.java", 'class A { String f() { return \'"\' + """\n a " \\""" b() {\n"""; } }'),
        ("a.swift", 'func f() { g("a \\(h("b \\(c)")) d", #"\\"#, /"/, """\n"\n""") }'),
        ("a.swift", "protocol P {\n func f()\n var x: Int { get }\n init()\n}\nstruct S { init?() { } }"),
    ],
)
def test_sound_code_brings_no_warning(tmp_path, name, text):
    assert not warnings_of(tmp_path / name, text)


def test_asking_for_one_function_does_not_report_the_others(tmp_path):
    assert not warnings_of(tmp_path / "a.c", SOUND + "int other(void) { return 1; }", function="add")


def test_scan_counts_it_and_fails_when_strict(cli, tmp_path):
    text = SOUND + WITH_A_STRING["a.c"] % "表" + "/*\nint lost(void) { return 1; }\n"
    (tmp_path / "a.c").write_bytes(text.encode("shift_jis"))
    for _ in ("read", "from the cache"):
        result = cli("scan", "a.c", "--all", "--strict", "--format", "json")
        assert (result.status, [line["function"] for line in result.lines]) == (2, ["add"])
        assert "a.c:4: find was not read: a string on line 5 does not end" in result.err
        assert "a.c:8: lost was not read" in result.err
