import os

import pytest
from hypothesis import HealthCheck, settings

# The tests run in one process for each core already.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["POCL_DEVICES"] = "basic pthread"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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

    path = tmp_path_factory.mktemp("model") / "demo.poem"
    poem.train(demo_rows(300), path, ir="source", epochs=20, device="cpu")
    return path
