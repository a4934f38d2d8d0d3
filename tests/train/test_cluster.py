import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from fh_train.cluster import local
from fh_train.cluster.group import device_named
from fh_train.config import Config
from fh_train.stages import plan
from fh_train.storage import checkpoint
from helpers import examples

pytestmark = pytest.mark.integration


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


@pytest.fixture
def two_hosts():
    """Network namespaces joined by a cable, whose end in each has the namespace's name."""
    hosts = [f"fh{os.getpid()}{end}" for end in "ab"]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", hosts[0]], capture_output=True).returncode:
        pytest.skip("needs iproute2, and the right to make network namespaces")
    steps = [f"netns add {hosts[1]}", "link add {0} netns {0} type veth peer name {1} netns {1}".format(*hosts)]
    for n, host in enumerate(hosts, 1):
        steps += [f"-n {host} address add 10.50.0.{n}/24 dev {host}", f"-n {host} link set {host} up"]
        steps += [f"-n {host} link set lo up"]
    try:
        for step in steps:
            subprocess.run(["ip", *step.split()], check=True)
        yield hosts
    finally:
        for host in hosts:
            subprocess.run(["ip", "netns", "delete", host])


@pytest.mark.usefixtures("finished")
def test_the_docs_command_for_several_machines_trains_across_two(tmp_path, two_hosts):
    (shown,) = (block for block in examples("docs/training.md", "sh") if block.startswith("GLOO_SOCKET_IFNAME"))
    ranks = []
    for rank, host in enumerate(two_hosts):
        ours = {
            "=eth0": f"={host}",
            "torchrun": f"{sys.executable} -m torch.distributed.run",
            "--node-rank 0": f"--node-rank {rank}",
            "--nproc-per-node 8": "--nproc-per-node 1",
            "FIRST_MACHINE": "10.50.0.1",
            "--recipe expert": "--recipe smoke --evaluations 0 --no-export",
        }
        command = shown.replace("\\\n", "")
        for theirs in ours:
            command = command.replace(theirs, ours[theirs])
        ranks.append(subprocess.Popen(["ip", "netns", "exec", host, "env", *command.split()], cwd=tmp_path))
    try:
        assert [rank.wait(300) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.terminate()
    assert checkpoint.load(tmp_path / "runs" / "big")["records"][0]["iterations"] == 6


def test_processes_that_outnumber_the_gpus_share_them(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch, "zeros", lambda size, device: torch.ones(size))
    monkeypatch.setenv("LOCAL_RANK", "5")
    assert device_named("cuda") == torch.device("cuda:1")


@pytest.mark.parametrize(
    ("settings", "processes"),
    [({"tables": 8192}, 8), ({"tables": 1024}, 2), ({}, 1), ({"tables": 1024, "threads": 1}, 1), ({"processes": 3}, 3)],
)
def test_a_run_takes_a_process_for_each_core_that_it_can_keep_busy(monkeypatch, settings, processes):
    monkeypatch.setattr(local, "cores", lambda: 8)
    monkeypatch.setattr(sys, "platform", "linux")
    assert local.processes_for(Config(**settings), plan(Config(**settings))) == processes
