"""Careless cards: those that risk a trick when all the rest are certain, or trump a partner's winner needlessly."""

import numpy as np

from fh_agents.bots.reading import enemies, higher, partner_of, still_to_play
from fh_agents.restrictions.certain_tricks import certain_tricks
from fh_agents.search.equals import flag_moves
from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.bits import count, lowest
from fh_env.core.cards import HAND_SIZE, NO_TRUMPS, SUIT_CARDS
from fh_env.core.knowledge import ruled_out, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.ranking import bottom_card, masters
from fh_env.core.table import DISCARD, PLAY, Table, Tables, is_misere


@large_kernel
def careless_cards(tables: Tables, where: Indices) -> Flags:
    """Flag, as `[n, action]`, the careless cards of the seat to act at each chosen table. Another is always legal."""
    barred = np.zeros((len(where), ACTION_COUNT), np.bool_)
    for n in range(len(where)):
        table = tables[where[n]]
        cards = 0
        if table.phase == DISCARD and not is_misere(table):
            cards = _spoiling_discards(table)
        elif table.phase == PLAY and table.trick:
            cards = _needless_ruffs(table)
        elif can_claim(table):
            cards = _risky_leads(table)
        flag_moves(barred, n, 0, cards)
    return barred


@large_kernel
def can_claim(table: Table) -> bool:
    """Say whether the seat to act is on lead, and wins every trick by leading from the top, however the cards lie.

    The table is a whole deal, or that seat's own view.
    """
    if table.phase != PLAY or table.trick or is_misere(table):
        return False
    return _takes_the_rest(table.hands[table.to_act], _outstanding(table), table.trumps)


@kernel
def _takes_the_rest(hand: int, out: int, trumps: int) -> bool:
    """Say whether a hand that is on lead wins every trick. One that has yet to discard needs only ten."""
    return certain_tricks(hand, hand | out, trumps) >= min(count(hand), HAND_SIZE)


@large_kernel
def _outstanding(table: Table) -> int:
    """Return the cards that another seat may yet play."""
    unseen = unseen_cards(table, table.to_act)
    cards = 0
    for seat in range(table.rules.seats):
        if seat != table.to_act:
            cards |= unseen & ~ruled_out(table, seat)
    return cards


@kernel
def _spoiling_discards(table: Table) -> int:
    hand = table.hands[table.to_act]
    out = _outstanding(table)
    if not _takes_the_rest(hand, out, table.trumps):
        return 0
    spoiling = 0
    cards = hand
    while cards:
        card = 1 << lowest(cards)
        cards ^= card
        if not _takes_the_rest(hand ^ card, out, table.trumps):
            spoiling |= card
    return spoiling


@kernel
def _risky_leads(table: Table) -> int:
    """Return all but the masters, which must be trumps for as long as another seat may hold one."""
    trumps = table.trumps
    hand: int = table.hands[table.to_act]
    out = _outstanding(table)
    safe = masters(hand, out, trumps)
    if trumps != NO_TRUMPS and out & SUIT_CARDS[trumps, trumps]:
        safe &= SUIT_CARDS[trumps, trumps]
    return hand & ~safe


@kernel
def _needless_ruffs(table: Table) -> int:
    trumps = table.trumps
    if trumps == NO_TRUMPS or table.winning_seat != partner_of(table, table.to_act):
        return 0
    hand = table.hands[table.to_act]
    ruffs: int = hand & SUIT_CARDS[trumps, trumps]
    if not ruffs or ruffs == hand or hand & SUIT_CARDS[trumps, table.led]:
        return 0

    out = _outstanding(table)
    to_come = still_to_play(table) & enemies(table)
    if to_come and _is_worth_guarding(table, ruffs, out & ~ruled_out(table, lowest(to_come))):
        return 0
    # With no trump left to draw, its winners are as safe if partner leads.
    after_ruffing = hand ^ (1 << bottom_card(ruffs, trumps))
    wants_the_lead = out & SUIT_CARDS[trumps, trumps] and _takes_the_rest(after_ruffing, out, trumps)
    return 0 if wants_the_lead else ruffs


@kernel
def _is_worth_guarding(table: Table, ruffs: int, theirs: int) -> bool:
    """Say whether a ruff may save the trick from the last to play, who may hold any of `theirs`.

    One who may follow suit is taken to do so. A lone master trump takes its one trick sooner or later.
    """
    trumps = table.trumps
    followers = theirs & SUIT_CARDS[trumps, table.led]
    if followers:
        return higher(table.winning_card, followers, trumps) != 0
    is_a_lone_master = count(ruffs) == 1 and masters(ruffs, theirs, trumps) != 0
    return theirs & SUIT_CARDS[trumps, trumps] != 0 and not is_a_lone_master
