"""One moment of a hand, as the page draws it. The page holds no rules, so all that follows from them is here."""

import functools
import itertools
from collections.abc import Mapping
from typing import Any

from fh_env import Game, Phase, Trick, View
from fh_env.notation.names import BID_NAMES, SOUTH, SUIT_LETTERS, action_index
from fh_env.notation.refusals import why_illegal
from fh_env.position import Position

Json = dict[str, Any]

_RED_SUITS = "DH"


def seen_from(view: View) -> Json:
    """Return the frame that one seat sees. It is built from the view alone, so it cannot hold a hidden card."""
    shown = {view.seat: view.hand}
    if view.exposed and view.declarer is not None:
        shown.setdefault(view.declarer, view.exposed)
    return _frame(view, shown, is_exposed=bool(view.exposed))


def face_up(game: Game) -> Json:
    """Return a frame that shows every card, for the review of a finished hand."""
    return _frame(game, dict(enumerate(game.hands)), is_exposed=bool(game.view(SOUTH).exposed))


def choices(view: View) -> Json:
    """Return the legal moves of the seat to act, and why it cannot make each other call or play each other card."""
    legal = view.legal_moves
    if view.phase is Phase.AUCTION:
        offered = set(BID_NAMES)
    elif any(move.startswith("JK:") for move in legal):  # Any card may be led, so only a suit can be refused.
        offered = {f"JK:{suit}" for suit in SUIT_LETTERS}
    else:
        offered = set(view.hand)
    barred = sorted(offered.difference(legal))
    return {
        "moves": legal,
        "barred": {move: why_illegal(view, action_index(move)) for move in barred},
        "discards": view.rules.kitty_size - len(view.discards) if view.phase is Phase.DISCARD else 0,
        "is_last_raise": view.is_last_raise,
    }


def _frame(position: Position, shown: Mapping[int, tuple[str, ...]], is_exposed: bool) -> Json:
    """Describe a position, with the cards of the seats in `shown`. `is_exposed` says if an open misère is down."""
    tricks = position.tricks
    calls = position.calls
    seats = [
        {
            "count": hand_size,
            "cards": _cards(position, seat, shown[seat]) if seat in shown else None,
            "calls": [call.name for call in calls if call.seat == seat],
            "sitting_out": seat == position.sitting_out,
            "exposed": is_exposed and seat == position.declarer,
        }
        for seat, hand_size in enumerate(position.hand_sizes)
    ]
    return {
        "number": position.hand_number,
        "phase": position.phase.name.lower(),
        "dealer": position.dealer,
        "to_act": position.to_act,
        "seats": seats,
        "calls": [call._asdict() for call in calls],
        "contract": _contract(position),
        "kitty": list(position.kitty) or [None] * position.rules.kitty_size,
        "discards": list(position.discards),
        "trick": _trick(position.trick),
        "last_trick": _trick(tricks[-1]) if tricks else None,
        "tricks_played": len(tricks),
        "tricks": position.tricks_won,
        "scores": position.scores,
    }


def _contract(position: Position) -> Json | None:
    if position.contract is None:
        return None
    return {
        "name": position.contract,
        "value": position.rules.bid_values[position.contract],
        "declarer": position.declarer,
        "needs": position.tricks_needed,
    }


def _trick(trick: Trick | None) -> Json | None:
    if trick is None:
        return None
    return {"plays": [play._asdict() for play in trick.plays], "led": trick.led, "winner": trick.winner}


def _cards(position: Position, seat: int, hand: tuple[str, ...]) -> list[Json]:
    """Describe a seat's cards, in the order in which they are fanned."""
    # Counting the cards already played keeps the suits where they are for the whole hand.
    played = [play.name[:2] for play in position.plays if play.seat == seat]
    suits = {card: position.suit_of(card) for card in (*hand, *played)}
    trumps = position.trumps
    order = _suit_order("".join(suit for suit in "SHCD" if suit in suits.values()), trumps)

    def place(card: str) -> int:
        suit = suits[card]
        return -1 if suit is None else order.index(suit)  # Without trumps, the Joker has no suit.

    picked_up = position.kitty if position.phase is Phase.DISCARD else ()
    return [
        {"name": card, "role": _role(card, suits[card], trumps), "from_kitty": card in picked_up}
        for card in sorted(hand, key=place)
    ]


def _role(card: str, suit: str | None, trumps: str | None) -> str | None:
    if trumps is None or suit != trumps:
        return None
    printed_suit, rank = card[0], card[1]
    if rank != "J":
        return "trump"
    return "right bower" if printed_suit == trumps else "left bower"


@functools.cache
def _suit_order(suits: str, trumps: str | None) -> tuple[str, ...]:
    """Put trumps first, then red and black by turns as far as may be, so that no two suits run together."""

    def faults(order: tuple[str, ...]) -> tuple[bool, int]:
        colours = [suit in _RED_SUITS for suit in order]
        alike_neighbours = sum(left == right for left, right in itertools.pairwise(colours))
        return trumps in order[1:], alike_neighbours

    return min(itertools.permutations(suits), key=faults)
