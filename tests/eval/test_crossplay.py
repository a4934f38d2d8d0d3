"""Partnerships in both seatings, their matrix, and sittings."""

import collections
import json
import runpy
from xml.etree import ElementTree

import numpy as np
import pytest

from fh_env import records
from fh_eval import ArenaError, Interrupted, Journal, crossplay, duplicate, duplicate_matches, duplicate_sittings
from fh_eval.partnerships.report import report
from fh_eval.stats import mean_of
from helpers import ROOT

AGENTS = ["club", "beginner", "random"]


@pytest.mark.parametrize(
    ("teams", "swapped", "rules", "tables"),
    [
        (("club+random", "beginner"), ("random+club", "beginner"), "australian", 4),
        (("club+random", "beginner+club"), ("club+random", "club+beginner"), "australian", 8),
        (("club", "beginner+random"), ("club", "random+beginner"), "three_player", 6),
    ],
)
def test_the_order_of_partners_changes_nothing(teams, swapped, rules, tables):
    result = duplicate(*teams, rules=rules, deals=20)
    assert len(result.hands) == 20 * tables
    assert (result.hands == duplicate(*swapped, rules=rules, deals=20).hands).all()
    assert result.outcomes.mean() == pytest.approx(result.margin.mean)
    assert [team.name.replace("-v1", "") for team in result.teams] == list(teams)


def test_the_win_rate_of_a_mixed_team_counts_all_its_tables():
    result = duplicate_matches("club+beginner", "club", pairs=20)
    won = np.count_nonzero(result.hands["winner"] == result.hands["side"])
    assert result.win_rate.mean == pytest.approx(won / 80)
    assert result.truncated == 0


def test_a_sitting_is_so_many_hands_each_from_no_score(tmp_path):
    result = duplicate_sittings("club", "random", sittings=4, hands=7, record=tmp_path / "hands.jsonl")
    by_table = collections.defaultdict(list)
    for record in records.read(tmp_path / "hands.jsonl"):
        by_table[record.match].append(record)
        assert list(record.deal["scores"]) == [0, 0]
    assert [[record.hand for record in table] for table in by_table.values()] == [list(range(1, 8))] * 8
    assert [record.deal for record in by_table["3a"]] == [record.deal for record in by_table["3b"]]
    assert len({str(record.deal["hands"]) for record in by_table["3a"]}) == 7
    assert result.margin == pytest.approx(mean_of(result.outcomes))
    assert "over 4 sittings of 7 hands" in repr(result)


def test_the_commands_play_sittings(fh):
    result = json.loads(fh("eval club beginner --sittings 3 --hands 5 --json --record hands.ptn").out)
    assert [result[key] for key in ("episode", "sitting_hands", "deals", "hands")] == ["sitting", 5, 3, 30]
    assert len(list(records.read("hands.ptn"))) == 30
    assert "3 sittings of 20 hands for each pairing" in fh("league club beginner --sittings 3").out
    assert "number of sittings too" in fh("eval club beginner --hands 5").status


def test_each_cell_is_that_partnerships_own_contest():
    played = crossplay(AGENTS, against="beginner", deals=60)
    outcomes = np.array(
        [[duplicate(f"{a}+{b}", "beginner", deals=60).outcomes for b in AGENTS[:2]] for a in AGENTS[:2]]
    )
    for agent, partner in np.ndindex(2, 2):
        assert played.matrix[agent][partner] == pytest.approx(mean_of(outcomes[agent, partner]))
    gap, _ = played.gap_between(0, 1)
    assert gap == pytest.approx(mean_of((outcomes[0, 0] + outcomes[1, 1]) / 2 - outcomes[0, 1]))
    means = np.array([[estimate.mean for estimate in row] for row in played.matrix])
    assert played.self_play.mean == pytest.approx(means.trace() / 3)
    assert played.cross_play.mean == pytest.approx((means.sum() - means.trace()) / 6)
    assert played.gap.mean == pytest.approx(played.self_play.mean - played.cross_play.mean)


def test_over_matches_a_cell_is_a_win_rate():
    played = crossplay(AGENTS[:2], pairs=20)
    assert played.matrix[0][1] == pytest.approx(duplicate_matches("club+beginner", "club", pairs=20).win_rate)
    assert "%" in report(played).decode().partition("<dl")[2].partition("</dl>")[0]


def test_a_stopped_cross_play_keeps_its_first_agents_and_resumes():
    def stop(done):
        if done > 4:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        crossplay(AGENTS, deals=10, progress=stop, journal=Journal())
    assert stopped.value.result.matrix == crossplay(AGENTS[:2], deals=10).matrix
    journal = Journal()
    assert crossplay(AGENTS, deals=10, journal=journal).matrix == crossplay(AGENTS, deals=10).matrix
    assert journal.resumed == 40


def test_the_command_writes_a_heat_map_that_is_deepest_at_the_best(fh, mine):
    ran = fh("crossplay club beginner random --against beginner --deals 50")
    assert "Self-play less cross-play" in ran.out
    page = (mine / "crossplay.html").read_text("utf-8")
    heat_map = ElementTree.fromstring(page[page.index("<tbody") : page.index("</tbody>")] + "</tbody>")
    cells = [(float(cell.text.split()[0]), int(cell.get("style").split()[1][:-1])) for cell in heat_map.iter("td")]
    depths = [depth for _, depth in sorted(cells)]
    assert len(depths) == 9
    assert depths == sorted(depths)
    assert depths[0] < depths[-1]
    result = json.loads(fh("crossplay club beginner --deals 1 --json").out)
    assert result["gap"]["error"] is None
    assert (mine / "crossplay-2.html").exists()


def test_a_name_is_only_text_in_the_report():
    class Sly:
        name = "<script>alert(1)</script>"

        def act(self, view):
            return view.legal_actions[-1]

    assert b"<script>" not in report(crossplay([Sly(), "club"], deals=2))


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"agents": "club"}, "a list of 2"),
        ({"agents": ["club", "club-v1"]}, "more than once"),
        ({"rules": "three_player"}, "needs partners"),
        ({"deals": 5, "sittings": 5}, "one of them"),
        ({"sittings": 5, "hands": 0}, "hands in a sitting"),
    ],
)
def test_bad_arguments_are_refused(arguments, reason):
    with pytest.raises(ArenaError, match=reason):
        crossplay(**{"agents": AGENTS, **arguments})


@pytest.mark.parametrize("partner", ["expert-v1", "expert-v2"])
def test_the_example_comes_to_play_as_its_partner_does(partner):
    mimic = runpy.run_path(str(ROOT / "examples" / "adaptive_partner.py"))["Mimic"]
    adapting = duplicate_sittings([mimic(), partner], "club", sittings=1, hands=30)
    matched = duplicate_sittings([partner, partner], "club", sittings=1, hands=30)
    mismatched = duplicate_sittings(["expert-v1", "expert-v2"], "club", sittings=1, hands=30)

    def last_hands(result):
        return sorted(table[-10:].tobytes() for table in result.hands.reshape(4, 30))

    assert last_hands(adapting) == last_hands(matched) != last_hands(mismatched)
