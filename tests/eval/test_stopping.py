"""A contest that stops keeps its work, and one that is cut into parts or resumed gives the same result."""

import hashlib
import json
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest

from fh_agents.catalogue import WEIGHTS
from fh_env import AgentWarning, records
from fh_env.support.provenance import commit
from fh_eval import ArenaError, Interrupted, Journal, duplicate, league
from fh_eval.arena import identity, schedule

ADEPT = WEIGHTS / "adept-v1-australian.onnx"
ANOTHER_NETWORK = WEIGHTS / "adept-v2-australian.onnx"
TWO_WORKERS = pytest.param(2, marks=pytest.mark.integration)


def figures(result):
    return result.to_dict() | {"timing": None, "hands": result.hands.tobytes()}


def stop_after(deals):
    def progress(done):
        if done > deals:
            raise KeyboardInterrupt

    return progress


def begin(team):
    """Leave a journal of the first 13 of 30 deals against `club`."""
    with pytest.raises(Interrupted):
        duplicate(team, "club", deals=30, journal=Journal(resume=False), progress=stop_after(13))


def finish(team, **options):
    """Try to resume that contest. Return its result, and what was said before any play."""
    said = []

    def progress(done):
        assert said

    result = duplicate(team, "club", deals=30, journal=Journal(notify=said.append, **options), progress=progress)
    [notice] = said
    return result, notice


def make_every_deal_seem_slow(monkeypatch):
    monkeypatch.setattr(schedule, "PART_SECONDS", 0)


@pytest.mark.parametrize(
    ("team", "workers"),
    [
        *[(team, 1) for team in ("counter@2", "adept", "random", "mine:Chancy", "mine:Seeded", "mine:Remembers")],
        pytest.param("mine:Remembers", 2, marks=pytest.mark.integration),
    ],
)
def test_parts_sized_by_the_clock_change_no_result(mine, monkeypatch, team, workers):
    monkeypatch.setattr(schedule, "PART_SECONDS", 1e9)
    whole = duplicate(team, "club", deals=90, seed=3)
    make_every_deal_seem_slow(monkeypatch)
    assert figures(duplicate(team, "club", deals=90, seed=3, workers=workers)) == figures(whole)


@pytest.mark.parametrize("team", ["counter@2", "mine:Plain"])
def test_ctrl_c_on_a_slow_agent_loses_one_deal_not_a_block(mine, monkeypatch, team):
    make_every_deal_seem_slow(monkeypatch)
    with pytest.raises(Interrupted) as stopped:
        duplicate(team, "club", deals=200, progress=stop_after(60))
    assert stopped.value.result.deals == 60


@pytest.mark.parametrize("team", ["counter@2", "mine:Seeded"])
def test_a_resumed_contest_equals_an_unbroken_one(mine, monkeypatch, team):
    unbroken = duplicate(team, "club", deals=50, record="unbroken.jsonl")
    make_every_deal_seem_slow(monkeypatch)
    for deals in (30, 5):  # A shorter attempt does not replace a longer one.
        journal = Journal("kept", resume=False)
        with pytest.raises(Interrupted):
            duplicate(team, "club", deals=50, record="hands.jsonl", journal=journal, progress=stop_after(deals))
    for path in (mine / "kept").iterdir():
        path.write_bytes(path.read_bytes()[:-20])  # As if killed in the middle of a line.
    journal = Journal("kept")
    resumed = duplicate(team, "club", deals=50, record="hands.jsonl", journal=journal)
    assert 15 < journal.resumed < 30
    assert figures(resumed) == figures(unbroken)
    assert (mine / "hands.jsonl").read_bytes() == (mine / "unbroken.jsonl").read_bytes()
    assert not list((mine / "kept").iterdir())


def test_other_options_resume_nothing():
    begin("beginner")
    journal = Journal()
    duplicate("beginner", "club", deals=30, seed=1, journal=journal)
    assert journal.resumed == 0
    assert "nothing to resume" in finish("random")[1]
    assert finish("beginner")[1] == "resuming after 13 of 30 deals"


