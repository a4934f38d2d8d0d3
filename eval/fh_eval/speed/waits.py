"""How long people wait for whole commands, in this install and perhaps beside another.

Each install is driven only through its `fh` and its documented API, so any release will do as the other.
"""

import contextlib
import functools
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import psutil

from fh_env.errors import FhError

OURS = "this install"
THEIRS = "the other install"
IMPORTS = "importing Numba, Gymnasium and PettingZoo"

_EVAL = "eval club beginner"
_ADVISE = "advise joker jh jd ah kh 10h as 5c 6d 7s"
_TRAIN = "train --run run --iterations 1 --tables 16 --evaluations 0"
_EXPORT = "export run --out tier.onnx --force"
_QUICK = {"--help": 0, "eval club": 2, "eval club nobody": 1, "advise ah kh": 1}  # With the status of each.
_QUICK_ROUNDS = 7
_SLOW_ROUNDS = 3

# `fh train` puts a custom model through the same checks as `export_policy` does. Importing torch is not timed.
_CHECKS = """
import time, torch, fh_train

class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.features = features = fh_train.SuitFeatures()
        self.suits = torch.nn.Linear(features.suit_size, features.suit_slots)
        self.table = torch.nn.Linear(features.table_size, features.table_slots)

    def forward(self, observation, action_mask):
        suits, table, slots = self.features(observation, action_mask)
        return self.features.by_action(self.suits(suits), self.table(table), slots)

model = Model()
processor, clock = time.process_time(), time.perf_counter()
fh_train.export_policy(model, "custom.onnx", lowest_of_equals=True)
print(time.process_time() - processor, time.perf_counter() - clock)
"""


class Wait(NamedTuple):
    """The seconds that something took. Windows does not report a finished command's processor time, so it is 0."""

    processor: float
    clock: float


