"""In Chromium: a slip of the finger, a stale page or a failed request loses nothing, and says why."""

import dataclasses

import pytest
from playwright.sync_api import expect

from browser.gestures import button, cards, layout_faults, press_move, settled, show, stop_the_clock, to_lobby
from fh_env import Rules
from fh_play.coach.coach import Coach
from fh_play.errors import Busy
from fh_play.room.match import OWNER, Setup
from fh_play.room.saves import Saves
from play.rigging import KITTY, PASSES, played_out, rigged, saved, with_game

pytestmark = pytest.mark.browser


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_second_key_press_commits_nothing(visit, room):
    page = visit(saved(rigged(["7H", *PASSES])), own=True)
    stop_the_clock(page)
    press(page, "q", "w")
    page.locator(".hand .card").last.focus()
    press(page, "Enter", "Enter")
    picked = cards(page, "[aria-pressed=true]")
    assert len(picked) == 2
    page.reload()
    assert settled(page) == "discard"
    assert cards(page, "[aria-pressed=true]") == picked

    match = show(page, saved(rigged(["8NT", *PASSES, *KITTY])))
    press(page, "1", "1")
    page.locator('[data-card="JK"]').focus()
    press(page, "Enter", "Enter")
    expect(page.locator(".prompt")).to_have_text("Your lead")
    assert room.match(match.id).turn == match.turn

    show(page, saved(played_out(rigged(["10H", *PASSES], table=1))))
    press(page, "Enter", "Shift", "Enter")
    expect(page.locator(".final")).to_be_focused()

    match = show(page, saved(rigged(["10H", *PASSES, *KITTY])))
    for _ in range(2):
        press(page, "1")
        settled(page)
    assert [card for seat, card in room.match(match.id).game.plays if seat == 0] == ["JK"]


@pytest.mark.parametrize("opener", ["s", "m"])
def test_enter_twice_to_close_a_dialog_commits_nothing(visit, room, opener):
    page = visit(own=True)
    stop_the_clock(page)
    for moves, picks, focus in [
        (["7H", *PASSES], "qwe", ".hand"),
        ([], "", '[data-move="7H"]'),
        (["7H", *PASSES, *KITTY], "", '[data-card="SA"]'),
    ]:
        match = show(page, saved(rigged(moves)))
        press(page, *picks)
        page.focus(focus)
        press(page, opener, "Enter")
        expect(page.locator("dialog")).to_have_count(0)
        press(page, "Enter")
        assert settled(page)
        assert room.match(match.id).turn == match.turn
        press(page, "Shift", "Enter")  # A press of its own counts.
        page.wait_for_selector(f'[data-turn]:not([data-turn="{match.turn}"])')


def test_enter_twice_on_continue_commits_nothing(visit, room):
    match = saved(rigged(["7H", *PASSES]))
    page = visit(match, own=True)
    stop_the_clock(page)
    press(page, "q", "w", "e")
    to_lobby(page)
    page.get_by_role("link", name="Continue").press("Enter")
    settled(page)
    press(page, "Enter")
    assert settled(page) == "discard"
    assert room.match(match.id).turn == match.turn


def click_twice_slowly(page, name, meanwhile):
    """Double-click a button, with time between the clicks for the first to have had its effect."""
    button(page, name).hover()
    page.mouse.down()
    page.mouse.up()
    meanwhile()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def test_a_double_click_takes_back_one_move_and_starts_one_practice(visit, room):
    match = saved(rigged(["7H", *PASSES, *KITTY, "JK", "HT", "H7", "H4"]))
    page = visit(match)
    click_twice_slowly(page, "Take back", lambda: expect(page.locator(".hand .card")).to_have_count(10))
    assert settled(page) == "play"
    assert len(room.match(match.id).game.discards) == 3

    show(page, saved(played_out(rigged(["7H", *PASSES]))))
    requests = []
    page.route("**/practice", lambda route: requests.append(route))
    click_twice_slowly(page, "Replay", lambda: None)
    page.wait_for_timeout(300)
    assert len(requests) == 1
    requests[0].continue_()
    expect(page.locator(".bar h1")).to_contain_text("Practice")


def test_a_reload_stays_on_the_end_of_the_match_and_a_review_keeps_its_place(visit, monkeypatch):
    monkeypatch.setattr(Coach, "remarks", lambda *_: [])
    page = visit(saved(played_out(rigged(["10H", *PASSES], table=1))))
    button(page, "See the result").click()
    page.reload()
    expect(page.locator(".final h2")).to_have_text("You win!")
    page.click(".scores")
    page.get_by_role("link", name="Review hand 1").click()
    page.get_by_role("slider").fill("9")
    page.reload()
    expect(page.get_by_role("slider")).to_have_value("9")
    button(page, "Back to the match").click()
    expect(page.get_by_role("dialog", name="Score sheet")).to_be_visible()
    expect(page.locator(".final h2")).to_have_text("You win!")


