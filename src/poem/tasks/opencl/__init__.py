"""Tuning OpenCL kernels: a device and a coarsening factor for each."""

from poem.catalogue import Task

TASK = Task(
    commands={
        "coarsen": "commands.coarsen:coarsen",
        "generate kernels": "commands.measure:generate",
        "measure devices": "commands.measure:devices",
        "measure kernels": "commands.measure:kernels",
    },
    studies={"devmap": "studies.devmap:STUDY", "coarsening": "studies.coarsening:STUDY"},
    datasets={"devmap": "downloads:DEVMAP", "coarsening": "downloads:COARSENING"},
)
