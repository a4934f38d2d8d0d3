"""A moment in a hand, in the game's own words. `Game` and `View` both build on it."""

import enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env.core.auction import is_last_raise
from fh_env.core.bids import ACTION_COUNT, NO_BID
from fh_env.core.bits import members
from fh_env.core.cards import BEATERS, JOKER, JOKER_LEAD, NO_SUIT, SUIT_OF
from fh_env.core.knowledge import hand_size
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.core.observe import observe
from fh_env.core.scoring import tricks_needed
from fh_env.core.table import AUCTION, DISCARD, NOBODY, OVER, PLAY, TABLE, Table, copy_into, is_misere
from fh_env.core.turn import choices, first_choice
from fh_env.notation.names import ACTIONS, BID_NAMES, CARD_NAMES, SEAT_NAMES, SUIT_LETTERS, card_names
from fh_env.notation.spelling import parse_move
from fh_env.rules import Rules


class Phase(enum.IntEnum):
    """The stage that a hand has reached."""

    AUCTION = AUCTION
    DISCARD = DISCARD
    PLAY = PLAY
    OVER = OVER


class Move(NamedTuple):
    """A call, discard or card, by its name in `ACTIONS`, with the seat that made it."""

    seat: int
    name: str


class Trick(NamedTuple):
    """A trick, finished or in progress, with its cards in the order that they were played."""

    plays: tuple[Move, ...]
    led: str
    """The suit to follow."""
    winner: int
    """The seat that took it, or is winning it so far."""


def blank_table() -> Table:
    """Return a new table record of zeros."""
    # np.empty takes over ten times as long, as it walks the record's fields.
    return np.ndarray(1, TABLE, bytearray(TABLE.itemsize))[0]


def copy_table(table: Table) -> Table:
    """Return an independent copy of a table record."""
    copy = blank_table()
    copy_into(table, copy)
    return copy


def _unless_nobody(value: int) -> int | None:
    return None if value == NOBODY else int(value)


