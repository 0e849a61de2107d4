"""Cross-validating on the user's table."""

from collections.abc import Sequence
from pathlib import Path

from poem.experiment.methods.catalogue import Poem, columns_of, methods_for_table
from poem.experiment.page import write_report
from poem.experiment.run import Run
from poem.experiment.scores import ScoreLine
from poem.experiment.splits import SPLITS, make_folds, warn_of_duplicates, warn_of_split_groups
from poem.experiment.study import Layout
from poem.experiment.tables.inputs import Inputs, labelled_samples, names_in
from poem.experiment.tables.loading import Columns
from poem.learn.presets import settings_of
from poem.support.errors import OnError, PoemError, check_choice, recording_warnings, warn
from poem.support.files import StrPath


def evaluate(
    tables: Inputs,
    *,
    code: str | None = None,
    label: str = "label",
    regression: bool = False,
    weight: str | None = None,
    aux: str | Sequence[str] = (),
    group: str | None = None,
    id: str | None = None,
    line: str | None = None,
    split: str | None = None,
    split_column: str | None = None,
    folds: int = 10,
    methods: str | Sequence[str] = (),
    language: str | None = None,
    ir: str = "auto",
    relations: str = "paper",
    flags: Sequence[str] = (),
    preset: StrPath = "default",
    epochs: int | None = None,
    seed: int = 0,
    out: StrPath | None = None,
    device: str = "auto",
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[ScoreLine]:
    """Cross-validate POEM beside its controls. Gives each method's accuracy, F1, MCC and PR-AUC. See also `train`.

    Args:
        regression: the label is an amount. The figures are then its errors, R² and rank correlation.
        split: `random`, `grouped` (by `group`, or else by identical code) or `leave-one-group-out`.
            By default `grouped` if there is a `group`, and else `random`.
        split_column: a column of train, validation and test, or of fold names, in place of `split`.
        methods: some of `poem`, `majority`, `tokens` and, with `aux`, `no-code`, which are the default; or
            rivals and variants such as `deeptune` and `rgcn`. See docs/methods.md.
        out: a folder for `evaluate.json` and the report `evaluate.html`. With it, an interrupted run resumes.
    """
    if split_column and split not in (None, "column"):
        raise PoemError("give a split or a split column, not both")
    split = "column" if split_column else split or ("grouped" if group else "random")
    check_choice("split", split, SPLITS if split_column else SPLITS[:-1])
    network = Poem(settings_of(preset, epochs, seed), device)
    chosen = methods_for_table(names_in(methods), network, epochs, has_aux=bool(names_in(aux)), regression=regression)
    run = Run("evaluate", split, seed, device, jobs, None if out is None else Path(out, "evaluate.json"))

    columns = Columns(code, label, names_in(aux), group, split_column, id, columns_of(chosen), regression, weight, line)

    def leave_out(error: PoemError) -> None:
        run.review.left_out.append(str(error))
        on_error(error)

    with recording_warnings() as warned:
        samples = labelled_samples(tables, columns, language, ir, flags, jobs, leave_out, relations)
        divided = make_folds(samples, split, folds, seed)
        warn_of_split_groups(samples, divided)
        duplicates = warn_of_duplicates(samples, divided)
        dataset = ", ".join(Path(name).name for name in samples.tables)
        run.compare(dataset, samples, divided, chosen, lambda outcome: {"duplicates": duplicates}, with_labels=True)
    left_out = set(run.review.left_out)
    run.review.warnings += [text for text in dict.fromkeys(warned) if text not in left_out]
    run.facts |= {"warnings": run.review.warnings, "left_out": run.review.left_out}
    run.finish()
    if run.file:
        write_report(run.file.with_suffix(".html"), [(run.review, Layout())])
    run.store.clear()
    return run.review.lines
