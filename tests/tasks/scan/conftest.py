import pytest
from helpers.repositories import make
from helpers.scans import SOUND, TWICE


@pytest.fixture
def project(tmp_path):
    make(tmp_path, {"src/a.c": SOUND + TWICE})
    return tmp_path
