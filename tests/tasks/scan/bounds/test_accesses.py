import pytest

from poem.frontend.job import Job
from poem.tasks.scan.bounds.checker import BOUNDS
from poem.tasks.scan.engine import registry, run
from poem.tasks.scan.findings import AUDIT_THRESHOLD, DEFAULT_THRESHOLD

HEAD = """#include <stdlib.h>
#include <string.h>
struct packet { unsigned char *data; size_t data_len; };
static unsigned word(const unsigned char *p) { return p[0] << 8 | p[1]; }
"""
SIZED = "int {}(const unsigned char *p, size_t len, char *out)"
# The weakness, a function with a hole, and what fills that in the flawed and in the safe version.
CASES = {
    "header": (125, SIZED, "if (len < $) return 0; return p[3];", "3", "4"),
    "callee": (125, SIZED, "if (len < $) return 0; return word(p + 2);", "3", "4"),
    "either": (125, SIZED, "if (!(len > $ && out)) return 0; return p[2];", "1", "2"),
    "loop": (125, SIZED, "for (size_t i = 0; $ < len; i += 2) *out += p[i + 1]; return 0;", "i", "i + 1"),
    "parsed_length": (
        125,
        SIZED,
        "if (len < 1) return 0; size_t n = p[0]; if (n $ len) return 0; memcpy(out, p + 1, n); return 1;",
        ">",
        ">=",
    ),
    "records": (
        125,
        SIZED,
        "while (len >= 2) { size_t n = p[1]; if (n + 2 > len) break; p += n + 2; len -= n + 2; } return $ ? *p : 0;",
        "out",
        "len",
    ),
    "remainder": (191, SIZED, "if (len < $) return 0; return p[0] + (len - 8);", "4", "8"),
    "backwards": (127, SIZED, "if (len < $) return 0; return p[len - 2];", "1", "2"),
    "end": (
        125,
        "int {}(const char *p, const char *end)",
        "while ($) p++; return 0;",
        "*p && p < end",
        "p < end && *p",
    ),
    "field": (125, "int {}(struct packet *in)", "return in->data_len > $ ? in->data[5] : 0;", "4", "5"),
    "allocation": (787, "char *{}(size_t n)", "char *s = malloc($); if (s) s[n] = 0; return s;", "n", "n + 1"),
    "array": (787, "void {}(unsigned i)", "static int seen[16]; if (i $ 16) seen[i] = 1;", "<=", "<"),
}


def scan(file, least_score=0):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "CHECKERS", [BOUNDS])
        return run.analyse([Job("c", str(file))], least_score=least_score).findings


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    file = tmp_path_factory.mktemp("bounds") / "parse.c"
    functions = (
        f"{head.format(f'{name}_{kind}')} {{\n{body.replace('$', filling)}\n}}\n".replace("; ", ";\n")
        for name, (_, head, body, *fillings) in CASES.items()
        for kind, filling in zip(("flawed", "safe"), fillings, strict=True)
    )
    file.write_text(HEAD + "".join(functions))
    return file


@pytest.fixture(scope="module")
def findings(source):
    return {finding.trace[-1].function: finding for finding in scan(source)}


@pytest.mark.parametrize("name", CASES)
def test_only_the_version_whose_check_falls_short_is_a_candidate(findings, name):
    assert findings[f"{name}_flawed"].cwe == CASES[name][0]
    assert f"{name}_safe" not in findings


def test_a_finding_shows_the_check_and_how_far_it_falls_short(findings):
    finding = findings["callee_flawed"]
    assert finding.message == "`word` uses 2 bytes at `p`, and the checks here let that go 1 byte past `len`"
    assert [step.note for step in finding.trace] == ["the last check against `len`", "`word` uses 2 bytes at `p`"]


def test_they_are_for_an_audit(source, findings):
    assert AUDIT_THRESHOLD <= findings["parsed_length_flawed"].score < DEFAULT_THRESHOLD
    assert scan(source, DEFAULT_THRESHOLD) == []