def test_no_line_ends_between_a_rank_and_its_suit(visit):
    split = visit().evaluate("""async () => {
      const { h, suited } = await import("./js/dom.js");
      const line = h("p.trouble", suited("Lead the 10♠, then K♥ (or 7♦) and Q♣."));
      document.querySelector("main").append(line);
      const split = [];
      for (let width = 10; width < 300; width += 3) {
        line.style.width = `${width}px`;
        for (const suit of line.querySelectorAll(".suit")) {
          const rank = new Range();
          rank.selectNode(suit.previousSibling);
          const end = [...rank.getClientRects()].at(-1);
          if (suit.getBoundingClientRect().top >= end.bottom) split.push(width);
        }
      }
      line.remove();
      return split;
    }""")
    assert split == []


def test_the_menu_keeps_up_with_the_match(visit, room, client):
    match = saved(played_out(rigged(["10H", *PASSES], table=1), short_by=4))
    page = visit(match)
    requests = []
    page.route("**/play", lambda route: requests.append(route), times=1)
    with page.expect_request("**/play"):
        press(page, "1", "m")
    expect(button(page, "Give up")).to_be_visible()
    requests[0].continue_()
    assert settled(page) == "nothing"
    expect(button(page, "Give up")).to_have_count(0)
    button(page, "Score sheet").click()
    expect(page.locator(".sheet tbody tr")).to_have_count(1)
    press(page, "Escape")
    expect(button(page, "See the result")).to_be_focused()
    assert client.delete(f"matches/{match.id}").status_code == 409


def test_giving_up_names_the_match_and_needs_a_fresh_page_and_a_click_of_its_own(visit, room):
    match = saved(rigged(slam=False))
    page = visit(match)
    press(page, "m")
    button(page, "Give up").click()
    question = page.get_by_role("dialog", name="Give up this match?")
    expect(question).to_contain_text("you, club-v1, club-v1, club-v1 · hand 1 · 0 to 0A slam scores at least 250: no")
    button(question, "Give up").dispatch_event("click", {"detail": 2})
    room.play(match.id, match.turn, ["PASS"])  # In another tab.
    button(question, "Give up").click()
    expect(question.get_by_role("alert")).to_contain_text("has moved on")

    to_lobby(page)
    button(page, "Free play").click()
    saved(played_out(with_game(match, rigged(["7H", *PASSES], slam=False).game)).deal())  # The list is now stale.
    button(page, "Give up this match").click()
    button(question, "Give up").click()
    expect(question).to_contain_text("hand 2")
    assert ["409" in problem for problem in visit.problems] == [True, True]
    visit.problems.clear()
    button(question, "Give up").dblclick()
    expect(page.locator(".unfinished")).to_be_hidden()
    assert room.open_matches() == []
    press(page, "Escape")
    expect(button(page, "Free play")).to_be_focused()


def test_continue_leads_to_a_match_that_the_person_can_play(visit, room, client):
    for target in (500, 300):
        saved(rigged(target=target))
    locked = saved(played_out(rigged(["10H", *PASSES], table=3), short_by=1))
    watched = saved(dataclasses.replace(played_out(rigged(["7H", *PASSES])), setup=Setup(Rules(), ("club",) * 4)))
    page = visit()
    [latest, _] = [match for match in room.open_matches() if match.id not in (locked.id, watched.id)]
    expect(page.get_by_role("link", name="Continue")).to_have_attribute("href", f"#/match/{latest.id}")
    assert "win at table 2" in client.post(f"matches/{locked.id}/advance", json={"turn": locked.turn}).json()["error"]
    Saves().award(OWNER, 2, 1)
    assert client.get(f"matches/{locked.id}").status_code == 200
    button(page, "Free play").click()
    assert len(set(page.locator(".unfinished a").all_inner_texts())) == 3


def test_a_pause_outlasts_a_review(visit, monkeypatch):
    monkeypatch.setattr(Coach, "remarks", lambda *_: [])
    match = saved(dataclasses.replace(rigged(["PASS"] * 4), setup=Setup(Rules(), ("club",) * 4)))
    page = visit(speed="Relaxed")
    page.clock.install(time=0)
    page.clock.pause_at(1000)  # Or a watched match would deal on by itself.
    page.evaluate("id => location.hash = `#/match/${id}`", match.id)
    button(page, "Pause").click()
    page.get_by_role("link", name="Review").click()
    button(page, "Back to the match").click()
    expect(button(page, "Carry on")).to_be_visible()


