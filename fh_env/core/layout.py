"""The observation's layout, declared once. Offsets, the decoder and the table in the docs derive from it.

Every element is 0 or 1. Seats count clockwise from the observer, who is seat 0, and sides likewise. Rows
for a seat or side that the preset lacks stay 0. A count is in unary: `n` is `n` ones, then zeros.

Tiers are trained on this layout. A change is a new version beside it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env.core.bids import BIDS
from fh_env.core.cards import CARDS, HAND_SIZE, STRAINS, SUITS
from fh_env.core.table import MAX_SEATS, MAX_SIDES, TRICK_DIGITS

OBSERVATION_VERSION = 1
"""The version of the observation's layout. A network can read only the version that it was trained on."""


class Field(NamedTuple):
    """A named part of the observation: `rows` rows of `width` elements, from the index `start`."""

    start: int
    rows: int
    width: int

    @property
    def shape(self) -> tuple[int, ...]:
        """The field's shape once it is decoded. A single row has no axis of its own."""
        return (self.rows, self.width) if self.rows > 1 else (self.width,)

    @property
    def stop(self) -> int:
        """The index just past the field's last element."""
        return self.start + self.rows * self.width


FIELDS: dict[str, Field] = {}
MEANINGS: dict[str, str] = {}


def _field(name: str, rows: int, width: int, meaning: str) -> Field:
    start = max((field.stop for field in FIELDS.values()), default=0)
    FIELDS[name] = Field(start, rows, width)
    MEANINGS[name] = meaning
    return FIELDS[name]


HAND = _field("hand", 1, CARDS, "The cards held")
UNSEEN = _field("unseen", 1, CARDS, "The cards of the pack that this seat has not seen")
EXPOSED = _field("exposed", 1, CARDS, "An open misère's hand, once it is face up")
KITTY = _field("kitty", 1, CARDS, "The kitty, for the declarer")
DISCARDS = _field("discards", 1, CARDS, "The discards, for the declarer")
PLAYED = _field("played", MAX_SEATS, CARDS, "By seat, the cards played, this trick included")
TRICK_NUMBER = _field(
    "trick_number", TRICK_DIGITS, CARDS, "Each played card's trick, from 1, in binary, low digit first"
)
LEADS = _field("leads", 1, CARDS, "The cards that were led")
TRICK = _field("trick", 1, CARDS, "The cards in this trick")
WINNING_CARD = _field("winning_card", 1, CARDS, "The card that is winning it")
BEATING = _field("beating", 1, CARDS, "The cards held that outrank or trump that card")
MASTERS = _field("masters", 1, CARDS, "The cards held that no unseen or exposed card of their suit outranks")
BIDS_MADE = _field("bids", MAX_SEATS, BIDS, "By seat, every bid made; the passes between them follow from the rules")
PASSED = _field("passed", 1, MAX_SEATS, "The seats whose last call was a pass")
CONTRACT = _field("contract", 1, BIDS, "The contract, or the standing bid")
DECLARER = _field("declarer", 1, MAX_SEATS, "Who bid it")
SITTING_OUT = _field("sitting_out", 1, MAX_SEATS, "A misère declarer's partner")
DEALER = _field("dealer", 1, MAX_SEATS, "Who dealt")
TO_ACT = _field("to_act", 1, MAX_SEATS, "Whose turn it is")
PHASE = _field("phase", 1, 4, "Auction, discard, play, over")
TRUMPS = _field("trumps", 1, STRAINS, "♠ ♣ ♦ ♥ or none, once the auction is over")
DISCARD_COUNT = _field("discard_count", 1, 3, "How many cards the declarer has discarded, up to 3")
LED = _field("led", 1, SUITS, "The suit to follow")
TRICK_SIZE = _field("trick_size", 1, MAX_SEATS - 1, "How many cards are in this trick")
WINNING_SEAT = _field("winning_seat", 1, MAX_SEATS, "Who is winning it")
JOKER_SUIT = _field("joker_suit", 1, SUITS, "The suit that the Joker was led as")
SUITS_LED = _field("suits_led", 1, SUITS, "The suits that have been led")
VOIDS = _field("voids", MAX_SEATS, SUITS, "By seat, the suits shown out of")
LENGTHS = _field("lengths", SUITS, 8, "By suit, how many cards are held, up to 8, with bowers among trumps")
UNSEEN_LENGTHS = _field("unseen_lengths", SUITS, 10, "By suit, how many cards are unseen, up to 10")
TRICKS_PLAYED = _field("tricks_played", 1, HAND_SIZE, "How many tricks are finished")
TRICKS = _field("tricks", MAX_SIDES, HAND_SIZE, "By side, how many tricks are taken")
TO_MAKE = _field("to_make", 1, HAND_SIZE, "How many more tricks make the contract; 0 in misère")
TO_SET = _field("to_set", 1, 5, "How many more tricks set it, up to 5; 0 in misère")
STANDING = _field(
    "standing", MAX_SIDES, 20, "By side, how many tenths of the target the score is above the losing score"
)
WINNING_BIDS = _field("winning_bids", MAX_SIDES, BIDS, "By side, the bids that would win the match if made")
SCORES = _field("scores", MAX_SIDES, 16, "By side, the score in tens, in two's complement, low digit first")

OBSERVATION_SIZE = SCORES.stop
"""An observation has this many elements, each a zero or a one."""


def decode(observation: NDArray[np.int8]) -> dict[str, NDArray[np.int8]]:
    """Split one observation, or a batch, into its named fields. Fields of several rows get an axis for them."""
    if observation.shape[-1:] != (OBSERVATION_SIZE,):
        raise ValueError(f"an observation has {OBSERVATION_SIZE} elements, but this has shape {observation.shape}")
    batch = observation.shape[:-1]
    return {
        name: observation[..., field.start : field.stop].reshape(*batch, *field.shape) for name, field in FIELDS.items()
    }


def markdown() -> str:
    """Return the layout as the docs show it."""
    lines = ["| Field | Start | Shape | Meaning |", "|---|---|---|---|"]
    for name, field in FIELDS.items():
        shape = " × ".join(map(str, field.shape))
        lines.append(f"| `{name}` | {field.start} | {shape} | {MEANINGS[name]} |")
    return "\n".join(lines)
