"""The README's figures, for update_docs.py."""

from result_files import by_method, read
from vectorize_tables import application_table, loop_table, reshaping_table


def other_headlines():
    tasks = {
        "Whole programs, with `--restructure --verify`": _programs(),
        "Reshaped loop nests": _reshaping(),
        "Loop pragmas": _pragmas(),
        "CPU or GPU for an OpenCL kernel": _mapping(),
        "A device, from your own measurements": _own_devices(),
        "Merging OpenCL work-items (coarsening)": _coarsening(),
        "Speed on 2 CPU cores": _speed(),
    }
    return [{"Task": task, "Result": result} for task, result in tasks.items()]


def _reshaping():
    speedup = {row["build"]: row["speedup"] for row in reshaping_table(read("vectorize-kernels"))}
    return (
        f"PolyBench's kernels run {speedup['Clang 22 with poem']} times as fast as with `clang -O3`, with the same "
        f"results. Polly gets {speedup['Clang 19 and Polly']}."
    )


def speedup_headline():
    seconds = read("vectorize-programs")["darknet"]["seconds"]
    return (
        "A speedup: `poem vectorize --restructure --verify` finds the hot loops of darknet, a neural network library,\n"
        f"and reshapes its matrix products. It then runs {seconds['original'] / seconds['strict']:.2f} times as fast "
        "as with `clang -O3`, with the same output.\n"
    )


def _programs():
    rows = application_table(read("vectorize-programs"))
    gains = [f"{row['program'].split()[0]} {row['strict']}" for row in rows if "no patch" not in row["strict"]]
    return f"{len(gains)} of {len(rows)} applications get a patch. Speedups, with the same output: {', '.join(gains)}."


def _pragmas():
    rows = loop_table(read("vectorize-loops"))
    speedup = {row["method"]: float(row["speedup"]) for row in rows if row["target"] == rows[0]["target"]}
    predicted, measured = speedup["poem, with profiled trip counts"], speedup["poem's 4 best, measured"]
    return (
        f"Real loops run {predicted:.2f} times as fast as with `clang -O3` by prediction alone, and {measured:.2f} "
        f"times if the 4 best pragmas are measured. Trying them all gets {speedup['exhaustive search']:.2f}."
    )


def _mapping():
    def accuracy(split, method):
        return " and ".join(
            f"{by_method(f'devmap-{split}', platform)[method]['accuracy']:.1%}" for platform in ("amd", "nvidia")
        )

    return (
        f"{accuracy('random', 'poem')} right (AMD and NVIDIA) on the published split, where decision trees without the "
        f"network get {accuracy('random', 'graph-counts')}, and a model that sees no code "
        f"{accuracy('random', 'no-code')}. On an unseen benchmark suite, {accuracy('suite', 'poem')}."
    )


def _own_devices():
    lines = read("kernels")["real"]["scores"]
    return (
        f"With PoCL's two CPU devices, real kernels run {lines['poem']['speedup']:.2f} times as fast as on the best "
        f"fixed device. A perfect choice gets {lines['oracle']['speedup']:.2f}."
    )


def _coarsening():
    lines = by_method("coarsening-kernel", "all")
    return (
        f"Predicted factors make the {lines['poem']['rows']} published kernels {lines['poem']['speedup']:.2f} times "
        f"as fast. Always taking the factor 2 gets {lines['always-2']['speedup']:.2f}."
    )


def _speed():
    figures = read("speed")["figures"]
    gains = [one["theirs"] / one["own"] for one in figures if one["what"].startswith("an epoch on")]
    scan = read("scan-speed-c")
    return (
        f"A scan of {scan['lines']:,} lines of C takes {scan['cold']['seconds']:.0f} seconds. A training epoch is "
        f"{min(gains):.1f} to {max(gains):.1f} times as fast as the same network in PyTorch Geometric."
    )
