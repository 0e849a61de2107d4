"""Prints the candidates of the check of bounds around the fixes in a project's history, as JSON lines.

    python benchmarks/scan/fixed_accesses.py CLONE

A candidate has the label 1 if a fix removes it, and else 0, which only means that no fix was seen. It reads the files
from git, and neither builds nor runs anything of the project.
"""

import json
import re
import sys
import zlib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from poem.frontend.job import Job
from poem.frontend.languages import grammar_of
from poem.program.c.include_folders import HeaderSearch
from poem.program.loading import load_program
from poem.tasks.scan.bounds.candidates import candidates
from poem.tasks.scan.bounds.checker import BOUNDS
from poem.tasks.scan.data.fix_messages import fix_messages
from poem.tasks.scan.data.function_changes import changes
from poem.tasks.scan.engine.checker import UnitContext
from poem.tasks.scan.engine.summarising import summaries_of
from poem.tasks.scan.files.targets import is_test_code
from poem.tasks.scan.library.lookup import Library
from poem.toolchain.git import git, read_blobs

WORDS = r"(buffer|heap|stack).over|over.?(read|run)|out.of.bound|\boob\b|bounds.check|length.check|invalid.(read|write)"
WORDS += r"|(past|beyond).(the.)?(end|buffer)|off.by.one|oss.?fuzz"
MOST_FIXES, MOST_FUNCTIONS, MOST_LINES = 40, 4, 80
HELPER = 500  # bytes; a function this short is kept for its callers' sake
ADDS_A_COMPARISON = re.compile(rb"^\+(?!\+\+|\s*(#|/?\*|//)).*[^<>-]([<>]=?|[!=]=)[^<>]", re.MULTILINE)
HEADERS = (".h", ".h.in", ".h.cmake")
GRAMMAR = grammar_of("c")


def fixes(clone):
    """Small ones that change a comparison, in an order that does not depend on their age."""
    for commit in sorted(fix_messages(clone, WORDS, "HEAD")):
        patch = git(clone, "show", "--format=", "-U0", commit, "--", "*.c")
        paths = [path.decode() for path in re.findall(rb"^--- a/(\S+\.c)$", patch, re.MULTILINE)]
        paths = [path for path in paths if not is_test_code(path)]
        if 0 < len(paths) <= 2 and patch.count(b"\n") <= MOST_LINES and ADDS_A_COMPARISON.search(patch):
            yield commit, paths


def write_headers(clone, commit, folder, written):
    listing = (entry.partition("\t") for entry in git(clone, "ls-tree", "-r", commit).decode().splitlines())
    blobs = {path: head.split()[2] for head, _, path in listing if path.endswith(HEADERS) and ".." not in path}
    new = {path: blob for path, blob in blobs.items() if written.get(path) != blob}
    contents = read_blobs(clone, new.values())
    for path in written.keys() - blobs.keys():
        (folder / path).unlink()
    for path, blob in new.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(contents.get(blob, b""))
    return blobs


def thinned(text, is_kept):
    """Without the other long functions, and with the same line numbers."""
    text = bytearray(text)
    for function in GRAMMAR.outline(bytes(text)).functions:
        if function.end - function.start > HELPER and not is_kept(function.name):
            own = bytes(text[function.start : function.end])
            text[function.start : function.end] = re.sub(rb"(?m)^(?!\s*#).+", lambda line: b" " * len(line[0]), own)
    return bytes(text)


def candidates_in(file, text):
    """Each with what identifies it across an edit."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text)
    job = Job("c", path=str(file), code=text.decode(errors="surrogateescape"), cache=False)
    job, _ = HeaderSearch([job]).completed(job)
    summaries = {}
    for unit in load_program([job], on_error=lambda _: None, alone=True).linked_units:
        summaries |= summaries_of(UnitContext(unit.load(), Library([]), {}), [BOUNDS]).summaries[BOUNDS.name]
    lines = text.decode(errors="replace").split("\n")
    for one in candidates(summaries):
        yield (one.summary.function, one.access.kind, "".join(lines[one.access.location.line - 1].split())), one


def rows_of(clone, commit, path, folder, is_new):
    old, new = (git(clone, "show", f"{side}:{path}").replace(b"\r\n", b"\n") for side in (f"{commit}^", commit))
    fixed = {was.function.name for was, now in changes(GRAMMAR, old, new) if was and now}
    if not 0 < len(fixed) <= MOST_FUNCTIONS:
        return

    def is_drawn(name):
        return name in fixed or (is_new and zlib.crc32(name.encode()) % 2 == 0)

    before = list(candidates_in(folder / path, thinned(old, is_drawn)))
    counts = Counter(key[0] for key, _ in before if key[0] in fixed)
    after = [key for key, _ in candidates_in(folder / path, thinned(new, fixed.__contains__))] if counts else []
    counts.subtract(key[0] for key in after)
    spans = GRAMMAR.outline(old).functions
    for key, one in before:
        start = one.access.location.start
        if span := next((span for span in spans if span.start <= start < span.end and is_drawn(span.name)), None):
            row = {"project": clone.name, "commit": commit, "path": path, "function": key[0], "text": key[2]}
            row |= {"label": int(counts[key[0]] > 0 and key not in after), "features": one.features._asdict()}
            line = one.access.location.line - old.count(b"\n", 0, span.start)
            yield row | {"code": old[span.start : span.end].decode(errors="replace"), "line": line}


def main(clone):
    rows, written, read = {}, {}, set()
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / ".git").mkdir()
        for _, (commit, paths) in zip(range(MOST_FIXES), fixes(clone), strict=False):
            written = write_headers(clone, commit, folder, written)
            for path in paths:
                for row in rows_of(clone, commit, path, folder, path not in read):
                    key = row["function"], row["text"], row["features"]["kind"]
                    rows[key] = max(rows.get(key, row), row, key=lambda one: one["label"])
                read.add(path)
    for row in rows.values():
        print(json.dumps(row))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
