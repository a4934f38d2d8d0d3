"""Names for cards, bids and seats: the exact ones in `ACTIONS`, and those that people read."""

import operator

from fh_env.core.bids import ACTION_COUNT, BIDS, FIRST_BID, LEVEL, MISERE, OPEN_MISERE, STRAIN, VALUE
from fh_env.core.cards import JOKER, JOKER_LEAD, NO_TRUMPS, RANKS, SUITS, suit_order
from fh_env.errors import MalformedMoveError

SUIT_LETTERS = "SCDH"
RANK_LETTERS = "23456789TJQKA"
STRAIN_NAMES = (*SUIT_LETTERS, "NT")
SUIT_SYMBOLS = "♠♣♦♥"
SUIT_WORDS = ("spades", "clubs", "diamonds", "hearts")
SEAT_NAMES = ("South", "West", "North", "East")
SOUTH, WEST, NORTH, EAST = range(4)

CARD_NAMES = (*(suit + rank for suit in SUIT_LETTERS for rank in RANK_LETTERS), "JK")
BID_NAMES = tuple(
    {MISERE: "MIS", OPEN_MISERE: "OMIS"}.get(bid, f"{LEVEL[bid]}{STRAIN_NAMES[STRAIN[bid]]}") for bid in range(BIDS)
)
ACTIONS = (*CARD_NAMES, *(f"JK:{suit}" for suit in SUIT_LETTERS), *BID_NAMES, "PASS")
"""The names of the 85 actions, in the order of their indices: the cards, the Joker's leads, the bids and the pass."""

BID_VALUES = {name: int(value) for name, value in zip(BID_NAMES, VALUE, strict=True)}
ACTION_NUMBERS = {name: action for action, name in enumerate(ACTIONS)}


def action_index(move: object) -> int:
    """Return the index of a move that is given as an index, or as a name in `ACTIONS` in either letter case."""
    if isinstance(move, str):
        action = ACTION_NUMBERS.get(move.strip().upper())
        if action is None:
            raise MalformedMoveError(f"{move[:40]!r} is not a move: names look like 'HT', 'JK:S', '7NT' and 'PASS'")
        return action
    try:
        action = operator.index(move)  # type: ignore[arg-type]
    except TypeError:
        action = None
    if action is None or isinstance(move, bool):
        raise MalformedMoveError(f"a move is a name or an index into ACTIONS, not a {type(move).__name__}")
    if not 0 <= action < ACTION_COUNT:
        raise MalformedMoveError(f"there is no action {action}: they run from 0 to {ACTION_COUNT - 1}")
    return action


def _display_order(trumps: int) -> list[int]:
    suits = sorted(range(SUITS), key=lambda suit: suit != trumps)
    cards = [card for suit in suits for card in reversed(suit_order(trumps, suit))]
    return cards if JOKER in cards else [JOKER, *cards]


_DISPLAY_ORDERS = [_display_order(trumps) for trumps in range(NO_TRUMPS + 1)]


def card_names(cards: int, trumps: int = NO_TRUMPS) -> tuple[str, ...]:
    """Return the names of a bitboard's cards as a player holds them: trumps first, each suit from the top."""
    cards = int(cards)
    return tuple(CARD_NAMES[card] for card in _DISPLAY_ORDERS[trumps] if cards >> card & 1)


def pretty(move: int | str) -> str:
    """Return a move as people write it, such as 'J♦', 'Joker as ♥', '7♠', 'open misère' or 'pass'."""
    action = action_index(move)
    if action < JOKER:
        suit, rank = divmod(action, RANKS)
        return RANK_LETTERS[rank].replace("T", "10") + SUIT_SYMBOLS[suit]
    if action == JOKER:
        return "Joker"
    if action < FIRST_BID:
        return f"Joker as {SUIT_SYMBOLS[action - JOKER_LEAD]}"
    name = ACTIONS[action]
    words = {"MIS": "misère", "OMIS": "open misère", "PASS": "pass"}
    return words.get(name) or name.translate(str.maketrans(SUIT_LETTERS, SUIT_SYMBOLS))
