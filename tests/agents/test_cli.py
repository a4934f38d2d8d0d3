"""The command `fh agents`."""

import pytest

from fh_agents import results
from fh_agents.catalogue import BUILT_IN
from helpers import fh

GOOD = {"version": 2, "observation_version": 1, "rules": "australian"}
ESCAPE = "\x1b]0;title\x07\x9b2J"


@pytest.fixture
def list_with(data_dir, capsys, monkeypatch):
    """A function that puts a file in the tier folder, and returns what `fh agents` then prints."""
    monkeypatch.setenv("COLUMNS", "400")
    (data_dir / "tiers").mkdir()

    def listing(content):
        (data_dir / "tiers" / "mine.onnx").write_bytes(content)
        return fh(capsys, "agents")

    return listing


def test_every_agent_but_the_baseline_has_a_measured_strength():
    assert [name for name in BUILT_IN if results.headline(name) is None] == ["club-v1"]


def test_it_shows_the_recorded_strengths_and_a_tiers_own(list_with, foreign_tier):
    strength = {"against": "club-v1", "margin": -3.5, "error": 1.5, "deals": 5000}
    listing = list_with(foreign_tier(GOOD | {"strength": strength}).read_bytes())
    rows = {line.split()[0]: line for line in listing.splitlines() if line.strip()}
    expert = results.headline("expert-v3")
    assert f"{expert.margin:+.1f} ± {expert.error:.1f} points a hand against {expert.against}" in rows["expert"]
    assert "-3.5 ± 1.5 points a hand against club-v1 (5,000 deals)" in rows["mine"]


def test_a_bad_byte_in_one_tier_does_not_stop_the_list(list_with, foreign_tier):
    listing = list_with(foreign_tier().read_bytes().replace(b"australian", b"austr\xfflian"))
    assert "its metadata is not a JSON object" in listing
    assert "counter" in listing


@pytest.mark.parametrize(
    "metadata",
    [
        {"strength": {"against": ESCAPE, "margin": 1.0, "error": 1.0, "deals": 1}},
        {"rules": ESCAPE},
        {"rules": {"preset": "australian", ESCAPE: True}},
        {"rules": {"preset": "australian", "slam": ESCAPE}},
        {"restrictions": [ESCAPE]},
        {"version": ESCAPE},
    ],
    ids=range(6),
)
def test_metadata_cannot_command_the_terminal(list_with, foreign_tier, metadata):
    listing = list_with(foreign_tier(GOOD | metadata).read_bytes())
    assert "title" in listing
    assert listing.replace("\n", "").isprintable()
