"""Tuning OpenCL kernels: a device and a coarsening factor for each."""

from poem.catalogue import Task

TASK = Task(
    commands={
        "coarsen": "commands:coarsen",
        "generate kernels": "commands:generate",
        "measure devices": "commands:devices",
        "measure kernels": "commands:kernels",
    },
    studies={"devmap": "studies.devmap:STUDY", "coarsening": "studies.coarsening:STUDY"},
    datasets={"devmap": "downloads:DEVMAP", "coarsening": "downloads:COARSENING"},
)
