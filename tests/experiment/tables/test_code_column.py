import pytest

import poem
from poem.experiment.tables.code_column import jobs_of
from poem.experiment.tables.table import read_table
from poem.frontend.job import Job
from poem.frontend.project import JobMaker


def job_of(column=None, default=None, **row):
    (job,) = jobs_of(read_table([row], ()), column, JobMaker(Job("c", ir="source")), None, default)
    return job


@pytest.mark.parametrize(
    ("row", "language"),
    [
        ({"code": "/* not a __kernel,\npublic domain */ int f();"}, "c"),
        ({"code": "__kernel void k() {}"}, "opencl"),
        ({"code": "class A {};", "language": "C++"}, "cpp"),
        ({"code": "class A {};", "path": "a.cc"}, "cpp"),
        ({"code": "int f() {}", "path": "src/A.java"}, "java"),
        ({"code": "int f() {}", "path": "a.c", "Language": " Swift"}, "swift"),
        ({"code": "int f() {}", "default": "java"}, "java"),
    ],
)
def test_the_language_of_a_row(row, language):
    job = job_of(**row)
    assert (job.language, job.code) == (language, row["code"])


@pytest.mark.parametrize("code", ["/** doc */ public int f() {}", "import a.B;\nclass A {}", "func f() {}"])
def test_java_and_swift_are_not_taken_for_c(code):
    with pytest.raises(poem.PoemError, match="row 1: this does not look like C"):
        job_of(code=code)


def test_a_column_of_file_names_is_read_as_paths_whatever_its_name():
    job = job_of("file", file="src/a.cl")
    assert (job.path, job.code, job.language) == ("src/a.cl", None, "opencl")


def test_what_is_no_code_is_pointed_out():
    with pytest.warns(poem.PoemWarning, match="row 1: code is 'N/A'"):
        job_of(code="N/A")
    with pytest.raises(poem.PoemError, match="source text or a path, not a list"):
        job_of(code=["int", "a"])


def test_the_label_cannot_be_an_input_in_another_spelling():
    with pytest.raises(poem.PoemError, match="is the label"):
        poem.train([{"code": "int a;", "label": 1}], aux="Label")


def test_a_path_may_have_backslashes():
    assert job_of(path=" .\\src\\a.c").path == "src/a.c"


@pytest.mark.parametrize(
    ("path", "cause"), [("a\0.c", "is not a path"), ("\ud800.c", "is not a path"), ("Total", "not one of")]
)
def test_what_is_no_path_names_its_row(path, cause):
    with pytest.raises(poem.PoemError, match=f"row 1: .*{cause}"):
        job_of(path=path)
