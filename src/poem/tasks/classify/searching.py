"""Choosing the network's settings for a table with Optuna, on validation rows alone."""

import math
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypedDict, cast
from urllib.parse import quote

import optuna
from optuna.trial import FrozenTrial, TrialState

from poem.experiment.resuming import as_they_finish, key_of
from poem.experiment.splits import make_folds
from poem.experiment.tables.inputs import Inputs, each_input, labelled_samples, names_in
from poem.experiment.tables.loading import Columns
from poem.learn.model_file import save_model
from poem.learn.presets import settings_of
from poem.learn.samples import Samples
from poem.learn.settings import Settings, check_run, choose_device
from poem.learn.trainer import Diverged
from poem.learn.training import fit
from poem.learn.validation import hold_out
from poem.support.errors import OnError, PoemError, warn
from poem.support.files import StrPath, resumable
from poem.support.progress import progress

_WAVE = 4  # trials that know only of earlier waves, so that they may run at once and give the same


class Hyperparameters(TypedDict):
    rounds: int
    width: int
    learning_rate: float
    batch_graphs: int | None


class Trial(Hyperparameters):
    trial: int
    epochs: int
    pruned: bool
    validation_loss: float | None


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
    relations: str = "paper",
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
        samples = labelled_samples(tables, columns, language, ir, flags, jobs, on_error, relations)
        if split_column:
            fold, *others = make_folds(samples, "column", 1, seed)
            if others:
                raise PoemError(f"{split_column} must hold train, test and perhaps validation, not the names of folds")
            samples = samples.subset(fold.train)
        lines = run_trials(samples, usual, trials, device, store)
        if output is not None:
            save_model(fit(samples, chosen_settings(usual, lines[0]), where), output)
    return lines


def chosen_settings(usual: Settings, values: Hyperparameters) -> Settings:
    shape = replace(usual.architecture, rounds=values["rounds"], width=values["width"])
    return replace(
        usual, architecture=shape, learning_rate=values["learning_rate"], batch_graphs=values["batch_graphs"]
    )


def run_trials(samples: Samples, usual: Settings, count: int, device: str, store: Path | None) -> list[Trial]:
    """The best first. The first trial is `usual`, so the best is never worse on the validation rows."""
    train, held = hold_out(samples, usual.validation_share, usual.seed)
    if not held:
        raise PoemError("there are too few rows or groups to hold some out for validation")
    usual = replace(usual, batch_graphs=usual.graphs_in_a_batch(len({samples.rows[row].key for row in train})))
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with _storing_in(store):
        study = _open_study(store, key_of(samples.digest(), usual))
    done = {trial.user_attrs["number"]: trial for trial in study.trials}
    with progress("trials", len(set(range(count)) - set(done))) as advance:
        for start in range(0, count, _WAVE):
            earlier = [done[number] for number in range(start)]
            numbers = [number for number in range(start, min(start + _WAVE, count)) if number not in done]
            calls = [partial(_run_trial, number, earlier, samples, usual, device) for number in numbers]
            for trial in as_they_finish(calls, 1, gpu_calls=() if device == "cpu" else range(_WAVE)):
                with _storing_in(store):
                    study.add_trial(trial)
                done[trial.user_attrs["number"]] = trial
                advance("")
    lines: list[Trial] = [
        {
            "trial": number + 1,
            **cast(Hyperparameters, trial.params),
            "epochs": len(trial.intermediate_values),
            "pruned": trial.state == TrialState.PRUNED,
            "validation_loss": min(trial.intermediate_values.values(), default=None),
        }
        for number, trial in sorted(done.items())
    ]
    return sorted(lines, key=_rank)


def _rank(line: Trial) -> tuple[bool, float]:
    """A trial that diverged in its first epoch has no loss."""
    return line["pruned"], math.inf if line["validation_loss"] is None else line["validation_loss"]


@contextmanager
def _storing_in(store: Path | None) -> Iterator[None]:
    """SQLAlchemy and Optuna each wrap SQLite's error, such as that of a full disk."""
    try:
        yield
    except Exception as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, sqlite3.Error):
            cause = cause.__cause__
        if cause:
            raise PoemError(f"{store}: {cause}; if it is damaged, delete it to start anew") from error
        raise


def _open_study(store: Path | None, name: str) -> optuna.Study:
    """Other data or settings have another name, and so start anew."""
    storage = f"sqlite:///file:{quote(quote(str(store.absolute())))}?uri=true" if store else None
    return optuna.create_study(study_name=name, storage=storage, load_if_exists=True)


def _run_trial(
    number: int, earlier: Sequence[FrozenTrial], samples: Samples, usual: Settings, device: str
) -> FrozenTrial:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        sampler=optuna.samplers.TPESampler(n_startup_trials=_WAVE, seed=(usual.seed + number) % 2**32),
        pruner=optuna.pruners.MedianPruner(n_startup_trials=3, n_warmup_steps=8),
    )
    study.add_trials(earlier)
    values = vars(usual.architecture) | vars(usual)
    fixed = {name: values[name] for name in Hyperparameters.__annotations__ if number == 0}
    study.enqueue_trial(fixed, {"number": number})
    study.optimize(lambda trial: _loss(trial, samples, usual, device), n_trials=1)
    return study.trials[-1]


def _loss(trial: optuna.Trial, samples: Samples, usual: Settings, device: str) -> float:
    values: Hyperparameters = {
        "rounds": trial.suggest_int("rounds", 1, 8),
        "width": trial.suggest_int("width", 16, 128, log=True),
        "learning_rate": trial.suggest_float("learning_rate", 2e-4, 1e-2, log=True),
        "batch_graphs": trial.suggest_int("batch_graphs", 8, max(128, usual.batch_graphs or 0), log=True),
    }
    losses: list[float] = []

    def report(epoch: int, loss: float) -> None:
        losses.append(loss)
        trial.report(loss, epoch)
        if trial.should_prune():
            raise optuna.TrialPruned

    settings = replace(chosen_settings(usual, values), final_epochs=0, sparse=False, trees=0)
    try:
        fit(samples, settings, choose_device(device), on_epoch=report)
    except Diverged:
        raise optuna.TrialPruned from None
    return min(losses)
