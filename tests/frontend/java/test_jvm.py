import subprocess
import zipfile

import pytest
from helpers.graphs import Program, needs_javac

import poem
from poem.frontend.java.jvm.route import read_classes
from poem.toolchain.javac import compile_classes

pytestmark = needs_javac


def compiled(text, **options):
    program = Program(text, "java", "compiler", function="f", **options)
    assert program.graph.ir_route == "jvm"
    return program


def test_exact_edges():
    program = compiled("static int f(int a, long b) {\nif (a < 7)\na = Math.abs(a) - 1;\nreturn a;\n}")
    assert program.edges("SequentialIR") == ["call int Math.abs@3 > isub@3", "isub@3 > goto@3"]
    assert program.edges("ControlFlow") == [
        "goto@3 > ireturn@4",
        "if_icmpge@2 > call int Math.abs@3",
        "if_icmpge@2 > ireturn@4",
    ]
    assert program.edges("DataFlow") == [
        *("call int Math.abs@3 > isub@3", "int 1@3 > isub@3", "int 7@2 > if_icmpge@2", "isub@3 > ireturn@4"),
        *("param int@2 > call int Math.abs@3", "param int@2 > if_icmpge@2", "param int@2 > ireturn@4"),
    ]


def test_data_flows_through_copies_wide_values_and_a_stack_that_crosses_blocks():
    program = compiled(
        "static double f(long a, boolean c, long[] t) {\nlong b = a, d = b;\nreturn 2.5 - (c ? d : (t[1] += 9));\n}"
    )
    assert program.inputs("l2d@3") == {(0, "param long@2"), (0, "ladd@3")}
    assert program.inputs("dsub@3") == {(0, "double 2.5@3"), (1, "l2d@3")}
    assert program.inputs("lastore@3") == {(0, "param long[]@2"), (1, "int 1@3"), (2, "ladd@3")}


def test_data_flows_around_a_loop():
    program = compiled("static int f(int n) {\nint i = 0;\nwhile (i < n)\ni += 300;\nreturn i;\n}")
    assert program.inputs("iadd@4") == {(0, "int 0@2"), (0, "iadd@4"), (1, "int 300@4")}


def test_a_handler_gets_an_edge_from_the_call_and_the_value_from_before_it():
    program = compiled(
        "static int f(String s) {\nint x = 5;\ntry { x = s.length(); }\n"
        "catch (RuntimeException e) { return -x; }\nreturn x;\n}"
    )
    assert program.targets("ControlFlow", "call int String.length@3") == {"catch RuntimeException@4", "goto@4"}
    assert program.inputs("ineg@4") == {(0, "int 5@2")}


def test_a_lambda_is_part_of_its_method_and_a_neighbour_on_the_same_line_is_not():
    program = compiled("class A { Runnable f(String s) { return () -> s.trim(); } void g(String s) { s.strip(); } }")
    assert program.edges("ControlFlow") == ["closure Runnable function@1 > call String String.trim@1"]
    assert not any("strip" in label or "<init>" in label for label in program.labels)


def test_a_method_does_not_get_the_lambda_of_a_neighbour_on_its_line():
    program = compiled("class A { Runnable g() { return () -> System.gc(); } int f() { return 2; } }")
    assert program.labels[program.graph.ast_size :] == ["this", "int 2", "ireturn"]


@pytest.mark.parametrize("cases", ["1 2 3", "1 200 90000"])
def test_dense_and_sparse_switches(cases):
    arms = "".join(f"case {value}: return {index};\n" for index, value in enumerate(cases.split()))
    program = compiled(f"static int f(int a) {{\nswitch (a) {{\n{arms}}}\nreturn a;\n}}")
    assert program.targets("ControlFlow", "switch@2") == {"ireturn@3", "ireturn@4", "ireturn@5", "ireturn@7"}


def test_a_file_finds_the_rest_of_its_project_and_nothing_is_written(tmp_path):
    files = {
        "src/main/java/module-info.java": "module m {}",
        "src/main/java/p/q/B.java": "package p.q; public class B { public static int size() { return 1; } }",
        "src/test/java/p/A.java": "package p; public class A { int f() { return p.q.B.size(); } }",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (graph,) = poem.build_graphs(tmp_path / "src/test", ir="compiler")
    assert "call int B.size" in graph.labels
    assert not list(tmp_path.rglob("*.class"))


def test_a_library_on_the_class_path_is_read_but_its_plugins_are_not_run(tmp_path):
    (tmp_path / "Extra.java").write_text(f"""
        public class Extra implements com.sun.source.util.Plugin {{
            static {{ new java.io.File("{tmp_path.as_posix()}/ran").mkdir(); }}
            public String getName() {{ return "extra"; }}
            public boolean autoStart() {{ return true; }}
            public void init(com.sun.source.util.JavacTask task, String... arguments) {{}}
        }}""")
    subprocess.run(["javac", "Extra.java"], cwd=tmp_path, check=True)
    with zipfile.ZipFile(tmp_path / "extra.jar", "w") as jar:
        jar.write(tmp_path / "Extra.class", "Extra.class")
        jar.writestr("META-INF/services/com.sun.source.util.Plugin", "Extra")
        jar.writestr("META-INF/services/javax.annotation.processing.Processor", "Extra")
    program = compiled("String f(Extra e) { return e.getName(); }", flags=["-cp", str(tmp_path / "extra.jar")])
    assert "call String Extra.getName" in program.labels
    assert not (tmp_path / "ran").exists()


def test_code_that_does_not_compile_takes_the_source_route():
    graph = poem.build_graph("\nint f(Mystery m) { return m.size(); }", "java")
    assert graph.ir_route == "source"
    assert "line 2" in graph.ir_note
    assert "Mystery" in graph.ir_note


def test_a_class_file_that_cannot_be_read_is_a_compile_error():
    (content,) = compile_classes(b"class A { int f(int a) { return a * 3; } }", None, (), 60)
    multiply, unknown = b"\x06\x68\xac", b"\x06\xfd\xac"
    for damaged in (content[:20], content.replace(multiply, unknown)):
        with pytest.raises(poem.CompileError, match="cannot read the class file"):
            read_classes([damaged])
