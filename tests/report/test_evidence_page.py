"""The page of `explain`, in a real browser."""

import json
from pathlib import Path

import pytest

import poem
from poem.tasks.classify.demo import demo_rows

pytestmark = pytest.mark.xdist_group("browser")
MARKUP = "// </code><img src=x><b>"


def column(page, selector, name):
    return page.locator(selector).evaluate_all("(all, name) => all.map(one => one.dataset[name])", name)


def test_every_line_is_shaded_by_its_weight_and_stays_text(page, cli, trained):
    code = f"{MARKUP}\n{demo_rows(1)[0]['code'].strip()}"
    Path("t.jsonl").write_text(json.dumps({"id": "<i>", "code": code.replace("\n", "\r\n")}))
    assert cli("explain", trained, "t.jsonl", "--id", "id", "--top", 2, "-o", "why.html").status == 0
    (result,) = poem.explain(trained, "t.jsonl", top=1000)
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(Path("why.html").absolute().as_uri())
    assert page.locator(".source code").all_text_contents() == code.splitlines()
    assert page.locator("summary").text_content().startswith(f"row 1, id <i>: {result['prediction']} probability")
    assert page.locator("img, i").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= 320
    weights = {str(one["line"]): f"{one['weight']:.1%}" for one in result["evidence"] if one["weight"] >= 0.0005}
    shaded = ".source [data-weight]"
    assert dict(zip(column(page, shaded, "line"), column(page, shaded, "weight"), strict=True)) == weights
    assert column(page, "a.line", "line") == list(weights)[:2]
    page.locator("a.line").first.press("Enter")
    assert page.locator(":target").evaluate("line => getComputedStyle(line).backgroundColor").endswith(", 0.55)")


def test_a_function_shows_its_own_lines(page, cli, trained):
    Path("a.c").write_text("int f(void) { return 1; }\n\nvoid g(char *p) {\n    free(p);\n}\nint after;\n")
    cli("explain", trained, "a.c", "--per", "function", "--format", "html", "-o", "why.html")
    page.goto(Path("why.html").absolute().as_uri())
    assert column(page, "details:last-of-type .source .line", "line") == ["3", "4", "5"]
