"""Fuzzes one reader, and uses what it read. Anything but a result or a PoemError is a fault.

    pip install atheris
    python fuzz/readers.py TARGET -max_total_time=60

The targets are the keys of `TARGETS`; `classes` needs javac. Other options go to libFuzzer, which stops at the first
fault, hang or use of too much memory, and saves the input. Give that file in place of the options to run it again.
"""

import io
import json
import os
import sys
import tempfile
import warnings
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import atheris
import mutation
import numpy as np
import pyarrow.parquet
import torch
from mutation import as_json, as_lines

with atheris.instrument_imports(include=["poem"], exclude=["poem.frontend.syntax", "poem.nn"]):
    import poem
    from poem.experiment.results import read_results
    from poem.experiment.tables import cells, code_column, table
    from poem.frontend import compile_commands, job, project
    from poem.frontend.ir.routine import link
    from poem.frontend.java.jvm.route import read_classes
    from poem.graph import store
    from poem.learn import model_file
    from poem.learn.model import embeddings, probabilities, warn_of_mismatches
    from poem.learn.samples import Sample, Samples
    from poem.support.json_values import json_values
    from poem.tasks.opencl.measure import kernel_file
    from poem.tasks.scan.baseline import read_baseline
    from poem.tasks.scan.data import examples, layouts
    from poem.tasks.scan.detector.network import Detector, verdicts
    from poem.tasks.vectorize.measure import loop_file, loop_library
    from poem.tasks.vectorize.model.network import LoopNetwork, expected_gains
    from poem.toolchain import clang, javac

ROOT = Path(__file__).parents[1]
FIXTURES, EXAMPLES = ROOT / "tests" / "fixtures", ROOT / "examples"
LIMITS = ("-timeout=10", "-rss_limit_mb=2000", "-malloc_limit_mb=500", "-max_len=100000", "-print_final_stats=1")
CPU, SCRATCH = torch.device("cpu"), tempfile.TemporaryDirectory()
ROW = {
    "id": "01",
    "code": "int f(int a) {\n  return a;\n}",
    "label": 1,
    "size": "1,5",
    "language": "c",
    "cwe": "CWE-79",
}
ROW |= {"func": "void g() {}", "target": 0, "lines": "1 2", "path": "a.c", "source": "juliet", "pair": "p"}


def saved(content, name="input"):
    (path := Path(SCRATCH.name, name)).write_bytes(content)
    return path


def export(graph):
    json.loads(poem.to_json(graph))
    poem.to_dot(graph), poem.to_graphml(graph), poem.to_html(graph), store.to_bytes([graph])


def llvm(content):
    export(poem.build_graph(content, "llvm", timeout=5))


def classes(content):
    link(read_classes([content]))


def graphs(content):
    """JSON stands for a record's header and integers, which compression would keep from mutation."""
    with suppress(TypeError, ValueError, OverflowError):
        header, integers = as_json(content)
        deltas = np.diff(np.array(integers, "<i4"), prepend=np.int32(0))
        record = zlib.compress(as_lines([header]) + b"\n" + deltas.view(np.uint8).reshape(-1, 4).T.tobytes())
        content = store.to_bytes([])[:-4] + len(record).to_bytes(4, "little") + record + bytes(4)
    for graph in poem.load_graphs(saved(content)):
        export(graph)


def graph_seeds():
    yield (FIXTURES / "v1.graphs").read_bytes()
    for graph in (*poem.load_graphs(FIXTURES / "v1.graphs"), small_graph()):
        header, _, planes = zlib.decompress(store.encode_record(graph)).partition(b"\n")
        deltas = np.frombuffer(planes, np.uint8).reshape(4, -1).T.copy().view("<i4")
        yield as_lines([json.loads(header), deltas.cumsum().tolist()])


@cache
def small_graph():
    return poem.build_graph(ROW["code"], ir="source")


def models(content):
    """JSON stands for the header, and for each tensor's type, shape and first values. The checksum is made to fit."""
    path = saved(content)
    with suppress(Exception):
        header, described = as_json(content)
        tensors = {
            name: torch.from_numpy(np.resize(values, shape)).to(getattr(torch, type_))
            for name, (type_, shape, values) in described.items()
            if np.prod(shape, dtype=float) < 1e5
        }
        model_file.write_tensors(path, tensors, header)
    model = poem.load_model(path)
    json.dumps(poem.info(model))
    samples = Samples((Sample(small_graph(), "", {}, (1.0,) * len(model.aux_names)),), model.aux_names)
    warn_of_mismatches(model, samples)
    if isinstance(model.network, LoopNetwork):
        results = [*expected_gains(model, [samples.rows]), len(model.training["measured_on"]["target_cpu"])]
    else:
        results = [probabilities(model, samples, CPU), embeddings(model, samples, CPU)]
        assert len(set(model.classes)) == results[0].shape[1]
        model.network.line_weights(small_graph(), samples.rows[0].aux, 0)
    if isinstance(model.network, Detector):
        results += [one.score - model.training["threshold"] for one in verdicts(model.network, [small_graph()])]
    assert all(np.asarray(result).dtype.kind in "fi" for result in results)


