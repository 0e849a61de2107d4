"""Magni's way to a factor: double it while the features of the kernel, coarsened so far, say that more is better."""

from dataclasses import replace

import numpy as np

from poem.experiment.methods.magni import Magni
from poem.learn.samples import Floats, Samples
from poem.tasks.opencl.studies.published import COMPONENTS, Timed


def cascade(timed: Timed, components: Floats, seed: int) -> list[list[int]]:
    """(kernels, GPUs) places in FACTORS, with each kernel left out in turn."""
    kernels, factors = np.nonzero(np.isfinite(components).all(2))
    choices = np.zeros(timed.gains.shape[:2], int)
    for gpu, best in enumerate(np.nanargmax(timed.gains, 2).T):
        rows = (
            replace(timed.samples.rows[k], aux=tuple(components[k, f]), label=str(f < best[k]), group=timed.names[k])
            for k, f in zip(kernels, factors, strict=True)
        )
        versions = Samples(tuple(rows), COMPONENTS)
        for index in range(len(best)):
            predict = Magni().fit(versions.subset(np.flatnonzero(kernels != index)), seed)
            goes_on = predict(versions.subset(np.flatnonzero(kernels == index))).argmax(1)
            choices[index, gpu] = factors[kernels == index][np.cumprod(goes_on[:-1]).sum()]
    listed: list[list[int]] = choices.tolist()
    return listed
