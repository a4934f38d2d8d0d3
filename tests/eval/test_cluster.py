"""Contests on a real Dask cluster, all of whose processes listen on loopback alone."""

import concurrent.futures
import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

from fh_agents.catalogue import WEIGHTS
from fh_eval import ArenaError, Fault, crossplay, duplicate, league
from fh_eval.arena import cluster

pytestmark = pytest.mark.integration

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def figures(result):
    return result.to_dict() | {"timing": None, "hands": result.hands.tobytes()}


def kill_part_way(process, monkeypatch, deals):
    """Kill a process of the cluster once so many deals have been given out, while it has work in hand."""
    give = cluster.Cluster._give

    def give_and_kill(pool, contest, part, record_format):
        give(pool, contest, part, record_format)
        if part.first > deals:
            process.kill()

    monkeypatch.setattr(cluster.Cluster, "_give", give_and_kill)


class Dask:
    """A scheduler and its workers, which run in a folder of their own."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        shutil.copy(Path(__file__).with_name("users_agents.py"), folder / "mine.py")

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self._start("dask_scheduler", "--port", "0", "--scheduler-file", file)
        deadline = time.monotonic() + 60
        while not (file.exists() and file.read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]
        assert self.address.startswith("tcp://127.0.0.1:")

    def start_worker(self):
        self._start("dask_worker", self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self.folder)

    def _start(self, program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *arguments, *LOOPBACK]
        process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
        self.processes.append(process)
        return process


@contextlib.contextmanager
def running_dask(folder, workers):
    dask = Dask(folder)
    try:
        dask.start_scheduler()
        for _ in range(workers):
            dask.start_worker()
        yield dask
    finally:
        for process in dask.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with running_dask(tmp_path_factory.mktemp("dask"), workers=2) as dask:
        yield dask


@pytest.fixture
def client(dask):
    with Client(dask.address, set_as_default=False) as client:
        client.wait_for_workers(1, timeout=60)
        yield client


def test_a_contest_is_the_same_as_here_even_for_agents_that_use_chance(client, mine):
    terms = {"a": "mine:Chancy+mine:Seeded", "b": "random", "deals": 60}
    here = duplicate(**terms, record="here.jsonl")
    there = duplicate(**terms, record="there.jsonl", executor=client)
    assert figures(there) == figures(here)
    assert (mine / "there.jsonl").read_bytes() == (mine / "here.jsonl").read_bytes()


def test_the_work_is_done_by_the_workers_and_a_tiers_file_travels(client, dask, mine):
    shutil.copy(WEIGHTS / "adept-v1-australian.onnx", "my.onnx")
    here = duplicate("my.onnx", "mine:Plain", deals=20)

    def delete(done):
        Path("my.onnx").unlink(missing_ok=True)

    there = duplicate("my.onnx", "mine:Located", deals=20, executor=client, progress=delete)
    assert (there.hands == here.hands).all()
    processes = there.counts["mine:Located"]
    assert processes
    assert str(os.getpid()) not in processes


def test_leagues_cross_play_and_early_stops(client, dask, fh):
    teams = ["club", "beginner", "random"]
    assert league(teams, deals=20, executor=client).standings == league(teams, deals=20).standings
    ran = fh("crossplay club beginner --deals 20 --json --scheduler", dask.address)
    assert json.loads(ran.out)["gap"] == crossplay(teams[:2], deals=20).gap.to_dict()
    early = {"a": "club", "b": "beginner", "deals": 100_000, "until_decided": True}
    assert figures(duplicate(**early, executor=client)) == figures(duplicate(**early))


def test_a_fault_comes_back_whole(client, mine):
    with pytest.raises(Fault) as here:
        duplicate("mine:Quits", "club", deals=1)
    with pytest.raises(Fault, match="mine:Quits") as there:
        duplicate("mine:Quits", "club", deals=1, executor=client)
    assert there.value.record == here.value.record
    assert "mine.py" in there.value.trace


def test_a_worker_that_would_play_otherwise_is_refused(client, mine):
    (mine / "only_here.py").write_text("from mine import Plain\n")
    with pytest.raises(ArenaError, match="a worker cannot make the agents: cannot import only_here"):
        duplicate("only_here:Plain", "club", deals=1, executor=client)
    with (mine / "mine.py").open("a") as source:
        source.write("# edited\n")
    with pytest.raises(ArenaError, match="the module mine has changed"):
        duplicate("mine:Plain", "club", deals=1, executor=client)


def test_any_executor_will_do_and_forgets_the_last_commands_weights(mine):
    (mine / "cached.py").write_text("from mine import Learned\n\nAGENT = Learned()\n")
    with concurrent.futures.ThreadPoolExecutor(1) as executor:
        for weights in ("club", "beginner"):
            (mine / "weights").write_text(weights)
            result = duplicate("cached:AGENT", "club", deals=10, executor=executor)
            assert result.margin == duplicate(weights, "club", deals=10).margin


def test_a_death_costs_only_its_block_whether_of_a_worker_or_its_child(client, dask, mine, monkeypatch):
    client.wait_for_workers(2, timeout=60)
    kill_part_way(dask.processes[-1], monkeypatch, 100)
    (dask.folder / "fatal once").touch()
    result = duplicate("mine:FadesOnce", "club", deals=400, executor=client)
    assert len(client.nthreads()) == 1
    assert not (dask.folder / "fatal once").exists()
    assert figures(result) == figures(duplicate("mine:FadesOnce", "club", deals=400))


def test_a_contest_resumes_after_its_scheduler_dies(client, dask, fh, mine, monkeypatch):
    """This is the last use of the cluster."""
    command = "eval club random --deals 3000 --json"
    client.close()
    monkeypatch.setattr(cluster, "_CONNECTING_SECONDS", 2)
    kill_part_way(dask.scheduler, monkeypatch, 300)
    stopped = fh(command, "--scheduler", dask.address)
    assert "the cluster" in stopped.status
    finished = json.loads(stopped.out)["deals"]
    assert 1 < finished < 3000
    with concurrent.futures.ThreadPoolExecutor(1) as executor:
        monkeypatch.setattr("fh_eval.arena.cluster.connected", lambda *_: contextlib.nullcontext(executor))
        resumed = fh(command, "--resume", "--scheduler", "a stand-in")
    assert f"resuming after {finished} of" in resumed.errors
    assert json.loads(resumed.out)["margin"] == duplicate("club", "random", deals=3000).margin.to_dict()


def test_a_scheduler_that_is_not_there_is_a_plain_error(fh, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECTING_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert "no Dask scheduler answers" in fh("eval club club --scheduler", address).status
        assert "not both" in fh("eval club club --workers 2 --scheduler", address).status
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "fh-env[dask]" in fh("eval club club --scheduler", address).status
