import random
from pathlib import Path

import pytest
from helpers.expectations import failures_in

from poem.frontend.job import Job
from poem.tasks.scan.checks.checker import PATHS, PATTERNS
from poem.tasks.scan.engine import registry, run

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture(autouse=True)
def _only_the_checks(monkeypatch):
    """Another checker must not find a flaw in their place."""
    monkeypatch.setattr(registry, "CHECKERS", [PATHS, PATTERNS])


def findings_in(file, language, text):
    file.write_text(text)
    return run.analyse([Job(language, str(file))]).findings


@pytest.mark.parametrize(
    "area",
    [
        "releases",
        "nulls",
        "divisions",
        "leaks",
        "results",
        "files",
        "recursion",
        "trust",
        "secrets-by-shape",
        "terminators",
    ],
)
def test_flaws_are_told_from_their_fixes(area):
    assert failures_in(CASES / area) == {}


def test_a_trace_names_the_field_and_leads_through_the_callee(tmp_path):
    text = """struct message { char *text; };
    void drop(struct message *m) {
        free(m->text);
    }
    int first(struct message *reply) {
        drop(reply);
        return reply->text[0];
    }"""
    [finding] = findings_in(tmp_path / "a.c", "c", text)
    assert finding.message == "`reply->text` is used after it was freed"
    assert [(step.function, step.line) for step in finding.trace] == [("first", 6), ("drop", 3), ("first", 7)]


def test_a_token_is_known_by_its_format_and_is_not_repeated(tmp_path):
    token = "ghp" + "_" + "".join(random.Random(1).choices("abcdefghijkLMNOP123456789", k=36))
    [finding] = findings_in(tmp_path / "A.java", "java", f'class A {{ String header() {{ return "token {token}"; }} }}')
    assert (finding.cwe, finding.message) == (798, "The code holds a GitHub token")
    assert token not in repr(finding)


def test_random_methods_that_fail_in_a_run_are_found(tmp_path):
    """Each method is a list of guarded statements, which is simple enough to run here for all its inputs."""
    generator, methods, failing = random.Random(7), [], set()
    for number in range(150):
        steps = [
            (generator.choice("abab1"), generator.random() < 0.5, *generator.sample("xy", 2), generator.randrange(5))
            for _ in range(5)
        ]
        lines = []
        for flag, wanted, one, other, action in steps:
            code = [
                f"{one} = null;",
                f'{one} = "t";',
                f"{one} = {other};",
                f"{one}.length();",
                f"if ({one} == null) return;",
            ]
            lines.append(f"if ({'true' if flag == '1' else '!' * (not wanted) + flag}) {{ {code[action]} }}")
        methods.append(f'void m{number}(boolean a, boolean b) {{ String x = null, y = "t"; {" ".join(lines)} }}')
        if any(_fails(steps, {"a": a, "b": b}) for a in (False, True) for b in (False, True)):
            failing.add(f"m{number}")
    findings = findings_in(tmp_path / "A.java", "java", "class A {\n" + "\n".join(methods) + "}")
    assert 30 < len(failing) < 120
    found = {finding.trace[-1].function for finding in findings if "a test" not in finding.message}
    assert failing <= found
    assert len(found - failing) < len(failing) / 20  # a search does not ask whether its start can be reached


def _fails(steps, flags):
    values = {"x": None, "y": "t"}
    for flag, wanted, one, other, action in steps:
        if flags.get(flag, wanted) == wanted:
            if action < 3:
                values[one] = [None, "t", values[other]][action]
            elif values[one] is None:
                return action == 3
    return False


@pytest.mark.parametrize(
    ("body", "accepts"),
    [
        ("", True),
        ('System.out.println("seen");', True),
        ("try { real.checkServerTrusted(chain, kind); } catch (CertificateException error) { }", True),
        ("real.checkServerTrusted(chain, kind);", False),
        ("try { real.checkServerTrusted(chain, kind); } finally { real = null; }", False),
        ("if (chain.length != 2) throw new CertificateException();", False),
    ],
)
def test_a_trust_manager_must_be_able_to_throw(tmp_path, body, accepts):
    text = f"""import java.security.cert.*; import javax.net.ssl.*;
    class A {{ X509TrustManager real; Object own = new X509TrustManager() {{
        public void checkServerTrusted(X509Certificate[] chain, String kind) throws CertificateException {{ {body} }}
    }}; }}"""
    assert [finding.cwe for finding in findings_in(tmp_path / "A.java", "java", text)] == [295] * accepts


@pytest.mark.parametrize(
    ("more", "kept"),
    [
        ("", ['"']),
        ('.replace("\\"", "&quot;")', ["'"]),
        ('.replace("\\"", "&#34;").replace("\'", "&#x27;")', []),
        ('.replace(other, "&#" + code + ";")', []),
    ],
)
def test_an_escaper_for_html_must_escape_both_quotes(tmp_path, more, kept):
    text = f"""class A {{ String toHtml(String text, String other, int code) {{
        return text.replace("&", "&amp;").replace("<", "&lt;"){more}; }} }}"""
    findings = findings_in(tmp_path / "A.java", "java", text)
    assert [finding.message.split("`")[5] for finding in findings] == kept


@pytest.mark.parametrize(
    ("tests", "last", "is_found"),
    [
        (9, "return find(0)->size;", True),
        (9, "find(0); return 0;", True),
        (3, "return find(0)->size;", False),
        (9, "kept = find(0); return 0;", False),
        (9, "struct item *one = find(0); return one ? one->size : 0;", False),
    ],
)
def test_a_result_that_nearly_all_other_callers_test_is_a_candidate(tmp_path, tests, last, is_found):
    text = "struct item { int size; } *kept, *table[9];\nstruct item *find(int key) { return table[key]; }\n"
    text += "".join(f"int has{n}(void) {{ if (!find({n})) return 0; return 2; }}\n" for n in range(tests))
    findings = findings_in(tmp_path / "a.c", "c", f"{text}int last(void) {{ {last} }}")
    assert [(finding.cwe, finding.trace[-1].function) for finding in findings] == [(252, "last")] * is_found
