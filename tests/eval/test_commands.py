import io
import json
import os
import re
import signal
import subprocess
import sys
import time

import numpy as np
import onnx
import pytest
import rich.console

from fh_agents.catalogue import WEIGHTS
from fh_env import records
from fh_env.commands.main import main
from fh_env.support.signals import CtrlC
from fh_env.support.words import quoted
from fh_eval import duplicate, duplicate_matches
from fh_eval.summary import summarise


def test_eval_reports_in_words(fh):
    ran = fh("eval beginner club --deals 300")
    assert ran.status == 0
    assert "300 deals (600 hands), deal set standard-v1, australian rules" in ran.out
    assert str(duplicate("beginner", "club", deals=300).margin) in ran.out
    assert "club-v1 is stronger than beginner-v1" in ran.out
    assert "Contracts made/bid by club-v1" in ran.out


def test_long_counts_of_contracts_stay_whole_in_a_narrow_terminal():
    result = duplicate("club", "club", deals=30_000)
    shown = rich.console.Console(width=70, record=True, file=io.StringIO())
    shown.print(summarise(result))
    counts = {str(count) for contracts in result.teams[0].contracts.values() for count in contracts}
    assert counts <= set(re.findall(r"\d+", shown.export_text()))


def test_eval_says_when_a_difference_is_not_significant(fh):
    ran = fh("eval club club --matches 5 --rules three_player --house target=200")
    assert ran.status == 0
    assert "5 match triples" in ran.out
    assert "(target=200)" in ran.out
    assert "The difference is not significant" in ran.out


def test_json_is_all_that_goes_to_standard_output(fh):
    ran = fh("eval mine:Chatty club --deals 1 --seed 3 --json")
    assert ran.status == 0
    result = json.loads(ran.out)
    assert (result["version"], result["seed"], result["deal_set"]) == (1, 3, None)
    assert result["margin"]["error"] is None


def test_each_deals_result_is_offered_for_paired_tests(fh):
    result = json.loads(fh("eval club beginner --deals 30 --outcomes").out)
    assert len(result["outcomes"]) == 30
    assert np.mean(result["outcomes"]) == pytest.approx(result["margin"]["mean"])


def test_league_writes_its_report(fh, mine):
    ran = fh("league beginner club club+beginner --deals 500")
    assert ran.status == 0
    assert ran.out.index("1 club-v1") < ran.out.index("2 club-v1+beginner-v1") < ran.out.index("3 beginner-v1")
    assert "Cross-table" in (mine / "league.html").read_text("utf-8")
    rate = duplicate_matches("beginner", "club", pairs=10).win_rate
    assert f"({100 * rate.low:.1f}–{100 * rate.high:.1f})" in fh("league beginner club --matches 10").out
    ran = fh("league beginner club --matches 20 --json --out other.html")
    assert json.loads(ran.out)["unit"] == "Elo"
    assert "In Elo" in (mine / "other.html").read_text("utf-8")


@pytest.mark.parametrize(
    "command", ["league adept-v1 club --deals 1", "diagnose adept-v1 --deals 1 --mistakes 0", "puzzles adept-v1"]
)
def test_every_result_names_the_commit_and_the_networks(fh, command):
    contest = duplicate("adept-v1", "club", deals=1).to_dict()
    result = json.loads(fh(command, "--json").out)
    assert result["commit"] == contest["commit"]
    assert result["digests"] == contest["digests"] != {}


@pytest.mark.parametrize(
    "command",
    ["eval mine:Wary mine:Wary --deals 2", "league club mine:Wary --deals 2", "dataset out mine:Wary --hands 2"],
)
def test_an_agents_notice_of_the_rules_is_shown_once(fh, command):
    ran = fh(f"{command} --house slam=off")
    assert ran.status == 0
    assert ran.errors.count("fh: Wary expects slams.\n") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="a file's name cannot hold an escape there")
@pytest.mark.parametrize("command", ["eval club", "league club", "diagnose --mistakes 0"])
def test_a_tiers_name_and_metadata_cannot_command_the_terminal(fh, command):
    escape = "\x1b]0;title\x07"
    tier = onnx.load(WEIGHTS / "adept-v2-australian.onnx")
    [entry] = tier.metadata_props
    entry.value = json.dumps(json.loads(entry.value) | {"name": escape, "about": escape})
    onnx.save(tier, f"{escape}.onnx")
    ran = fh(f"{command} --deals 1 --house slam=off", f"{escape}.onnx")
    assert ran.status == 0
    assert r"\x1b]0;title\x07.onnx" in ran.out
    assert "\x1b" not in ran.out + ran.errors


