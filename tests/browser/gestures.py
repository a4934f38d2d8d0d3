"""What a person does at the table, and sees there."""

from pathlib import Path

from fh_env import Phase

PLAYABLE = ".hand .card:not([aria-disabled])"
LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text()


def layout_faults(page):
    return page.evaluate(LAYOUT_FAULTS)


def settled(page):
    """Wait until the table needs the person, and say what for."""
    return page.wait_for_function("""() => {
      const { awaits, phase } = document.querySelector(".stage")?.dataset ?? {};
      return awaits && (awaits === "you" ? phase : awaits);
    }""").json_value()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def show(page, match):
    """Take a page that is open already to a saved match, which is far quicker than opening another."""
    page.evaluate("id => location.hash = `#/match/${id}`", match.id)
    page.wait_for_selector(f'.stage[data-match="{match.id}"][data-awaits]')
    return match


def to_lobby(page):
    """Go to the lobby, which is drawn afresh even if the page is there already."""
    page.evaluate("""() => {
      document.querySelector("main").replaceChildren();
      history.replaceState(null, "", "#/");
      dispatchEvent(new Event("hashchange"));
    }""")
    page.wait_for_selector(".lobby")


def cards(page, selector=".hand .card"):
    return page.eval_on_selector_all(selector, "cards => cards.map(card => card.dataset.card)")


def press_move(page, move, how="click", **options):
    """Pick a call, a card or the Joker's suit: by mouse, or with `how="tap"` by touch."""
    has_a_button = move[0].isdigit() or move in ("PASS", "MIS", "OMIS") or move.startswith("JK:")
    if has_a_button:
        getattr(page, how)(f'[data-move="{move}"]')
    else:
        card = page.locator(f'.hand [data-card="{move}"]')
        box = card.bounding_box()  # In a fan, only the top left of a card is sure to show.
        getattr(card, how)(position={"x": box["width"] / 5, "y": box["height"] / 3}, **options)


def make_turn(page, game, agent, how="click", check=lambda: None):
    """Make `agent`'s call, card or whole discard on the page. `check` is called before a discard is thrown."""
    game = game.copy()
    is_discard = game.phase is Phase.DISCARD
    for _ in range(game.rules.kitty_size if is_discard else 1):
        game.step(agent.act(game.view()))
        move = game.moves[-1].name
        if move.startswith("JK:"):
            press_move(page, "JK", how)
        press_move(page, move, how)
    if is_discard:
        check()
        getattr(button(page, "Throw away"), how)()


def play_hand(page, room, match, agent, how="click", check=lambda: None):
    """Make `agent`'s moves on the page until the hand is over."""
    need = settled(page)
    while need not in ("deal", "nothing"):
        check()
        make_turn(page, room.match(match.id).game, agent, how, check)
        need = settled(page)
    check()
    return need


def stop_the_clock(page):
    """Make every press seem to come at the same moment, however slow this machine is. The page must be its own."""
    page.clock.set_fixed_time(0)


def cut_off(page, selector):
    """Return the text of each of some elements that is too wide for its box."""
    script = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.textContent)"
    return page.eval_on_selector_all(selector, script)
