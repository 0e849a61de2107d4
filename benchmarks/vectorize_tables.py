"""The figures on real loops, for update_docs.py."""

import numpy as np

from poem.experiment.scores import mean_interval

SLOW = np.log(1 / 1.1)


def _gain(case, variant):
    return np.log(case["milliseconds"]["default"][1] / case["milliseconds"][variant][1])


def _speedup(logs, digits):
    low, high = np.exp(mean_interval(logs, range(len(logs))))
    return {
        "speedup": f"{np.exp(logs.mean()):.{digits}f}",
        "95% interval": f"{low:.2f} to {high:.2f}",
        "slowed by over 10%": f"{(logs < SLOW).sum()} of {len(logs)}",
    }


def _row(title, cases, variants):
    logs = np.array([_gain(case, variant) for case, variant in zip(cases, variants, strict=True)])
    changed = sum(variant in case["changed_output"] for case, variant in zip(cases, variants, strict=True))
    return {"method": title, **_speedup(logs, 3), "output changed": str(changed)}


def _settings(case):
    return [name for name in case["milliseconds"] if name[0].isdecimal()]


def _controls(cases, strict):
    """In strict mode, a pragma that changes a program's output is left out of it."""

    def allowed(case, name):
        return "default" if strict and name in case["changed_output"] else name

    def searched(case):
        names = ["default", *(allowed(case, name) for name in _settings(case))]
        return min(names, key=lambda name: case["milliseconds"][name][0])

    constant = max(_settings(cases[0]), key=lambda name: sum(_gain(case, allowed(case, name)) for case in cases))
    return [
        _row(f"best constant, {constant}", cases, [allowed(case, constant) for case in cases]),
        _row("exhaustive search", cases, list(map(searched, cases))),
    ]


def real_tables(results):
    loops = [case for case in results["cases"].values() if "predicted" in case]
    kernels = [case for case in results["cases"].values() if case["suite"] == "polybench"]
    of_loops = [
        _row("prediction", loops, [case["predicted"]["strict"] for case in loops]),
        _row("prediction with `--trip-count`", loops, [case["predicted"]["strict-told"] for case in loops]),
        *_controls(loops, strict=True),
    ]
    of_kernels = [
        {"mode": mode} | row
        for mode in ("strict", "reassociation")
        for row in (_row("prediction", kernels, [mode] * len(kernels)), *_controls(kernels, mode == "strict"))
    ]
    return {"vectorize-real": of_loops, "vectorize-polybench": of_kernels}


def reshaping_table(results):
    """Each build of vectorize_kernels.py against the first."""
    kernels = list(results["kernels"].values())
    baseline, *others = kernels[0]["seconds"]

    def row(build):
        logs = np.log([kernel["seconds"][baseline] / kernel["seconds"][build] for kernel in kernels])
        compiler, is_patched, _ = build.partition(" with poem")
        changed = str(sum(not kernel["same_bytes"][compiler] for kernel in kernels)) if is_patched else "-"
        return {"build": build, **_speedup(logs, 2), "bytes changed": changed}

    return list(map(row, others))