def test_puzzles_shows_what_went_wrong(fh):
    ran = fh("puzzles mine:Chatty")
    assert ran.status == 0
    assert "tame-pass-1: mine:Chatty chose pass" in ran.out
    assert "Score: ours 300, theirs 460" in ran.out
    score = json.loads(fh("puzzles mine:Chatty --json").out)
    assert f"passes {score['passed']} of {score['total']}" in ran.out
    assert "of 12 puzzles in blunders-v1" in fh("puzzles mine:Chatty --suite blunders-v1").out


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("eval clob club", "Did you mean club?"),
        ("puzzles club --suite blunders", "choose table-sense-v1 or blunders-v1"),
        ("eval club club --deals 5 --matches 5", "not both"),
        ("eval club club --matches 5 --max-hands 0", "the most hands in a match"),
        ("eval club club --record nowhere/hands.jsonl", "nowhere/hands.jsonl: No such file"),
        ("eval club club --assume-unchanged", "only with --resume"),
        ("eval mine:Leaves club", "cannot make the agent mine:Leaves: SystemExit"),
        ("eval mine:Sulks club", "notice of the rules raised SystemExit"),
        ("puzzles mine:Choosy", "mine:Choosy cannot play: it wants another game"),
        pytest.param("train --opponents mine:Choosy", "it wants another game", marks=pytest.mark.integration),
        ("eval mine:Quits club --record hands.jsonl", "raised SystemExit"),
        ("league club beginner clob", "Did you mean club?"),
        ("league club beginner --out .", "directory"),
        ("puzzles", "name an agent"),
        ("puzzles club --verify", "takes no agent"),
    ],
)
def test_mistakes_are_explained_and_leave_no_file(fh, mine, command, reason):
    ran = fh(command)
    assert reason in ran.status
    assert not ran.out
    assert {path.name for path in mine.iterdir()} <= {"mine.py", "__pycache__"}


@pytest.mark.integration
@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a process group")
@pytest.mark.parametrize(("stop", "workers"), [("SIGINT", "1"), ("SIGINT", "2"), ("SIGTERM", "2"), ("SIGHUP", "2")])
def test_ctrl_c_prints_and_records_what_is_finished(mine, stop, workers):
    command = ["eval", "mine:Tires", "club", "--json", "--record", "hands.jsonl", "--workers", workers]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "fh_env", *command], start_new_session=True, **pipes) as process:
        try:
            while process.poll() is None and not (mine / "tired").exists():
                time.sleep(0.05)
            os.killpg(process.pid, signal.Signals[stop])  # As a terminal does: the workers get it too.
            out, errors = process.communicate(timeout=50)
        finally:
            process.kill()
    result = json.loads(out)
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert 0 < result["deals"] < result["requested"]
    assert len(list(records.read("hands.jsonl"))) == result["hands"] == 2 * result["deals"]
    assert result["margin"] == duplicate("mine:Plain", "club", deals=result["deals"]).margin.to_dict()


def test_ctrl_c_waits_for_a_held_step_and_is_known_in_any_disguise():
    steps = []
    with CtrlC() as ctrl_c:
        try:
            with ctrl_c.held_back():
                signal.raise_signal(signal.SIGINT)
                steps.append("held")
            steps.append("later")
        except KeyboardInterrupt as interrupt:
            raise SystemError from interrupt
    assert ctrl_c.pressed
    assert steps == ["held"]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_module_that_exits_as_it_is_imported_is_no_success(fh, mine):
    (mine / "leaving.py").write_text("raise SystemExit(0)")
    assert "cannot import leaving:Agent: SystemExit" in fh("eval leaving:Agent club").status


def test_an_agents_subprocess_cannot_corrupt_the_json(mine, capfd):
    with pytest.raises(SystemExit, match="0"):
        main(["eval", "mine:Shouts", "club", "--deals", "1", "--json"])
    out, errors = capfd.readouterr()
    assert json.loads(out)["deals"] == 1
    assert "thinking" in errors


def test_a_fault_is_reported_beside_what_was_finished(fh):
    ran = fh("eval club beginner+mine:Crashes --seed 0 --json")
    assert "fh: mine:Crashes, as" in ran.status
    assert 0 < json.loads(ran.out)["deals"] < 2000


def test_a_league_goes_on_without_a_faulty_entrant(fh, mine):
    ran = fh("league club mine:Revokes beginner mine:Quits random --deals 20 --json")
    assert "fh: mine:Revokes, as" in ran.status
    assert "fh: mine:Quits, as" in ran.status
    assert [standing["name"] for standing in json.loads(ran.out)["standings"]] == ["club-v1", "beginner-v1", "random"]
    assert (mine / "league.html").exists()


def test_a_printed_command_is_quoted_for_the_systems_own_shell(monkeypatch):
    assert quoted("my runs/first") == ("'my runs/first'" if sys.platform != "win32" else '"my runs/first"')
    monkeypatch.setattr(sys, "platform", "win32")
    assert quoted(r"runs\first") == r"runs\first"
    assert quoted(r"my runs\first") == r'"my runs\first"'
