"""The rules page is true of the match."""

import pytest

from fh_env import Rules
from fh_play.wording import rulebook
from fh_play.wording.options import HOUSE_OPTIONS
from helpers import with_and_without


@pytest.mark.parametrize("option", HOUSE_OPTIONS)
def test_every_house_option_changes_the_rules_page(option):
    changed, usual = with_and_without(option)
    assert rulebook.sections(changed) != rulebook.sections(usual)


def test_three_seats_hear_nothing_of_partners_or_misere():
    rules = Rules.of("three_player")
    page = f"{rulebook.sections(rules)} {rulebook.tips(rules)}".lower()
    assert "33 cards" in page
    assert "partner" not in page
    assert "misère" not in page
