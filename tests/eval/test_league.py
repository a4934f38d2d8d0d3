import collections
import io
from html.parser import HTMLParser

import pytest
from rich.console import Console

import fh_agents
from fh_env import AgentError
from fh_eval import ArenaError, Fault, Interrupted, diagnose, duplicate, league
from fh_eval.leagues.report import report
from fh_eval.summary import summarise, summarise_diagnosis, summarise_league

NAME = "<script>alert('x')</script> & \"friends\" [bold] [/red] :smile: \x1b]0;title\x07"
NAME_AS_SHOWN = NAME.replace("\x1b", r"\x1b").replace("\x07", r"\x07")


class Named:
    name = NAME

    def __init__(self):
        self.act = fh_agents.load("beginner").act
        self.counts = collections.Counter({NAME: 0})


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = set()
        self.attributes = set()
        self.texts = []
        self.feed(html.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, text):
        self.texts.append(text)


@pytest.mark.parametrize("extent", [{"deals": 300}, {"pairs": 80}])
@pytest.mark.parametrize(("rules", "pairings"), [("australian", 3), ("three_player", 6)])
def test_the_ratings_put_the_bots_in_order(rules, pairings, extent):
    played = league(["beginner", "random", "club"], rules=rules, **extent)
    assert [standing.name for standing in played.standings] == ["club-v1", "beginner-v1", "random"]
    assert all(standing.lead.low > 0 for standing in played.standings[:2])
    assert sum(standing.rating.mean for standing in played.standings) == pytest.approx(0, abs=1e-6)
    assert len(played.results) == pairings
    assert {"svg", "table"} <= Page(report(played)).tags


def test_a_league_of_two_says_what_the_arena_says():
    played = league(["beginner", "club"], deals=100)
    result = duplicate("club", "beginner", deals=100)
    assert played.standings[0].lead == pytest.approx(result.margin)
    assert played.between(1, 0) == (pytest.approx(result.margin), result.significant)
    assert played.style(1).contracts == result.teams[0].contracts


def test_a_lead_on_a_few_lucky_deals_is_not_called_significant():
    few = league(["club", "random"], deals=12).standings[0]
    assert few.lead.excludes(0)
    assert not few.significant
    assert league(["club", "random"], deals=40).standings[0].significant


def test_a_last_team_that_refuses_the_rules_costs_no_play():
    class Choosy(Named):
        name = "choosy"

        def notice(self, rules):
            raise AgentError("it needs a partner")

    with pytest.raises(AgentError, match="choosy cannot play: it needs a partner"):
        league(["club", "beginner", Choosy()], rules="three_player", progress=pytest.fail)


@pytest.mark.parametrize("deals", [1, 10])
def test_the_report_keeps_names_as_text_and_needs_nothing_else(deals):
    page = Page(report(league([Named(), "club", "beginner"], deals=deals)))
    assert page.texts.count(NAME_AS_SHOWN) == 4
    assert not page.tags & {"script", "link", "img"}
    assert not page.attributes & {"src", "href"}
    assert "url(" not in "".join(page.texts)


def test_the_terminal_keeps_names_as_text():
    summaries = [
        summarise(duplicate(Named(), "club", deals=2)),
        summarise_league(league([Named(), "club"], deals=2)),
        summarise_diagnosis(diagnose(Named(), Named(), deals=2, solved=0, mistakes=0), with_decisions=True),
    ]
    for summary in summaries:
        console = Console(file=io.StringIO(), width=500, color_system=None)
        console.print(summary)
        assert NAME_AS_SHOWN in console.file.getvalue()
        assert "\x1b" not in console.file.getvalue()


def test_a_fault_keeps_what_the_agent_said_as_text():
    class Quotes(Named):
        def act_batch(self, views):
            raise ValueError(NAME)

    with pytest.raises(Fault) as caught:
        duplicate(Quotes(), "club")
    for text in (str(caught.value), caught.value.trace):
        assert f"ValueError: {NAME_AS_SHOWN}" in text
        assert "\x1b" not in text


def test_ctrl_c_leaves_a_whole_league_of_the_first_teams():
    def stop(pairings):
        if pairings > 4:
            raise KeyboardInterrupt

    teams = ["club", "beginner", "random", "club+beginner"]
    with pytest.raises(Interrupted) as stopped:
        league(teams, deals=10, progress=stop)
    assert stopped.value.result.standings == league(teams[:3], deals=10).standings
    (unrated,) = stopped.value.result.unrated
    line = f"Not rated: club-v1 against club-v1+beginner-v1, {unrated.margin} points a hand"
    assert line in Page(report(stopped.value.result)).texts


@pytest.mark.parametrize(("teams", "reason"), [(["club"], "2 to 32"), (["club", "club-v1"], "more than once")])
def test_a_league_needs_different_teams(teams, reason):
    with pytest.raises(ArenaError, match=reason):
        league(teams)
