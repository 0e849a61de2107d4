"""Small files in the shapes of the published ones."""

import csv
import json
from pathlib import Path
from random import Random

from poem.tasks.opencl.studies.published import COMPONENTS, GPUS

UPDATES = [f"kernel void update(global float *a) {{ a[get_global_id(0)] *= {n}; }}\n" for n in (2, 3, 5)]
WINDOWS = [
    f"kernel void window(global float *a, int n) {{ float sum = 0; while (n--) sum += sin(a[n]); a[{n}] = sum; }}\n"
    for n in (2, 3, 5)
]


def write_csv(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with Path(path).open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def write_devmap(folder, first_source=None):
    """The GPU is four times faster on large transfers. Each of 20 kernels has three rows."""
    random, rows = Random(0), []
    for index in range(60):
        large, source = index % 3 > 0, f"__kernel void A(__global int* a) {{ *a = {index // 3}; }}"
        rows.append(
            {"benchmark": f"suite{index % 2}-k{index // 3}", "src": source}
            | {name: random.randint(1, 9) for name in ("comp", "rational", "mem", "localmem", "coalesced", "atomic")}
            | {"transfer": 10**9 if large else 10, "wgsize": 64, "oracle": "GPU" if large else "CPU"}
            | {"runtime_cpu": 4 if large else 1, "runtime_gpu": 1 if large else 8}
        )
    rows[0]["src"] = first_source or rows[0]["src"]
    for platform in ("amd", "nvidia"):
        write_csv(Path(folder, f"cgo17-{platform}.csv"), rows)


def write_coarsening(folder):
    """Updates gain 2 from the factor 4, and windows lose from any. One time is missing."""
    rows = [
        {"kernel": f"k{number}", "cf": factor, "src": code}
        | {f"runtime_{gpu}": time for gpu in GPUS.values()}
        | dict.fromkeys(COMPONENTS, 8 * (code in WINDOWS) + factor)
        for number, code in enumerate(UPDATES + WINDOWS)
        for factor, time in zip((1, 2, 4), (8, 8, 4) if code in UPDATES else (8, 16, 32), strict=True)
    ]
    rows[-1]["runtime_Fermi"] = ""
    write_csv(Path(folder, "pact-2014-runtimes.csv"), rows)


def flaw_twins(groups):
    """`burn` is the flaw, on line 3."""
    return [
        {"id": f"{number}/{label}", "language": "c", "label": label, "cwe": "CWE-121", "group": f"g{number}"}
        | {"pair": f"p{number}", "code": f"void f(char *p) {{\n  step{number}(p);\n  {call}(p);\n  end(p);\n}}"}
        for number in groups
        for label, call in ((1, "burn"), (0, "keep"))
    ]


def write_jsonl(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("\n".join(map(json.dumps, rows)))
