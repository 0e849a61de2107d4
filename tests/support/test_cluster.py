import json
import os
import secrets
import signal
import socket
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import poem
from poem.experiment.methods.catalogue import Poem
from poem.experiment.resuming import FoldStore
from poem.experiment.run import Run
from poem.experiment.splits import make_folds
from poem.experiment.tables.inputs import labelled_samples
from poem.experiment.tables.loading import Columns
from poem.learn.settings import Settings
from poem.tasks.classify.demo import demo_rows

pytestmark = [pytest.mark.xdist_group("ray"), pytest.mark.usefixtures("new_children")]
EXAMPLES = Path(__file__).parents[2] / "examples"
TWO_NODES = """
import sys
from ray.cluster_utils import Cluster
cluster = Cluster()
for _ in range(2):
    cluster.add_node(num_cpus=1, num_gpus=1, include_dashboard=False)
print("address", cluster.address, flush=True)
sys.stdin.read()
cluster.shutdown()
"""
ON_LOOPBACK = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    # Without this file, Ray asks the clouds' metadata servers where it is, even with its statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ON_LOOPBACK.items():
            patch.setenv(name, value)
        environment = os.environ | {"HOME": str(home), "POEM_CACHE_DIR": str(home / "cache")}
        command, pipe = [sys.executable, "-c", TWO_NODES], subprocess.PIPE
        with subprocess.Popen(command, cwd=home, env=environment, stdin=pipe, stdout=pipe, text=True) as nodes:
            found = next(line.split()[1] for line in nodes.stdout if line.startswith("address"))
            assert found.startswith("127.0.0.1:")
            yield found, home / "cache"
            nodes.communicate()


@pytest.mark.slow
def test_graphs_match_and_are_built_by_the_nodes(cli, address):
    Path("a.c").write_bytes((EXAMPLES / "release.c").read_bytes())
    Path("empty.c").touch()
    command = ("graph", "a.c", "empty.c", EXAMPLES / "saxpy.cl")
    assert cli(*command, "--ray", address[0]) == cli(*command)
    assert len([path for path in address[1].rglob("graphs/*/*") if path.is_file()]) == 2


@pytest.mark.slow
def test_folds_and_trials_match(cli, address):
    Path("t.jsonl").write_text("".join(json.dumps(row) + "\n" for row in demo_rows(30)))
    common = ("t.jsonl", "--ir", "source", "--epochs", "2", "--format", "json", "--device", "cpu")
    for command in (("evaluate", *common, "--folds", "3"), ("search", *common, "-o", "m.poem", "--trials", "6")):
        remote, local = cli(*command, "--ray", address[0]).lines, cli(*command).lines
        assert local and [line | {"seconds": 0} for line in remote] == [line | {"seconds": 0} for line in local]


@pytest.mark.slow
def test_a_killed_worker_loses_nothing_and_an_error_keeps_its_message(address, tmp_path):
    def die_once(number):
        if not (mark := tmp_path / str(number)).exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    with poem.on_ray(address[0]):
        work = {str(number): partial(die_once, number) for number in range(2)}
        assert FoldStore(None).run(work, 1) == {"0": 0, "1": 1}
        with pytest.raises(poem.PoemError, match=r"^unknown language 'ada'"):
            FoldStore(None).run({"": partial(poem.build_graph, "", "ada")}, 1)


@pytest.mark.slow
def test_a_fold_reserves_a_gpu_only_if_it_would_train_on_one(address):
    @dataclass(frozen=True)
    class Reserved:
        device: str

        def fit(self, train, seed):
            import ray

            count = len(ray.get_gpu_ids())
            return lambda test: np.full((len(test), len(train.classes())), count)

    samples = labelled_samples(demo_rows(12), Columns(), "c", "source", (), 1, print)
    methods = {name: Reserved(name) for name in ("cpu", "auto")}
    with poem.on_ray(address[0]):
        run = Run("test", "random", 0, "cpu", 1, None)
        outcomes = run.cross_validate(samples, make_folds(samples, "random", 2, 0), methods)
    assert {name: one.predictions.max() for name, one in outcomes.items()} == {"cpu": 0, "auto": 1}


def test_the_device_is_chosen_on_the_machine_that_trains(monkeypatch):
    asked = []
    method = Poem(Settings(), "auto")
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setitem(Poem.fit.__globals__, "fit", lambda samples, settings, device: asked.append(device.type))
    method.fit(None, 0)
    assert asked == ["cuda"]


def test_an_address_without_a_cluster_is_refused(cli):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert cli("graph", EXAMPLES, "--ray", f"127.0.0.1:{unheard.getsockname()[1]}").is_refusal("no Ray cluster")
    for wrong in ("head", "head:x", "", "[:1"):
        assert cli("graph", EXAMPLES, "--ray", wrong).is_refusal("HOST:PORT")
