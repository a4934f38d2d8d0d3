"""Checking the cards that someone names as a hand or a kitty. This needs no kernel, so a refusal is quick."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from fh_env.core.cards import HAND_SIZE
from fh_env.errors import DealError
from fh_env.notation.names import CARD_NAMES
from fh_env.rules import Rules


def own_hand(names: Iterable[str], rules: Rules) -> int:
    """Return a player's hand as a bitboard, or raise `DealError` unless it could have been dealt."""
    return pile_of(sized(list(names), HAND_SIZE, "cards in the hand as dealt"), rules, elsewhere=0)


def pile_of(names: Iterable[Any], rules: Rules, elsewhere: int) -> int:
    """Return named cards as a bitboard. One that is repeated, not in the pack or among `elsewhere` is refused."""
    cards = 0
    for name in names:
        if isinstance(name, str):
            name = name.strip().upper()
        if not isinstance(name, str) or name not in CARD_NAMES:
            raise DealError(f"{name!r:.40} is not a card: names look like 'SA', 'HT' and 'JK'")
        card = 1 << CARD_NAMES.index(name)
        if not card & rules.cards:
            raise DealError(f"{name} is not in the {rules.pack}-card pack")
        if card & (cards | elsewhere):
            raise DealError(f"{name} is dealt twice")
        cards |= card
    return cards


def sized(items: Any, size: int, what: str) -> list[Any]:
    """Return the items, or raise `DealError` unless there are just so many. The message calls them `what`."""
    if isinstance(items, str | bytes) or not isinstance(items, Sequence | np.ndarray):
        raise DealError(f"the deal needs a list of {size} {what}, not {items!r:.40}")
    if len(items) != size:
        raise DealError(f"the deal needs {size} {what}, not {len(items)}")
    return list(items)
