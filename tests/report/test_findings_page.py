"""The page of a scan, in a real browser."""

from pathlib import Path

import pytest
from helpers.repositories import make
from helpers.scans import ACROSS_FILES, SEVERAL, SOUND, TWICE

pytestmark = pytest.mark.xdist_group("browser")
MARKUP = "</script><img src=x onerror=alert(1)><!--"


@pytest.fixture
def show(cli, page):
    def scan(files, *options, anchor=""):
        make(".", files)
        cli("scan", ".", "-o", "findings.html", *options)
        page.goto(Path("findings.html").absolute().as_uri() + anchor)

    return scan


def visible(page, selector):
    return page.locator(f"{selector}:visible").all_text_contents()


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def test_findings_stand_by_severity_and_can_be_filtered(page, show):
    show(ACROSS_FILES | {"a.c": SEVERAL})
    assert (visible(page, "h2"), visible(page, "#count")) == (["high", "medium", "low"], ["4 of 4 shown"])
    page.get_by_label("high").uncheck()
    assert visible(page, "h2") == ["medium", "low"]
    page.get_by_label("Weakness").select_option("476")
    assert visible(page, ".place") == ["a.c:9, in several"]
    page.get_by_label("Weakness").select_option("")
    page.get_by_label("high").check()
    page.get_by_role("searchbox").fill("USER.c heap")
    assert visible(page, ".place") == ["drop.c:3, in drop"]
    link = page.locator(".finding:visible").get_attribute("id")
    page.get_by_role("searchbox").fill("nothing")
    assert visible(page, "#count") == ["0 of 4 shown"]
    page.evaluate("id => location.hash = id", link)
    page.locator(f"[id='{link}'] .step").first.wait_for()
    assert visible(page, "#count") == ["4 of 4 shown"]


def test_the_keyboard_follows_a_path_through_its_source(page, show):
    show(ACROSS_FILES | {"a.c": SEVERAL}, "--cwe", "415,401,590")
    for key in ("/", *"user.c", "Enter"):
        page.keyboard.press(key)
    assert "drop.c:3" in focused(page)
    assert visible(page, "h3") == ["user.c, in use", "drop.c, in drop"]
    assert visible(page, ".line.sink") == ["    free(text);"]
    count = len(visible(page, ".step"))
    for key, step in [("n", 1), ("n", 2), ("p", 1), ("p", 1), ("Tab", 2), *(("n", n) for n in range(3, count + 1))]:
        page.keyboard.press(key)
        assert focused(page).startswith(f"{step}/{count}")
    page.get_by_role("searchbox").fill("a.c")
    for key in ("Enter", "j"):
        page.keyboard.press(key)
    assert "CWE-401" in focused(page)
    page.keyboard.press("k")
    assert "CWE-415" in focused(page)


def test_users_text_stays_text_and_fits_a_narrow_screen(page, show):
    page.set_viewport_size({"width": 320, "height": 640})
    code = TWICE.replace("free(buffer);\n}", f"/* 😀\x1b{MARKUP} */ free(buffer); // {'x' * 5000}\n}}")
    show({f"<b>{'long' * 30}.c": code.replace("\n", "\r\n"), "<i>.c": "\0"})
    (line,) = visible(page, ".line.sink")
    assert MARKUP in line and len(line) < 500 and visible(page, ".line.sink mark") == ["free(buffer)"]
    page.get_by_text("Not scanned (1)").click()
    assert visible(page, ".place")[0].startswith("<b>long") and visible(page, "li")[0].startswith("<i>.c")
    assert page.locator("img, i").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_all_adds_what_is_not_flagged(page, show):
    show({"a.c": SOUND + TWICE + "// poem: ignore\n" + TWICE.replace("drop", "meant")}, "--all")
    page.get_by_label("new (1)").uncheck()
    assert visible(page, ".place") == ["a.c:21, in meant"]


def test_a_scan_without_findings_says_so(page, show):
    show({"a.c": SOUND})
    assert visible(page, "#count") == ["Nothing is flagged."] and not visible(page, "#filters")
    assert visible(page, "#summary") == ["0 findings in 1 function of 1 file"]
