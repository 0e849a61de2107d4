from pathlib import Path

from helpers.expectations import failures_in

from poem.frontend.job import Job
from poem.tasks.scan.engine.run import analyse


def test_memory_errors_are_told_from_their_fixes():
    assert failures_in(Path(__file__).parents[1] / "cases" / "memory") == {}


def test_a_rescan_sees_an_edit_to_a_callee_or_a_header_as_a_cold_scan_does(tmp_path):
    (header := tmp_path / "size.h").write_text("#define SIZE 4\nint slot(void);\n")
    (caller := tmp_path / "caller.c").write_text(
        '#include "size.h"\nint get(void) { int a[SIZE] = {0}; return a[slot()]; }'
    )
    (callee := tmp_path / "callee.c").write_text("int slot(void) { return 3; }")

    def findings(cache=True):
        return analyse([Job("c", str(file), cache=cache) for file in (caller, callee)]).findings

    assert findings() == []
    callee.write_text("int slot(void) { return 4; }")
    assert 126 in [finding.cwe for finding in findings()]
    assert findings() == findings(cache=False)
    header.write_text("#define SIZE 5\nint slot(void);\n")
    assert findings() == []
