"""The rivals of the coarsening study. Each gives (kernels, GPUs) places in FACTORS, with every kernel left out once."""

from dataclasses import replace

import numpy as np

from poem.baselines.magni import Magni
from poem.baselines.neural import Rival
from poem.data.samples import Floats, Samples
from poem.learn.gains import GainSettings
from poem.tasks.opencl.published import COMPONENTS, Timed, with_caps

NEURAL = ("deeptune", "inst2vec", "gnn-ast", "gnn-cdfg")


def transferred(rival: Rival, pretraining: Samples, timed: Timed, steps: int, seed: int) -> list[list[int]]:
    """As POEM is: from device mapping, and then on all gains of the four GPUs."""
    start, gains, choices = rival.pretrained(pretraining, seed), with_caps(timed.gains), []
    schedule = replace(rival.training, epochs=steps, learning_rate=GainSettings.learning_rate, validation_share=0)
    for index in range(len(gains)):
        others = np.delete(np.arange(len(gains)), index)
        predict = replace(rival, training=schedule).fit_gains(timed.samples.subset(others), gains[others], seed, start)
        choices.append(predict(timed.samples.subset([index]))[0].argmax(1).tolist())
    return choices


def cascade(timed: Timed, components: Floats, seed: int) -> list[list[int]]:
    """Magni's way: double the factor while the features of the kernel, coarsened so far, say that more is better."""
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
