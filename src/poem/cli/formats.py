"""The format that an output's name asks for."""

from pathlib import Path

from poem.support.errors import PoemError, warn

_SUFFIXES = {
    "json": (".jsonl", ".ndjson", ".json"),
    "csv": (".csv",),
    "tsv": (".tsv",),
    "sarif": (".sarif",),
    "dot": (".dot", ".gv"),
    "graphml": (".graphml",),
    "html": (".html", ".htm"),
    "store": (".graphs",),
    "code": (".cl",),
}
_MODEL_SUFFIXES = (".poem", ".safetensors")
_NEVER_WRITTEN = (
    *(".parquet", ".pq", ".arrow", ".feather", ".xlsx", ".xls", ".ods", ".db", ".sqlite"),
    *(".xml", ".yaml", ".yml", ".toml", ".gml", ".gexf", ".diff", ".patch"),
    *(".pdf", ".docx", ".svg", ".png", ".jpg", ".jpeg"),
    *(".npy", ".npz", ".h5", ".hdf5", ".pkl", ".pickle", ".pt", ".pth", ".onnx"),
    *(".gz", ".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"),
)
_OF_SOME_FORMAT = frozenset(_NEVER_WRITTEN).union(_MODEL_SUFFIXES, *_SUFFIXES.values())
ROW_FORMATS = ("json", "csv", "tsv")


def format_of(output: Path | None, default: str, *others: str) -> str:
    """A name such as `out` or `out.txt` says no format, and gets the default. A final `.gz` packs it."""
    name = output.name.lower() if output else ""
    suffix = Path(name.removesuffix(".gz")).suffix
    written = {ending: form for form in (default, *others) for ending in _SUFFIXES.get(form, (".txt",))}
    if suffix not in written and suffix in _OF_SOME_FORMAT:
        raise PoemError(f"{output}: this command does not write {suffix}; it writes {', '.join(written)}")
    return written.get(suffix, default)


def check_model_name(model: Path) -> None:
    """Only a warning, here and for folders: scripts give such names, and poem opens what it wrote under any."""
    if model.suffix.lower() in _OF_SOME_FORMAT.difference(_MODEL_SUFFIXES):
        warn(f"{model} will be a .poem model, whatever its name says")


def check_folder_name(folder: Path | None) -> Path | None:
    if folder and folder.suffix.lower() in _OF_SOME_FORMAT and not folder.is_dir():
        warn(f"{folder} will be a folder, whatever its name says")
    return folder
