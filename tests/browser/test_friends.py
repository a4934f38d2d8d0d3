"""In Chromium: friends at one table, a visitor's own data, and a study."""

import dataclasses
import sys

import pytest
from playwright.sync_api import expect

import fh_agents
from browser.gestures import button, cards, layout_faults, make_turn, press_move, settled
from fh_env.support.paths import data_folder
from fh_play.coach.coach import Coach
from fh_play.room import audience
from fh_play.room.hall import Hall
from fh_play.room.match import Match
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from fh_play.study.conduct import Study
from fh_play.study.design import Design
from fh_play.study.results import Results
from fh_play.web.app import create_app
from play.rigging import KITTY, PASSES, rig
from play.serving import SHARED, fh_serve, free_port

pytestmark = pytest.mark.browser

NAMES = ["Ann", "<b>Bo</b>", "Cy", "Wilhelmina Van Dyke"]


def invite(host, seats, target=500):
    """Set a table up from free play, and return its match's id and the link for each of some seats."""
    button(host, "Free play").click()
    for seat in seats:
        host.locator(f"[name={seat}]").select_option("A friend")
    host.get_by_label("Your name").fill(NAMES[0])
    host.click("summary")
    host.get_by_label("Points to win").fill(str(target))
    button(host, "Invite").click()
    links = [host.get_by_role("textbox", name=f"{seat}'s invitation").input_value() for seat in seats]
    return host.url.rpartition("/")[2], links


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    page.wait_for_selector("[data-awaits]")


@pytest.mark.integration
@pytest.mark.skipif(sys.platform == "win32", reason="kills a process")
def test_four_browsers_finish_a_match_across_a_dropped_connection_and_a_restart(visit):
    port = free_port()
    club = fh_agents.load("club", seed=0)

    def play_until(is_enough):
        match = saves.match(match_id)
        while not is_enough(match):
            if match.game.is_over:
                for page in pages:
                    button(page, "Next hand").click()
            else:
                page = pages[match.game.to_act]
                page.wait_for_selector(f'[data-awaits="you"][data-turn="{match.turn}"]')
                assert set(cards(page)) == set(match.game.hands[match.game.to_act])
                if page is phone:
                    assert layout_faults(phone) == []
                make_turn(page, match.game, club, "tap" if page is phone else "click")
            page.wait_for_selector(f'.stage[data-turn]:not([data-turn="{match.turn}"])')
            match = saves.match(match_id)
        return match

    with fh_serve("--port", port) as (_, address):
        saves = Saves(data_folder() / "server")
        pages = [visit(screen=screen, address=address) for screen in ("desktop", "portrait", "desktop", "desktop")]
        host, phone, wanderer, _ = pages
        match_id, links = invite(host, ["West", "North", "East"], target=100)
        unseeded = saves.match(match_id)
        saves.keep(dataclasses.replace(unseeded, seed=0, hands=Match.begin(unseeded.setup, 0).hands))
        host.reload()
        for page, link, name in zip(pages[1:], links, NAMES[1:], strict=True):
            join(page, link, name)
        expect(host.locator("dialog")).to_have_count(0)
        expect(phone.locator(".who b")).to_have_text(["You", *NAMES[2:], NAMES[0]])
        expect(host.locator(".who b")).to_have_text(["You", *NAMES[1:]])
        expect(button(host, "Hint")).to_have_count(0)

        first_caller = saves.match(match_id).game.to_act
        for page in [*pages[first_caller:], *pages[:first_caller]]:  # A hand that is thrown in is a cheap one.
            page.click('[data-awaits="you"] [data-move="PASS"]')
        phone.wait_for_selector(".result")
        play_until(lambda match: len(match.game.plays) == 3)
        wanderer.goto("about:blank")
        wanderer.goto(links[1])  # Their own invitation leads back to their seat.
        acknowledged = play_until(lambda match: len(match.game.plays) == 7)
    expect(phone.locator(".offline")).to_have_text("Reconnecting…")

    with fh_serve("--port", port):
        for page in pages:
            expect(page.locator(".offline")).to_be_hidden(timeout=60_000)
        assert saves.match(match_id).turn == acknowledged.turn
        visit.problems[:] = [problem for problem in visit.problems if "net::ERR" not in problem]
        match = play_until(lambda match: match.is_over)
        assert len(match.hands) > 1
        for seat, page in enumerate(pages):
            button(page, "See the result").click()
            expect(page.locator(".final h2")).to_have_text("You win!" if seat % 2 == match.game.winner else "They won")
            page.close()


