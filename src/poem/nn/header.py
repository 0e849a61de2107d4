"""The JSON in a model file. docs/formats.md says what each key holds, and which kinds of model have it."""

from typing import Any, TypedDict


class TrainingRecord(TypedDict, total=False):
    poem: str
    rows: Any  # a count, or for a scanner, a count for each origin
    settings: dict[str, Any]  # the fields of its kind's dataclass
    skipped_rows: int
    routes_by_class: dict[str, dict[str, int]]
    epochs: int
    best_epoch: int
    final_epochs: int
    validation: dict[str, float] | None
    controls: dict[str, float]  # on the validation rows: their accuracy, or for amounts their loss
    transfer: bool
    threshold: float
    validation_rows: dict[str, int]
    loops: int
    real_loops: int
    programs: list[str]
    skipped_loops: int
    measured_on: dict[str, Any]


class Header(TypedDict, total=False):
    format: int
    kind: str
    classes: list[str]
    aux: list[str]
    languages: list[str]
    ir: str
    relations: str
    routes: list[str]
    front_end: int
    architecture: dict[str, Any]  # the fields of its kind's `Shape`
    training: TrainingRecord
    weaknesses: list[str]
    line: str
    scale: dict[str, Any]
    trees: int
    blend: dict[str, Any]
    words: list[str]
    pieces: list[str]
    counted_words: list[str]
