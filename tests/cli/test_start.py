import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "release.c"
SCRIPT = "import sys; from poem.cli.main import run; run(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"


def output_and_imports(*arguments):
    done = subprocess.run([sys.executable, "-c", SCRIPT, *arguments], capture_output=True, text=True, check=True)
    return done.stdout, set(done.stderr.splitlines()[-1].split())


def test_help_imports_no_large_library():
    output, imported = output_and_imports("--help")
    assert "vectorize" in output and not imported & {"numpy", "tree_sitter", "torch", "rich"}


def test_graphs_need_no_torch():
    output, imported = output_and_imports("graph", EXAMPLE)
    assert "ASTChild" in output and "torch" not in imported


def test_a_scan_needs_no_torch(tmp_path, monkeypatch):
    monkeypatch.setenv("POEM_CACHE_DIR", str(tmp_path))
    output, imported = output_and_imports("scan", EXAMPLE)
    assert "CWE-415" in output and "torch" not in imported


def test_loading_a_model_does_not_import_the_compiler_of_torch():
    program = "import poem, sys; [*map(poem.load_model, ['scan-c', 'vectorize'])]; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "torch" in modules and "torch._dynamo" not in modules
