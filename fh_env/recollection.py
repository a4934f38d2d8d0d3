"""Rebuilding a seat's table from what its player remembers, with no deal behind it."""

import copy
from collections.abc import Iterable, Sequence

from fh_env.core.bids import FIRST_BID
from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import JOKER, SUIT_OF
from fh_env.core.knowledge import conceal, hand_size, is_exposed, ruled_out, took_kitty, unseen_cards
from fh_env.core.sampling import count_ways
from fh_env.core.table import DISCARD, PLAY, Table, played_cards
from fh_env.core.turn import REFUSED, attempt
from fh_env.deals import lay_own_hand, pile_of
from fh_env.errors import DealError, IllegalMoveError, MalformedMoveError
from fh_env.notation.names import ACTIONS, SEAT_NAMES, SUIT_WORDS, action_index, card_names, pretty
from fh_env.notation.refusals import why_illegal
from fh_env.position import Position, blank_table, copy_table
from fh_env.rules import Rules

FACE_DOWN = "?"


class Recollection(Position):
    """A hand replayed with the hidden cards left blank. Each turns up in a hand only as it is seen."""

    __slots__ = ("seat",)

    def __init__(self, rules: Rules, seat: int, hand: Iterable[str], dealer: int, scores: Sequence[int] | None) -> None:
        self.rules, self.table, self.seat = rules, lay_own_hand(rules, seat, hand, dealer, scores), seat

    @property
    def kitty_due(self) -> int:
        """How many cards the seat has picked up and not yet named."""
        return (self.rules.kitty_size - len(self.kitty)) * bool(took_kitty(self.table, self.seat))

    @property
    def exposed_due(self) -> int:
        """How many cards lie face up in another seat's hand, and are not yet named."""
        seat = self.declarer or 0
        return (hand_size(self.table, seat) - count(self.table["hands"][seat])) * bool(is_exposed(self.table))

    @property
    def is_discarding_unseen(self) -> bool:
        return bool(self.table["phase"] == DISCARD) and self.to_act != self.seat

    @property
    def possible_moves(self) -> list[str]:
        """Those that the seat to act could make, on some deal."""
        if not self._is_playing_unseen:
            return self.legal_moves
        return [move for move in ACTIONS[:FIRST_BID] if self._could_be(move)]

    @property
    def unseen(self) -> tuple[str, ...]:
        return card_names(unseen_cards(self.table, self.seat))

    def turn_up(self, name: str) -> None:
        """One of the cards that are due."""
        table, card = self.table, lowest(pile_of([name], self.rules, 0))
        if place := self._place_of(card):
            pile = "kitty" if self.kitty_due else "exposed hand"
            raise DealError(f"the {pretty(card)} cannot be in the {pile}, as it {place}")
        table["kitty"] |= bool(self.kitty_due) << card
        table["hands"][self.declarer] |= 1 << card
        self._check_a_deal_fits()

    def step(self, move: int | str) -> None:
        """The next move that the seat saw. Another seat's discards are each `FACE_DOWN`."""
        if (move == FACE_DOWN) != self.is_discarding_unseen:
            raise MalformedMoveError("another seat's discards are face down, and no other move is")
        table, seat = self.table, self.to_act or 0
        # Any card will do for a discard, as `conceal` blanks it.
        action = lowest(unseen_cards(table, self.seat)) if move == FACE_DOWN else action_index(move)
        if move == FACE_DOWN:
            table["hands"][seat] = 1 << action
        elif self._is_playing_unseen and action < FIRST_BID:
            self._check_may_hold(seat, card := min(action, JOKER))
            table["hands"][seat] = 1 << card
        if attempt(table, action) == REFUSED:
            raise IllegalMoveError(why_illegal(self, action))
        self._check_a_deal_fits()

    def finish_unseen_discard(self) -> None:
        while self.is_discarding_unseen:
            self.step(FACE_DOWN)

    def follow(self, moves: Iterable[int | str], kitty: list[str], exposed: list[str], typed: bool) -> None:
        """A whole account. The two lists are used up as their cards come to light."""
        for number, move in enumerate(moves, 1):
            if move != FACE_DOWN:
                self.finish_unseen_discard()
                self._turn_up_from(kitty, exposed)
            mover = "" if self.to_act is None else f" by {SEAT_NAMES[self.to_act]}"
            try:
                self.step(self.parse(move) if typed and isinstance(move, str) and move != FACE_DOWN else move)
            except (IllegalMoveError, MalformedMoveError) as error:
                raise type(error)(f"move {number}, {move!r:.40}{mover}: {error}") from None
            self._turn_up_from(kitty, exposed)
        if kitty and self.is_last_raise and self.to_act == self.seat:
            raise DealError("the last raise comes before the kitty: add that call, or a pass, to the moves")
        if kitty:
            raise DealError(f"only the declarer sees the kitty, and {SEAT_NAMES[self.seat]} has not won the auction")
        if exposed:
            when = "after the first trick" if self.rules.late_exposure else "once play has begun"
            raise DealError(f"no other seat's hand lies face up: only an open misère's does, {when}")

    def concealed(self) -> Table:
        conceal(self.table, self.seat, view := blank_table())
        return view

    @property
    def _is_playing_unseen(self) -> bool:
        is_face_up = self.to_act == self.seat or (self.to_act == self.declarer and is_exposed(self.table))
        return bool(self.table["phase"] == PLAY) and not is_face_up

    def _could_be(self, move: str) -> bool:
        trial = copy.copy(self)
        trial.table = copy_table(self.table)
        try:
            trial.step(move)
        except IllegalMoveError:
            return False
        return True

    def _turn_up_from(self, kitty: list[str], exposed: list[str]) -> None:
        name = SEAT_NAMES[self.declarer or 0]
        for due, cards, wanted in (
            (self.kitty_due, kitty, f"{name} won the auction, so give the {self.kitty_due} cards of the kitty"),
            (self.exposed_due, exposed, f"{name} laid {self.exposed_due} cards face up, so give those as exposed"),
        ):
            if due and len(cards) != due:
                raise DealError(wanted + f", not {len(cards)}" * bool(cards))
            if due:
                pile_of(cards, self.rules, 0)  # So that a card named twice is called that.
            while due and cards:
                self.turn_up(cards.pop())

    def _place_of(self, card: int) -> str | None:
        """None for a card that the seat has not seen."""
        table = self.table
        places = {
            "has been played": played_cards(table),
            f"is in {SEAT_NAMES[self.seat]}'s hand": table["hands"][self.seat],
            "was discarded": table["discards"] * took_kitty(table, self.seat),
            "lies face up": self.rules.cards & ~unseen_cards(table, self.seat),
        }
        return next((place for place, cards in places.items() if has(cards, card)), None)

    def _check_may_hold(self, seat: int, card: int) -> None:
        if not has(self.rules.cards, card):
            raise IllegalMoveError(f"it is not in the {self.rules.pack}-card pack")
        if place := self._place_of(card):
            raise IllegalMoveError(f"it {place}")
        if has(ruled_out(self.table, seat), card):
            if (suit := SUIT_OF[self.table["trumps"], card]) == len(SUIT_WORDS):
                raise IllegalMoveError("in misère the Joker had to be played when that seat first showed out")
            raise IllegalMoveError(f"that seat has shown out of {SUIT_WORDS[suit]}")

    def _check_a_deal_fits(self) -> None:
        if not self.kitty_due and not self.exposed_due and not count_ways(self.concealed())[-1, -1]:
            raise IllegalMoveError("no deal fits it: the seats that have shown out could not hold the cards left")
