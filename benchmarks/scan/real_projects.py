"""What the benchmarks of real flaws share: the split by project, a commit's code, and stored scans of it.

They read a project's files from git, and neither build nor run anything of it.
"""

import argparse
import hashlib
import json
import os
import platform
import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np

import poem
from poem.experiment.scores import mean_interval
from poem.frontend.cache import package_digest
from poem.support.errors import PoemError
from poem.tasks.scan.files.targets import is_test_code
from poem.tasks.scan.findings import AUDIT_THRESHOLD, DEFAULT_THRESHOLD
from poem.tasks.scan.options import Options
from poem.tasks.scan.report.lines import json_lines
from poem.tasks.scan.scan import run_scan
from poem.tasks.scan.settings import find_project
from poem.toolchain.git import git, read_blobs

SETTINGS = {"default": DEFAULT_THRESHOLD, "audit": AUDIT_THRESHOLD}
SPLITS = ("train", "test")
# These are kept for judging releases.
RESERVED = """
    libpng libtiff libsndfile jspwiki rocketmq shiro xwiki-commons dspace spark vertx-web spring-cloud-config
    esapi-java-legacy plexus-archiver plexus-utils yamcs zt-zip
""".split()
_SUFFIXES = {"java": (".java",), "c": (".c", ".h", ".h.in", ".h.cmake", ".inc", ".inl", ".def")}
_SYMBOLIC_LINK = b"120000"


def split_of(project):
    return "test" if int(hashlib.sha256(project.encode()).hexdigest(), 16) % 3 == 0 else "train"


class Snapshot(NamedTuple):
    """A project's source files in one language at one commit, without its tests."""

    clone: Path
    commit: str
    language: str

    @property
    def project(self):
        return self.clone.name

    def files(self):
        """The object and size of each, by path. There are none if the clone lacks the commit."""
        try:
            listing = git(self.clone, "ls-tree", "-r", "-l", "-z", self.commit)
        except PoemError:
            return {}
        entries = (entry.partition(b"\t") for entry in listing.split(b"\0")[:-1])
        named = ((os.fsdecode(path), head.split()) for head, _, path in entries)
        return {
            path: (blob.decode(), int(size))
            for path, (mode, _, blob, size) in named
            if path.endswith(_SUFFIXES[self.language]) and not is_test_code(path) and ".." not in path.split("/")
            if mode != _SYMBOLIC_LINK and size.isdigit()
        }

    def size(self):
        return sum(size for _, size in self.files().values())

    def export(self, folder):
        shutil.rmtree(folder, ignore_errors=True)
        files = self.files()
        contents = read_blobs(self.clone, (blob for blob, _ in files.values()))
        for path, (blob, _) in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(contents[blob])
        return folder


class Store:
    """One JSON file for each tool and snapshot, so that a run resumes and other thresholds need no new scan."""

    def __init__(self, options):
        self._folder, self._keeps = options.work.resolve(), options.keep
        self.version = package_digest().hex()[:12]

    def scan(self, snapshot):
        return self.result("poem", snapshot, _scan, self.version)

    def result(self, tool, snapshot, run, version):
        place = self._folder / split_of(snapshot.project) / snapshot.project
        file = place / f"{tool}-{snapshot.commit[:12]}.json"
        if file.exists() and ((stored := json.loads(file.read_text()))["version"] == version or self._keeps):
            return stored
        code = snapshot.export(place / "code")  # one path for all commits, so that the cache knows unchanged files
        start = _cpu_seconds()
        result = run(code) | {"version": version, "cpu_seconds": round(_cpu_seconds() - start, 1)}
        file.with_suffix(".part").write_text(json.dumps(result))
        file.with_suffix(".part").replace(file)
        return result


def _scan(folder):
    """Every candidate reaches a threshold of 0."""
    scan = run_scan([folder], Options(threshold=0, jobs=1), find_project([folder]), lambda _: None)
    findings = [
        one | {"cwe": int(one["cwe"].removeprefix("CWE-"))}
        for function in json_lines(scan, every=False)
        for one in function["findings"]
    ]
    return {"functions": len(scan.functions), "not_scanned": scan.failures, "findings": findings}


def _cpu_seconds():
    return sum(os.times()[:4])


def argument_parser(description, most):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="a checkout of the data set")
    parser.add_argument("clones", type=Path, help="git clones, each named as its repository in lower case")
    parser.add_argument("work", type=Path, help="a folder for the exported code and the stored scans")
    parser.add_argument("--split", choices=SPLITS, help="only these projects")
    parser.add_argument("--project", action="append", help="only this one; can be repeated")
    parser.add_argument("--most", type=int, default=most, help="how many cases to take, the smallest first")
    parser.add_argument("--keep", action="store_true", help="use stored scans even if poem has changed since")
    parser.add_argument("--export", action="store_true", help="write out and list the training cases; scan nothing")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    return parser


def is_wanted(project, options):
    split = "train" if options.export else options.split
    return split in (None, split_of(project)) and project in (options.project or [project])


def share_found(rows, tool):
    """With the 95% interval when whole projects are drawn."""
    found = np.array([row[tool]["found"] for row in rows], float)
    return {"found": int(found.sum()), "interval": mean_interval(found, [row["project"] for row in rows])}


def report(rows, figures_of, **more):
    """Training and test projects apart, and together."""
    parts = {split: [row for row in rows if row["split"] == split] for split in SPLITS}
    figures = {name: figures_of(part) for name, part in (parts | {"all": rows}).items() if part}
    for name, figure in figures.items():
        print(name, figure)
    versions = {"poem": poem.__version__, "python": platform.python_version(), "cpu": platform.machine()}
    return {"versions": versions, "thresholds": SETTINGS, "figures": figures, **more, "rows": rows}
