"""Training the models that scan for flaws."""

from poem.experiment.tables.inputs import Inputs, each_input
from poem.learn.model import Model
from poem.learn.model_file import save_model
from poem.learn.settings import check_run, choose_device
from poem.support.errors import OnError, warn
from poem.support.files import StrPath, resumable
from poem.tasks.scan.data.examples import read_functions, with_graphs
from poem.tasks.scan.detector.calibration import fit_scanner
from poem.tasks.scan.detector.training import DetectorSettings


def train_scanner(
    tables: Inputs,
    output: StrPath | None = None,
    *,
    validation: Inputs | None = None,
    language: str | None = None,
    steps: int = DetectorSettings.steps,
    seed: int = 0,
    device: str = "auto",
    jobs: int | None = None,
    on_error: OnError = warn,
) -> Model:
    """Train a model for `scan` on tables such as `poem import`, `mine` and `generate` write.

    Args:
        output: where to write the model. With it, an interrupted run resumes when it is started again.
        validation: tables from other projects. They calibrate the score and set the threshold.
        language: keep only this language's rows, and assume it where a row names none.
    """
    check_run("steps", steps, seed)
    tables, held = each_input(tables), [] if validation is None else each_input(validation)
    where, settings = choose_device(device), DetectorSettings(steps=steps, seed=seed)
    with resumable(output, "checkpoint", [*tables, *held]) as checkpoint:
        functions, held_functions = read_functions(tables, language), read_functions(held, language)
        examples = with_graphs(functions, jobs, on_error)
        held_examples = with_graphs(held_functions, jobs, on_error) if held else []
        model = fit_scanner(examples, held_examples, settings, where, checkpoint)
        if output is not None:
            save_model(model, output)
    return model
