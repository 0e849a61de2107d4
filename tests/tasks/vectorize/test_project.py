import json
from pathlib import Path

import pytest

import poem
from poem.tasks.vectorize.project import Project


@pytest.fixture
def own_clang(tmp_path, monkeypatch):
    """Only its name is looked at."""
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "my tools" / "clang-99"
    path.parent.mkdir()
    path.touch(0o755)
    return str(path)


def executable():
    return Project(None, (), None, guard=False).compiler_for(Path("a.c")).executable


@pytest.mark.parametrize("words", ["'{}'", "ccache '{}' -target x86_64", "'./my tools/clang-99' -m64"])
def test_cc_may_hold_a_path_a_wrapper_and_flags(own_clang, monkeypatch, words):
    monkeypatch.setenv("CC", words.format(own_clang))
    assert executable() == own_clang


def test_gcc_with_flags_in_cc_brings_the_warning(own_clang, monkeypatch):
    monkeypatch.setenv("CC", "gcc -std=c11")
    with pytest.warns(poem.PoemWarning, match="builds with gcc"):
        assert executable() is None


def test_an_open_quote_in_cc_is_named(own_clang, monkeypatch):
    monkeypatch.setenv("CC", "'clang")
    with pytest.raises(poem.PoemError, match=r"cannot read \$CC"):
        executable()


def test_a_compilation_database_cannot_name_a_program_by_its_path(own_clang):
    entry = {"directory": ".", "file": "a.c", "arguments": [own_clang, "-O3", "a.c"]}
    Path("compile_commands.json").write_text(json.dumps([entry]))
    assert executable() is None


COLUMN_SUMS = """
void sums(double sum[restrict 512], double a[restrict 512][512]) {
    for (int x = 0; x < 512; x++)
        for (int y = 0; y < 512; y++)
            sum[x] += a[y][x] * a[y][x];
}
"""


@pytest.mark.parametrize(("cc", "warns"), [("gcc", True), ("gcc -ffp-contract=off", False), ("", False)])
def test_a_reshaped_nest_warns_that_gcc_may_fuse_it_otherwise(tmp_path, monkeypatch, recwarn, cc, warns):
    monkeypatch.setenv("CC", cc)
    (tmp_path / "a.c").write_text(COLUMN_SUMS)
    (loop,) = poem.vectorize(tmp_path / "a.c", restructure=True)
    assert loop["restructuring"]
    assert any("-ffp-contract=off" in str(warning.message) for warning in recwarn) == warns
