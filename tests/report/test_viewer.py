"""The page, in a real browser."""

import pytest

import poem

pytestmark = pytest.mark.xdist_group("browser")

SOURCE = """// Grüße </script><img src=x onerror="document.title='ran'"> /*DATA*/\r
void free(void *);\r
void first(char *p, int n) {\r
    if (n) free(p);\r
    free(p);\r
}\r
char *second(void) { return "</script><b>bold</b>"; }\r
"""


@pytest.fixture
def open_page(page, cli, tmp_path):
    def show(*options, name="a.c", source=SOURCE):
        (tmp_path / name).write_bytes(source.encode())
        assert cli("graph", name, "--format", "html", "-o", "page.html", *options).status == 0
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return show


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_the_source_is_shown_as_text_with_every_node_and_edge(open_page):
    page, graph = open_page(), poem.build_graph(SOURCE)
    assert texts(page, "#source div") == [*SOURCE.splitlines(), ""]
    assert (page.title(), page.locator("img, b").count()) == ("a.c", 0)
    assert sorted(texts(page, ".node title")) == sorted(graph.labels)
    assert [page.locator(f"#{name} .edge").count() for name in poem.RELATIONS] == list(map(len, graph.edges.values()))


def test_a_click_on_the_source_marks_its_nodes_and_what_they_are_linked_to(open_page):
    page = open_page()
    page.locator('[data-line="5"] span', has_text="p").click()
    assert texts(page, ".node.selected text") == ["param", "call void free"]
    assert texts(page, '[data-line="4"] .related') == ["p"]


def test_a_click_on_a_node_marks_its_source(open_page):
    page = open_page()
    page.locator("#ast .node", has_text="if_statement").click()
    assert "".join(texts(page, "#source .selected")) == "if (n) free(p);"
    page.locator("#ir .node", has_text="call void free").last.click()
    assert texts(page, '[data-line="5"] .selected') == texts(page, "#source .selected") == ["free"]


def test_each_relation_has_a_switch(open_page):
    page = open_page()
    for name in poem.RELATIONS:
        for on in (True, False):
            page.locator(f"#switch-{name}").set_checked(on)
            assert page.evaluate(f"getComputedStyle(document.getElementById('{name}')).display != 'none'") == on


def test_each_function_keeps_its_line_numbers(open_page):
    page = open_page("--per", "function")
    page.select_option("#choice", label="a.c: second")
    assert texts(page, '[data-line="7"]') == texts(page, "#source div") == SOURCE.splitlines()[6:]


def test_a_program_shows_each_file_and_the_extended_relations(open_page, tmp_path):
    (tmp_path / "b.c").write_text(
        "void first(char *, int);\nvoid run(char *q, int k) {\n\n    if (k) first(q, 1);\n}\n"
    )
    page = open_page("b.c", "--per", "program", "--relations", "extended")
    assert texts(page, "#source h2") == ["a.c", "b.c"]
    assert texts(page, "#ast .node text").count("translation_unit") == page.locator("#TrueBranch .edge").count() == 2
    page.locator('[data-file="1"][data-line="4"] span', has_text="k").click()
    assert texts(page, "#source .selected") == ["k"]
    assert "TrueBranch → expression_statement, b.c, line 4" in texts(page, "#details")[0]
    assert "".join(texts(page, '[data-file="1"][data-line="4"] .related')) == "first(q, 1);"
    page.locator("#ir .node", has_text="call void first").click()
    assert texts(page, "#ast .related text") == ["call_expression"]
    page.locator("#switch-Origin").uncheck()
    assert texts(page, "#ast .related text") == []


def test_an_ir_file_has_a_page_too(open_page):
    page = open_page(name="a.ll", source="define void @f() {\n ret void\n}\n")
    page.locator("#ir .node").click()
    assert texts(page, "#details") == ["ret void"]


def test_a_stored_graph_shows_no_file_but_its_own(tmp_path):
    path = tmp_path / "a.c"
    path.write_text("int f(void) { return 1; } // a remark")
    (graph,) = poem.build_graphs(path, ir="source")
    assert "a remark" in poem.to_html(graph)
    path.write_text("// another file, with a remark")
    assert "a remark" not in poem.to_html(graph)
