"""Building graphs in a warm process, beside ProGraML, bare Clang and bare tree-sitter."""

import contextlib
import json
import subprocess
from functools import partial
from pathlib import Path

import tree_sitter
import tree_sitter_c
from corpora import FUNCTIONS, functions
from timing import Figure, in_turn

import poem
from poem.tasks.opencl.studies import devmap
from poem.toolchain.clang import Clang

TWENTY_LINES = """int longest_run(const int *values, int count, int *start) {
    int best = 0;
    int length = 0;
    if (values == 0 || count <= 0)
        return -1;
    for (int i = 0; i < count; i++) {
        if (i > 0 && values[i] == values[i - 1] + 1) {
            length++;
        } else {
            length = 1;
        }
        if (length > best) {
            best = length;
            *start = i - length + 1;
        }
    }
    while (best > 100)
        best /= 2;
    return best;
}
"""
# With typed pointers, which both ProGraML's LLVM 10 and ours read.
SUM_IN_IR = """define i32 @sum{0}(i32* %values, i32 %count) {{
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ {0}, %entry ], [ %total, %loop ]
  %place = getelementptr i32, i32* %values, i32 %i
  %value = load i32, i32* %place
  %total = add i32 %sum, %value
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}}
"""


def figures(options):
    if options.programl:
        yield from _beside_programl(options.programl, 10 * options.repeats)
    kernels = list({row.job.code: None for row in devmap.load(options.data / "devmap", "amd", jobs=None)[0].rows})[::4]
    calls = {"own": partial(_build, kernels, "opencl", "auto"), "bare": partial(_compile, kernels)}
    times = in_turn(calls, options.repeats)
    yield Figure(f"graphs of {len(kernels)} kernels", times["own"], "one Clang call each", times["bare"])
    for name, count in FUNCTIONS.items():
        codes = [function.code for function in functions(options.data, name, count // 8)]
        times = in_turn({"own": partial(_build, codes, "c", "source"), "bare": partial(_walk, codes)}, options.repeats)
        yield Figure(f"the `source` route on {name}", times["own"], "tree-sitter's parse and walk", times["bare"])


def _beside_programl(python, repeats):
    command, pipe = [python, Path(__file__).with_name("programl_peer.py")], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as peer:

        def ask(request):
            print(json.dumps(request), file=peer.stdin, flush=True)
            assert int(peer.stdout.readline()) > 0

        cases = {"a 20-line C function": ("c", "c", TWENTY_LINES)}
        for count in (2, 200):
            cases[f"`.ll` of {10 * count} instructions"] = "ll", "llvm", "".join(map(SUM_IN_IR.format, range(count)))
        for name, (kind, language, text) in cases.items():
            own = partial(poem.build_graph, text, language, "compiler")
            times = in_turn({"own": own, "peer": partial(ask, {kind: text})}, repeats)
            yield Figure(f"the graph of {name}", times["own"], "ProGraML", times["peer"])


def _build(codes, language, route):
    for code in codes:
        poem.build_graph(code, language, route)


def _compile(kernels):
    for kernel in kernels:
        with contextlib.suppress(poem.CompileError):
            Clang("opencl").emit_llvm(kernel.encode())


def _walk(codes):
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_c.language()))
    for code in codes:
        cursor, kinds, is_inside = parser.parse(code.encode()).walk(), [], True
        while is_inside:
            kinds.append(cursor.node.type)
            if not cursor.goto_first_child():
                while is_inside and not cursor.goto_next_sibling():
                    is_inside = cursor.goto_parent()
