"""The figures on real loops and programs, for update_docs.py."""

import numpy as np

from poem.experiment.scores import mean_interval

SLOW, SLOWER = np.log(1 / 1.1), np.log(1 / 1.05)


def _speedup(logs, digits):
    low, high = np.exp(mean_interval(logs, range(len(logs))))
    return {"speedup": f"{np.exp(logs.mean()):.{digits}f}", "95% interval": f"{low:.{digits}f} to {high:.{digits}f}"}


def loop_table(results):
    """From vectorize_loops.py."""

    def row(target, method):
        logs, best = (
            np.array(results[target]["log_speedups"][name], np.float64) for name in (method, "exhaustive search")
        )
        return {
            "target": target,
            "method": method,
            **_speedup(np.nan_to_num(logs), 3),
            "of the search's gain": f"{np.nansum(logs) / np.nansum(best):z.0%}",
            "loops changed": f"{np.isfinite(logs).sum()} of {len(logs)}",
            "slowed by over 5%": str((logs < SLOWER).sum()),
        }

    return [row(target, method) for target, found in results.items() for method in found["log_speedups"]]


def application_table(results):
    """From vectorize_programs.py."""

    def row(name, found):
        seconds, (by_poem, share), by_perf = found["seconds"], found["strict"]["hottest"][0], found["perf"][0][0]
        if not found["same_output"]:
            raise ValueError(f"the strict patch changed the output of {name}")
        return {
            "program": f"{name} {found['commit']}",
            **{
                mode: f"{seconds['original'] / seconds[mode]:.2f}" + " (no patch)" * (not found[mode]["changes"])
                for mode in ("strict", "reassociation")
            },
            "PGO": f"{seconds['before-pgo'] / seconds['pgo']:.2f}",
            "poem ran for": f"{max(found[mode]['seconds'] for mode in ('strict', 'reassociation'))} s",
            "hottest loop": f"`{by_poem}`, {share:.0%}",
            "by perf": "the same" if by_perf == by_poem else f"`{by_perf}`",
        }

    return [row(name, found) for name, found in results.items()]


def reshaping_table(results):
    """Each build of vectorize_kernels.py against the first."""
    kernels = list(results["kernels"].values())
    baseline, *others = kernels[0]["seconds"]

    def row(build):
        logs = np.log([kernel["seconds"][baseline] / kernel["seconds"][build] for kernel in kernels])
        compiler, is_patched, _ = build.partition(" with poem")
        changed = str(sum(not kernel["same_bytes"][compiler] for kernel in kernels)) if is_patched else "-"
        slowed = f"{(logs < SLOW).sum()} of {len(logs)}"
        return {"build": build, **_speedup(logs, 2), "slowed by over 10%": slowed, "bytes changed": changed}

    return list(map(row, others))
