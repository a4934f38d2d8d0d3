"""Playing in real Chromium, by mouse and keyboard."""

import dataclasses

import pytest
from playwright.sync_api import expect

import fh_agents
from browser.gestures import PLAYABLE, button, cards, layout_faults, play_hand, press_move, settled, show
from fh_env import Rules, records
from fh_play.coach.coach import Coach
from fh_play.room import ladder
from fh_play.room.json_folder import import_once
from fh_play.room.match import Setup
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from play.rigging import KITTY, LOW, PASSES, american, played_out, rigged, saved

pytestmark = pytest.mark.browser


@pytest.fixture
def club():
    return fh_agents.load("club", seed=0)


@pytest.mark.parametrize("preset", ["australian", "american"])
def test_a_whole_match_by_mouse(visit, room, club, preset):
    match, _ = room.sit_down(Setup(Rules.of(preset), (None, "beginner", "club", "beginner")), seed=4)
    page = visit(match)
    while play_hand(page, room, match, club) == "deal":
        assert layout_faults(page) == []
        button(page, "Next hand").click()
    button(page, "See the result").click()

    match = room.match(match.id)
    assert match.is_over
    assert len(match.hands) > 1
    expect(page.locator(".final h2")).to_have_text(["You win!", "They won"][match.game.winner])
    expect(page.locator(".totals b")).to_have_text([str(score).replace("-", "−") for score in match.game.scores])
    page.click(".scores")
    expect(page.locator(".sheet tbody tr")).to_have_count(len(match.hands))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the record").click()
    assert [hand.moves for hand in records.read(download.value.path())] == [hand.record.moves for hand in match.hands]


def test_a_discard_of_five_by_keyboard(visit, room):
    match = saved(american(["9H", *PASSES]))
    page = visit(match)
    held = cards(page)
    for key in "qweryt":
        page.keyboard.press(key)
    assert settled(page) == "play"
    assert set(room.match(match.id).game.discards) == set(held[10:])


def test_an_inkle_and_a_last_raise_say_what_they_are(visit):
    page = visit(saved(american()))
    expect(button(page, "6 hearts, an inkle")).to_be_enabled()
    show(page, saved(rigged(["7H", *PASSES], last_raise=True)))
    expect(page.locator(".bidding .prompt")).to_have_text("Raise, or pass to keep your bid")


