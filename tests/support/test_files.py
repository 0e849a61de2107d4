"""A file that is overwritten stays the same file to its owner and under its other names."""

import errno
import os
import resource
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poem.support import files
from poem.support.files import write_atomically

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "out").write_bytes(b"old")
    return tmp_path / "out"


@given(st.binary(max_size=40), st.binary(max_size=40))
def test_a_hard_link_gets_the_new_content(old, new):
    with tempfile.TemporaryDirectory() as folder:
        one, other = Path(folder, "one"), Path(folder, "other")
        one.write_bytes(old)
        other.hardlink_to(one)
        write_atomically(one, new)
        assert (other.read_bytes(), len(list(Path(folder).iterdir()))) == (new, 2)


def test_a_disk_that_fills_up_during_a_write_in_place_leaves_the_old_content(path, monkeypatch):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_the_disk(*_):
        resource.setrlimit(resource.RLIMIT_FSIZE, (5, before[1]))
        return False

    monkeypatch.setattr(files, "_renamed", fill_the_disk)
    try:
        with pytest.raises(OSError, match="too large"):
            write_atomically(path, b"new and longer")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert path.read_bytes() == b"old"


@needs_root
@pytest.mark.parametrize("may_chown", [True, False])
def test_the_owner_and_mode_stay_and_the_time_moves(path, monkeypatch, may_chown):
    def refuse(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    os.chown(path, 1234, 5678)
    path.chmod(0o640)
    os.utime(path, (0, 0))
    if not may_chown:
        monkeypatch.setattr(os, "chown", refuse)
    write_atomically(path, b"new")
    status = path.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777, path.read_bytes()) == (1234, 5678, 0o640, b"new")
    assert status.st_mtime > 0


@pytest.mark.skipif(sys.platform != "linux", reason="Python has extended attributes only on Linux")
def test_extended_attributes_stay(path):
    try:
        os.setxattr(path, "user.note", b"kept")
    except OSError:
        pytest.skip("this file system has none")
    write_atomically(path, b"new")
    assert os.getxattr(path, "user.note") == b"kept"
