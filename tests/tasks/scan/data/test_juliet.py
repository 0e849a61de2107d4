import pytest

from poem.tasks.scan.data.juliet import without_leaks


def squeezed(code, language="c"):
    cleaned = without_leaks(code, language)
    assert without_leaks(cleaned, language) == cleaned
    assert cleaned.count("\n") == code.count("\n")
    return "".join(cleaned.split())


@pytest.mark.parametrize(
    ("language", "flawed", "safe"),
    [
        ("c", "void CWE121_Copy__char_01_bad() {}", "static void goodG2B1() {}"),
        ("java", "public void bad() throws Throwable {}", "private static void good1() throws Throwable {}"),
        ("c", "void f() { /* FLAW:\n none */ g(); }", "void f() { // FIX: it's checked\n g(); }"),
        ("c", "void f() { CWE15_A_34_unionType u; }", "void f() { cwe78_B_34_unionType u; }"),
        ("c", "void f() { run(BAD_COMMAND); }", "void f() { run(GOOD_COMMAND); }"),
        ("c", 'void f() { open("BadSink.txt"); }', 'void f() { open("GoodSink.txt"); }'),
        ("c", r'void f() { run("C:\\BadApp"); }', r'void f() { run("C:\\GoodApp"); }'),
        ("c", 'void f() { puts("bad"); }', 'void f() { puts("Benign, fixed string"); }'),
        ("c", 'void f() { printLine("Negative."); }', 'void f() { printLine("Too large to add safely."); }'),
        ("java", 'void f() { IO.writeLine("Hello"); }', 'void f() { IO.writeLine("data is null"); }'),
    ],
)
def test_functions_that_differ_only_by_a_leak_become_equal(language, flawed, safe):
    assert squeezed(flawed, language) == squeezed(safe, language)


@pytest.mark.parametrize(
    ("always", "never"),
    [
        ("1", "0"),
        ("5==5", "5!=5"),
        ("staticTrue", "staticFalse"),
        ("GLOBAL_CONST_TRUE", "GLOBAL_CONST_FALSE"),
        ("globalReturnsTrue()", "globalReturnsFalse()"),
        ("globalFive==5", "globalFive!=5"),
    ],
)
def test_a_dead_first_branch_goes(always, never):
    live = 'if (n) { put("}"); }'
    safe = f'void f() {{\nif({never})\n{{\nprintLine("Benign, fixed string");\n}}\nelse\n{{\n{live}\n}}\n}}'
    assert squeezed(safe) == squeezed(f"void f() {{ if({always}) {{ {live} }} }}")
    assert without_leaks(safe, "c").splitlines()[7] == live


def test_a_dead_assignment_that_java_needs_moves_behind():
    safe = "void f() { if (IO.staticFalse) {\n data = 0;\n } else { if (a) { data = 2; } } use(data); }"
    usual = "void f() { if (IO.staticTrue) { if (a) { data = 2; } } else { data = 0; } use(data); }"
    assert squeezed(safe, "java") == squeezed(usual, "java")


def test_a_dead_first_case_moves_behind():
    safe = "void f() { switch(8) {\n case 7:\n dead();\n break;\n default:\n { live(); }\n break;\n } }"
    usual = "void f() { switch(7) { case 7: { live(); } break; default: dead(); break; } }"
    assert squeezed(safe) == squeezed(usual)


def test_the_two_buffers_stay_apart():
    code = "void bad() { char name2, dataBadBuffer[5], dataGoodBuffer[9]; data = dataBadBuffer; }"
    assert without_leaks(code, "c") == "void name1() { char name2, name3[5], name4[9]; data = name3; }"


@pytest.mark.parametrize(
    "statement",
    [
        "static int subAddress = 0xBAD;",
        "if (errno == EBADF || IsBadReadPtr(p, 1)) {}",
        "try {} catch (BadPaddingException e) { send(SC_BAD_REQUEST); }",
        'open("http://host/*path*/", \'"\');',
        'IO.writeLine("password: " + password);',
        "if (globalReturnsTrueOrFalse()) { a(); } else { b(); }",
        "if (data != 5) { a(); } else { b(); }",
    ],
)
def test_what_has_meaning_stays(statement):
    code = f"void f() {{ {statement} }}"
    assert without_leaks(code, "java") == code


C_CASE = """#include "std_testcase.h"
static int staticReturnsTrue() { return 1; }
#ifndef OMITBAD
void STEM_bad()
{
    free(p); /* FLAW */ free(p);
}
#endif
static void goodB2G1() { free(p); }
static void goodG2B() { p = 0; }
static void helperGood() { free(p); }
static void good1() { helperGood(); }
void STEM_good() { goodB2G1(); goodG2B(); good1(); }
int main() { STEM_good(); STEM_bad(); }
"""
JAVA_CASE = """public class STEM extends AbstractTestCase {
    public void bad() throws Throwable { run(input()); }
    private void good1() throws Throwable { run("ls"); }
    public void good() throws Throwable { good1(); }
}
"""


@pytest.fixture
def tree(tmp_path):
    folder = tmp_path / "juliet" / "testcases" / "s01"
    folder.mkdir(parents=True)
    for name in ("01.c", "01.cpp", "21.c", "34.c", "51a.c"):
        stem = f"CWE415_Double_Free__char_{name.split('.')[0]}"
        (folder / f"CWE415_Double_Free__char_{name}").write_text(C_CASE.replace("STEM", stem), newline="\r\n")
    (folder / "CWE78_Command__env_02.java").write_text(JAVA_CASE.replace("STEM", "CWE78_Command__env_02"))
    return tmp_path / "juliet"


def test_a_tree_gives_the_functions_that_hold_a_flaw_or_a_fix(cli, tree):
    rows = cli("import", tree).lines
    family = "juliet-c/CWE415_Double_Free__char"
    assert [(row["id"], row["label"]) for row in rows] == [
        *(
            (f"{family}_{flow}/{name}", name == "bad")
            for flow in ("01", "34")
            for name in ("bad", "goodB2G1", "goodG2B")
        ),
        ("juliet-java/CWE78_Command__env_02/bad", 1),
        ("juliet-java/CWE78_Command__env_02/good1", 0),
    ]
    assert rows[0] == {
        "id": f"{family}_01/bad",
        "language": "c",
        "code": "void name1()\n{\n    free(p);   free(p);\n}",
        "label": 1,
        "cwe": "CWE-415",
        "group": "juliet-c/CWE415",
        "pair": f"{family}_01",
        "project": "juliet-c",
        "source": "juliet_c",
    }


def test_one_language_of_a_tree(cli, tree):
    assert [row["language"] for row in cli("import", tree, "--language", "java").lines] == ["java", "java"]
    assert cli("import", tree, "--language", "swift").is_refusal("juliet", "no Juliet test case in swift")


def test_a_damaged_case_is_named(cli, tree):
    (tree / "CWE1_X__y_01.c").write_bytes(b"\0\0\0")
    assert cli("import", tree).is_refusal("CWE1_X__y_01.c", "NUL")
