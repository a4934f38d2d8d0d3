"""Counting cards: what one seat can work out about a suit, from its own view."""

from fh_env import View
from fh_env.notation.names import STRAIN_NAMES, card_names


def ranked(view: View, suit: str) -> list[str]:
    """Return the pack's cards of a suit, from the top. Trumps include the Joker and both bowers."""
    pack = card_names(view.rules.cards, STRAIN_NAMES.index(view.trumps or "NT"))
    return [card for card in pack if view.suit_of(card) == suit]


def outstanding(view: View, suit: str) -> list[str]:
    """Return the cards of a suit that another seat may yet play, from the top. Others' discards are among them."""
    others = set(range(view.rules.seats)) - {view.seat, view.sitting_out}
    if all(suit in view.voids[seat] for seat in others):
        return []
    elsewhere = {*view.unseen, *view.exposed} - set(view.hand)
    return [card for card in ranked(view, suit) if card in elsewhere]
