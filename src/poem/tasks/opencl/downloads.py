"""Downloading the published data sets, which poem may not ship."""

import http.client
import urllib.request
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from poem.catalogue import DataSet
from poem.support.errors import PoemError
from poem.support.files import checksum, prepare_output, write_atomically

_REPOSITORY = "ChrisCummins/paper-end2end-dl"
_ORIGIN = f"https://raw.githubusercontent.com/{_REPOSITORY}/df6fa690cbf18bdcab23f26c5832f36884f037b5/data"
_TERMS = (
    f"The files come from github.com/{_REPOSITORY}, which gives them no licence and asks users to "
    "contact its author. Do not pass on the data, or models trained on it, without permission."
)
_TIMEOUT = 60
_MAX_FILE_BYTES = 64 << 20


@dataclass(frozen=True)
class Published:
    url: str
    sha256: Mapping[str, str]  # by file name
    terms: str


DATA_SETS = {
    "devmap": Published(
        f"{_ORIGIN}/case-study-a",
        {
            "cgo17-amd.csv": "0076271192aa9a0a7c21aa9a637e34cd4460f8e21e756215dd23ffb2ae62dc62",
            "cgo17-nvidia.csv": "095c1ccef333e0a65e0e70b3ebde0aef851b61528ec46496a5d1687905abd099",
        },
        f"Measured by Cummins et al. (2017). {_TERMS}",
    ),
    "coarsening": Published(
        f"{_ORIGIN}/case-study-b",
        {
            "pact-2014-oracles.csv": "34f3ed943494bee8a030c5f8877ebcaa3d39a679154307f841e8c54e113005c1",
            "pact-2014-runtimes.csv": "a939931e48a98fab3bf2a76079e9233f16045be39b3046288a228de88329ecaf",
        },
        f"Measured by Magni et al. (2014). {_TERMS}",
    ),
}


def download(dataset: str, folder: Path, mirror: str | None) -> Iterator[Path]:
    """Yield each file once it is in `folder` with the right SHA-256. A file with another is never written."""
    data = DATA_SETS[dataset]
    for name, expected in data.sha256.items():
        path = prepare_output(folder / name)
        if not path.exists():
            url = f"{(mirror or data.url).rstrip('/')}/{name}"
            try:
                with urllib.request.urlopen(url, timeout=_TIMEOUT) as response:
                    content = response.read(_MAX_FILE_BYTES)
            except (OSError, ValueError, http.client.HTTPException) as error:
                raise PoemError(f"cannot download {url}: {getattr(error, 'reason', error)}") from error
            if checksum(content) != expected:
                raise PoemError(f"{url}: the download does not have the published SHA-256, and was not kept")
            write_atomically(path, content)
        elif checksum(path.read_bytes()) != expected:
            raise PoemError(f"{path} does not have the published SHA-256; move it away to download it again")
        yield path


DEVMAP, COARSENING = (
    DataSet(DATA_SETS[name].terms, partial(download, name), is_download=True) for name in ("devmap", "coarsening")
)


def published_file(path: Path, data_set: str) -> Path:
    if not path.exists():
        raise PoemError(f"{path}: no such file; `poem data {data_set}` downloads it")
    return path
