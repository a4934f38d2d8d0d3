"""The prompt, and the agent that reads a language model's replies."""

import dataclasses

import pytest

import fh_eval
from fh_agents.text import TextAgent, read_reply
from fh_env import ACTIONS, MalformedMoveError, Rules
from fh_env.render import to_prompt
from fh_env.render.prompt import rules_summary
from fh_eval.summary import summarise
from helpers import TABLES, auction, contract, play, positions, with_and_without

BIDDING = auction().view()
LEADING = contract("7H", south="JK HJ HA H7 HT SA D9").view()
NO_TRUMPS = contract("7NT", south="JK").view()


@pytest.mark.parametrize(
    ("view", "reply", "move"),
    [
        *((BIDDING, reply, "7H") for reply in ("**7H**", "7h", "I bid 7 hearts.", "`7♥`", "6S is too low, so **7H**.")),
        *((BIDDING, reply, "PASS") for reply in ("I pass", "Action: PASS", "Could be 6H or 7H.\nAnswer: pass")),
        (BIDDING, "With the HJ and the DJ I will bid 6 no trumps", "6NT"),
        (BIDDING, "Open misère!", "OMIS"),
        (BIDDING, "I'll try 7 in hearts", "7H"),
        (BIDDING, "It's 8 points, and I'd 10 times rather pass", "PASS"),
        (BIDDING, "<think>Action: 6S? Or 6H?</think>7H", "7H"),
        (BIDDING, '{"why": "6S is too low", "action": "7H", "next": "8H"}', "7H"),
        (BIDDING, "6S is too low. **Final answer:** 7H", "7H"),
        *((LEADING, reply, "H7") for reply in ("**7H**", "H7", "I play the 7 of hearts, as a test")),
        *((LEADING, reply, "HT") for reply in ("10♥", "Card: HT.", "HT, yes, HT")),
        (LEADING, "AS", "SA"),
        (LEADING, "I lead the joker", "JK"),
        (LEADING, "the jack of hearts", "HJ"),
        (NO_TRUMPS, "Action: JK:S", "JK:S"),
    ],
)
def test_replies_are_read_as_models_write_them(view, reply, move):
    assert ACTIONS[read_reply(reply, view)] == move


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        *((reply, "several") for reply in ("6H or 7H", "They bid **7H**, so I pass", "I pass, given their bid: 7H")),
        ("", "no move"),
        ("x " * 10**6, "no move"),
    ],
    ids=range(5),
)
def test_a_reply_that_names_no_one_move_is_refused(reply, reason):
    with pytest.raises(MalformedMoveError, match=reason):
        read_reply(reply, BIDDING)


def test_it_asks_again_with_the_reason_and_then_falls_back():
    prompts = []
    replies = iter(["MIS", "6H or 7H", "7H", "?", "?", "?"])

    def ask(prompt):
        prompts.append(prompt)
        return next(replies)

    agent = TextAgent(ask)
    assert ACTIONS[agent.act(BIDDING)] == "7H"
    assert prompts[0] == to_prompt(BIDDING)
    assert "MIS is not legal" in prompts[1]
    assert "several moves: 6H 7H" in prompts[2]
    assert ACTIONS[agent.act(BIDDING)] == "PASS"
    assert agent.counts == {"asked": 2, "asked again": 2, "fell back": 1}


def test_the_arena_reports_how_often():
    def ask(prompt):
        return "pass" if "PASS" in prompt.rpartition("Legal moves")[2] else "I cannot say."

    agent = TextAgent(ask, name="shy")
    result = fh_eval.duplicate(agent, "club", deals=4)
    counts = result.to_dict()["counts"]["shy"]
    assert counts == agent.counts
    assert counts["asked"] > counts["fell back"] == counts["asked again"] > 0
    assert any(f"fell back {counts['fell back']}" in str(line) for line in summarise(result).renderables)


@pytest.mark.parametrize("table", TABLES)
def test_the_prompt_holds_all_that_the_seat_knows_and_no_more(table):
    for game in positions(TABLES[table], 3):
        for view in map(game.view, range(game.rules.seats)):
            known = to_prompt(view).removeprefix(rules_summary(view.rules))
            words = {word.partition(":")[0] for word in known.replace(",", " ").replace(";", " ").split()}
            seen = {*view.hand, *view.exposed, *view.discards, *(move.name for move in view.calls + view.plays)}
            assert {name.partition(":")[0] for name in seen} <= words
            assert not words & {*view.unseen}
            assert " ".join(view.legal_moves) in known
            assert known.count("has shown out of") == sum(map(bool, view.voids))


@pytest.mark.parametrize("option", [field.name for field in dataclasses.fields(Rules)][3:])
def test_each_house_option_changes_the_summary(option):
    changed, usual = map(rules_summary, with_and_without(option))
    assert changed != usual


def test_a_game_is_no_seat():
    with pytest.raises(ValueError, match="every card"):
        to_prompt(play(auction(), "7H"))
