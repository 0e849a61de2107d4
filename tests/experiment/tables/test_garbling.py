import html
import warnings

import pytest

import poem
from poem.experiment.tables.corpus import graphs_by_job
from poem.frontend.job import Job

C = 'int f(struct s *p) {\n  // the usual case\n  if (p->n < 2)\n    puts("a few");\n  return p->n - 1;\n}'
JAVA = "public int f(List<String> names) throws IOException {\n  for (String name : names) g(name);\n  return 1;\n}"
PYTHON = "def f(names):\n    for name in names:\n        print(name)\n    return None"


def warnings_for(*codes, language="c", **options):
    jobs = [(Job(language, code=code, **{"ir": "source"} | options), f"row {n}") for n, code in enumerate(codes, 1)]
    with warnings.catch_warnings(record=True, action="always", category=poem.PoemWarning) as caught:
        graphs_by_job(jobs, 1)
    return [str(one.message) for one in caught]


def numbered(count):
    return [C.replace("- 1", f"- {number}") for number in range(count)]


@pytest.mark.parametrize("options", [{}, {"ir": "auto"}, {"per": "function"}])
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (C.replace("\n", "\\n"), "literal \\n"),
        (f"// about f\n{C}".replace("\n", "\\r\\n"), "literal \\n"),
        (C.replace("\n", "_x000D_\n"), "Excel"),
        (C.replace('"a few"', "\u201ca few\u201d"), "curly quotes"),
        (C.replace("- 1", "\u2013 1"), "dash"),
        (html.escape(C), "HTML entities"),
        (C.replace("\n", "<br>\n"), "HTML tags"),
        (C.replace("\n", " "), "lost its line ends"),
        ("#include <stdio.h> int f(void) { return 1; }", "lost its line ends"),
        (C.replace('"', '""'), "doubled quotes"),
        (C.replace('"', '\\"'), "escaped quotes"),
        (f"```c\n{C}\n```", "Markdown"),
        (f"@@ -1,6 +1,6 @@\n{C}", "diff"),
    ],
)
def test_damage_is_named(code, cause, options):
    (message,) = warnings_for(C, code, **options)
    assert message.startswith("row 2: ")
    assert cause in message


@pytest.mark.parametrize(
    ("code", "language", "guess"), [(JAVA, "c", "Java"), (PYTHON, "c", "Python"), (C, "java", "C"), (C, "swift", "C")]
)
def test_another_language_is_named(code, language, guess):
    (message,) = warnings_for(code, language=language)
    assert f"hardly parses as {language}, and looks like {guess};" in message


def test_rows_that_mostly_have_errors_are_pointed_out():
    (message,) = warnings_for(*(code.replace("return", "return @") for code in numbered(5)))
    assert message.startswith("row 1 (and 4 more): the code hardly parses as c")


@pytest.mark.parametrize(
    "code",
    [
        'int f(char c) { if (c == \'"\' || c == \'\\n\') puts("a;\\n &lt;br&gt; (\u201cb\u201d) \\"c\\""); }',
        "int f(void) { return 1; } // as in g() { }",
        "/* _x000D_, ```, (\u201cquoted\u201d) */\nint *f(void) {\n  int *p = &lt;\n  return &amp;\n}",
        "#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)",
        "static int __init f(void __user *p) {\n  list_for_each(a, b) {\n    g(a);\n  }\n}",
    ],
)
def test_sound_code_gets_no_warning(code):
    assert not warnings_for(code)


def test_one_odd_row_among_many_gets_no_warning():
    assert not warnings_for(*numbered(20), JAVA)


def test_each_command_warns(trained):
    rows = [{"code": html.escape(code), "label": n % 2, "language": "c"} for n, code in enumerate(numbered(8))]
    calls = [
        lambda: poem.train(rows, ir="source", epochs=1, jobs=1),
        lambda: poem.evaluate(rows, ir="source", methods="majority", folds=2, jobs=1),
        *(lambda use=use: use(trained, rows, jobs=1) for use in (poem.predict, poem.embed, poem.explain)),
    ]
    for call in calls:
        with pytest.warns(poem.PoemWarning, match=r"table, row 1 \(and 7 more\): the code has HTML entities"):
            call()
    with pytest.warns(poem.PoemWarning, match="HTML entities"), pytest.raises(poem.PoemError, match="calibration"):
        poem.train_scanner(rows, jobs=1)
