"""Both phone layouts at 360×640: everything is a tap, and nothing scrolls or overlaps."""

import dataclasses

import pytest
from playwright.sync_api import expect

import fh_agents
from browser.gestures import button, layout_faults, play_hand, press_move, settled, show
from fh_env import Rules
from fh_play.coach.coach import Coach
from fh_play.coach.remarks import Remark
from fh_play.room.match import Match, Setup
from play.rigging import KITTY, PASSES, american, played_out, rigged, saved

pytestmark = [pytest.mark.browser, pytest.mark.parametrize("screen", ["portrait", "landscape"])]


def fits(page):
    assert layout_faults(page) == []


def test_a_hand_by_touch(visit, room, screen):
    match = saved(rigged(table=1, scores=(400, -480)))
    page = visit(screen=screen)
    fits(page)
    page.get_by_role("link", name="Continue").tap()
    settled(page)
    felt, grid, hand = (page.locator(part).bounding_box() for part in (".felt", ".bidding", ".hand"))
    if screen == "portrait":
        assert felt["y"] + felt["height"] <= grid["y"]
    else:
        assert felt["x"] + felt["width"] <= grid["x"]
    assert grid["y"] + grid["height"] <= hand["y"]

    assert play_hand(page, room, match, fh_agents.load("club", seed=0), "tap", lambda: fits(page)) == "nothing"
    assert len(room.match(match.id).game.discards) == 3
    button(page, "See the result").tap()
    fits(page)


def test_crowded_positions_fit(visit, screen):
    long_auction = ["6S", "6C", "6D", "6H", "6NT", "7S", "7C", "7D", "7H", "7NT", "MIS", "OMIS"]
    three = Match.begin(Setup(Rules.of("three_player", discard_credit=1), (None, "beginner", "club")), seed=5)
    page = visit(screen=screen)
    for match in [
        rigged(long_auction, scores=(-480, -480)),
        rigged([*long_auction, *PASSES, *KITTY, "S5"]),
        rigged(["PASS", "PASS", "PASS", "10NT", *KITTY, "S5"]),
        played_out(three, short_by=5),
        played_out(three),
        american(),
        american(["9H", *PASSES]),
        rigged(["8NT", *PASSES, *KITTY]),
    ]:
        show(page, saved(match))
        fits(page)
    press_move(page, "JK", "tap")
    fits(page)


def test_watching_fits(visit, server, screen):
    match = played_out(rigged(["10NT", *PASSES]), short_by=20)
    match = saved(dataclasses.replace(match, setup=Setup(Rules(), ("club",) * 4)))
    page = visit(screen=screen, speed="Normal")
    page.goto(f"{server.address}/#/match/{match.id}")
    button(page, "Pause").tap()
    assert settled(page) == "bot"
    fits(page)


def test_the_review_fits_at_every_step(visit, screen, monkeypatch):
    monkeypatch.setattr(Coach, "remarks", lambda *_: [Remark(n, "6S", "OMIS", 123, 45) for n in (0, 4, 11)])
    page = visit(saved(played_out(rigged(["6S", "7S", "PASS", "PASS", "PASS"]))), screen)
    page.get_by_role("link", name="Review").tap()
    for _ in range(12):
        button(page, "Next move").tap()
        fits(page)


# The least run of pixels, along a line near a card's top, on which a tap reaches that card.
NARROWEST_CARD = """cards => Math.min(...cards.map((card) => {
  const { left, top, width, height } = card.getBoundingClientRect();
  const taps = Array.from({ length: width }, (_, x) => document.elementFromPoint(left + x, top + height / 3));
  return taps.filter((tap) => card.contains(tap)).length;
}))"""


def test_every_card_is_wide_enough_to_tap_and_a_hint_and_a_claim_fit(visit, screen):
    page = visit(saved(rigged(["7H", *PASSES])), screen)
    assert page.eval_on_selector_all(".hand .card", NARROWEST_CARD) >= 32
    show(page, saved(american(["9H", *PASSES])))
    assert page.eval_on_selector_all(".hand .card", NARROWEST_CARD) >= 32
    show(page, saved(rigged(["7H", *PASSES, *KITTY])))
    assert page.eval_on_selector_all(".hand .card", NARROWEST_CARD) >= 32
    fits(page)
    button(page, "Hint").tap()
    page.tap(".advice", timeout=600_000)  # The network's kernels may have yet to be compiled.
    expect(page.locator(".advice")).to_be_hidden()
    button(page, "Claim the rest").tap()
    expect(page.locator(".comparison")).to_contain_text("In your seat, expert")
    fits(page)