def test_a_hand_by_keyboard(visit, room):
    match = saved(rigged(agent="beginner"))
    page = visit(match)
    for key in ["ArrowRight", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Tab"]:
        page.keyboard.press(key)
    expect(button(page, "8 hearts, 300 points")).to_be_focused()
    page.keyboard.press("Enter")
    assert settled(page) == "discard"
    assert cards(page)[:3] == ["JK", "HJ", "DJ"]
    assert set(cards(page, ".hand [data-kitty]")) == set(KITTY)
    held = cards(page)
    for key in "1qw1e":  # The Joker is picked, then put back.
        expect(button(page, "Throw away")).to_be_enabled(enabled=len(cards(page, "[aria-pressed=true]")) == 3)
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    assert settled(page) == "play"
    assert set(room.match(match.id).game.discards) == set(held[10:])

    while settled(page) == "play":
        page.keyboard.press("Shift")  # Or the same digit, this soon, would pass for a slip of the finger.
        playable = cards(page, PLAYABLE)
        assert cards(page, ".hand [data-raised]") == playable
        assert set(playable) == set(room.match(match.id).game.legal_moves)
        page.keyboard.press("1234567890"[cards(page).index(playable[-1])])
    expect(page.locator(".result h2")).to_contain_text("8")
    page.keyboard.press("Enter")
    assert settled(page) == "auction"
    page.keyboard.press("p")
    settled(page)
    assert (0, "PASS") in room.match(match.id).game.calls


def test_a_chosen_card_does_not_look_like_a_hinted_one(visit):
    page = visit(saved(rigged(["7H", *PASSES])))
    page.keyboard.press("h")
    hinted = page.locator(".hand [data-noted]").first
    ring = hinted.evaluate("card => getComputedStyle(card).boxShadow")
    hinted.press("Enter")
    expect(hinted).not_to_have_css("box-shadow", ring)
    expect(page.locator(".prompt")).to_have_text("Choose 2 more")


def test_the_grid_prints_values_and_disables_what_is_not_allowed(visit):
    page = visit(saved(rigged(["6S", "6D", "PASS", "6H"])))
    expect(page.locator(".bid")).to_have_count(28)
    assert page.locator(".bid[aria-disabled] small").all_inner_texts() == ["40", "60", "80", "100", "250"]
    expect(button(page, "Open misère, 500 points")).to_be_enabled()
    expect(page.locator(".seat .calls")).to_have_text(["6 spades", "6 diamonds", "Pass", "6 hearts"])
    page.keyboard.press("s")
    expect(page.locator(".auction td")).to_have_text(["6 spades", "6 diamonds", "Pass", "6 hearts"])


def test_sitting_out_while_partner_plays_misere(visit):
    page = visit(saved(rigged(["PASS", "7S", "MIS", "PASS", "PASS"], strong=3)))
    assert settled(page) == "deal"
    expect(page.locator('[data-seat="0"]')).to_contain_text("sitting out")
    expect(page.locator(".result")).to_contain_text("Defenders score nothing against a misère")
    assert len(cards(page)) == 10
    assert len(cards(page, ".last-trick .card")) == 3


def test_an_open_misere_lies_face_up(visit):
    page = visit(saved(rigged([*PASSES, "OMIS", *KITTY, "S5"])))
    assert set(cards(page, ".seat .held [data-card]")) == set(LOW) - {"S5"}
    expect(page.get_by_role("region", name="West")).to_contain_text("sitting out")
    press_move(page, "HA", force=True)
    expect(page.locator("#toast")).to_have_text("You must follow spades.")


def test_the_review_shows_the_kitty_and_discards_and_keeps_the_trick_off_north(visit, monkeypatch):
    monkeypatch.setattr(Coach, "remarks", lambda *_: [])
    page = visit(saved(played_out(rigged(["PASS", "7S", "PASS", "PASS", "HT", "H9", "H6"]))))
    page.get_by_role("link", name="Review").click()
    page.get_by_role("slider").fill("4")
    expect(page.locator(".caption")).to_contain_text("West took the kitty: 8 clubs 7 diamonds 6 hearts")
    page.get_by_role("slider").fill("11")
    assert set(cards(page, ".thrown .card")) == {"HT", "H9", "H6"}
    assert layout_faults(page) == []


def test_leading_the_joker_asks_for_its_suit(visit, room):
    match = saved(rigged(["8NT", *PASSES, *KITTY]))
    page = visit(match)
    for key in ("1", "Escape"):
        page.keyboard.press(key)
    press_move(page, "JK")
    button(page, "diamonds").click()
    settled(page)
    assert room.match(match.id).game.plays[0] == (0, "JK:D")
    page.keyboard.press("l")
    expect(page.locator("dialog li").first).to_contain_text("led as diamonds, won")


def test_three_seats_from_free_play(visit, room, club):
    page = visit()
    button(page, "Free play").click()
    page.get_by_label("Game").select_option("Three-handed")
    page.get_by_label("West").select_option(value="beginner")
    page.click("summary")
    expect(button(page, "Deal")).to_be_in_viewport(ratio=1)
    page.get_by_label("Defenders stop 10 short").check()
    button(page, "Deal").click()
    expect(page.locator(".complaint")).to_contain_text("“Defenders stop 10 short” needs “Win only by making a bid”")
    assert "400" in visit.problems.pop()
    page.get_by_label("Win only by making a bid").check()
    button(page, "Deal").click()
    settled(page)
    [match] = room.open_matches()
    assert match.setup == Setup(
        Rules.of("three_player", stop=True, must_bid_to_win=True), (None, "beginner-v1", "sociable-club-v1")
    )
    play_hand(page, room, match, club)
    expect(page.locator(".seat")).to_have_count(3)
    expect(page.locator(".scores b")).to_have_count(3)


def test_watching(visit, room):
    match, _ = room.sit_down(Setup(Rules(target=10), ("club",) * 4), seed=0)
    expect(visit(match).locator(".final h2")).to_contain_text("won")


def test_a_reload_in_mid_trick(visit):
    page = visit(saved(rigged(["PASS", "7S", "PASS", "PASS", *KITTY])))
    before = cards(page, ".stage [data-card]")
    assert len(cards(page, ".trick .card")) == 3
    page.reload()
    assert settled(page) == "play"
    assert cards(page, ".stage [data-card]") == before


def test_winning_opens_the_next_table(visit, room, club):
    match = saved(played_out(rigged(["10H", *PASSES], table=1), short_by=4))
    page = visit()
    page.get_by_role("button", name="Table 2").click()
    expect(page.locator("dialog")).to_contain_text("to open this table")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Continue").click()
    play_hand(page, room, match, club)
    button(page, "See the result").click()
    page.get_by_role("link", name="All tables").click()
    expect(page.locator(".venue").first.locator(".won")).to_have_count(room.stars()[1])
    page.get_by_role("button", name="Table 2").click()
    button(page, "Take your seat").click()
    expect(page.locator(".bar h1")).to_contain_text("Railway Hotel")


def test_a_double_click_plays_once_and_another_tab_follows(visit, room):
    match = saved(rigged(["10H", *PASSES, *KITTY]))
    page = visit(match)
    other = visit(match)
    press_move(page, "HJ", "dblclick", delay=300)
    settled(page)
    other.wait_for_selector(f'[data-turn="{match.turn + 4}"]')
    assert cards(other) == cards(page)
    assert [card for seat, card in room.match(match.id).game.plays if seat == 0] == ["HJ"]


def test_a_page_that_has_missed_a_move_plays_nothing_and_catches_up(visit, room):
    match = saved(rigged(["10H", *PASSES, *KITTY]))
    page = visit(match)
    moved_on = saved(match.after(["HJ", "HT", "H7", "H4"]))  # As another server on the same folder would.
    press_move(page, "JK")
    expect(page.locator("#toast")).to_contain_text("has moved on")
    assert "409" in visit.problems.pop()
    settled(page)
    assert set(cards(page)) == set(moved_on.game.hands[0])
    assert room.match(match.id).turn == moved_on.turn


def test_a_match_given_up_in_another_tab_leads_to_the_lobby(visit, room):
    match = saved(rigged())
    page = visit(match)
    room.give_up(match.id)
    expect(page.locator(".lobby")).to_be_visible()
    expect(page.locator("#toast")).to_have_text("That match is no longer here.")


def test_an_agents_effort_is_not_shown(visit, room, monkeypatch):
    first = dataclasses.replace(ladder.LADDER[0], partner="counter@2", opponents=("counter@3", "sociable-counter@4"))
    for module in ("ladder", "roster"):
        monkeypatch.setattr(f"fh_play.room.{module}.LADDER", (first, *ladder.LADDER[1:]))
    assert Roster().seat(first.players(), Rules(), seed=0).keys() == {1, 2, 3}
    saved(rigged(table=1))
    page = visit()
    expect(page.locator(".against").first).to_have_text("against counter")
    button(page, "Free play").click()
    assert "@" not in page.text_content("dialog")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Table 1").click()
    assert "@" not in page.text_content("dialog")
    button(page, "Continue at 0 to 0").click()
    expect(page.locator(".who small")).to_have_text(["counter"] * 3)


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_cards_move_unless_motion_is_reduced(visit, motion, moves):
    page = visit(saved(rigged(["10H", *PASSES, *KITTY])), reduced_motion=motion)
    page.keyboard.press("m")
    page.get_by_label("Quick").check()
    page.keyboard.press("Escape")
    page.evaluate("""() => {
      const animate = Element.prototype.animate;
      Element.prototype.animate = function (...how) { window.moved = true; return animate.apply(this, how) };
    }""")
    press_move(page, "JK")
    settled(page)
    assert page.evaluate("window.moved === true") == moves
    expect(page.get_by_role("log")).to_contain_text("You took the trick.")


def test_names_stay_text_and_damage_is_reported(visit, room):
    saved(rigged(agent="<b>bold</b>"))
    (Saves().folder / "progress.json").write_text("{")
    import_once(room.hall.saves)
    page = visit()
    expect(page.locator("dialog")).to_contain_text("progress.json could not be read")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Continue").click()
    expect(page.locator(".who small").first).to_have_text("<b>bold</b>")
