"""Rebuilding a seat's table from what its player remembers, with no deal behind it."""

import copy
from collections.abc import Iterable, Sequence

from fh_env.core.bids import FIRST_BID
from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import JOKER, NO_SUIT, SUIT_OF
from fh_env.core.knowledge import conceal, hand_size, is_exposed, ruled_out, took_kitty, unseen_cards
from fh_env.core.sampling import count_ways
from fh_env.core.table import DISCARD, PLAY, Table, played_cards
from fh_env.core.turn import REFUSED, attempt
from fh_env.deals import lay_own_hand
from fh_env.errors import DealError, IllegalMoveError, MalformedMoveError
from fh_env.notation.names import ACTIONS, SEAT_NAMES, SUIT_WORDS, action_index, card_names, pretty
from fh_env.notation.refusals import why_illegal
from fh_env.notation.spelling import DASH, FACE_DOWN, TypedMove, parse_seat
from fh_env.piles import pile_of
from fh_env.position import Phase, Position, blank_table, copy_table
from fh_env.rules import Rules


class Recollection(Position):
    """A hand replayed with the hidden cards left blank. Each turns up in a hand only as it is seen."""

    __slots__ = ("seat",)

    def __init__(self, rules: Rules, seat: int, hand: Iterable[str], dealer: int, scores: Sequence[int] | None) -> None:
        self.rules = rules
        self.table = lay_own_hand(rules, seat, hand, dealer, scores)
        self.seat = seat

    @property
    def kitty_due(self) -> int:
        """How many cards the seat has picked up and not yet named."""
        if not took_kitty(self.table, self.seat):
            return 0
        return self.rules.kitty_size - len(self.kitty)

    @property
    def exposed_due(self) -> int:
        """How many cards lie face up in another seat's hand, and are not yet named."""
        if self.declarer is None or not is_exposed(self.table):
            return 0
        return hand_size(self.table, self.declarer) - count(self.table["hands"][self.declarer])

    @property
    def is_discarding_unseen(self) -> bool:
        """Whether another seat is discarding, so that the next move is `FACE_DOWN`."""
        return bool(self.table["phase"] == DISCARD) and self.to_act != self.seat

    @property
    def possible_moves(self) -> list[str]:
        """The moves that the seat to act could make on some deal. For a hidden hand, each card is tried in turn."""
        if not self._is_playing_unseen:
            return self.legal_moves
        return [move for move in ACTIONS[:FIRST_BID] if self._could_be(move)]

    @property
    def unseen(self) -> tuple[str, ...]:
        """The cards of the pack whose place the seat does not know."""
        return card_names(unseen_cards(self.table, self.seat))

    def turn_up(self, name: str) -> None:
        """Name one of the cards that are due, in the kitty or in an exposed hand."""
        card = lowest(pile_of([name], self.rules, 0))
        place = self._place_of(card)
        if place:
            pile = "kitty" if self.kitty_due else "exposed hand"
            raise DealError(f"the {pretty(card)} cannot be in the {pile}, as it {place}")
        if self.kitty_due:
            self.table["kitty"] |= 1 << card
        self.table["hands"][self.declarer] |= 1 << card
        self._check_a_deal_fits()

    def step(self, move: int | str) -> None:
        """Make the next move that the seat saw. Another seat's discards are each `FACE_DOWN`."""
        if (move == FACE_DOWN) != self.is_discarding_unseen:
            raise MalformedMoveError("another seat's discards are face down, and no other move is")
        seat = self.to_act or 0
        if move == FACE_DOWN:
            action = lowest(unseen_cards(self.table, self.seat))  # Any card will do, as `conceal` blanks it.
            self.table["hands"][seat] = 1 << action
        else:
            action = action_index(move)
            if self._is_playing_unseen and action < FIRST_BID:
                card = min(action, JOKER)
                self._check_may_hold(seat, card)
                self.table["hands"][seat] = 1 << card
        if attempt(self.table, action) == REFUSED:
            raise IllegalMoveError(why_illegal(self, action))
        self._check_a_deal_fits()

    def finish_unseen_discard(self) -> None:
        """Let another seat make whatever discards it has left."""
        while self.is_discarding_unseen:
            self.step(FACE_DOWN)

    def follow(self, moves: Iterable[int | str | TypedMove], kitty: list[str], exposed: list[str]) -> None:
        """Replay a whole account of the hand. The two lists of cards are used up as they come to light."""
        number = 0
        for move in moves:
            if move == TypedMove(DASH):
                self._check_dash_is_no_pass(number)
                continue
            number += 1
            written = move.text if isinstance(move, TypedMove) else move
            if written != FACE_DOWN:
                self.finish_unseen_discard()
                self._turn_up_from(kitty, exposed)
            mover = "" if self.to_act is None else f" by {SEAT_NAMES[self.to_act]}"
            try:
                self.step(self._read(move) if isinstance(move, TypedMove) else move)
            except (IllegalMoveError, MalformedMoveError) as error:
                raise type(error)(f"move {number}, {written!r:.40}{mover}: {error}") from None
            self._turn_up_from(kitty, exposed)
        self._check_used_up(kitty, exposed)

    def concealed(self) -> Table:
        """Return the table as the seat's `View` holds it."""
        view = blank_table()
        conceal(self.table, self.seat, view)
        return view

    @property
    def _is_playing_unseen(self) -> bool:
        is_face_up = self.to_act == self.seat or (self.to_act == self.declarer and is_exposed(self.table))
        return bool(self.table["phase"] == PLAY) and not is_face_up

    def _read(self, move: TypedMove) -> int | str:
        if move.seat and self.to_act is not None and parse_seat(move.seat, self.rules.seats) != self.to_act:
            turn = f"it is given to {move.seat}, but it is {SEAT_NAMES[self.to_act]}'s turn"
            raise IllegalMoveError(f"{turn}: check the dealer, and give every pass")
        return FACE_DOWN if move.text == FACE_DOWN else self.parse(move.text)

    def _check_dash_is_no_pass(self, moves_made: int) -> None:
        if self.phase is Phase.AUCTION:
            where = f"after move {moves_made}" if moves_made else "before the first move"
            advice = "write 'pass' for a pass, and spaces or commas between calls"
            raise MalformedMoveError(f"the dash {where} could be a pass, or only punctuation: {advice}")

    def _check_used_up(self, kitty: list[str], exposed: list[str]) -> None:
        if kitty and self.is_last_raise and self.to_act == self.seat:
            raise DealError("the last raise comes before the kitty: add that call, or a pass, to the moves")
        if kitty:
            raise DealError(f"only the declarer sees the kitty, and {SEAT_NAMES[self.seat]} has not won the auction")
        if exposed:
            when = "after the first trick" if self.rules.late_exposure else "once play has begun"
            raise DealError(f"no other seat's hand lies face up: only an open misère's does, {when}")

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
        if self.kitty_due:
            request = f"{name} won the auction, so give the {self.kitty_due} cards of the kitty"
            self._turn_up_all(kitty, self.kitty_due, request)
        if self.exposed_due:
            request = f"{name} laid {self.exposed_due} cards face up, so give those as exposed"
            self._turn_up_all(exposed, self.exposed_due, request)

    def _turn_up_all(self, cards: list[str], due: int, request: str) -> None:
        if len(cards) != due:
            raise DealError(f"{request}, not {len(cards)}" if cards else request)
        pile_of(cards, self.rules, 0)  # So that a card named twice is called that.
        while cards:
            self.turn_up(cards.pop())

    def _place_of(self, card: int) -> str | None:
        """Say where the seat has seen a card, or return None if it has not."""
        if has(played_cards(self.table), card):
            return "has been played"
        if has(self.table["hands"][self.seat], card):
            return f"is in {SEAT_NAMES[self.seat]}'s hand"
        if took_kitty(self.table, self.seat) and has(self.table["discards"], card):
            return "was discarded"
        if has(self.rules.cards & ~unseen_cards(self.table, self.seat), card):
            return "lies face up"
        return None

    def _check_may_hold(self, seat: int, card: int) -> None:
        if not has(self.rules.cards, card):
            raise IllegalMoveError(f"it is not in the {self.rules.pack}-card pack")
        place = self._place_of(card)
        if place:
            raise IllegalMoveError(f"it {place}")
        if has(ruled_out(self.table, seat), card):
            suit = SUIT_OF[self.table["trumps"], card]
            if suit == NO_SUIT:
                raise IllegalMoveError("in misère the Joker had to be played when that seat first showed out")
            raise IllegalMoveError(f"that seat has shown out of {SUIT_WORDS[suit]}")

    def _check_a_deal_fits(self) -> None:
        if self.kitty_due or self.exposed_due:
            return
        deals = count_ways(self.concealed())[-1, -1]
        if not deals:
            raise IllegalMoveError("no deal fits it: the seats that have shown out could not hold the cards left")
