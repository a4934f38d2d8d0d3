"""`fh serve` as a whole command. tests/browser/test_friends.py kills and restarts it under four browsers."""

import contextlib
import json
import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time

import httpx
import pytest

from helpers import examples, fh
from play.serving import client_of, fh_serve, following, free_port, take_step

[STUDY] = examples("docs/studies.md", "toml")
[CADDYFILE] = examples("docs/serving.md", "caddyfile")

# The documented site, but on loopback, with a certificate of Caddy's own that nothing else is made to trust.
LOCAL_CADDY = """{
    admin off
    auto_https disable_redirects
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
}
"""


@contextlib.contextmanager
def caddy(folder, site, upstream):
    """Run Caddy with the docs' set-up, and give the TLS context that trusts it."""
    config = CADDYFILE.replace("cards.example.org", site).replace("127.0.0.1:8600", upstream)
    (folder / "Caddyfile").write_text(LOCAL_CADDY + config)
    environment = os.environ | {"HOME": str(folder), "XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
    with subprocess.Popen(["caddy", "run"], cwd=folder, env=environment) as process:
        try:
            deadline = time.monotonic() + 60
            while not list(folder.glob("caddy/certificates/**/*.json")):
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.1)
            time.sleep(0.5)  # It loads the certificate just after saving it.
            yield ssl.create_default_context(cafile=folder / "caddy/pki/authorities/local/root.crt")
        finally:
            process.kill()


@pytest.mark.integration
@pytest.mark.skipif(shutil.which("caddy") is None, reason="needs caddy on PATH")
def test_behind_caddy_with_the_documented_set_up(tmp_path):
    site = f"localhost:{free_port()}"
    with (
        fh_serve("--port", 0, "--public-url", f"https://{site}") as (process, address),
        caddy(tmp_path, site, address.removeprefix("http://")) as trust,
    ):
        transport = httpx.HTTPTransport(verify=trust, local_address="127.0.0.1")
        headers = {"Origin": f"https://{site}"}
        visitor = httpx.Client(base_url=f"https://{site}/api", transport=transport, headers=headers, trust_env=False)
        cookie = visitor.get(f"https://{site}/").headers["set-cookie"]
        assert cookie.startswith("__Host-fh-visitor=")
        assert cookie.endswith("; Secure")
        match_id = visitor.post("matches", json={"table": 1}).json()["id"]
        assert visitor.get("lobby", headers={"Origin": "https://elsewhere.example"}).status_code == 403
        with following(visitor, match_id) as pushes:
            state = next(state for state in pushes if state["awaits"] == "you")
            assert take_step(visitor, state)["turn"] == next(pushes)["turn"]  # So the proxy holds no push back.
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        assert process.stdout.read() == ""


@pytest.mark.integration
@pytest.mark.skipif(sys.platform == "win32", reason="kills a process")
def test_the_documented_study_runs_from_consent_to_report(tmp_path, capsys):
    path = tmp_path / "study.toml"
    path.write_text(STUDY.replace("hands = 6", "hands = 1"))
    with fh_serve("--port", 0, "--study", path) as (_, address):
        for _ in range(3):
            visitor = client_of(address)
            progress = visitor.post("study/consent", json={}).json()
            while progress["stage"] != "done":
                state = visitor.get(f"matches/{visitor.post('study/sitting', json={}).json()['id']}").json()
                while state["awaits"] != "nothing":
                    state = take_step(visitor, state)
                progress = visitor.post("study/rating", json={"sitting": progress["sitting"] + 1, "rating": 4}).json()
    report = json.loads(fh(capsys, "study", path, "--json"))
    assert report["completed"] == 3
    assert all(arm["net_points"]["error"] is not None for arm in report["arms"].values())
    assert "holds a study" in fh(capsys, "serve", "--folder", os.environ["FH_DATA_DIR"] + "/studies/partners")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["serve", "--public-url", "cards.example"], "such as https://"),
        (["serve", "--study", "gone.toml"], "gone.toml"),
        (["serve", "--study", "study.toml", "--guest", "club"], "a study has none"),
        (["serve", "--study", "study.toml"], "Did you mean expert"),
        (["study", "study.toml"], "holds no study"),
    ],
)
def test_bad_arguments(arguments, reason, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.toml").write_text(STUDY.replace("expert", "expret"))
    assert reason in fh(capsys, *arguments)


def test_a_busy_port_is_refused_since_a_proxy_would_not_follow_it(capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "is busy" in fh(capsys, "serve", "--port", busy.getsockname()[1])
