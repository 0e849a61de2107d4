import pytest

import poem

SEARCH = """import com.acme.web.WebRequest;
import com.acme.db.QuickStatement;
class Search {
    void find(WebRequest request, java.sql.Statement statement) throws Exception {
        statement.executeQuery("SELECT " + request.getParameter("name"));
    }
    void list(javax.servlet.ServletRequest request, QuickStatement statement) {
        statement.executeQuery("SELECT " + request.getParameter("name"));
    }
    void count(javax.servlet.ServletRequest request, com.acme.Cache cache) {
        cache.executeQuery("SELECT " + request.getParameter("name"));
    }
}
"""


def messages(path, **options):
    return {one["function"]: one["findings"][0]["message"] for one in poem.scan(path, **options)}


def test_a_guessed_source_or_sink_is_for_an_audit_and_says_that_it_is_a_guess(tmp_path):
    (tmp_path / "Search.java").write_text(SEARCH)
    found = messages(tmp_path, audit=True)
    assert found.keys() == {"find", "list"}
    assert "Request.getParameter`)" in found["find"].partition("a guess from its likeness to")[2]
    assert "(a guess from its likeness to `Statement.executeQuery`)" in found["list"]
    assert messages(tmp_path) == {}


def test_any_model_of_the_function_overrules_the_guess(tmp_path):
    (tmp_path / "Search.java").write_text(SEARCH)
    (tmp_path / "poem.toml").write_text(
        '[[flow]]\nfunction = "QuickStatement.executeQuery"\nfrom = []\n'
        '[[source]]\nfunction = "WebRequest.getParameter"\n'
    )
    found = messages(tmp_path, audit=True)
    assert found.keys() == {"find"}
    assert "guess" not in found["find"]


@pytest.mark.parametrize(("definition", "is_guessed"), [(";", True), ("{ return 0; }", False)])
def test_a_function_of_c_is_guessed_only_if_its_body_is_missing(tmp_path, definition, is_guessed):
    (tmp_path / "run.c").write_text(
        f"#include <stdlib.h>\nint os_system(const char *line) {definition}\n"
        'int run(void) { return os_system(getenv("QUERY_STRING")); }\n'
    )
    assert ("likeness to `system`" in messages(tmp_path, audit=True).get("run", "")) == is_guessed
