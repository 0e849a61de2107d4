"""The format that an output's name asks for."""

from pathlib import Path

from poem.errors import PoemError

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
    "model": (".poem", ".safetensors"),
}
_NEVER_WRITTEN = (
    *(".parquet", ".pq", ".arrow", ".feather", ".xlsx", ".xls", ".ods", ".db", ".sqlite"),
    *(".xml", ".yaml", ".yml", ".toml", ".gml", ".gexf", ".diff", ".patch"),
    *(".pdf", ".docx", ".svg", ".png", ".jpg", ".jpeg"),
    *(".npy", ".npz", ".h5", ".hdf5", ".pkl", ".pickle", ".pt", ".pth", ".onnx"),
    *(".gz", ".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"),
)
_OF_SOME_FORMAT = frozenset(_NEVER_WRITTEN).union(*_SUFFIXES.values())
ROW_FORMATS = ("json", "csv", "tsv")


def format_of(output: Path | None, default: str, *others: str) -> str:
    """A name such as `out` or `out.txt` says no format, and gets the default. A final `.gz` packs all but a model."""
    name = output.name.lower() if output else ""
    suffix = Path(name if default == "model" else name.removesuffix(".gz")).suffix
    written = {one: form for form in (default, *others) for one in _SUFFIXES.get(form, (".txt",))}
    if suffix not in written and suffix in _OF_SOME_FORMAT:
        raise PoemError(f"{output}: this command does not write {suffix}; it writes {', '.join(written)}")
    return written.get(suffix, default)


def check_folder_name(folder: Path | None) -> Path | None:
    if folder and folder.suffix.lower() in _OF_SOME_FORMAT and not folder.is_dir():
        raise PoemError(f"{folder} is named like a file, but this command writes a folder")
    return folder