def test_a_bot_plays_for_a_friend_who_has_gone_until_they_take_their_seat_back(visit, newcomer, room, monkeypatch):
    monkeypatch.setattr(audience, "GRACE", -1)
    host = visit(own=True)
    friend = visit(screen="portrait", own=True)
    match_id, [link] = invite(host, ["West"])
    rig(match_id, ["7H", *PASSES, *KITTY])
    join(friend, link, "Bo")
    friend.goto("about:blank")
    host.wait_for_selector('[data-awaits="you"]')
    press_move(host, "JK")
    expect(host.locator(".panel")).to_contain_text("Bo is away")
    button(host, "Let a bot play").click()
    host.wait_for_selector('[data-awaits="you"]')
    expect(host.get_by_role("region", name="Bo")).to_contain_text("stand-in")

    friend.goto(link)
    expect(friend.locator(".panel")).to_contain_text("A bot is playing for you")
    assert layout_faults(friend) == []
    button(friend, "Take your seat").tap()
    expect(friend.locator(".panel")).to_have_text("Waiting for Ann")
    press_move(host, "HJ")
    friend.wait_for_selector('[data-awaits="you"]')
    assert len(cards(friend)) == 9


def test_a_visitor_moves_to_another_device_and_then_deletes_everything(visit, newcomer, room):
    laptop = visit(own=True)
    phone = visit(screen="portrait", own=True)
    button(laptop, "Play").click()
    button(laptop, "Take your seat").click()
    settled(laptop)
    button(laptop, "All tables").click()
    button(laptop, "Your data").click()
    button(laptop, "Show my private link").click()
    phone.goto(laptop.get_by_role("textbox").input_value())
    button(phone, "It is mine").tap()
    expect(phone.get_by_role("link", name="Continue")).to_be_visible()
    assert "visitor" not in phone.url

    button(phone, "Your data").tap()
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download").tap()
    assert "Bowls Club Social" in download.value.path().read_text()
    button(phone, "Delete everything").tap()
    button(phone.get_by_role("dialog", name="Delete everything?"), "Delete everything").tap()
    expect(button(phone, "Play")).to_be_visible()
    assert room.hall.saves.visitor_count() == 0


def test_a_participant_goes_from_consent_to_thanks(visit, server):
    arms = {"only": {"partner": "club", "opponents": "beginner"}}
    design = Design(
        version=1, name="trial", title="<i>Trial</i>", consent="Agree?", rating="North?", hands=1, seed=3, arms=arms
    )
    hall = Hall(Saves(design.folder), Roster(is_public=True))
    server.app = create_app(hall, Coach(), SHARED, Study(design, hall))
    page = visit(screen="portrait", own=True)
    expect(page.locator("h1")).to_have_text("<i>Trial</i>")
    button(page, "I agree to take part").click()
    button(page, "Take your seat").click()
    club = fh_agents.load("club", seed=0)
    while settled(page) != "nothing":
        expect(page.locator(".bar button")).to_have_count(3)  # Back, the score and the menu: no hint or take-back.
        expect(page.locator(".who small")).to_have_count(0)
        make_turn(page, hall.saves.match(page.url.rpartition("/")[2]).game, club)
    expect(page.locator(".result :is(a, button)")).to_have_text(["Finish the sitting"])
    button(page, "Finish the sitting").click()
    page.get_by_role("radio", name="4").check()
    button(page, "Send").click()
    expect(page.locator(".prose")).to_contain_text("Thank you")

    [played] = Results(design, hall.saves).sittings
    assert played.sitting.rating == 4
    assert all(0 < decision.page_seconds <= decision.server_seconds for decision in played.decisions)
