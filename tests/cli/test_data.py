import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from poem.tasks.opencl import downloads

CONTENT = b"a,b\n1,2\n"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder behind a local server, from which `poem data devmap` now downloads."""
    folder = tmp_path / "served"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    checksums = {"one.csv": hashlib.sha256(CONTENT).hexdigest()}
    local = downloads.Published(
        f"http://127.0.0.1:{server.server_port}", checksums, downloads.DATA_SETS["devmap"].terms
    )
    monkeypatch.setitem(downloads.DATA_SETS, "devmap", local)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


def test_a_download_is_checked_kept_and_comes_with_its_terms(cli, served):
    (served / "one.csv").write_bytes(CONTENT)
    result = cli("data", "devmap")
    assert (result.status, Path("data/devmap/one.csv").read_bytes()) == (0, CONTENT)
    assert "no licence" in result.err
    (served / "one.csv").unlink()
    assert cli("data", "devmap").out == "data/devmap/one.csv\n"


@pytest.mark.parametrize(("content", "cause"), [(b"other", "SHA-256"), (None, "not found")])
def test_a_wrong_or_missing_file_is_not_kept(cli, served, content, cause):
    if content:
        (served / "one.csv").write_bytes(content)
    result = cli("data", "devmap", "-o", "here")
    assert result.status == 2
    assert cause in result.err.splitlines()[-1]
    assert not list(Path("here").iterdir())


def test_the_users_own_files_are_not_replaced(cli, served, tmp_path):
    for name, data_set in (("one.csv", "devmap"), ("train.csv", "demo")):
        Path(name).write_text("mine")
        assert (cli("data", data_set, "-o", ".").status, Path(name).read_text()) == (2, "mine")