def test_failures_are_seen_and_can_be_retried(visit, monkeypatch):
    def busy(*_):
        raise Busy("no time")

    page = visit()
    page.route("**/api/matches", lambda route: route.abort())
    button(page, "Play").click()
    button(page, "Take your seat").click()
    expect(page.locator("dialog").get_by_role("alert")).to_contain_text("not answering")

    monkeypatch.setattr(Coach, "remarks", busy)
    show(page, saved(rigged(["PASS"] * 4)))
    page.get_by_role("link", name="Review").click()
    expect(page.locator("#toast")).to_have_text("No second opinion. No time.")
    monkeypatch.setattr(Coach, "remarks", lambda *_: [])
    button(page, "Retry second opinion").click()
    expect(page.locator(".next-mark")).to_have_text("No clear mistakes")
    page.route("**/record", lambda route: route.abort())
    page.get_by_role("link", name="Download the record").click()
    expect(page.locator("#toast")).to_contain_text("The download failed")

    page.evaluate("id => location.hash = `#/match/${id}`", saved(rigged(["PASS"], agent="gone.onnx")).id)
    expect(page.locator(".prompt")).to_contain_text("fh play --guest")
    expect(button(page, "Try again")).to_be_focused()
    expect(button(page, "Give up")).to_be_visible()
    assert ["Failed to load" in problem for problem in visit.problems] == [True] * 3
    visit.problems.clear()


def test_what_is_barred_says_why_and_the_rules_are_the_matchs_own(visit):
    page = visit(saved(rigged(["6S", "6D", "PASS", "6H"], target=300)))
    button(page, "Misère, 250 points").click(force=True)
    expect(page.locator("#toast")).to_have_text("Misère may be bid only over a bid of seven.")
    press(page, "m")
    button(page, "Rules and tips").click()
    expect(page.locator(".rules")).to_contain_text("Reach 300")

    show(page, saved(rigged(["8NT", *PASSES, *KITTY, "SA", "S8", "S7", "S5"], joker_leads_new_suit=True)))
    press_move(page, "JK")
    press(page, "q")
    expect(page.locator("#toast")).to_contain_text("Spades have been led")


def test_free_play_keeps_its_form(visit):
    page = visit()
    button(page, "Free play").click()
    page.locator("[name=East]").select_option(value="beginner")
    page.click("summary")
    page.get_by_label("Points to win").press("ArrowUp")
    page.get_by_label("Game").select_option("Three-handed")
    press(page, "Escape")
    button(page, "Free play").click()
    expect(page.get_by_label("Game")).to_have_value("three_player")
    page.get_by_label("Game").select_option("Australian")
    expect(page.locator("[name=East]")).to_have_value("beginner")
    expect(page.get_by_label("Points to win")).to_have_value("510")
    page.get_by_text("House options (1 changed)").click()
    button(page, "Use the usual rules").click()
    expect(page.get_by_label("Points to win")).to_have_value("500")


def test_zoom_enlarges_the_text_and_no_call_is_covered(visit):
    auction = ["6S", "6C", "6D", "6H", "6NT", "7S", "7C", "7D", "7H", "7NT", "MIS", "8S"]
    page = visit(saved(rigged(auction)), own=True)
    sizes = []
    for zoom in (1, 1.1, 1.5, 2, 3):  # A browser zooms by making the page's pixels larger, and so fewer.
        page.set_viewport_size({"width": round(1280 / zoom), "height": round(800 / zoom)})
        sizes.append(zoom * page.locator(".bid").first.evaluate("bid => parseFloat(getComputedStyle(bid).fontSize)"))
        if zoom <= 2:
            assert layout_faults(page) == []
    assert sizes == sorted(set(sizes))
    assert sizes[-1] == pytest.approx(3 * sizes[0], rel=0.15)


def test_misere_hands_look_as_they_are(visit, monkeypatch):
    monkeypatch.setattr(Coach, "remarks", lambda *_: [])
    page = visit(saved(rigged(["OMIS", *PASSES, *KITTY])))
    expect(page.get_by_role("group", name="Your hand, face up")).to_be_visible()
    expect(page.get_by_role("region", name="You")).to_contain_text("face up")
    show(page, saved(played_out(rigged([*PASSES, "OMIS", *KITTY]))))
    page.get_by_role("link", name="Review").click()
    page.get_by_role("slider").fill("8")
    expect(page.locator("[data-out] .held")).to_have_css("opacity", "1")
