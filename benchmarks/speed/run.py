"""poem's speed beside its peers, each pair in turn on this machine. It needs Linux, and an otherwise idle machine.

python benchmarks/speed/run.py --data data [--programl PYTHON] [--parts network,graphs] [--out FILE]
"""

import argparse
import json
from pathlib import Path

import commands
import graphs
import network
import torch

from poem.frontend.pool import core_count
from poem.support.machine import cpu_name

PARTS = {
    "network": network.figures,
    "graphs": graphs.figures,
    "commands": commands.figures,
    "corpus": commands.corpus_figures,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("data"), help="holds devmap and vulnerability")
    parser.add_argument("--programl", metavar="PYTHON", help="of an environment that has ProGraML")
    parser.add_argument("--parts", default=",".join(PARTS), help="default: %(default)s")
    parser.add_argument("--functions", type=int, default=230_000, help="in the large corpus")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    if unknown := set(options.parts.split(",")) - set(PARTS):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    hardware = cpu_name() if options.device == "cpu" else torch.cuda.get_device_name(options.device)
    result = {"hardware": hardware, "cores": core_count(), "torch": torch.__version__, "figures": []}
    for part in options.parts.split(","):
        for figure in PARTS[part](options):
            what, own, peer, theirs, unit = figure
            print(f"{what}: {own:.4g} {unit}; {peer}: {theirs:.4g} {unit}; ratio {theirs / own:.2f}", flush=True)
            result["figures"].append(figure._asdict())
    if options.out:
        options.out.write_text(json.dumps(result) + "\n")


if __name__ == "__main__":
    main()
