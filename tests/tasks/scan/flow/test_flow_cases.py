import random
from pathlib import Path

import pytest
from helpers.expectations import failures_in

import poem
from poem.frontend.job import Job
from poem.tasks.scan.engine.run import analyse
from poem.tasks.scan.findings import DEFAULT_THRESHOLD

CASES = Path(__file__).parents[1] / "cases" / "flow"
PLACES = ("a", "b", "one.left", "one.right", "other.left", "items[0]", "items[1]")
HELPERS = """#include <stdlib.h>
struct pair { const char *left, *right; };
static const char *same(const char *text) { return text; }
static const char *second(const char *first, const char *text) { return text; }
"""


@pytest.mark.parametrize("language", ["c", "java"])
def test_values_are_followed_and_checks_respected(language):
    assert failures_in(CASES / language, {22, 78, 79, 89, 120, 129}) == {}


def shuffling(name, generator):
    """A function that moves one untrusted value about, and whether its command then holds it."""
    is_untrusted = dict.fromkeys(PLACES, False)
    lines = [f"void {name}(void) {{", "const char *a, *b, *items[2];", "struct pair one, other;"]
    lines += [f'{place} = "date";' for place in PLACES]
    for place in generator.sample(PLACES, 3):
        lines.append(f'{place} = getenv("QUERY_STRING");')
        is_untrusted[place] = True
    for _ in range(5):
        to, origin, other = generator.sample(PLACES, 3)
        ways = ["{0} = {1};", "{0} = same({1});", "{0} = second({2}, {1});", "if (1) {0} = {1}; else {0} = {2};"]
        lines.append(generator.choice(ways).format(to, origin, other))
        is_untrusted[to] = is_untrusted[origin]
    command = generator.choice(PLACES)
    return "\n".join([*lines, f"system({command});", "}"]), is_untrusted[command]


def test_a_command_is_flagged_exactly_if_the_value_ends_in_it(tmp_path):
    generator = random.Random(0)
    functions = {name: shuffling(name, generator) for name in (f"f{number}" for number in range(60))}
    (file := tmp_path / "moves.c").write_text(HELPERS + "\n".join(text for text, _ in functions.values()))
    findings = analyse([Job("c", str(file))]).findings
    flagged = {one.trace[-1].function for one in findings if one.cwe == 78 and one.score >= DEFAULT_THRESHOLD}
    assert flagged == {name for name, (_, is_untrusted) in functions.items() if is_untrusted}


def test_two_flaws_of_one_function_are_two_findings_and_one_call_is_one(tmp_path):
    (file := tmp_path / "greet.c").write_text(
        "#include <stdlib.h>\n#include <string.h>\nint greet(void) {\n    char user[8];\n"
        '    strcpy(user, getenv("LOGNAME"));\n    return system(getenv("QUERY_STRING"));\n}\n'
    )
    (function,) = poem.scan(file)
    assert [(one["cwe"], one["line"]) for one in function["findings"]] == [("CWE-78", 6), ("CWE-120", 5)]
