"""Starting a match and dealing its hands."""

from fh_env.core.bids import NO_BID
from fh_env.core.cards import HAND_SIZE, NO_SUIT, NO_TRUMPS
from fh_env.core.chance import below, pick_many
from fh_env.core.native.jit import kernel
from fh_env.core.table import (
    AUCTION,
    MAX_MOVES,
    MAX_SEATS,
    MAX_SIDES,
    NOBODY,
    TRICK_DIGITS,
    Table,
    Tables,
    left_of,
)


@kernel
def start_match(table: Table) -> None:
    """Start a match and deal its first hand. Only the table's `rules` and `rng` need to be set."""
    for side in range(MAX_SIDES):
        table.scores[side] = 0
    table.winner = table.viewer = NOBODY
    table.hand_number = 0
    table.dealer = below(table.rng, table.rules.seats)
    next_hand(table)


@kernel
def start_matches(tables: Tables) -> None:
    """Start a match at each table."""
    for i in range(len(tables)):
        start_match(tables[i])


@kernel
def next_hand(table: Table) -> None:
    """Pass the deal to the left, and deal a hand from the table's random state."""
    table.hand_number += 1
    table.dealer = left_of(table, table.dealer)
    stock = table.rules.cards
    for seat in range(table.rules.seats):
        table.dealt[seat] = pick_many(table.rng, stock, HAND_SIZE)
        stock ^= table.dealt[seat]
    table.kitty = pick_many(table.rng, stock, table.rules.kitty_size)
    begin_hand(table)


@kernel
def rewind(table: Table) -> None:
    """Go back to the first call of this hand, finished or not."""
    for side in range(MAX_SIDES):
        table.scores[side] -= table.points[side]
    table.winner = NOBODY
    begin_hand(table)


@kernel
def begin_hand(table: Table) -> None:
    """Go to the first call of the hand that `dealt`, `kitty` and `dealer` describe."""
    for seat in range(MAX_SEATS):
        table.hands[seat] = table.dealt[seat]
        table.played[seat] = table.bids[seat] = table.voids[seat] = 0
    for side in range(MAX_SIDES):
        table.tricks[side] = table.points[side] = 0
    for digit in range(TRICK_DIGITS):
        table.trick_digits[digit] = 0
    for move in range(MAX_MOVES):
        table.moves[move] = table.movers[move] = 0
    table.phase = AUCTION
    table.to_act = left_of(table, table.dealer)
    table.contract = NO_BID
    table.trumps = NO_TRUMPS
    table.made = False
    table.declarer = table.sitting_out = table.winning_seat = NOBODY
    table.led = table.joker_suit = NO_SUIT
    table.passed = table.passes_in_a_row = table.call_count = table.move_count = 0
    table.discards = table.discard_count = 0
    table.trick = table.leads = table.suits_led = table.winning_card = table.tricks_played = 0
