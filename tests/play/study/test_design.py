import codecs
import collections
import itertools

import pytest

from fh_play.study.design import Design, StudyError
from helpers import examples

[EXAMPLE] = examples("docs/studies.md", "toml")


def read(tmp_path, content):
    path = tmp_path / "study.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Design.read(path)


@pytest.mark.parametrize("arms", range(1, 9))
def test_the_orders_are_counterbalanced(tmp_path, arms):
    design = read(tmp_path, EXAMPLE)
    design.arms = {f"arm{number}": None for number in range(arms)}
    sequences = design.sequences
    assert all(sorted(sequence) == list(design.arms) for sequence in sequences)
    places = collections.Counter(pair for sequence in sequences for pair in enumerate(sequence))
    assert len(places) == arms**2
    assert len(set(places.values())) == 1
    neighbours = collections.Counter(pair for sequence in sequences for pair in itertools.pairwise(sequence))
    assert len(neighbours) == arms * (arms - 1)
    assert len(set(neighbours.values())) <= 1


@pytest.mark.parametrize(
    "content",
    [codecs.BOM_UTF8 + EXAMPLE.replace("\n", "\r\n").encode(), EXAMPLE.encode("utf-16")],
    ids=["BOM", "UTF-16"],
)
def test_a_file_saved_on_windows_is_the_same_study(tmp_path, content):
    assert read(tmp_path, content) == read(tmp_path, EXAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("version = 1", "version = 2", "'version' is wrong"),
        ("hands =", "hand =", "'hand' is not a setting"),
        ("hands = 6", "hands = 0", "'hands' is wrong"),
        ("hands = 6", "hands = six", "not valid TOML"),
        ("hands = 6", 'hands = "6"', "'hands' is a number, so write it without quotes"),
        ("version = 1", 'version = "1"', "'version' is a number"),
        ("hands = 6", "hands =\N{NO-BREAK SPACE}6", "no-break space"),
        ('"partners"', "“partners”", "straight quotes"),
        ("version = 1", "```toml\nversion = 1", "backticks"),
        ('"sociable-expert"', r'"C:\Users\net.onnx"', "single quotes"),
        ('"Partners at Five Hundred"', '" "', "'title' is empty"),
        ("hands = 6", "", "'hands' is missing"),
        ("hands = 6", 'hands = 6\nrules = "three_player"', "four seats"),
        ("hands = 6", "hands = 6\nhouse = { slams = false }", "slams"),
        ('name = "partners"', 'name = "../elsewhere"', "'name' must be up to 40 letters"),
        ("[arms.network]", '[arms."=cmd()"]', "must be up to 40 letters"),
        ("hands = 6", "#" * 100_001, "over 100,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_file_is_refused_with_the_cause(tmp_path, old, new, reason):
    assert old in EXAMPLE
    with pytest.raises(StudyError, match=reason):
        read(tmp_path, EXAMPLE.replace(old, new))