def test_an_agent_that_may_have_changed_unseen_is_not_resumed(mine):
    """The change shows in only one deal, so playing a sample of the others again would not find it."""
    (mine / "weights").write_text("no hand at all")
    earlier = duplicate("mine:BoldWithOneHand", "club", deals=30, record="hands.jsonl")
    begin("mine:BoldWithOneHand")
    twelfth_deal = list(records.read("hands.jsonl"))[22].deal
    (mine / "weights").write_text(" ".join(twelfth_deal["hands"][0]))
    fresh = duplicate("mine:BoldWithOneHand", "club", deals=30)
    assert np.flatnonzero(fresh.outcomes != earlier.outcomes).tolist() == [11]

    result, notice = finish("mine:BoldWithOneHand")
    assert figures(result) == figures(fresh)
    assert "not resuming the 13 deals played before" in notice
    assert "no `fingerprint` to tell whether mine:BoldWithOneHand has changed" in notice


def test_the_users_word_resumes_an_agent_without_a_fingerprint(mine):
    begin("mine:Chancy")
    result, notice = finish("mine:Chancy", assume_unchanged=True)
    assert notice == "resuming after 13 of 30 deals"
    assert figures(result) == figures(duplicate("mine:Chancy", "club", deals=30))


@pytest.mark.parametrize("style", ["", "sociable-"])
def test_a_fingerprint_tells_whether_the_weights_have_changed(mine, style):
    for weights, words in [("club", "resuming after 13"), ("beginner", "Fingerprinted has changed")]:
        (mine / "weights").write_text("club")
        begin(f"{style}mine:Fingerprinted")
        (mine / "weights").write_text(weights)
        result, notice = finish(f"{style}mine:Fingerprinted")
        assert words in notice
        assert result.margin == duplicate(f"{style}mine:Learned", "club", deals=30).margin


def test_weights_that_change_during_a_contest_stop_it(mine):
    def train_on(done):
        if done >= 13:
            (mine / "weights").write_text("beginner")

    (mine / "weights").write_text("club")
    with pytest.raises(ArenaError, match="fingerprint of mine:Fingerprinted changed during") as stopped:
        duplicate("mine:Fingerprinted", "club", deals=30, progress=train_on)
    assert stopped.value.result.tally == (0, 13, 0)


@pytest.mark.parametrize("module", ["front", "mine"])
def test_not_even_the_users_word_resumes_an_edited_module_or_one_that_it_imports(mine, module):
    (mine / "front.py").write_text("from mine import Plain\n")
    begin("front:Plain")
    with (mine / f"{module}.py").open("a") as source:
        source.write("# edited\n")
    assert f"as the module {module} has changed" in finish("front:Plain", assume_unchanged=True)[1]


def test_a_replaced_tier_is_not_resumed_and_python_is_warned(mine):
    shutil.copy(ADEPT, "my.onnx")
    begin("my.onnx")
    shutil.copy(ANOTHER_NETWORK, "my.onnx")
    journal = Journal()
    with pytest.warns(AgentWarning, match=r"the network of my\.onnx has changed"):
        duplicate("my.onnx", "club", deals=30, journal=journal)
    assert journal.resumed == 0


def test_an_edit_to_our_own_code_is_not_resumed(tmp_path, monkeypatch):
    monkeypatch.setattr(identity, "_OUR_PACKAGES", (tmp_path,))
    monkeypatch.setattr(identity, "_digest_of_our_code", identity._digest_of_our_code.__wrapped__)
    (tmp_path / "bot.py").write_text("boldness = 1")
    begin("beginner")
    (tmp_path / "bot.py").write_text("boldness = 2")
    assert "fh-env itself has changed" in finish("beginner")[1]


def test_a_journal_names_the_commit_and_every_network(data_dir):
    begin("adept-v1")
    [journal] = (data_dir / "contests").iterdir()
    heading = json.loads(journal.read_text().splitlines()[0])
    assert heading["commit"] == commit()
    assert heading["identity"]["networks"]["adept-v1"] == {ADEPT.name: hashlib.sha256(ADEPT.read_bytes()).hexdigest()}


