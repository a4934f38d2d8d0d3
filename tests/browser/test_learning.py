"""In Chromium: hints, the review, practice, the scorebook, and the ways to shorten or undo a hand."""

import pytest
from playwright.sync_api import expect

from browser.gestures import button, cards, layout_faults, press_move, settled
from fh_agents.catalogue import NEWEST
from fh_env import records
from fh_play.coach.coach import Coach
from fh_play.coach.remarks import Remark
from play.rigging import KITTY, PASSES, played_out, rigged, saved

pytestmark = pytest.mark.browser


def test_a_hint_marks_the_discard(visit, client):
    match = saved(rigged(["7H", *PASSES]))
    page = visit(match)
    button(page, "Hint").click()
    expect(page.locator(".hand [data-noted]")).to_have_count(3, timeout=600_000)
    expect(page.locator(".advice")).to_contain_text("Throwing the")
    hints = client.get(f"matches/{match.id}/hint").json()["hints"]
    assert set(cards(page, "[data-noted]")) == {hint["move"] for hint in hints}


def test_the_review_marks_a_blunder(visit):
    # Open misère with the Joker in hand and three aces, which any model can better.
    page = visit(saved(played_out(rigged(["OMIS", *PASSES, *KITTY, "JK:H"]))))
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".stage [data-card]")).to_have_count(43)
    page.click(".next-mark:not([aria-disabled])", timeout=600_000)  # The search may have yet to be compiled.
    expect(page.locator(".caption")).to_contain_text("You bid Open misère. The coach prefers")
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_contain_text("You went down in open misère")
    page.keyboard.press("Escape")
    assert settled(page) == "nothing"


def test_from_the_review_to_a_better_card_and_back(visit, room, monkeypatch):
    remark = Remark(6, "SK", "H6", 80, 20, keep=("SK",), throw=("H6",))
    monkeypatch.setattr(Coach, "remarks", lambda *_: [remark])
    match = saved(played_out(rigged(["10H", *PASSES, "C8", "D7", "SK", "H6", "HT"])))
    page = visit(match)
    page.get_by_role("link", name="Review").click()
    button(page, "1 better move").click()
    expect(page.locator(".caption strong")).to_contain_text("prefers throwing 6 hearts to K spades")
    assert cards(page, "[data-noted]") == ["H6"]
    button(page, "Hindsight").click(timeout=600_000)  # The solver may have yet to be compiled.
    expect(page.locator(".verdict")).to_contain_text("went down, but could have been made")
    page.click(".turning-point")
    expect(page.locator(".caption")).to_have_text("You led 6 hearts. In hindsight, this lost the contract.")

    button(page, "Play from here").click()
    button(page, "Claim the rest").click()
    expect(page.locator(".result h2")).to_contain_text("You made 10")
    expect(page.locator(".comparison")).to_contain_text("In the match, your side scored −500")
    button(page, "Back to the review").click()
    expect(page.locator(".caption")).to_contain_text("You led 6 hearts.")
    button(page, "Back to the match").click()
    expect(page.locator(".result h2")).to_contain_text("You went down")
    assert room.match(match.id).turn == match.turn


def test_the_comparison_and_the_scorebook(visit):
    page = visit(saved(rigged(["7H", *PASSES, *KITTY])))
    page.keyboard.press("c")
    expect(page.locator(".comparison")).to_contain_text(f"In your seat, {NEWEST['expert']} scored")
    assert layout_faults(page) == []
    page.keyboard.press("m")
    button(page, "Scorebook").click()
    expect(page.locator("dialog dd").nth(1)).to_have_text("1 of 1 (100%)")
    expect(page.locator("dialog .lead")).to_contain_text(f"against {NEWEST['expert']}")
    page.get_by_text("Who you played").click()
    expect(page.locator(".line-ups li")).to_have_text("1 hand with club-v1, against club-v1")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the hands").click()
    assert [hand.players[0] for hand in records.read(download.value.path())] == ["person", NEWEST["expert"]]
    page.keyboard.press("Escape")
    button(page, "Replay").click()
    expect(page.locator(".bar h1")).to_contain_text("Practice")
    assert settled(page) == "auction"


def test_taking_back_a_card(visit):
    page = visit(saved(rigged(["7H", *PASSES, *KITTY])))
    held = cards(page)
    press_move(page, "SA")
    settled(page)
    button(page, "Take back").click()
    expect(page.locator(".hand .card")).to_have_count(10)
    assert cards(page) == held
    assert cards(page, ".last-trick .card") == []


def test_skipping_a_hand_sat_out(visit):
    match = saved(rigged(["PASS", "7S", "MIS", "PASS", "PASS", *KITTY], strong=3))
    page = visit(speed="Relaxed")
    page.get_by_role("link", name="Continue").click()
    button(page, "Skip to the result").click()
    page.wait_for_selector(
        '[data-awaits="deal"]', timeout=8000
    )  # At this speed, each trick would take longer than 4 s.
    page.wait_for_function("() => document.getAnimations().length === 0")
    assert layout_faults(page) == []
    expect(page.locator(".stage")).to_have_attribute("data-match", match.id)
