"""Choosing the network's settings for a table."""

from collections.abc import Sequence

from poem.experiment.splits import make_folds
from poem.experiment.tables.inputs import Inputs, each_input, labelled_samples, names_in
from poem.experiment.tables.loading import Columns
from poem.learn.model_file import save_model
from poem.learn.presets import settings_of
from poem.learn.settings import check_run, choose_device
from poem.learn.training import fit
from poem.support.errors import OnError, PoemError, warn
from poem.support.files import StrPath
from poem.support.outputs import resumable
from poem.tasks.classify.trials import Trial, chosen_settings, run_trials


def search(
    tables: Inputs,
    output: StrPath | None = None,
    *,
    trials: int = 20,
    code: str | None = None,
    label: str = "label",
    regression: bool = False,
    weight: str | None = None,
    aux: str | Sequence[str] = (),
    group: str | None = None,
    split_column: str | None = None,
    language: str | None = None,
    ir: str = "auto",
    flags: Sequence[str] = (),
    preset: StrPath = "default",
    epochs: int | None = None,
    seed: int = 0,
    device: str = "auto",
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[Trial]:
    """Try `rounds`, `width`, `learning_rate` and `batch_graphs` on validation rows. Gives the trials, best first.

    Args:
        output: where to write a model with the best settings. With it, an interrupted search resumes.
        split_column: a column of train, validation and test. The test rows are left out.
    """
    check_run("trials", trials, seed)
    usual, where, tables = settings_of(preset, epochs, seed), choose_device(device), each_input(tables)
    columns = Columns(code, label, names_in(aux), group, split_column, regression=regression, weight=weight)
    with resumable(output, "trials", tables) as store:
        samples = labelled_samples(tables, columns, language, ir, flags, jobs, on_error)
        if split_column:
            fold, *others = make_folds(samples, "column", 1, seed)
            if others:
                raise PoemError(f"{split_column} must hold train, test and perhaps validation, not the names of folds")
            samples = samples.subset(fold.train)
        lines = run_trials(samples, usual, trials, device, store)
        if output is not None:
            save_model(fit(samples, chosen_settings(usual, lines[0]), where), output)
    return lines
