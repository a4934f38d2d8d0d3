"""Install fh-env in a clean environment and use it as a newcomer would, away from the checkout.

Each dependency is at the lowest version that pyproject.toml allows. The tests run on the versions in constraints.txt.

python .ci/check_install.py dist/fh_env-0.2.0-py3-none-any.whl
python .ci/check_install.py git+file://localhost/path/to/checkout
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import tomllib
import urllib.parse
import urllib.request
import venv
from pathlib import Path

PROJECT = tomllib.loads((Path(__file__).resolve().parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
PATIENCE = 600

# Names that a user is likely to have, and that must not be mistaken for ours.
USERS_FILES = {
    "train.py": "raise SystemExit('the user\\'s train.py was imported')\n",
    "agents.py": "class Timid:\n    def act(self, view):\n        return view.legal_actions[-1]\n",
    "use.py": """
import gymnasium, fh_agents, fh_env, fh_env.render
from fh_agents.networks.compiled import KernelBackend
from fh_env.support.provenance import commit
from fh_env.core.native.simd import IS_SUPPORTED

game, master = fh_env.Game(seed=0, episode="hand"), fh_agents.load("master@4", seed=0)
while not game.is_over:
    game.step(master.act(game.view()))
for rules in fh_env.PRESETS.values():
    assert isinstance(master.policy(rules).backend, KernelBackend) == IS_SUPPORTED
assert commit()
assert fh_env.render.to_array(game).any()
fh_env.env().reset(seed=0)
envs = gymnasium.make_vec("fh_env:FiveHundred-v0", 2, partner="beginner", opponents="beginner")
envs.step(envs.reset(seed=[1, 2])[0]["action_mask"].argmax(1))
""",
}

# The terminal asks again after an illegal move, so offering every move in turn gets through a match.
EVERY_MOVE = ["pass", *(f"{suit}{rank}" for suit in "scdh" for rank in "23456789tjqka"), "joker", "s"]
EVERY_MOVE += [f"joker {suit}" for suit in "scdh"]
TYPING = "\n".join(EVERY_MOVE * 1000)


def run(*command, typing="", succeeds=True):
    started = time.monotonic()
    done = subprocess.run(command, input=typing, capture_output=True, text=True, timeout=PATIENCE)
    print(f"{time.monotonic() - started:5.1f} s  {' '.join(command)}", flush=True)
    said = done.stdout + done.stderr
    assert (done.returncode == 0) == succeeds and "Traceback" not in said, said[-5000:]
    return done.stdout if succeeds else said


def install(url, extra=""):
    declared = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["train"]
    Path("lowest.txt").write_text("\n".join(re.sub(r">=([\d.]+).*", r"==\1", each) for each in declared))
    run("pip", "install", "--no-compile", "-c", "lowest.txt", f"fh-env{extra} @ {url}")


def check_eval(*command):
    assert json.loads(run(*command, "--deals", "20", "--json"))["deals"] == 20


def check_terminal(opponents):
    said = run("fh", "play", "--terminal", "--opponents", opponents, "--seed", "0", typing=TYPING)
    assert re.search("You (win|lose)", said), said[-5000:]


def wait_for_link(server):
    said = ""
    for line in server.stdout:
        if link := re.search(r"http://(127\.0\.0\.1|localhost):\d+\S*", line):
            return link[0]
        said += line
    raise AssertionError(f"the server ended without a link:\n{said}")


def check_browser_table():
    command = ["fh", "play", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        watchdog = threading.Timer(PATIENCE, server.kill)
        watchdog.start()
        try:
            link = wait_for_link(server)
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            page = fetch(link, timeout=PATIENCE).read().decode()
            assets = re.findall(r'(?:src|href)="([^":]+\.(?:js|css))"', page)
            assert assets, page
            assert all(fetch(urllib.parse.urljoin(link, asset), timeout=PATIENCE).read() for asset in assets)
            print(f"         {' '.join(command)}: served the page and its {len(assets)} files", flush=True)
        finally:
            watchdog.cancel()
            server.terminate()


def check(url):
    install(url)
    assert "torch" not in run("pip", "list")
    assert "train" in run("fh", "--help")
    check_eval("fh", "eval", "expert", "beginner")
    run("python", "use.py")
    check_eval("python", "-m", "fh_env", "eval", "agents:Timid", "club")
    check_terminal("agents:Timid")
    check_browser_table()
    for command in ["train", "--recipe", "smoke", "--run", "run"], ["export", "run"]:
        assert "[train]" in run("fh", *command, succeeds=False)

    install(url, "[train]")
    run("fh", "train", "--recipe", "smoke", "--run", "run")
    check_eval("fh", "eval", "run/tier.onnx", "club")
    check_terminal("run/tier.onnx")


def main(source):
    url = source if "://" in source else Path(source).resolve().as_uri()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        venv.create(root / "venv", with_pip=True)
        for name in "PYTHONPATH", "PYTHONDONTWRITEBYTECODE":
            os.environ.pop(name, None)
        os.environ.update(
            PATH=f"{root / 'venv' / 'bin'}{os.pathsep}{os.environ['PATH']}",
            FH_DATA_DIR=str(root / "data"),
            FH_CACHE_DIR=str(root / "cache"),
        )
        (root / "project").mkdir()
        os.chdir(root / "project")
        for name, text in USERS_FILES.items():
            Path(name).write_text(text)
        check(url)


if __name__ == "__main__":
    main(*sys.argv[1:])
