import dataclasses

import pytest
from playwright.sync_api import expect

import fh_agents
from fh_agents.networks.searching import Estimate
from fh_agents.networks.tier import Tier
from fh_agents.styles import is_natural
from fh_env import Rules
from fh_env.records import Record
from fh_play.coach import hints as coach
from fh_play.room.match import Hand, Match, Setup
from play.gestures import button, cards, settled
from play.rigging import KITTY, PASSES, deal, played_out, rigged, saved


def hints(client, match):
    return advice(client, match)["hints"]


def advice(client, match):
    return client.get(f"matches/{saved(match).id}/hint").json()


@pytest.mark.parametrize("moves", [[], ["7H", *PASSES], ["PASS", "7S", "PASS", "PASS", *KITTY, "S8", "S7", "S5"]])
def test_hints_are_experts_and_come_from_souths_view(client, moves):
    match = rigged(moves)
    view = match.game.view(0)
    given = advice(client, match)
    preferred = fh_agents.load("expert").preferences(view)
    assert given["hints"][0]["move"] == next(move for move in preferred if is_natural(view, move))
    assert {hint["move"] for hint in given["hints"]} <= set(view.legal_moves)
    assert "makes" in given["reason"]
    assert advice(client, dataclasses.replace(match, hands=(Hand.of(view.sample(1, episode="hand")),))) == given


def test_after_three_passes_a_strong_hand_is_told_to_bid_high(client):
    game = Record(Rules(), deal() | {"dealer": 0}, tuple(PASSES)).replay()
    given = advice(client, dataclasses.replace(rigged(), hands=(Hand.of(game),)))
    assert {hint["move"] for hint in given["hints"]} <= {"9NT", "10H", "10NT"}  # Nine tricks are certain.
    assert "makes" in given["reason"]


def test_a_hint_for_the_discard_is_a_whole_discard(client):
    match = rigged(["7H", *PASSES])
    assert len(match.after(hint["move"] for hint in hints(client, match)).game.discards) == 3


def test_a_hint_is_never_an_unnatural_bid(monkeypatch):
    monkeypatch.setattr(Tier, "preferences", lambda *_: {"6C": 0.8, "7H": 0.15, "PASS": 0.05})
    given = coach.Coach().hints(rigged().game.view(0))
    assert given == [("7H", pytest.approx(0.75)), ("PASS", pytest.approx(0.25))]


def test_a_discard_is_judged_as_a_set():
    view, mentor = rigged(["10NT", *PASSES]).game.view(0), coach.Coach()

    def judged(*thrown):
        return mentor.remarks(rigged(["10NT", *PASSES, *thrown]).hands[0].record)

    [first], [last] = (
        [remark for remark in judged(*thrown) if remark.keep] for thrown in (["JK", "C8", "D7"], ["D7", "C8", "JK"])
    )
    assert (first.at, last.at, first.played) == (4, 6, "JK")
    assert first._replace(at=6) == last
    assert set(first.throw) <= {hint.move for hint in mentor.hints(view)}


def test_no_hint_on_a_bots_turn(client):
    assert client.get(f"matches/{saved(rigged(['7H'])).id}/hint").status_code == 409


@pytest.mark.parametrize("preset", ["three_player", "full_deck"])
def test_the_other_presets_can_be_reviewed(client, preset):
    rules = Rules.of(preset)
    match = Match.begin(Setup(rules, (None, *["club"] * (rules.seats - 1))), seed=2)
    while not match.awaits_person:
        match = match.after(["6S" if match.game.contract is None else "PASS"])
    match = saved(played_out(match.after(["10NT"])))
    remarks = client.get(f"matches/{match.id}/hands/1/remarks").json()["remarks"]
    assert remarks[0]["played"] == "10NT"
    assert all(match.game.moves[remark["at"]] == (0, remark["played"]) for remark in remarks)


@pytest.mark.parametrize(("gain", "error", "marked"), [(40, 10, True), (40, 50, False), (5, 1, False)])
def test_only_a_clear_gain_is_marked(monkeypatch, gain, error, marked):
    class Reviewer:
        def estimates(self, view, include, for_the_match):
            return {"7H": Estimate(gain, 0), include[0]: Estimate(0, error)}

    monkeypatch.setattr(fh_agents, "load", lambda name, seed: Reviewer())
    remarks = coach.Coach().remarks(rigged(["PASS"] * 4).hands[0].record)
    assert remarks == [coach.Remark(0, "PASS", "7H", gain, error)] * marked


def test_hint_and_review_on_the_page(visit, client):
    match = rigged(["7H", *PASSES])
    page = visit(saved(match))
    button(page, "Hint").click()
    expect(page.locator(".hand [data-noted]")).to_have_count(3, timeout=600_000)
    expect(page.locator(".advice")).to_contain_text("That keeps")
    assert set(cards(page, "[data-noted]")) == {hint["move"] for hint in hints(client, match)}

    # Open misère with the Joker in hand and three aces, which any model can better.
    page = visit(match := saved(played_out(rigged(["OMIS", *PASSES, *KITTY, "JK:H"]))))
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".stage [data-card]")).to_have_count(43)
    page.click(".next-mark:not([aria-disabled])", timeout=600_000)  # The search may have yet to be compiled.
    expect(page.locator(".caption")).to_contain_text("You bid Open misère. The model prefers")
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_contain_text("You went down in open misère")
    page.keyboard.press("Escape")
    assert settled(page) == "nothing"
