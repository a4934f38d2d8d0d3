"""Small positions, random games and every kind of table, for tests in any folder."""

import random
import re
from pathlib import Path

import pytest

from fh_env import Game, IllegalMoveError, Phase, Rules
from fh_env.commands.main import main
from fh_env.notation.names import RANK_LETTERS, card_names

ROOT = Path(__file__).parent.parent
SOURCES = {
    ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): path.read_text("utf-8")
    for package in [ROOT / "fh_env", *(ROOT / root / f"fh_{root}" for root in ("agents", "eval", "train", "play"))]
    for path in sorted(package.rglob("*.py"))
}
"""The text of every module, by its dotted name."""

SOUTH, WEST, NORTH, EAST = range(4)

TABLES = {
    "australian": Rules.of("australian"),
    "three_player": Rules.of("three_player"),
    "full_deck": Rules.of("full_deck"),
    "american": Rules.of("american"),
    "strict_joker": Rules(joker_leads_new_suit=True, joker_forced_in_misere=True, late_exposure=True),
    "free_joker": Rules(joker_free=True, joker_forced_in_misere=True, misere_by_value=True, discard_credit=3),
    "no_stop": Rules(stop=False, slam=False, misere_defenders_score=True, open_misere=False, target=300),
    "three_with_misere": Rules.of(
        "three_player", final_pass=True, misere=True, open_misere=True, misere_defenders_score=True, joker_free=False
    ),
    "three_bid_to_win": Rules.of("three_player", must_bid_to_win=True, stop=True, discard_credit=2, target=100),
    "full_deck_misere": Rules.of("full_deck", final_pass=True, open_misere=True, joker_leads_new_suit=True, slam=True),
    "coming_back": Rules(final_pass=False, passes_to_end=3, last_raise=True, open_misere_over=8, open_misere_value=330),
    "once_round": Rules(one_round=True, last_raise=True, misere_any_time=True, open_misere_over=7),
}
"""The presets, then mixtures that between them use every house option."""


def with_and_without(option):
    """Two tables that differ only in this house option."""
    no_misere = {"misere": False, "open_misere": False}
    needs = {"final_pass": no_misere, "passes_to_end": no_misere | {"final_pass": False}, "inkles": {"one_round": True}}
    usual = Rules(**needs.get(option, {"stop": False}))
    numbers = {"target": 300, "discard_credit": 1, "passes_to_end": 3, "open_misere_over": 8, "open_misere_value": 330}
    value = numbers[option] if option in numbers else not getattr(usual, option)
    return Rules.of(usual, **{option: value}), usual


def deal(rules="australian", *, south="", west="", north="", east="", scores=None):
    """A deal in which South calls first and each seat holds the cards named, such as "JK DJ -H".

    Hands are filled with the lowest cards left, but "-H" keeps out any other printed heart. Jacks and the
    Joker are dealt last, so those that are not named end up in the kitty or with the last seat.
    """
    rules = Rules.of(rules)
    wishes = [words.split() for words in (south, west, north, east)[: rules.seats]]
    hands = [[word for word in words if word[0] != "-"] for words in wishes]
    stock = [card for card in card_names(rules.cards) if not any(card in hand for hand in hands)]
    stock.sort(key=lambda card: (card == "JK", card[1] == "J", RANK_LETTERS.index(card[1])))
    barred = [[word[1] for word in words if word[0] == "-"] for words in wishes]
    for seat in sorted(range(rules.seats), key=lambda seat: -len(barred[seat])):  # The hardest to fill go first.
        hand = hands[seat]
        allowed = [card for card in stock if card[0] not in barred[seat]]
        hand += allowed[: 10 - len(hand)]
        stock = [card for card in stock if card not in hand]
    kitty = stock[-rules.kitty_size :]
    return {"hands": hands, "kitty": kitty, "dealer": rules.seats - 1, "scores": scores or [0] * rules.sides}


def play(game, moves):
    """Make the moves in a string such as "7H PASS", and return the game."""
    for move in moves.split():
        game.step(move)
    return game


def examples(page, language):
    """The code blocks in that language on a page, such as "docs/game.md". There must be some."""
    found = re.findall(rf"^```(?:{language})\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)
    assert found, f"{page} has no {language} example"
    return found


def fh(capsys, *arguments):
    """Run the `fh` command in this process, and return what it printed, or its complaint."""
    with pytest.raises(SystemExit) as leaving:
        main([*map(str, arguments)])
    return leaving.value.code or capsys.readouterr().out


def assert_refused(game, move, reason):
    """Check that a move is illegal, for a reason that matches a pattern."""
    with pytest.raises(IllegalMoveError, match=reason):
        game.step(move)


def auction(calls="", rules="australian", episode="hand", **cards):
    """The game after these calls, South's first."""
    return play(Game(rules, seed=0, deal=deal(rules, **cards), episode=episode), calls)


def discarding(bid, rules="australian", **cards):
    """South has won the auction with `bid` and picked up the kitty."""
    needs_a_seven = bid == "MIS" and not Rules.of(rules).misere_any_time
    game = auction("6S 7S" if needs_a_seven else "", rules, **cards)
    while game.to_act != SOUTH:
        game.step("PASS")
    game.step(bid)
    while game.phase is Phase.AUCTION:
        game.step("PASS")
    return game


def contract(bid, rules="australian", **cards):
    """South has won the auction with `bid`, has put the kitty back, and is to lead."""
    game = discarding(bid, rules, **cards)
    return play(game, " ".join(game.kitty))


def plausible_move(game, rng):
    """A random legal move. Calls lean to passes, cheap bids and misères, so that hands of every kind are played."""
    moves = game.legal_moves
    if game.phase is not Phase.AUCTION:
        return rng.choice(moves)
    if rng.random() < 0.6:
        return "PASS"
    favoured = [bid for bid in moves if bid in ("MIS", "OMIS", "6NT", "7NT")]
    return rng.choice(moves[:10] + favoured * 2)


def positions(rules, hands, seed=0):
    """Every position of some random hands, the finished ones included. The game is reused: copy what you keep."""
    rng = random.Random(seed)
    for _ in range(hands):
        game = Game(rules, seed=rng.getrandbits(32), episode="hand")
        yield game
        while not game.is_over:
            game.step(plausible_move(game, rng))
            yield game
