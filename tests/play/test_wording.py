"""What the table says of the rules: in a player's words, and true of the match."""

import pytest

from fh_env import Rules
from fh_play.wording import rulebook
from fh_play.wording.options import HOUSE_OPTIONS
from helpers import with_and_without


@pytest.mark.parametrize("option", HOUSE_OPTIONS)
def test_every_house_option_changes_the_rules_page(option):
    changed, usual = map(rulebook.sections, with_and_without(option))
    assert changed != usual


def test_three_seats_hear_nothing_of_partners_or_misere():
    rules = Rules.of("three_player")
    page = f"{rulebook.sections(rules)} {rulebook.tips(rules)}".lower()
    assert ("33 cards" in page, "partner" in page, "misère" in page) == (True, False, False)


@pytest.mark.parametrize(
    ("rules", "agent", "words"),
    [
        ({"target": None}, "club", "“Points to win” must be a whole number"),
        ({"preset": "three_player"}, "adept", "trained for the Australian game, and cannot play the Three-handed game"),
        (
            {"discard_credit": 1},
            "expert",
            "not trained for “Tricks that the discards count for: 1”, and may play worse.",
        ),
        ({"slam": False}, "expert", "not trained for “A slam scores at least 250: no”, and may play worse."),
    ],
)
def test_no_message_shows_code(client, rules, agent, words):
    players = [None, *[agent] * (2 if "preset" in rules else 3)]
    reply = client.post("matches", json={"rules": rules, "players": players}).json()
    assert (reply.get("error") or reply["notices"][0]).endswith(words)
