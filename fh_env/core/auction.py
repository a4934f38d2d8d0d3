"""The auction: which calls are legal, and when it ends."""

from fh_env.core.bids import (
    BIDS_IN,
    LEAST_OPEN_MISERE,
    LEVEL,
    LOWEST_LEVEL,
    MISERE,
    NO_BID,
    OPEN_MISERE,
    OVERCALLS,
    PASS_CALL,
    SIXES,
    STANDING_LEVEL,
    STRAIN,
    TRICK_POINTS,
)
from fh_env.core.bits import count, has
from fh_env.core.cards import HAND_SIZE
from fh_env.core.native.jit import kernel
from fh_env.core.table import AUCTION, DISCARD, NOBODY, OVER, Table, is_misere, left_of

INKLING_SEATS = 2  # The first callers, whose partners have yet to speak.


@kernel
def legal_calls(table: Table) -> int:
    """Return the calls that the seat to act may make, as a set with a bit for each bid and for PASS_CALL."""
    rules = table.rules
    standing = table.contract + 1
    tens = (rules.open_misere_value - LEAST_OPEN_MISERE) // TRICK_POINTS
    bids: int = OVERCALLS[int(rules.misere_by_value), tens, standing]
    if not rules.misere or (STANDING_LEVEL[standing] < 7 and not rules.misere_any_time):
        bids &= ~(1 << MISERE)
    if not rules.open_misere or STANDING_LEVEL[standing] < rules.open_misere_over:
        bids &= ~(1 << OPEN_MISERE)
    if rules.inkles and table.call_count >= INKLING_SEATS:
        bids &= ~SIXES
    if is_last_raise(table):
        bids &= BIDS_IN[STRAIN[table.contract]]
    return bids | 1 << PASS_CALL


@kernel
def is_last_raise(table: Table) -> bool:
    """Whether the auction's winner is to make its last raise. The turn comes back to it for no other reason."""
    return table.phase == AUCTION and table.to_act == table.declarer


@kernel
def is_inkle(table: Table, bid: int) -> bool:
    """Whether a bid is only a signal under the table's rules, and can never be the contract."""
    return table.rules.inkles and bid != NO_BID and LEVEL[bid] == LOWEST_LEVEL


@kernel
def make_call(table: Table, call: int) -> None:
    """Make a legal call, and then pass the turn on, throw the hand in or award the contract."""
    seat = table.to_act
    was_last_raise = is_last_raise(table)
    table.call_count += 1
    if call == PASS_CALL:
        table.passed |= 1 << seat
        table.passes_in_a_row += 1
    else:
        table.contract = call
        table.declarer = seat
        table.bids[seat] |= 1 << call
        table.passed &= ~(1 << seat)
        table.passes_in_a_row = 0

    if was_last_raise:
        _award_contract(table)
    elif not _is_settled(table):
        table.to_act = left_of(table, seat)
        while table.rules.final_pass and has(table.passed, table.to_act):
            table.to_act = left_of(table, table.to_act)
    elif table.contract == NO_BID or is_inkle(table, table.contract):
        table.phase = OVER
        table.contract = NO_BID
        table.to_act = table.declarer = NOBODY
    elif table.rules.last_raise and 0 < LEVEL[table.contract] < HAND_SIZE:
        table.to_act = table.declarer
    else:
        _award_contract(table)


@kernel
def _is_settled(table: Table) -> bool:
    """Whether nobody is left to outbid the standing bid, or to open."""
    rules = table.rules
    if rules.one_round or table.contract == NO_BID:
        return table.call_count == rules.seats
    if rules.final_pass:
        return count(table.passed) == rules.seats - 1
    return table.passes_in_a_row == rules.passes_to_end


@kernel
def _award_contract(table: Table) -> None:
    declarer = table.declarer
    rules = table.rules
    table.phase = DISCARD
    table.to_act = declarer
    table.trumps = STRAIN[table.contract]
    table.hands[declarer] |= table.kitty
    if is_misere(table) and rules.sides < rules.seats:
        table.sitting_out = (declarer + rules.sides) % rules.seats