def model_seeds():
    for path in FIXTURES.glob("*.poem"):
        tensors, header = model_file.read_tensors(path, model_file.FORMAT_VERSION)
        described = {
            name: [str(one.numpy().dtype), one.shape, one.flatten()[: 99 if "forest" in name else 2].tolist()]
            for name, one in tensors.items()
        }
        yield from (path.read_bytes(), as_lines([header, described]))


def databases(content):
    if entry := compile_commands.CompileCommands(saved(content)).entry_of(Path("/build/a.c")):
        words = (entry.compiler, *entry.flags, *entry.optimising_flags)
        assert not any(b"\0" in os.fsencode(word) for word in words)
        assert not any(word.startswith(("@", "-X", "-fplugin", "-o")) for word in words[1:])


def database_seeds():
    words = ["ccache", "cc", "-I", "a b", "-DA=1", "-std=c11", "-O3", "-Xclang", "-load", "-includea.h", "-c", "a.c"]
    for command in ({"arguments": words}, {"command": " ".join(f'"{word}"' for word in words)}):
        yield as_lines([[{"directory": "/build", "file": "a.c"} | command]])


def loops(content):
    measured = loop_file.read_measurements(saved(content))
    str(measured.conditions), measured.write(saved(b""))
    for loop in measured.results:
        hash(loop.program), loop.program.position, loop.program.source.encode(), loop.bound > 0
        loop_library.driver_source(loop.program)
        assert loop.error is not None or not np.isinf(loop.log_speedups()).any()


def kernels(content):
    measured = kernel_file.read_measurements(saved(content))
    (
        str(measured.conditions),
        list(kernel_file.launch_table(measured)),
        kernel_file.problems(measured),
        measured.write(saved(b"")),
    )
    hash(tuple(kernel.program for kernel in measured.results))


def launches(content):
    saved((EXAMPLES / "saxpy.cl").read_bytes(), "saxpy.cl")
    for program in kernel_file.read_programs(saved(content)):
        json.dumps([program.to_json(), *(kernel_file.launch_row(program, one) for one in program.launches())])


def results(content):
    [line["method"] + line["dataset"] for line in read_results(saved(content))["scores"]]


def tables(content):
    """Each input as every kind of table, through each use of one."""
    parquet = io.BytesIO()
    with suppress(Exception):
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(as_json(content)), parquet)
    forms = {"t.jsonl": content, "t.parquet": parquet.getvalue()} if content[:1] == b"{" else {"t.csv": content}
    maker = project.JobMaker(job.Job("c", ir="source"))
    for name, form in ({"t.parquet": content} if content.startswith(b"PAR1") else forms).items():
        read = table.read_table(path := saved(form, name), ROW)
        for use, *arguments in (
            (cells.names, read, "label"),
            (cells.weights, read, "size"),
            (cells.optional_numbers, read, "size"),
            (list, code_column.jobs_of(read, None, maker, None, None)),
            (list, code_column.jobs_of(read, "path", maker, None, None)),
            (layouts.import_rows, [path]),
            (examples.read_functions, [path]),
        ):
            with suppress(poem.PoemError):
                use(*arguments)


def table_seeds():
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([ROW]), parquet := io.BytesIO())
    yield from (parquet.getvalue(), as_lines([ROW, ROW | {"label": 0, "size": 2}]))
    for separator in ",;":
        yield "\r\n".join(separator.join(f'"{cell}"' for cell in row) for row in (ROW, ROW.values())).encode()


def fixtures(*names):
    return lambda: [as_lines([row for _, row in json_values(ROOT, (ROOT / name).read_text())]) for name in names]


def ir_seeds():
    return [clang.Clang("c").emit_llvm(path.read_bytes()) for path in EXAMPLES.glob("*.c")]


def class_seeds():
    return javac.compile_classes((EXAMPLES / "Lines.java").read_bytes(), None, (), 60)


TARGETS = {
    "llvm": (llvm, ir_seeds, mutation.of_words),
    "classes": (classes, class_seeds, None),
    "graphs": (graphs, graph_seeds, mutation.of_json),
    "models": (models, model_seeds, mutation.of_json),
    "databases": (databases, database_seeds, mutation.of_json),
    "loops": (loops, fixtures(FIXTURES / "v1.loops.jsonl"), mutation.of_json),
    "kernels": (kernels, fixtures(FIXTURES / "v1.kernels.jsonl"), mutation.of_json),
    "launches": (launches, fixtures(EXAMPLES / "saxpy.json"), mutation.of_json),
    "results": (results, fixtures(FIXTURES / "v1.results.json"), mutation.of_json),
    "baselines": (
        lambda content: read_baseline(saved(content)),
        fixtures(*FIXTURES.glob("v1.scan.*")),
        mutation.of_json,
    ),
    "tables": (tables, table_seeds, mutation.of_json),
}


def main(name, *options):
    use, seeds, mutate = TARGETS[name]
    (corpus := Path(SCRATCH.name, "corpus")).mkdir()
    for number, seed in enumerate(seeds()):
        (corpus / str(number)).write_bytes(seed)

    def run(content):
        with suppress(poem.PoemError):
            use(content)

    warnings.simplefilter("ignore")
    folders = [] if any(Path(option).is_file() for option in options) else [str(corpus)]
    atheris.Setup([sys.argv[0], *LIMITS, *folders, *options], run, **({"custom_mutator": mutate} if mutate else {}))
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
