"""The recorded results are of agents that ship, and those that take only a moment to measure still hold."""

import re

import pytest

from fh_agents import registry, results
from fh_eval import duplicate

pytestmark = pytest.mark.strength


def plays_by_rule(team):
    return re.fullmatch(r"(no-misere-|no-notrumps-)?(club|beginner)-v1", team) is not None


def test_every_margin_names_the_versions_of_agents_that_load():
    teams = {team for margin in results.margins() for team in (margin.agent, margin.against)}
    for spec in {spec for team in teams for spec in team.split("+")}:
        registry.pin(spec)
        assert registry.full_name(spec) == spec


@pytest.mark.parametrize(
    "recorded",
    [margin for margin in results.margins() if plays_by_rule(margin.agent) and plays_by_rule(margin.against)],
    ids=lambda margin: f"{margin.agent} {margin.against} {margin.rules}",
)
def test_a_margin_between_bots_that_play_by_rule_repeats(recorded):
    measured = duplicate(recorded.agent, recorded.against, rules=recorded.rules, deals=recorded.deals).margin
    assert round(measured.mean, 1) == recorded.margin
    assert round(measured.error, 1) == recorded.error
