"""A table is the whole state of one match, as one record that kernels change in place.

A seat's view is the same record with the hidden fields blanked, so kernels read both alike.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fh_env.core.bids import MISERE, OPEN_MISERE
from fh_env.core.native.instructions import copy_record
from fh_env.core.native.jit import kernel
from fh_env.core.native.unboxing import unbox_quickly

AUCTION, DISCARD, PLAY, OVER = range(4)
NOBODY = -1
HIDDEN = -1  # In a view's moves, another seat's discard.

MAX_SEATS = 4
MAX_SIDES = 3
MAX_MOVES = 130  # Where three passes end it, an auction can last 85 calls; then 5 discards and 40 cards.
TRICK_DIGITS = 4

# `fh_env.Rules` documents these.
RULES = np.dtype(
    [
        ("cards", np.int64),
        ("target", np.int32),
        ("open_misere_value", np.int16),
        ("preset_number", np.int8),  # its place in `PRESETS`
        ("seats", np.int8),
        ("sides", np.int8),
        ("kitty_size", np.int8),
        ("discard_credit", np.int8),
        ("passes_to_end", np.int8),
        ("open_misere_over", np.int8),
        ("final_pass", np.bool_),
        ("one_round", np.bool_),
        ("inkles", np.bool_),
        ("last_raise", np.bool_),
        ("misere", np.bool_),
        ("open_misere", np.bool_),
        ("misere_any_time", np.bool_),
        ("misere_by_value", np.bool_),
        ("late_exposure", np.bool_),
        ("misere_defenders_score", np.bool_),
        ("joker_free", np.bool_),
        ("joker_leads_new_suit", np.bool_),
        ("joker_forced_in_misere", np.bool_),
        ("slam", np.bool_),
        ("stop", np.bool_),
        ("must_bid_to_win", np.bool_),
    ],
    align=True,
)

TABLE = np.dtype(
    [
        ("rules", RULES),
        # Hidden: `conceal` blanks whatever of these the viewer may not know.
        ("rng", np.uint64, (1,)),  # deals every later hand
        ("hands", np.int64, (MAX_SEATS,)),
        ("dealt", np.int64, (MAX_SEATS,)),
        ("kitty", np.int64),
        ("discards", np.int64),
        # Public from here on, but for the discards among `moves`.
        ("played", np.int64, (MAX_SEATS,)),
        ("trick", np.int64),  # the cards in this trick
        ("leads", np.int64),  # the cards that were led
        ("trick_digits", np.int64, (TRICK_DIGITS,)),  # cards whose trick's number has this binary digit
        ("bids", np.int32, (MAX_SEATS,)),  # the set of bids each seat has made
        ("scores", np.int32, (MAX_SIDES,)),
        ("points", np.int32, (MAX_SIDES,)),  # this hand's change of score, once it is over
        ("hand_number", np.int32),  # from 1
        ("winner", np.int8),  # a side
        ("viewer", np.int8),  # NOBODY unless this is a view
        ("phase", np.int8),
        ("dealer", np.int8),
        ("to_act", np.int8),
        ("passed", np.int8),  # the set of seats whose last call was a pass
        ("passes_in_a_row", np.int8),
        ("contract", np.int8),  # the standing bid during the auction
        ("declarer", np.int8),
        ("sitting_out", np.int8),
        ("trumps", np.int8),  # NO_TRUMPS until the auction ends
        ("made", np.bool_),
        ("discard_count", np.int8),
        ("tricks_played", np.int8),
        ("tricks", np.int8, (MAX_SIDES,)),
        ("led", np.int8),  # the suit to follow, or NO_SUIT between tricks
        ("winning_card", np.int8),
        ("winning_seat", np.int8),
        ("joker_suit", np.int8),  # the suit that the Joker was led as
        ("suits_led", np.int8),
        ("voids", np.int8, (MAX_SEATS,)),  # the set of suits each seat has shown out of
        ("call_count", np.int8),
        ("move_count", np.int16),
        ("moves", np.int8, (MAX_MOVES,)),  # actions
        ("movers", np.int8, (MAX_MOVES,)),
    ],
    align=True,
)
unbox_quickly(TABLE)

Table: TypeAlias = Any  # One TABLE record: `table.phase` in a kernel, `table["phase"]` in Python.
Tables: TypeAlias = NDArray[np.void]
Rng: TypeAlias = NDArray[np.uint64]


@kernel
def copy_into(source: Table, target: Table) -> None:
    """Overwrite one table with another."""
    copy_record(source, target)


@kernel
def side_of(table: Table, seat: int) -> int:
    """Return the side that a seat plays for."""
    sides: int = table.rules.sides
    return seat if seat < sides else seat - sides


@kernel
def left_of(table: Table, seat: int) -> int:
    """Return the next seat clockwise."""
    return seat + 1 if seat + 1 < table.rules.seats else 0


@kernel
def is_misere(table: Table) -> bool:
    """Whether the contract, or the standing bid, is misère or open misère."""
    return table.contract == MISERE or table.contract == OPEN_MISERE


@kernel
def played_cards(table: Table) -> int:
    """Return the set of cards that have been played, those in this trick included."""
    cards = 0
    for seat in range(MAX_SEATS):
        cards |= table.played[seat]
    return cards
