"""In Chromium: Analyse."""

import dataclasses

import pytest
from playwright.sync_api import expect

from browser.gestures import button, cards, cut_off, layout_faults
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
    page.fill("textarea", "Milk, eggs")
    button(page, "Read it").click()
    expect(page.locator(".complaint")).to_contain_text("not a record")
    expect(page.locator(".found li")).to_have_count(0)
    assert "400" in visit.problems.pop()


def test_agents_names_are_whole_on_a_phone_and_the_list_keeps_its_place(visit, monkeypatch):
    monkeypatch.setattr(Coach, "remarks", lambda *_: [])
    page = analyse(visit(screen="portrait"))
    page.fill("textarea", records.dumps([dataclasses.replace(SQUANDERED, players=("sociable-beginner",) * 4)] * 20))
    button(page, "Read it").tap()
    chosen = page.get_by_role("group", name="Review hand 15 as").get_by_role("button").first
    expect(chosen).to_contain_text("beginner (sociable)")
    assert cut_off(page, ".found button, .found button small") == []
    chosen.tap()
    expect(page.locator(".who small")).to_have_text(["beginner"] * 4)
    button(page, "Back to the records").tap()
    expect(chosen).to_be_in_viewport()


def tap(page, *moves):
    for move in moves:
        page.click(f'.choices:not([aria-busy]) [data-move="{move}"]')
    page.wait_for_selector(".choices:not([aria-busy])")


@pytest.fixture
def pad(visit):
    """Give a function that opens "A hand" with some taps made. Advice is never answered, since it is slow."""

    def pad(taps, screen="portrait"):
        page = visit(screen=screen)
        page.route("**/advice", lambda route: None)
        hand = {"house": {}, "dealer": None, "scores": [0, 0, 0], "taps": taps}
        page.evaluate("hand => sessionStorage.setItem('tapped hand', JSON.stringify(hand))", hand)
        page.evaluate("location.hash = '#/analyse/hand'")
        page.wait_for_selector(".choices [data-move]")
        return page

    return pad


def test_three_quick_passes_all_count(pad):
    page = pad([*STRONG, "7H"], "desktop")
    page.click('[data-move="PASS"]', click_count=3)
    expect(page.locator(".taps .prompt")).to_contain_text("kitty")


@pytest.mark.parametrize("screen", ["portrait", "landscape"])
def test_on_a_phone_nothing_shifts_and_all_is_in_view(pad, screen):
    page = pad([*STRONG, "PASS", "7S", "PASS", "PASS", "S5", "S7", "S6"], screen)
    expect(page.locator(".now")).to_have_text("West 5 spades, North 7 spades, East 6 spades")
    places = []
    for _ in range(8):  # Back through the trick and the auction, to the hand.
        for part in (".brief", ".now", ".choices", ".tools"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        places.append(button(page, "Undo").bounding_box())
        button(page, "Undo").tap()
        page.wait_for_selector(".choices:not([aria-busy])")
    assert places == [places[0]] * 8
    expect(page.locator(".taps .prompt")).to_contain_text("1 to go")


def test_starting_again_asks_and_a_failure_leaves_the_pad_alive(pad, visit):
    page = pad(STRONG[:3])
    button(page, "Start again").tap()
    button(page, "Keep it").tap()
    page.route("**/position", lambda route: route.abort(), times=1)
    tap(page, "HA")
    expect(page.locator(".complaint")).to_contain_text("not answering")
    assert "Failed to load" in visit.problems.pop()
    tap(page, "HK")
    assert set(cards(page, ".held-cards .card")) == {*STRONG[:3], "HK"}
    button(page, "Start again").tap()
    button(page, "Clear the hand").tap()
    expect(page.locator(".held-cards .card")).to_have_count(0)


@pytest.mark.parametrize(("setting", "choice"), [("Dealer", "West"), ("Game", "Three-handed")])
def test_a_change_that_spoils_the_hand_is_named_and_can_be_changed_back(pad, visit, setting, choice):
    page = pad([*STRONG, "PASS", "7S", "PASS", "PASS", "S5", "S7", "S6", "SA"])
    page.click(".table-setup")
    page.get_by_label(setting).select_option(choice)
    button(page, "Done").tap()
    expect(page.locator(".complaint")).to_contain_text(f"That change of {setting.lower()} does not fit the hand so far")
    assert "400" in visit.problems.pop()
    button(page, "Change it back").tap()
    tap(page, "HA")
    expect(page.locator(".now")).to_have_text("You A hearts")


@pytest.mark.parametrize("screen", ["desktop", "portrait"])
def test_tapping_in_a_hand(visit, screen):
    page = analyse(visit(screen=screen))
    page.get_by_role("link", name="A hand").click()
    tap(page, *STRONG)
    expect(page.locator(".counsel")).to_contain_text("The chance of making each bid", timeout=600_000)
    tap(page, "7H", "PASS", "8S")
    button(page, "Undo").click()
    tap(page, *PASSES[1:], *KITTY)
    page.reload()
    expect(page.locator(".counsel h2")).to_contain_text("8 clubs", timeout=60_000)
    assert len(cards(page, ".held-cards .card")) == 13
    assert page.evaluate("(page => page.scrollWidth <= page.clientWidth)(document.querySelector('.analysis'))")