class Position:
    """What `Game` and `View` have in common: a moment in a hand.

    Seats are numbered clockwise from South. Cards and bids are names from `ACTIONS`.
    """

    __slots__ = ("rules", "table")

    rules: Rules
    table: Table
    """The record that the kernels work on."""

    @property
    def phase(self) -> Phase:
        """The stage that the hand has reached."""
        return Phase(self.table["phase"])

    @property
    def to_act(self) -> int | None:
        """The seat whose turn it is, or None once the hand is over."""
        return _unless_nobody(self.table["to_act"])

    @property
    def dealer(self) -> int:
        """The seat that dealt this hand. The seat on its left calls first."""
        return int(self.table["dealer"])

    @property
    def hand_number(self) -> int:
        """This hand's place in the match, counted from 1, with thrown-in hands included."""
        return int(self.table["hand_number"])

    @property
    def scores(self) -> tuple[int, ...]:
        """Each side's score in the match. Once the hand is over, its points are included."""
        return self._by_side("scores")

    @property
    def winner(self) -> int | None:
        """The side that has won the match, or None."""
        return _unless_nobody(self.table["winner"])

    @property
    def calls(self) -> tuple[Move, ...]:
        """Every call of this hand's auction, in order."""
        return self._moves(0, self.table["call_count"])

    @property
    def contract(self) -> str | None:
        """The contract, or during the auction the standing bid. It is None before any bid, and in a thrown-in hand."""
        bid = self.table["contract"]
        return None if bid == NO_BID else BID_NAMES[bid]

    @property
    def declarer(self) -> int | None:
        """The seat that bid the contract, or during the auction the standing bid. It is None if there is neither."""
        return _unless_nobody(self.table["declarer"])

    @property
    def is_last_raise(self) -> bool:
        """Whether the auction's winner is to make its one more call."""
        return bool(is_last_raise(self.table))

    @property
    def trumps(self) -> str | None:
        """The letter of the trump suit. It is None in no-trumps, in misère and during the auction."""
        suit = self.table["trumps"]
        return None if suit == NO_SUIT else SUIT_LETTERS[suit]

    @property
    def sitting_out(self) -> int | None:
        """The seat that takes no part in the play, which is a misère declarer's partner, or None."""
        return _unless_nobody(self.table["sitting_out"])

    @property
    def plays(self) -> tuple[Move, ...]:
        """Every card played in this hand, in order."""
        first_card = self.table["call_count"] + self.table["discard_count"]
        return self._moves(first_card, self.table["move_count"])

    @property
    def tricks(self) -> tuple[Trick, ...]:
        """The finished tricks, in order."""
        plays = self.plays
        size = self._trick_size
        return tuple(self._trick(plays[n * size : (n + 1) * size]) for n in range(self.table["tricks_played"]))

    @property
    def trick(self) -> Trick | None:
        """The trick in progress, or None until it is led to."""
        plays = self.plays[self.table["tricks_played"] * self._trick_size :]
        return self._trick(plays) if plays else None

    @property
    def tricks_won(self) -> tuple[int, ...]:
        """How many tricks each side has taken in this hand."""
        return self._by_side("tricks")

    @property
    def tricks_needed(self) -> int | None:
        """How many tricks the declarer's side must take in all. It is None in misère, and before any bid."""
        if self.contract is None or is_misere(self.table):
            return None
        return int(tricks_needed(self.table))

    @property
    def visible_hands(self) -> tuple[tuple[str, ...], ...]:
        """The cards that each seat holds. In a view, a hand that the seat cannot see is empty."""
        return tuple(map(self._names, self.table["hands"][: self.rules.seats]))

    @property
    def kitty(self) -> tuple[str, ...]:
        """The cards of the kitty. In a view, it is empty unless that seat took it."""
        return self._names(self.table["kitty"])

    @property
    def discards(self) -> tuple[str, ...]:
        """The cards that the declarer has discarded. In a view, it is empty unless that seat made them."""
        return self._names(self.table["discards"])

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """How many cards each seat holds."""
        return tuple(hand_size(self.table, seat) for seat in range(self.rules.seats))

    @property
    def voids(self) -> tuple[str, ...]:
        """The letters of the suits that each seat has shown out of."""
        voids = self.table["voids"][: self.rules.seats]
        return tuple("".join(SUIT_LETTERS[suit] for suit in members(suits)) for suits in voids)

    @property
    def made(self) -> bool | None:
        """Whether the contract was made. It is None until the hand is over, and if it was thrown in."""
        return bool(self.table["made"]) if self.phase is Phase.OVER and self.contract else None

    @property
    def points(self) -> tuple[int, ...]:
        """Each side's change of score from this hand, which is zero until it is over."""
        return self._by_side("points")

    @property
    def legal_actions(self) -> list[int]:
        """The legal moves, as indices into `ACTIONS`. The list is empty in the view of a seat that is not to act."""
        if self.table["viewer"] not in (NOBODY, self.table["to_act"]):
            return []
        first = first_choice(self.table)
        return [first + choice for choice in members(choices(self.table))]

    @property
    def legal_moves(self) -> list[str]:
        """The legal moves, as names. The list is empty in the view of a seat that is not to act."""
        return [ACTIONS[action] for action in self.legal_actions]

    def suit_of(self, card: str) -> str | None:
        """Return the letter of the suit that a card belongs to here, or None for the Joker without trumps.

        The left bower and the Joker belong to trumps.
        """
        suit = SUIT_OF[self.table["trumps"], CARD_NAMES.index(card)]
        return None if suit == NO_SUIT else SUIT_LETTERS[suit]

    def parse(self, text: str) -> int:
        """Return the action that a person means here by '10h', '♥10', 'joker', '7 no trumps' or 'p'. It may be
        illegal.
        """
        return parse_move(text, bidding=self.phase is Phase.AUCTION)

    def _observe(self, seat: int) -> dict[str, NDArray[np.int8]]:
        observation = np.empty(OBSERVATION_SIZE, np.int8)
        mask = np.empty(ACTION_COUNT, np.int8)
        observe(self.table, seat, observation, mask)
        return {"observation": observation, "action_mask": mask}

    def _names(self, cards: int) -> tuple[str, ...]:
        return card_names(cards, self.table["trumps"])

    def _by_side(self, field: str) -> tuple[int, ...]:
        return tuple(self.table[field][: self.rules.sides].tolist())

    def _moves(self, start: int, stop: int) -> tuple[Move, ...]:
        seats = self.table["movers"][start:stop].tolist()
        actions = self.table["moves"][start:stop].tolist()
        return tuple(Move(seat, ACTIONS[action]) for seat, action in zip(seats, actions, strict=True))

    @property
    def _trick_size(self) -> int:
        return self.rules.seats if self.sitting_out is None else self.rules.seats - 1

    def _trick(self, plays: tuple[Move, ...]) -> Trick:
        trumps = self.table["trumps"]
        actions = [ACTIONS.index(play.name) for play in plays]
        led = actions[0] - JOKER_LEAD if actions[0] >= JOKER_LEAD else SUIT_OF[trumps, actions[0]]
        best = 0
        for n, card in enumerate(actions):
            if BEATERS[trumps, min(actions[best], JOKER)] >> card & 1:
                best = n
        return Trick(plays, SUIT_LETTERS[led], plays[best].seat)

    def _summary(self) -> str:
        parts = [self.rules.preset, f"hand {self.hand_number}", self.phase.name.lower()]
        if self.declarer is not None:
            parts.append(f"{self.contract} by {SEAT_NAMES[self.declarer]}")
        if self.to_act is not None:
            parts.append(f"{SEAT_NAMES[self.to_act]} to act")
        return ", ".join([*parts, f"scores {self.scores}"])
