"""The page of graphs, in a real browser."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import poem
from poem.graph.union import parts_of, union
from poem.report.viewer import page as viewer
from poem.report.viewer.names import functions_in
from poem.report.viewer.sources import files_of
from poem.report.viewer.text import excerpt

pytestmark = pytest.mark.xdist_group("browser")

RELEASE = (Path(__file__).parents[2] / "examples" / "release.c").read_text()
MARKUP = """\ufeff// Grüße 😀 </script><img src=x onerror="document.title='ran'"> /*DATA*/\r
#define LIMIT 8\r
void free(void *);\r
void first(char *p, int n) {\r
    if (n) free(p);\r
    free(p);\r
}\r
char *second(void) { return "</script><b>bold</b>"; }\r
"""
CALLS = """int twice(int x) {
    return x + x;
}
int run(int input) {
    int scaled = input * 3;
    int result = twice(scaled);
    { int scaled = 0; result += scaled; }
    return elsewhere(result);
}
"""
ELSEWHERE = "int elsewhere(int given) {\n    return given;\n}\n"
LONG = "int sum(int n) {\n    int total = 0;\n" + "    if (n > 7) total += n;\n" * 60 + "    return total;\n}\n"


class Viewer:
    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def texts(self, selector):
        self.settle()
        return self.page.locator(selector).all_text_contents()

    def click(self, line, text):
        self.page.locator(f'[data-line="{line}"]').get_by_text(text, exact=True).first.click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def search(self, text):
        self.press("/")
        self.page.keyboard.insert_text(text)

    def lines(self, mark):
        self.settle()
        return self.page.locator(f"#source .line:has(.{mark})").evaluate_all("all => all.map(one => +one.dataset.line)")

    def selected(self):
        return "".join(self.texts("#source .selected")), *self.lines("selected")

    def scroll(self, pane):
        return self.page.locator(pane).evaluate("pane => [pane.scrollLeft, pane.scrollTop]")


@pytest.fixture
def show(page, cli):
    def open_page(files, *options, address=""):
        for name, text in files.items():
            Path(name).write_bytes(text.encode())
        assert cli("graph", *files, "-o", "page.html", *options).status == 0
        page.goto(Path("page.html").absolute().as_uri() + address)
        Viewer(page).settle()
        return Viewer(page)

    return open_page


def test_the_source_stays_text_on_its_lines_and_a_small_graph_is_whole(page, show):
    view, graph = show({"<b>.c": MARKUP}), poem.build_graph(MARKUP)
    assert view.texts("#source .line") == [*MARKUP[1:].splitlines(), ""]
    assert (page.title(), page.locator("img, #source b").count()) == ("<b>.c", 0)
    assert page.locator(".node").count() == len(graph)
    page.get_by_text("Relations", exact=True).click()
    for name in poem.RELATIONS:
        for on in (True, False):
            page.locator(f"#switch-{name}").set_checked(on)
            assert page.locator(f".edge.{name}").count() == on * len(graph.edges[name])
    assert all(" From " in text.replace("From", " From") for text in view.texts("#switches label:visible"))
    view.press("Escape")
    view.click(6, "p")
    assert view.selected() == ("p", 6)


@pytest.mark.parametrize("relations", ["paper", "extended"])
def test_syntax_and_its_instructions_mark_each_other(page, show, relations):
    view = show({"a.c": RELEASE}, "--relations", relations)
    view.click(8, "free")
    assert view.texts("#ir .selected text") == ["call void free"]
    view.click(7, "<")
    assert view.texts("#ir .selected text") == ["icmp slt i32", "br"]
    view.press("u", "u", "u")
    assert view.texts("#ir .selected text") == ["icmp slt i32", "br", "call void free"]
    page.locator("#ir .node", has_text="call void free").last.click()
    assert (view.selected(), view.texts("#ast .selected text")) == (("free(buffer)", 9), ["call_expression"])


@pytest.mark.skipif(not shutil.which("javac"), reason="javac is not on PATH")
def test_a_call_in_bytecode_is_found_on_its_line(page, show):
    view = show({"A.java": "class A {\n int g(int a) { return a; }\n int f(int b) { return g(b) * b; }\n}\n"})
    view.click(3, "g")
    assert view.texts("#ir .selected text") == ["call int function"]
    page.locator("#functions .entry").click()
    assert view.lines("selected") == [2]


def test_a_variable_is_named_and_all_its_uses_are_marked(show):
    view = show({"a.c": CALLS}, "--ir", "source")
    view.click(5, "scaled")
    assert view.texts("#selection > :is(code, span)") == ["scaled", "local variable, line 5", "use 1 of 2"]
    assert (view.lines("use"), view.texts("#ast .selected text")) == ([6], ["local scaled"])
    view.click(8, "result")
    assert view.lines("use") == [6, 7]
    view.press("n")
    assert view.selected() == ("result", 6)


@pytest.mark.parametrize("options", ["", "--per function", "--per program", "--per program --relations extended"])
def test_the_keyboard_follows_a_value_through_functions_and_files(page, show, options):
    view = show({"a.c": CALLS, "b.c": ELSEWHERE}, *options.split())
    view.search("input")
    view.press("Enter", "f", "f", "f")
    assert view.selected() == ("scaled", 6)
    page.locator("#forward .entry", has_text="int x").press("Enter")
    assert view.selected() == ("x", 1)
    view.press("f", "Enter", "f", "f", "f")
    assert view.selected() == ("result", 6)
    view.press("f", "f")
    page.locator("#forward .entry", has_text="given").press("Enter")
    assert (view.selected(), view.texts("#place")) == (("given", 1), ["b.c › elsewhere(int given)"])  # noqa: RUF001
    view.press("b")
    assert view.selected() == ("result", 8)


def test_an_extended_graph_follows_a_value_through_memory(show):
    code = "struct s { int a, b; };\nint f(struct s *p, int n) {\n p->a = n;\n p->b = 0;\n return p->a;\n}\n"
    view = show({"a.c": code}, "--relations", "extended")
    view.click(3, "n")
    view.press("f", "f")
    assert view.selected() == ("p->a", 5)


def test_a_long_function_shows_a_neighbourhood_that_unfolds_zooms_and_pans(page, show):
    view = show({"a.c": LONG}, "--ir", "source")
    view.search("total")
    view.press("Enter", "p", "p")
    assert (view.selected(), view.texts("#uses")) == (("total", 62), ["use 61 of 62"])
    assert len(view.texts(".node")) < 80 and page.locator(".edge.touching").count() < 30
    shown = len(view.texts("#ast .node"))
    page.locator("#ast .fold").last.click()
    assert len(view.texts("#ast .node")) > shown
    page.locator("#ast-pane .unfold").click()
    node = page.locator("#ast .selected text")
    node.evaluate("node => node.scrollIntoView({block: 'center'})")
    box = node.bounding_box()
    page.mouse.move(box["x"], box["y"])
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    page.wait_for_function("() => views[0].scale > 1")
    zoomed = node.bounding_box()
    assert zoomed["width"] > 1.1 * box["width"] and abs(zoomed["y"] - box["y"]) < 3
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + 100, steps=2)
    page.mouse.up()
    assert node.bounding_box()["y"] == pytest.approx(zoomed["y"] + 100, abs=2)
    before = view.scroll("#ast"), view.scroll("#source"), node.bounding_box()
    view.press("n", "n")
    page.go_back()
    page.go_back()
    page.get_by_text("use 61 of").wait_for()
    assert (view.scroll("#ast"), view.scroll("#source"), node.bounding_box()) == before


def test_the_search_tells_overloads_apart(page, show):
    code = "class A {\n int add(int a) { return a; }\n @Override int add(long b) { return 0; }\n int address;\n}\n"
    view = show({"a.c": CALLS, "A.java": code}, "--ir", "source")
    view.search("add")
    assert view.texts("#results code") == ["A.add(int a)", "A.add(long b)", "address"]
    view.press("ArrowDown", "Enter")
    assert (page.title(), view.lines("selected")) == ("A.java", [3])
    view.search("a.c")
    view.press("Enter")
    assert (page.title(), view.lines("selected")) == ("a.c", [])


def test_swifts_initialisers_and_accessors_are_functions_too():
    code = b"struct Box {\n init(side: Int) { }\n var area: Int { return 4 }\n}\n"
    (file,) = files_of(poem.build_graph(code, "swift", "source"), code)
    assert [(one.signature, one.line) for one in functions_in(file)] == [
        ("Box.init(side: Int)", 2),
        ("Box.area.get", 3),
    ]


def test_a_link_restores_the_view_and_the_keyboard_works_on_a_narrow_screen(page, show):
    page.set_viewport_size({"width": 340, "height": 640})
    graph = poem.build_graph(MARKUP, function="second")
    address = f"#graph=1&node={graph.labels.index('return')}&off=ASTChild"
    view = show({"a.c": MARKUP}, "--per", "function", address=address)
    assert view.selected() == ("return", 8) and not page.locator(".edge.ASTChild").count()
    view.press("1", "ArrowRight")
    assert "bold" in view.selected()[0] and not page.locator("#ast").is_visible()
    view.press("2", "ArrowLeft", "Enter")
    assert view.texts("#ast .selected text") == ["return_statement"] and page.locator("#ast").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_an_oversized_graph_costs_only_itself(page, show, cli, monkeypatch):
    monkeypatch.setattr(viewer, "MAX_GRAPH_NODES", 50)
    view = show({"a.c": CALLS, "b.c": ELSEWHERE})
    assert (page.title(), view.texts("#left-out summary")) == ("b.c", ["1 graph left out"])
    assert "left out a.c (" in cli("graph", ".", "-o", "page.html").err
    assert cli("graph", "a.c", "-o", "page.html").is_refusal("a.c", "--per function")


def test_an_ir_file_has_a_page_too(page, show):
    view = show({"a.ll": "define void @f() {\n ret void\n}\n"}, address="#graph=7&node=99&file=x")
    page.locator("#ir .node").click()
    assert view.texts("#selection code") == ["ret void"]


def test_a_stored_graph_shows_no_file_but_its_own(tmp_path):
    path = tmp_path / "a.c"
    path.write_text("int f(void) { return 1; } // a remark")
    (graph,) = poem.build_graphs(path, ir="source")
    assert "a remark" in poem.to_html(graph)
    path.write_text("// another file, with a remark")
    assert "a remark" not in poem.to_html(graph)


@given(
    st.lists(st.sampled_from(["é", "😀", "中", "\udcff", "\udce4\udcb8", "\x1b", "\u202e", "\r\n", "x"])).map("".join)
)
def test_spans_fit_the_text_whatever_stands_before_them(comment):
    source = f"/*{comment}*/ int f(void) {{ return 1234; }}".encode(errors="surrogateescape")
    graph = poem.build_graph(source, ir="source")
    text, _, spans = excerpt(graph, source)
    start, end = 2 * spans[graph.labels.index("1234")]
    assert text.encode("utf-16-le")[start:end].decode("utf-16-le") == "1234"


def test_a_program_comes_apart_into_its_files():
    graphs = [poem.build_graph(code, ir="source") for code in (CALLS, ELSEWHERE)]
    for graph, (part, _) in zip(graphs, parts_of(union(graphs)), strict=True):
        assert json.loads(poem.to_json(part)) | {"path": None} == json.loads(poem.to_json(graph))