def test_a_league_resumes_the_pairings_of_the_agents_that_it_knows(mine):
    teams = ["club", "beginner", "mine:Chancy", "random"]
    with pytest.raises(Interrupted):
        league(teams, deals=10, journal=Journal(), progress=stop_after(4))
    said = []
    resumed = league(teams, deals=10, journal=Journal(notify=said.append))
    assert resumed.standings == league(teams, deals=10).standings
    refusal, resumption = said
    assert "not resuming the 20 deals played before" in refusal
    assert resumption == "resuming after 20 of 60 deals"


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("eval mine:Interrupts club --deals 60 --record", "hands.jsonl"),
        ("eval mine:Interrupts club --deals 60 --record", "hands.ptn"),
        ("league club beginner mine:Interrupts --deals 60 --out", "report.html"),
    ],
)
def test_a_resumed_command_may_replace_its_own_unfinished_file_and_no_other(fh, mine, command, file):
    (mine / "impatient").touch()
    assert fh(command, file).status == 130
    (mine / "impatient").unlink()
    unfinished = (mine / file).read_bytes()
    assert "already exists" in fh(command, file).status
    (mine / file).write_bytes(unfinished + b"a note")
    assert "already exists" in fh(command, file, "--resume").status
    (mine / file).write_bytes(unfinished)
    resumed = fh(command, file, "--resume")
    assert resumed.status == 0
    assert "fh: resuming after" in resumed.errors
    assert (mine / file).read_bytes() != unfinished
    assert "already exists" in fh(command, file, "--resume").status


def test_the_command_takes_the_users_word(fh, mine):
    command = "eval mine:InterruptsAnonymously club --deals 60"
    (mine / "impatient").touch()
    assert fh(command).status == 130
    assert "--assume-unchanged" in fh(command, "--resume").errors
    (mine / "impatient").unlink()
    assert "fh: resuming after" in fh(command, "--resume", "--assume-unchanged").errors


def test_a_journal_that_cannot_be_written_costs_only_a_warning(mine):
    with pytest.warns(AgentWarning, match="cannot be resumed"):
        assert duplicate("club", "club", deals=5, journal=Journal("mine.py/kept")).deals == 5


@pytest.mark.integration
def test_a_worker_that_is_killed_loses_nothing_that_was_finished(fh, mine):
    command = "eval mine:Fades club --deals 400 --workers 2 --record hands.jsonl --json"
    (mine / "fatal").touch()
    stopped = fh(command)
    assert "a worker process died" in stopped.status
    assert 0 < json.loads(stopped.out)["hands"] == len(list(records.read("hands.jsonl"))) < 800
    (mine / "fatal").unlink()
    resumed = fh(command, "--resume")
    assert resumed.status == 0
    assert json.loads(resumed.out)["margin"] == duplicate("mine:Fades", "club", deals=400).margin.to_dict()


@pytest.mark.integration
def test_records_stream_so_that_even_kill_9_keeps_them(fh, mine):
    command = "eval mine:Tires club --deals 5 --record hands.jsonl"
    with subprocess.Popen([sys.executable, "-m", "fh_env", *command.split()]) as process:
        while process.poll() is None and not (mine / "tired").exists():
            time.sleep(0.05)
        process.kill()
    assert len(list(records.read("hands.jsonl"))) == 6
    assert "resuming after 3 of 5 deals" in fh(command, "--resume").errors
    assert len(list(records.read("hands.jsonl"))) == 10


@pytest.mark.parametrize("workers", [1, TWO_WORKERS])
def test_a_contest_plays_the_file_that_it_began_with_and_names_it(mine, workers):
    def replace(done):
        shutil.copy(ANOTHER_NETWORK, "my.onnx")

    shutil.copy(ADEPT, "my.onnx")
    result = duplicate("my.onnx", "adept-v1", deals=30, workers=workers, progress=replace)
    assert result.tally.decided == 0
    assert result.to_dict()["digests"]["my.onnx"] == hashlib.sha256(ADEPT.read_bytes()).hexdigest()


def test_a_journal_needs_agents_with_names():
    class Passer:
        def act(self, view):
            return view.legal_actions[-1]

    with pytest.raises(ArenaError, match="knows agents by name"):
        duplicate(Passer(), "club", journal=Journal())
