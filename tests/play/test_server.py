"""`fh play` as a process."""

import contextlib
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from fh_env.commands.main import main
from fh_play.commands.play import play
from play.rigging import rigged, saved


@contextlib.contextmanager
def fh_play(*arguments, cwd):
    command = [sys.executable, "-m", "fh_env", "play", "--no-browser", "--port", "0", *arguments]
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            said = ""
            while not (link := re.search(r"http://\S+", said)):
                said += (line := process.stdout.readline())
                assert line, said
            yield process, httpx.URL(link[0])
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="uses signals, and a second loopback address")
def test_a_match_against_your_own_agent_survives_kill_9(tmp_path):
    (tmp_path / "mine.py").write_text("class Meek:\n    def act(self, view):\n        return view.legal_actions[-1]\n")
    client = httpx.Client(trust_env=False, follow_redirects=True, timeout=None)

    with fh_play("--opponents", "mine:Meek", cwd=tmp_path) as (process, link):
        path = "/api/matches/" + link.fragment.removeprefix("/match/")
        state = client.get(link.join(path)).json()
        assert (link.host, link.query) == ("127.0.0.1", b"")
        assert [player["agent"] for player in state["players"]] == [None, "mine:Meek", "club", "mine:Meek"]
        action = "/play" if state["awaits"] == "you" else "/advance"
        state = client.post(link.join(path + action), json={"turn": 1, "moves": ["PASS"]}).json()
        assert state["turn"] == 2
        process.send_signal(signal.SIGKILL)

    with fh_play("--opponents", "mine:Meek", "--host", "127.0.0.2", cwd=tmp_path) as (process, link):
        assert link.fragment.endswith(state["id"])
        assert client.get(link.join(path)).status_code == 401
        assert "Five Hundred" in client.get(link).text
        assert client.get(link.join(path)).json() == state
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
        assert "Traceback" not in process.stdout.read()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_closes_the_table_while_an_agent_is_stuck(tmp_path):
    stuck = "import time\nclass Stuck:\n  def act(self, view):\n    print('stuck', flush=True)\n    time.sleep(999)"
    (tmp_path / "mine.py").write_text(stuck)
    with fh_play("--opponents", "mine:Stuck", "--partner", "mine:Stuck", "--seed", "0", cwd=tmp_path) as (
        process,
        link,
    ):
        advance = link.join(f"/api/matches/{link.fragment.removeprefix('/match/')}/advance")
        with ThreadPoolExecutor() as pool:
            reply = pool.submit(httpx.post, advance, json={"turn": 1}, trust_env=False, timeout=60)
            assert "stuck\n" in process.stdout
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), reply.result().status_code) == (0, 503)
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
def test_bad_arguments(arguments, reason):
    with pytest.raises(SystemExit, match=reason):
        main(["play", "--no-browser", "--port", "0", *arguments])


def test_a_guest_lets_its_match_go_on_and_starts_no_other(client, room, monkeypatch):
    match = saved(rigged(["PASS"], agent="fh_agents.bots.chance:Random"))
    assert "fh play --guest NAME" in client.post(f"matches/{match.id}/advance", json={"turn": 2}).json()["error"]
    served = []
    monkeypatch.setattr("fh_play.web.server.serve", lambda *arguments, **_: served.extend(arguments))
    play(guest=["fh_agents.bots.chance:Random"])
    room.roster, setup = served
    assert setup is None
    assert client.post(f"matches/{match.id}/advance", json={"turn": 2}).json()["turn"] == 3
