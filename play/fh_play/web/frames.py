"""One moment of a hand, as the page draws it. The page holds no rules, so all that follows from them is here."""

import functools
import itertools
from typing import Any

from fh_env import Game, Phase, Trick, View
from fh_env.notation.names import BID_NAMES, SUIT_LETTERS, action_index
from fh_env.notation.refusals import why_illegal
from fh_env.position import Position

Json = dict[str, Any]


def seen_from(view: View) -> Json:
    """Built from a view alone, so it cannot hold a hidden card."""
    shown = {view.declarer: view.exposed} if view.exposed else {}
    return _frame(view, shown | {view.seat: view.hand}, bool(view.exposed))


def face_up(game: Game) -> Json:
    """Every card, for the review of a finished hand."""
    return _frame(game, dict(enumerate(game.hands)), bool(game.view(0).exposed))


def choices(view: View) -> Json:
    """For the seat to act: its legal moves, and why it cannot make each other call, or play each other card."""
    legal = view.legal_moves
    barred = {*(BID_NAMES if view.phase is Phase.AUCTION else view.hand)} - {*legal}
    if any(move.startswith("JK:") for move in legal):
        barred = {f"JK:{suit}" for suit in SUIT_LETTERS} - {*legal}
    return {
        "moves": legal,
        "barred": {move: why_illegal(view, action_index(move)) for move in sorted(barred)},
        "discards": view.rules.kitty_size - len(view.discards) if view.phase is Phase.DISCARD else 0,
        "is_last_raise": view.is_last_raise,
    }


def _frame(at: Position, shown: dict[int | None, tuple[str, ...]], is_exposed: bool) -> Json:
    tricks, calls, sizes, kitty = at.tricks, at.calls, at.hand_sizes, at.kitty
    fresh = kitty if at.phase is Phase.DISCARD else ()
    seats = [
        {
            "count": sizes[seat],
            "cards": _cards(at, seat, shown[seat], fresh) if seat in shown else None,
            "calls": [call.name for call in calls if call.seat == seat],
            "sitting_out": seat == at.sitting_out,
            "exposed": is_exposed and seat == at.declarer,
        }
        for seat in range(at.rules.seats)
    ]
    return {
        "number": at.hand_number,
        "phase": at.phase.name.lower(),
        "dealer": at.dealer,
        "to_act": at.to_act,
        "seats": seats,
        "calls": [call._asdict() for call in calls],
        "contract": _contract(at),
        "kitty": list(kitty) or [None] * at.rules.kitty_size,
        "discards": list(at.discards),
        "trick": _trick(at.trick),
        "last_trick": _trick(tricks[-1] if tricks else None),
        "tricks_played": len(tricks),
        "tricks": at.tricks_won,
        "scores": at.scores,
    }


def _contract(at: Position) -> Json | None:
    if at.contract is None:
        return None
    value = at.rules.bid_values[at.contract]
    return {"name": at.contract, "value": value, "declarer": at.declarer, "needs": at.tricks_needed}


def _trick(trick: Trick | None) -> Json | None:
    if trick is None:
        return None
    return {"plays": [play._asdict() for play in trick.plays], "led": trick.led, "winner": trick.winner}


def _cards(at: Position, seat: int, hand: tuple[str, ...], fresh: tuple[str, ...]) -> list[Json]:
    def role(card: str) -> str | None:
        if at.trumps is None or at.suit_of(card) != at.trumps:
            return None
        return "trump" if card[1] != "J" else "right bower" if card[0] == at.trumps else "left bower"

    # Counting the cards already played keeps the suits where they are for the whole hand.
    suits = {at.suit_of(card) for card in (*hand, *(play.name[:2] for play in at.plays if play.seat == seat))}
    order = _suit_order("".join(letter for letter in "SHCD" if letter in suits), at.trumps)
    held = sorted(hand, key=lambda card: order.index(suit) if (suit := at.suit_of(card)) else -1)
    return [{"name": card, "role": role(card), "from_kitty": card in fresh} for card in held]


@functools.cache
def _suit_order(suits: str, trumps: str | None) -> tuple[str, ...]:
    """Trumps first, then red and black by turns as far as may be, so that no two suits run together."""

    def faults(order: tuple[str, ...]) -> tuple[bool, int]:
        return trumps in order[1:], sum((a in "DH") == (b in "DH") for a, b in itertools.pairwise(order))

    return min(itertools.permutations(suits), key=faults)
