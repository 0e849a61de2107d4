import hashlib
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers.repositories import make

import poem
from poem.frontend.cache_folder import cache_entry, read_entry, write_entry

CONTENT = bytes(40_000)


@pytest.fixture(autouse=True)
def small_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("POEM_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("POEM_CACHE_MIB", "1")


def entry(number):
    return cache_entry(("graphs", "scans")[number % 2], hashlib.sha256(bytes(number)).hexdigest())


def size(folder):
    return sum(path.stat().st_size for path in folder.glob("*/*/*"))


def test_the_limit_holds_and_what_was_used_longest_ago_goes(tmp_path):
    for number in range(60):
        write_entry(entry(number), CONTENT)
        os.utime(entry(number), (number, number))
        assert read_entry(entry(0)) == CONTENT
        assert size(tmp_path) <= 1 << 20
    kept = [number for number in range(1, 60) if entry(number).exists()]
    assert kept == list(range(kept[0], 60))
    assert len(kept) >= 20


def test_a_cache_with_no_tally_is_trimmed_at_once_and_of_nothing_but_entries(tmp_path):
    for number in range(40):
        make(tmp_path, {entry(number): "0" * 64 + "\n" + "x" * 40_000})
    others = ["notes.txt", "graphs/plot.png", "graphs/ab/plot.png", "graphs/ab/" + "c" * 62, "own/ab/" + "c" * 62]
    abandoned, in_progress = (f"scans/ab/.{digit * 16}.partial" for digit in "01")
    make(tmp_path, dict.fromkeys([*others, abandoned, in_progress], "theirs"))
    for name in (*others, abandoned):
        os.utime(tmp_path / name, (1, 1))
    write_entry(entry(40), b"new")
    assert size(tmp_path) <= 1 << 20
    assert all((tmp_path / name).exists() for name in (*others, in_progress))
    assert not (tmp_path / abandoned).exists()


@pytest.mark.filterwarnings("error")
def test_writers_readers_and_trims_at_once(tmp_path):
    def use(number):
        write_entry(entry(number), CONTENT)
        return read_entry(entry(number // 2))

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(use, range(120))) == {CONTENT, None}
    assert size(tmp_path) <= 1.25 * (1 << 20)


def test_a_limit_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("POEM_CACHE_MIB", "2G")
    with pytest.warns(poem.PoemWarning, match="POEM_CACHE_MIB.*'2G'"):
        write_entry(entry(0), CONTENT)
