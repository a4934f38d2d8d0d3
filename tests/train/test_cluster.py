import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch


def torchrun(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    command = [sys.executable, *launcher, Path(__file__).with_name("rank.py"), *arguments]
    return subprocess.run(command, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}, capture_output=True, timeout=600)


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
@pytest.mark.usefixtures("finished")  # Compiles the kernels once, rather than in each rank.
def test_two_ranks_share_weights_but_not_deals_and_resume_after_a_kill(tmp_path):
    assert torchrun(tmp_path, "start").returncode != 0
    resumed = torchrun(tmp_path, "resume")
    assert resumed.returncode == 0, resumed.stderr.decode()

    first, second = (torch.load(tmp_path / f"rank{rank}.pt") for rank in (0, 1))
    assert list(first["deals"]) == list(second["deals"]) == [4, 5, 6]
    assert not set(first["deals"][6]) & set(second["deals"][6])
    assert all(torch.equal(weight, second["weights"][name]) for name, weight in first["weights"].items())
