from pathlib import Path

import pytest
from helpers.projects import callees, load_project, write_files

from poem.analysis.facts import flow_facts
from poem.program import loading
from poem.program.dump import procedure_text

JAVA = {
    "a/Box.java": """package a;
        public class Box { int left, right;
            public void put(Object o) { left = 1; }
            public void putRight() { right = 2; }
            public int left() { return left; } }""",
    "b/Use.java": """package b; import a.*;
        class Use { int use(Box box) { box.put("a"); box.putRight(); return box.left(); } }""",
    "b/Apart.java": "package b; class Apart { void f() {} }",
}
SWIFT = {
    "Box.swift": """class Box { var left: Int; var right: Int

            func put(_ n: Any) { left = 1 }
            func putRight() { right = 2 } }""",
    "Use.swift": """func use(box: Box) -> Int { box.put("a"); box.putRight(); return box.get() }
        extension Box { func get() -> Int { left } }""",
    "Apart.swift": "func f() {}",
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("POEM_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


@pytest.fixture
def load_again(monkeypatch):
    """Gives the names of the files that were lowered, after checking that a run with no cache agrees."""

    def load():
        lowered, replies = [], loading._replies

        def noting(jobs, *arguments, **options):
            lowered.extend(Path(job.path).stem for job in jobs)
            return replies(jobs, *arguments, alone=True)

        with monkeypatch.context() as patch:
            patch.setattr(loading, "_replies", noting)
            cached, names = load_project("."), sorted(lowered)
            cold = load_project(".", cache=False)
        assert [*map(procedure_text, cached.procedures.values())] == [*map(procedure_text, cold.procedures.values())]
        return names, cached

    return load


@pytest.mark.parametrize(("files", "load"), [(JAVA, ("Box", 5)), (SWIFT, ("Use", 2))], ids=["java", "swift"])
def test_a_store_reaches_the_load_of_its_own_field_across_methods_and_files(files, load):
    write_files(Path(), files)
    edges = [edge for edges in flow_facts(load_project(".")).edges.values() for edge in edges]
    texts = {
        tuple((Path(path).stem, line, Path(path).read_text()[start:end]) for path, (line, start, end) in edge[1:])
        for edge in edges
        if edge.relation == "Memory"
    }
    assert {source for source, target in texts if target == (*load, "left")} == {("Box", 3, "left")}


@pytest.mark.parametrize(
    ("files", "overload", "callee"),
    [
        (JAVA, "public void put(String s) {} public void putRight", "a.Box.put(java.lang.String)"),
        (SWIFT, "func put(_ s: String) {}\nfunc putRight", "Box.put(_:String)"),
    ],
    ids=["java", "swift"],
)
@pytest.mark.usefixtures("new_children")
def test_only_an_edit_to_a_declaration_lowers_its_users_again(load_again, files, overload, callee):
    write_files(Path(), files)
    load_project(".")
    box = Path(next(iter(files)))
    box.write_text(box.read_text().replace("left = 1", "left = 10 + right"))
    assert load_again()[0] == ["Box"]
    box.write_text(box.read_text().replace("public void putRight" if files is JAVA else "func putRight", overload))
    names, program = load_again()
    [use] = [procedure for procedure in program.procedures.values() if procedure.name == "use"]
    assert (names, callees(use)[0]) == (["Box", "Use"], callee)


def test_a_new_class_takes_the_place_of_an_imported_one(load_again):
    write_files(Path(), JAVA)
    load_project(".")
    write_files(Path(), {"b/Box.java": "package b; class Box { void put(String s) {} }"})
    assert callees(load_again()[1].procedures["b.Use.use(b.Box)"])[0] == "b.Box.put(java.lang.String)"


def test_of_two_classes_with_one_name_the_nearer_is_used():
    files = {f"{kind}/Util.java": f"class Util {{ static void f({kind} n) {{}} }}" for kind in ("int", "long")}
    write_files(Path(), files | {"long/Main.java": "class Main { void main() { Util.f(1); } }"})
    assert callees(load_project(".").procedures["Main.main()"]) == ["Util.f(long)"]