class Install:
    """One install of fh-env, with a kernel cache and a data folder of its own inside `folder`."""

    def __init__(self, python: str, fh: list[str], folder: Path) -> None:
        self._python = python
        self._fh = fh
        self._folder = folder
        self._variables = os.environ | {"FH_CACHE_DIR": str(folder / "cache"), "FH_DATA_DIR": str(folder / "data")}
        folder.mkdir()

    def empty_cache(self) -> None:
        """Forget every kernel that has been compiled."""
        shutil.rmtree(self._folder / "cache", ignore_errors=True)

    def command(self, arguments: str, status: int = 0) -> Wait:
        """Time an `fh` command from its launch to its exit, which must be with this status."""
        return self._timed([*self._fh, *arguments.split()], status)

    def imports(self) -> Wait:
        """Time a Python that only imports the three large libraries that fh-env stands on."""
        return self._timed([self._python, "-c", "import numba, gymnasium, pettingzoo"], status=0)

    def can_train(self) -> bool:
        """Say whether it has the `train` extra."""
        check = [self._python, "-c", "import torch, tensorboard, onnxscript"]
        return subprocess.run(check, capture_output=True).returncode == 0

    def model_checks(self) -> Wait:
        """Time the checks and the trial export of a small custom model."""
        processor, clock = self._run([self._python, "-c", _CHECKS], status=0).split()[-2:]
        return Wait(float(processor), float(clock))

    def first_move(self) -> Wait:
        """Time `fh play` from its launch until the player has made a call at the first table, and a bot its own."""
        command = [*self._fh, "play", "--no-browser", "--port", "0"]
        start = time.perf_counter()
        with subprocess.Popen(
            command, cwd=self._folder, env=self._variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as server:
            process = psutil.Process(server.pid)
            try:
                _make_the_first_move(_link_in(cast(IO[str], server.stdout)))
                clock = time.perf_counter() - start
                used = [each.cpu_times() for each in [process, *process.children(recursive=True)]]
                return Wait(sum(_with_finished_children(times) for times in used), clock)
            finally:
                _stop(process)

    def _timed(self, command: list[str], status: int) -> Wait:
        before = os.times()
        start = time.perf_counter()
        self._run(command, status)
        clock = time.perf_counter() - start
        after = os.times()
        return Wait(after.children_user + after.children_system - before.children_user - before.children_system, clock)

    def _run(self, command: list[str], status: int) -> str:
        done = subprocess.run(command, cwd=self._folder, env=self._variables, capture_output=True, encoding="utf-8")
        if done.returncode != status:
            last_line = done.stderr.strip().rpartition("\n")[2]
            raise FhError(f"{' '.join(command)!r:.200} ended with status {done.returncode}: {last_line}")
        return done.stdout


Waits = dict[str, dict[str, Wait]]
"""For each thing that was timed, the wait in this install, and those that it is compared with, by their names."""


def python_beside(fh: Path) -> str:
    """Return the Python of the environment whose `fh` this is, or raise `FhError` if it is no such thing."""
    python = shutil.which("python", path=fh.absolute().parent)
    if not fh.is_file() or python is None:
        raise FhError(f"{fh} is not the fh of a virtual environment: give a path such as old/.venv/bin/fh")
    return python


def measure(other_fh: Path | None = None) -> Waits:
    """Time the commands, which takes minutes. The installs take turns, and never touch the user's cache or data."""
    with _installs(other_fh) as installs:
        waits = {
            "fh eval club beginner, first time": _first_time(installs, lambda each: each.command(_EVAL)),
            "fh play to its first move, first time": _first_time(installs, Install.first_move),
            "fh advise, first time": _first_time(installs, lambda each: each.command(_ADVISE)),
            "fh advise, once compiled": _again(installs, lambda each: each.command(_ADVISE)),
        }
        ours = installs[OURS]
        for arguments, status in _QUICK.items():
            command = functools.partial(ours.command, arguments, status)
            waits[f"fh {arguments}"] = _medians({OURS: command, IMPORTS: ours.imports}, _QUICK_ROUNDS)
        if all(install.can_train() for install in installs.values()):
            for install in installs.values():
                install.command(_TRAIN)
            waits["fh export of the built-in network"] = _again(installs, lambda each: each.command(_EXPORT))
            waits["A custom model's checks"] = _again(installs, Install.model_checks)
    return waits


@contextlib.contextmanager
def _installs(other_fh: Path | None) -> Iterator[dict[str, Install]]:
    with tempfile.TemporaryDirectory() as folder:
        installs = {OURS: Install(sys.executable, [sys.executable, "-m", "fh_env"], Path(folder, "ours"))}
        if other_fh is not None:
            installs[THEIRS] = Install(python_beside(other_fh), [str(other_fh.absolute())], Path(folder, "theirs"))
        yield installs


def _first_time(installs: dict[str, Install], timer: Callable[[Install], Wait]) -> dict[str, Wait]:
    for install in installs.values():
        install.empty_cache()
    return {name: timer(install) for name, install in installs.items()}


def _again(installs: dict[str, Install], timer: Callable[[Install], Wait]) -> dict[str, Wait]:
    """A median leaves out a first round that still has some kernel to compile."""
    return _medians({name: functools.partial(timer, install) for name, install in installs.items()}, _SLOW_ROUNDS)


def _medians(timers: dict[str, Callable[[], Wait]], rounds: int) -> dict[str, Wait]:
    found: dict[str, list[Wait]] = {name: [] for name in timers}
    for _ in range(rounds):
        for name, timer in timers.items():
            found[name].append(timer())
    medians = {}
    for name, waits in found.items():
        processor = statistics.median(wait.processor for wait in waits)
        clock = statistics.median(wait.clock for wait in waits)
        medians[name] = Wait(processor, clock)
    return medians


def _with_finished_children(times: Any) -> float:
    return float(times.user + times.system + times.children_user + times.children_system)


def _link_in(output: IO[str]) -> str:
    line = ""
    for line in output:
        link = re.search(r"http://127\.0\.0\.1:\d+", line)
        if link:
            return link[0]
    raise FhError(f"fh play ended without opening its table: {line.strip()}")


def _make_the_first_move(link: str) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(route: str, body: dict[str, Any] | None = None) -> Any:
        content = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{link}/api/{route}", content, {"Content-Type": "application/json"})
        with opener.open(request) as reply:
            return json.load(reply)

    route = f"matches/{ask('matches', {'table': 1})['id']}"
    match = ask(route)
    has_called = False
    while match["awaits"] == "bot" or not has_called:
        if match["awaits"] == "bot":
            match = ask(f"{route}/advance", {"turn": match["turn"]})
        else:
            match = ask(f"{route}/play", {"turn": match["turn"], "moves": ["PASS"]})
            has_called = True


def _stop(server: psutil.Process) -> None:
    """End a server, and the process that it has started to compile the searches."""
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in [server, *server.children(recursive=True)]:
            process.kill()
