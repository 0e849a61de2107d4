"""One run of a case study, from its start to its result file."""

import time
from typing import Any

from poem.experiment.results import write_results
from poem.experiment.review import Review
from poem.experiment.setup import Setup
from poem.support.files import prepare_output


class Run:
    """The study fills in the attributes as it goes. See docs/formats.md for what the file makes of them."""

    def __init__(self, setup: Setup) -> None:
        self._start, self._setup = time.perf_counter(), setup
        self._result_file = prepare_output(setup.out / f"{setup.task}-{setup.split}.json")
        self.review = Review(setup.task)
        self.methods: dict[str, object] = {}  # each one's repr is recorded
        self.datasets: dict[str, Any] = {}  # each one's rows and predictions
        self.facts: dict[str, Any] = {"seed": setup.seed}

    def finish(self) -> Review:
        course = {"resumed_folds": self._setup.store.resumed, "seconds": round(time.perf_counter() - self._start)}
        write_results(self._result_file, self.review.lines, self.datasets, self.methods, **self.facts, **course)
        return self.review
