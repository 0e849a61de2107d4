import random

import pytest
from helpers.statements import check_form, statements_of

from poem.program.dump import type_text
from poem.program.lowering import lower_source
from poem.program.statements import Call
from poem.tasks.scan.engine.checker import UnitContext
from poem.tasks.scan.library.lookup import Library
from poem.tasks.scan.library.reading import included_entries, read_entries, read_tables
from poem.tasks.scan.library.receivers import resolve_receivers
from poem.tasks.scan.library.signatures import written_type

JAVA = Library(included_entries("java"))
SERVLET = """
import jakarta.servlet.http.*;
import java.util.*;
import io.vertx.ext.web.Router;
class A extends HttpServlet {{ void f(HttpServletRequest in, HttpServletResponse out, Router router) {{ {} }} }}
"""


def calls_in(code, language="java", library=JAVA):
    unit = lower_source(code.encode(), language, "a")
    resolve_receivers(unit, UnitContext(unit, library, {"supertypes A": ("jakarta.servlet.http.HttpServlet",)}).rules)
    for procedure in unit.procedures:
        check_form(procedure)
    return {one.callee: one for each in unit.procedures for one in statements_of(each) if isinstance(one, Call)}


@pytest.mark.parametrize(
    ("body", "callee"),
    [
        ('out.getWriter().println("a");', "java.io.PrintWriter.println"),
        ('in.getParameter("a").trim().split(",")[0].strip();', "java.lang.String.strip"),
        ('var writer = out.getWriter(); writer.print("a");', "java.io.PrintWriter.print"),
        ('var writer = out.getWriter(); Runnable later = () -> writer.print("a");', "java.io.PrintWriter.print"),
        ('(in == null ? in.getHeader("a") : in.getHeader("b")).trim();', "java.lang.String.trim"),
        ('(in.getHeader("a") + in.getHeader("b")).trim();', "java.lang.String.trim"),
        ("in.getCookies()[0].getValue();", "servlet.http.Cookie.getValue"),
        ("for (var cookie : in.getCookies()) cookie.getValue();", "servlet.http.Cookie.getValue"),
        ("Arrays.stream(in.getCookies()).forEach(cookie -> cookie.getValue());", "servlet.http.Cookie.getValue"),
        ("in.getParameterMap().forEach((name, values) -> values[0].trim());", "java.lang.String.trim"),
        ('getServletContext().getRealPath("a");', "servlet.ServletContext.getRealPath"),
        ('router.get("/").handler(it -> it.response().end());', "vertx.core.http.HttpServerResponse.end"),
        ('in.getAttribute("a").other();', "?.other"),
    ],
)
def test_a_call_is_named_by_its_receiver(body, callee):
    assert callee in calls_in(SERVLET.format(body))


def test_a_number_is_known_for_one():
    calls = calls_in(SERVLET.format('in.getHeader("a").length();'))
    assert type_text(calls["java.lang.String.length"].type) == "int"


def test_swift_fields_and_closures_get_their_types():
    text = """
    type = [
        { function = "Server.serve", passes = "Visit" },
        { field = "Visit.form", returns = "Form" },
        { field = "Files.shared", returns = "Files" },
    ]
    """
    library = Library(read_entries("poem.toml", text, read_tables("poem.toml", text)))
    code = (
        "func f(server: Server) { server.serve { visit in let form = visit.form; Files.shared.read(at: form.all()) } }"
    )
    assert {"Form.all()", "Files.read(at:)"} <= calls_in(code, "swift", library).keys()


@pytest.mark.parametrize(
    ("body", "callee"),
    [
        ("NSLog(a)", "NSLog(_:)"),
        ("Unheard(a)", "Unheard.init(_:)"),
        ("a.queryItems?.first(where: { $0.name == b })?.value?.isEven()", "String.isEven()"),
        ("CommandLine.arguments.dropFirst().forEach { $0.isEven() }", "String.isEven()"),
    ],
)
def test_a_swift_call_is_named_by_the_models(body, callee):
    assert callee in calls_in(f"func f() {{ {body} }}", "swift", Library(included_entries("swift")))


@pytest.mark.parametrize("text", ["int", "a.B[][]", "java.util.Map<a.B, java.util.List<int[]>>[]"])
def test_a_written_type_reads_back(text):
    assert type_text(written_type(text, "java")) == text


def test_a_garbled_type_is_one_of_its_names_or_none():
    pick = random.Random(0)
    for _ in range(300):
        text = " ".join(pick.choices(["A", "<", ">", "[]", "[", ",", "int"], k=pick.randint(0, 7)))
        assert type_text(written_type(text, "java")).startswith(("A", "int", "?"))
