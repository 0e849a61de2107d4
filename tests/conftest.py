import gc
import os
from unittest.mock import patch

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

# The tests run in one process for each core already.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["POCL_DEVICES"] = "basic pthread"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The libraries' objects live to the end, and each full collection would walk them all."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def warm_children():
    """Files are read by a few children that serve all tests. Gives the product's own way of asking a child."""
    from helpers.warm_children import WarmChild

    from poem.frontend import pool

    reply = pool._reply
    with patch.object(pool, "_reply", lambda child, job: reply(WarmChild(child), job)):
        yield reply


@pytest.fixture
def new_children(warm_children, monkeypatch):
    """Each run starts its own children, as in the product. For tests of crashes, caches and the like."""
    monkeypatch.setattr("poem.frontend.pool._reply", warm_children)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["POEM_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Runs a command line in `tmp_path`."""
    from helpers.command import run_poem

    monkeypatch.chdir(tmp_path)
    return lambda *arguments: run_poem(capfd, arguments)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The path of a model that tells the demo's three classes apart."""
    import poem
    from poem.tasks.classify.demo import demo_rows

    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent  # of this run, so that one process trains for all
    path = folder / "demo.poem"
    with FileLock(folder / "training.lock"):
        if not path.exists():
            poem.train(demo_rows(300), path, ir="source", epochs=20, device="cpu")
    return path
