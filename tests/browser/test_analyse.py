"""In Chromium: Analyse."""

import pytest
from playwright.sync_api import expect

from browser.gestures import button, cards, layout_faults
from fh_env import records
from fh_play.coach.coach import Coach
from fh_play.web.bodies import MAX_UPLOAD
from play.rigging import KITTY, LOW, PASSES, SQUANDERED, STRONG

pytestmark = pytest.mark.browser


def analyse(page):
    page.get_by_role("link", name="Analyse").click()
    page.wait_for_selector(".analysis")
    return page


def test_from_a_file_to_the_review_with_names_kept_as_text(visit, monkeypatch):
    monkeypatch.setattr(Coach, "remarks", lambda *_: [])
    page = analyse(visit())
    file = {"name": "hand.ptn", "mimeType": "text/plain", "buffer": records.dumps([SQUANDERED], "ptn").encode()}
    page.set_input_files("[type=file]", file)
    button(page, "East <b>Al</b>").click()
    expect(page.locator(".seat.south .who")).to_have_text("East<b>Al</b>")
    assert set(cards(page)) == set(LOW)
    page.reload()
    expect(page.locator(".caption")).to_contain_text("The deal")
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_contain_text("West played 10 hearts")
    assert layout_faults(page) == []
    page.keyboard.press("Escape")
    expect(page.locator(".found li")).to_have_count(1)


def test_pasting_and_its_limits(visit):
    page = analyse(visit())
    page.set_input_files("[type=file]", {"name": "big", "mimeType": "text/plain", "buffer": b" " * (MAX_UPLOAD + 1)})
    expect(page.locator(".complaint")).to_contain_text("limit of 1 MB")
    page.fill("textarea", records.dumps([SQUANDERED] * 2))
    button(page, "Read it").click()
    expect(page.locator(".found li")).to_have_count(2)


@pytest.mark.parametrize("screen", ["desktop", "portrait"])
def test_tapping_in_a_hand(visit, screen):
    page = analyse(visit(screen=screen))
    page.get_by_role("link", name="A hand").click()

    def tap(*moves):
        for move in moves:
            page.click(f'.choices:not([aria-busy]) [data-move="{move}"]')

    tap(*STRONG)
    expect(page.locator(".counsel")).to_contain_text("The chance of making each bid", timeout=600_000)
    tap("7H", "PASS", "8S")
    button(page, "Undo").click()
    tap(*PASSES[1:], *KITTY)
    page.reload()
    expect(page.locator(".counsel h2")).to_contain_text("8 clubs", timeout=60_000)
    assert len(cards(page, ".held-cards .card")) == 13
    assert page.evaluate("(page => page.scrollWidth <= page.clientWidth)(document.querySelector('.analysis'))")
