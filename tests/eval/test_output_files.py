"""No command loses a file that exists, or a result that it has played for."""

import errno
import json
import sys
from pathlib import Path

import pytest

from fh_env import records
from fh_env.commands.main import main
from fh_env.support.files import claim_output

EVAL = "eval club beginner --deals 5 --record"
LEAGUE = "league club beginner --deals 5 --out"
DIAGNOSE = "diagnose random --deals 10 --solved 0 --mistakes 1 --record"

needs_a_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has /dev/full")


@pytest.mark.parametrize(
    "command", [EVAL, LEAGUE, DIAGNOSE, "eval club club --resume --record", "league club random --resume --out"]
)
def test_a_file_is_replaced_only_by_force(fh, mine, command):
    (mine / "kept").write_text("precious")
    refused = fh(command, "kept")
    assert "kept already exists: give --force" in refused.status
    assert not refused.out
    assert (mine / "kept").read_text() == "precious"
    assert fh(command, "kept", "--force").status == 0
    assert "precious" not in (mine / "kept").read_text("utf-8")
    assert (mine / "kept").stat().st_size > 100


@pytest.mark.parametrize("command", [EVAL, LEAGUE, DIAGNOSE])
def test_two_commands_cannot_write_one_file(fh, mine, command):
    with claim_output("wanted"):
        assert "another command is writing wanted" in fh(command, "wanted", "--force").status
    assert not (mine / "wanted").exists()


def test_the_default_report_blocks_no_later_league(fh, mine):
    (mine / "league.html").write_text("precious")
    with claim_output("league-2.html"):
        ran = fh("league club beginner --deals 5")
    assert ran.status == 0
    assert "league-3.html" in ran.errors
    assert "Cross-table" in (mine / "league-3.html").read_text("utf-8")
    assert (mine / "league.html").read_text() == "precious"


def test_a_diagnosis_with_nothing_to_keep_leaves_the_old_file(fh, mine):
    (mine / "kept").write_text("precious")
    assert "kept was not written" in fh("diagnose club --deals 2 --solved 0 --record kept --force").errors
    assert (mine / "kept").read_text() == "precious"


@pytest.mark.parametrize("command", [EVAL, DIAGNOSE])
def test_a_record_is_in_the_format_that_its_name_says(fh, mine, command):
    assert fh(command, "hands.ptn").status == fh(command, "hands.jsonl").status == 0
    hands = list(records.read("hands.jsonl"))
    assert hands
    assert (mine / "hands.ptn").read_text("utf-8") == records.dumps(hands, "ptn")


@needs_a_full_disk
@pytest.mark.parametrize(
    ("command", "key"), [("eval club club --deals 1 --record", "margin"), (LEAGUE, "standings"), (DIAGNOSE, "costs")]
)
def test_a_result_is_printed_even_if_its_file_cannot_be_written(fh, command, key):
    ran = fh(command, "/dev/full", "--json")
    assert "No space left on device" in ran.status
    assert key in json.loads(ran.out)


@needs_a_full_disk
def test_a_league_whose_report_was_lost_need_not_be_played_again(fh, mine, data_dir):
    assert "repeat the command with --resume" in fh(LEAGUE, "/dev/full").errors
    assert "resuming after 5 of 5 deals" in fh(LEAGUE, "report.html", "--resume").errors
    assert (mine / "report.html").exists()
    assert not list((data_dir / "contests").iterdir())


class FullOutput:
    def write(self, text):
        raise OSError(errno.ENOSPC, "No space left on device")

    def flush(self):
        pass


@pytest.mark.parametrize("command", [EVAL, LEAGUE])
def test_a_result_that_cannot_be_printed_is_still_written_and_kept(fh, mine, monkeypatch, command):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="No space left"):
        patch.setattr(sys, "stdout", FullOutput())
        main([*command.split(), "kept", "--json"])
    assert (mine / "kept").stat().st_size > 100
    assert "resuming after 5 of 5 deals" in fh(command, "again", "--resume").errors
