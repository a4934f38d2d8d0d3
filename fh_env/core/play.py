"""The play of the cards: which may be played, and who takes the trick."""

from fh_env.core.bits import count, has
from fh_env.core.cards import (
    BEATERS,
    HAND_SIZE,
    JOKER,
    JOKER_BIT,
    JOKER_LEAD,
    NO_SUIT,
    NO_TRUMPS,
    SUIT_CARDS,
    SUIT_OF,
    SUITS,
)
from fh_env.core.native.jit import kernel
from fh_env.core.scoring import score_hand
from fh_env.core.table import NOBODY, TRICK_DIGITS, Table, is_misere, left_of, side_of

ALL_SUITS = (1 << SUITS) - 1


@kernel
def legal_plays(table: Table) -> int:
    """Return the set of actions that the seat to act may play: cards, and the Joker's leads."""
    hand: int = table.hands[table.to_act]
    loose_joker = hand & JOKER_BIT if table.trumps == NO_TRUMPS else 0
    if not table.trick:
        if loose_joker:
            return (hand ^ JOKER_BIT) | (_suits_for_joker(table) << JOKER_LEAD)
        return hand
    following: int = hand & SUIT_CARDS[table.trumps, table.led]
    if following:
        return following | loose_joker if table.rules.joker_free else following
    if loose_joker and table.rules.joker_forced_in_misere and is_misere(table):
        return JOKER_BIT
    return hand


@kernel
def _suits_for_joker(table: Table) -> int:
    """Return the set of suits that the Joker may be led as, where there are no trumps."""
    not_shown_out: int = ALL_SUITS & ~table.voids[table.to_act]
    if not table.rules.joker_leads_new_suit:
        return ALL_SUITS if table.rules.joker_free else not_shown_out
    if table.suits_led != ALL_SUITS:
        return ALL_SUITS & ~table.suits_led
    return not_shown_out if table.tricks_played == HAND_SIZE - 1 else 0


@kernel
def play(table: Table, action: int) -> None:
    """Play a legal card. The last of a trick gathers it, and the last trick scores the hand."""
    seat = table.to_act
    card = min(action, JOKER)
    if table.trick:
        _follow(table, card)
    else:
        _lead(table, action)
    table.hands[seat] ^= 1 << card
    table.played[seat] |= 1 << card
    table.trick |= 1 << card
    trick_number = table.tricks_played + 1
    for digit in range(TRICK_DIGITS):
        table.trick_digits[digit] |= (trick_number >> digit & 1) << card

    if count(table.trick) == trick_size(table):
        _gather_trick(table)
    else:
        table.to_act = next_player(table, seat)


@kernel
def trick_size(table: Table) -> int:
    """Return how many cards make a trick: one fewer while a misère declarer's partner sits out."""
    return table.rules.seats - (table.sitting_out != NOBODY)


@kernel
def next_player(table: Table, seat: int) -> int:
    """Return the seat that plays after `seat`, passing over one that sits out."""
    seat = left_of(table, seat)
    return left_of(table, seat) if seat == table.sitting_out else seat


@kernel
def _lead(table: Table, action: int) -> None:
    card = min(action, JOKER)
    if action >= JOKER_LEAD:
        table.led = table.joker_suit = action - JOKER_LEAD
    else:
        table.led = SUIT_OF[table.trumps, card]
    table.leads |= 1 << card
    table.suits_led |= 1 << table.led
    table.winning_card = card
    table.winning_seat = table.to_act


@kernel
def _follow(table: Table, card: int) -> None:
    suit = SUIT_OF[table.trumps, card]
    if suit != table.led and not (suit == NO_SUIT and table.rules.joker_free):
        table.voids[table.to_act] |= 1 << table.led
    if has(BEATERS[table.trumps, table.winning_card], card):
        table.winning_card = card
        table.winning_seat = table.to_act


@kernel
def _gather_trick(table: Table) -> None:
    winner = table.winning_seat
    table.to_act = winner
    table.tricks[side_of(table, winner)] += 1
    table.tricks_played += 1
    table.trick = 0
    table.led = NO_SUIT
    table.winning_card = 0
    table.winning_seat = NOBODY
    if table.tricks_played == HAND_SIZE or (is_misere(table) and winner == table.declarer):
        score_hand(table)
