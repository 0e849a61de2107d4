import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import poem
from poem.learn.ranks import Ranks
from poem.tasks.classify.demo import demo_rows

ROWS = demo_rows(43)  # their last batch has one graph, so one rank has no share of it


# Adam magnifies the rounding of single precision, which would hide a small fault.
IN_DOUBLE = "import torch; from poem.cli.main import main; torch.set_default_dtype(torch.float64); main()"


def start_ranks(folder, epochs, device="cpu"):
    (folder / "double.py").write_text(IN_DOUBLE)
    (folder / "t.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    launch = "-m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2"
    train = f"double.py train t.jsonl -o m.poem --ir source --epochs {epochs} --device {device}"
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    command = [sys.executable, *launch.split(), *train.split()]
    return subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True)


def test_ranks_get_about_as_many_nodes():
    assert [Ranks(own, 2).share([10, 60, 30, 25]) for own in range(2)] == [[1], [0, 2, 3]]


@pytest.mark.slow
@pytest.mark.parametrize(
    "device", ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(torch.cuda.device_count() < 2, reason="no 2 GPUs"))]
)
def test_two_ranks_train_the_model_that_one_process_would(tmp_path, device):
    ranks = start_ranks(tmp_path, 2, device)
    torch.set_default_dtype(torch.float64)
    try:
        poem.train(ROWS, tmp_path / "alone.poem", ir="source", epochs=2, device=device)
    finally:
        torch.set_default_dtype(torch.float32)
    messages = ranks.communicate()[1]
    assert (ranks.returncode, messages.count("wrote m.poem")) == (0, 1), messages
    torch.testing.assert_close(load_file(tmp_path / "m.poem"), load_file(tmp_path / "alone.poem"))


@pytest.mark.slow
def test_a_killed_rank_loses_no_finished_epoch(tmp_path):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    whole.mkdir(), broken.mkdir()
    start_ranks(whole, 12).communicate()
    ranks = start_ranks(broken, 12)
    while not (broken / "m.poem.checkpoint").exists():
        assert ranks.poll() is None
        time.sleep(0.01)
    os.kill(int(Path(f"/proc/{ranks.pid}/task/{ranks.pid}/children").read_text().split()[-1]), signal.SIGKILL)
    ranks.communicate()
    assert ranks.returncode and not (broken / "m.poem").exists()
    assert "resuming after epoch" in start_ranks(broken, 12).communicate()[1]
    assert (broken / "m.poem").read_bytes() == (whole / "m.poem").read_bytes()
