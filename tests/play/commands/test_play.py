"""`fh play`, for the browser table."""

import contextlib
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from fh_play.coach.coach import Coach
from fh_play.commands.play import play
from fh_play.room.hall import Hall
from fh_play.room.saves import Saves
from fh_play.web.app import create_app
from helpers import fh
from play.rigging import rigged, saved

AGENTS = """
import time

class Meek:
    def act(self, view):
        return view.legal_actions[-1]

class Stuck:
    def act(self, view):
        print("stuck", flush=True)
        time.sleep(999)
"""


@contextlib.contextmanager
def fh_play(folder, *arguments):
    """Run the command in a folder that holds the module `mine`. Give its process, and the link that it prints."""
    (folder / "mine.py").write_text(AGENTS)
    command = [sys.executable, "-m", "fh_env", "play", "--no-browser", "--port", "0", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            said = ""
            while "Ctrl-C closes it" not in said:
                line = process.stdout.readline()
                assert line, said
                said += line
            yield process, httpx.URL(re.search(r"http://\S+", said)[0])
        finally:
            process.kill()


def path_of_match(link):
    return "/api/matches/" + link.fragment.removeprefix("/match/")


@pytest.mark.integration
@pytest.mark.skipif(sys.platform != "linux", reason="uses signals, and a second loopback address")
def test_a_match_against_your_own_agent_survives_kill_9(tmp_path):
    client = httpx.Client(trust_env=False, follow_redirects=True, timeout=None)

    with fh_play(tmp_path, "--opponents", "mine:Meek") as (process, link):
        assert link.host == "127.0.0.1"
        assert link.query == b""
        path = path_of_match(link)
        state = client.get(link.join(path)).json()
        assert [player["agent"] for player in state["players"]] == [None, "mine:Meek", "club-v1", "mine:Meek"]
        if state["awaits"] == "bot":
            state = client.post(link.join(f"{path}/advance"), json={"turn": 1}).json()
        state = client.post(link.join(f"{path}/play"), json={"turn": state["turn"], "moves": ["PASS"]}).json()
        calls = state["frame"]["calls"]
        assert calls[-1] == {"seat": 0, "name": "PASS"}
        process.send_signal(signal.SIGKILL)

    with fh_play(tmp_path, "--opponents", "mine:Meek", "--host", "127.0.0.2") as (process, link):
        assert path_of_match(link) == path
        assert client.get(link.join(path)).status_code == 401
        assert "Five Hundred" in client.get(link).text
        assert client.get(link.join(path)).json()["frame"]["calls"][: len(calls)] == calls
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
        assert "Traceback" not in process.stdout.read()


@pytest.mark.integration
@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_closes_the_table_while_an_agent_is_stuck(tmp_path):
    with fh_play(tmp_path, "--opponents", "mine:Stuck", "--partner", "mine:Stuck", "--seed", "0") as (process, link):
        advance = link.join(f"{path_of_match(link)}/advance")
        with ThreadPoolExecutor() as pool:
            reply = pool.submit(httpx.post, advance, json={"turn": 1}, trust_env=False, timeout=60)
            assert process.stdout.readline() == "stuck\n"
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
            assert reply.result().status_code == 503
        assert process.stdout.read() == ""


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--opponents", "clbu"], "Did you mean club"),
        (["--rules", "three_player", "--partner", "club"], "no partners"),
        (["--guest", "gone.onnx"], "gone.onnx"),
        (["--terminal", "--guest", "club"], "browser table"),
        (["--terminal", "--host", "127.0.0.1"], "browser table"),
    ],
)
def test_bad_arguments(arguments, reason, capsys):
    assert reason in fh(capsys, "play", "--no-browser", "--port", "0", *arguments)


def test_a_guest_lets_its_match_go_on_and_starts_no_other(client, server, monkeypatch):
    guest = "fh_agents.bots.chance:Random"
    match = saved(rigged(["PASS"], agent=guest))
    advance = f"matches/{match.id}/advance"
    assert "fh play --guest NAME" in client.post(advance, json={"turn": 2}).json()["error"]

    def serve(roster, setup, **options):
        assert setup is None
        server.app = create_app(Hall(Saves(), roster), Coach())

    monkeypatch.setattr("fh_play.web.server.serve_owner", serve)
    play(guest=[guest])
    assert client.post(advance, json={"turn": 2}).json()["turn"] > 2
