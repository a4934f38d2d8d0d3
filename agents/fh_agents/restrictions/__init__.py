"""Restrictions: named rules that bar some of an agent's moves. `careful` bars cards, and the others calls.

A tier's file lists its own, and any agent takes one as a style, such as `sociable-club` or `no-misere-expert`.
"""

import functools
from collections.abc import Callable, Iterable

import numpy as np

from fh_agents.bots.club.long_shots import long_shots
from fh_agents.bots.club.weights import CLUB_V1
from fh_agents.catalogue import STYLES
from fh_agents.restrictions.careful import careless_cards
from fh_agents.restrictions.certain_tricks import underbids
from fh_agents.restrictions.natural import unnatural_bids
from fh_env.core.arrays import take
from fh_env.core.auction import legal_calls
from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import ACTION_COUNT, BID_OF, FIRST_BID, MISERE, OPEN_MISERE
from fh_env.core.bits import has
from fh_env.core.cards import NO_TRUMPS
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import AUCTION, Tables
from fh_env.errors import AgentError
from fh_env.support.words import in_a_list

__all__ = ["NAMES", "barred_moves"]

Restriction = Callable[[Tables], Flags]
"""A function that flags, as `[n, action]`, the calls that the seat to act at each table may not make."""

# As `club` rates the bid, before the kitty is seen.
_LEAST_CHANCE_OF_OPEN_MISERE = 0.7


def _misleading_bids(tables: Tables) -> Flags:
    has_partner = tables["rules"]["sides"] < tables["rules"]["seats"]
    return unnatural_bids(tables) & has_partner[:, None]


def _unsociable_bids(least_chance: float, tables: Tables) -> Flags:
    unlikely = long_shots(CLUB_V1.record, tables, least_chance, _LEAST_CHANCE_OF_OPEN_MISERE)
    return unlikely | unnatural_bids(tables)


def _these_bids(bids: Iterable[int], tables: Tables) -> Flags:
    barred = np.zeros((len(tables), ACTION_COUNT), np.bool_)
    barred[:, [FIRST_BID + bid for bid in bids]] = True
    return barred


_ON_CALLS: dict[str, Restriction] = {
    "natural": _misleading_bids,
    "certain-tricks": underbids,
    "sociable": functools.partial(_unsociable_bids, 0.2),
    "steady": functools.partial(_unsociable_bids, 0.5),
    "no-misere": functools.partial(_these_bids, (MISERE, OPEN_MISERE)),
    "no-notrumps": functools.partial(_these_bids, BID_OF[:, NO_TRUMPS]),
}

NAMES = STYLES
"""The name of every restriction."""


def checked(names: Iterable[str]) -> tuple[str, ...]:
    """Return the names without repeats, or raise `AgentError` if one of them is not a restriction's."""
    if isinstance(names, str):
        raise AgentError(f"restrictions are given as a list of names, not as the one string {names!r:.40}")
    names = tuple(names)
    for name in names:
        if name not in NAMES:
            raise AgentError(f"there is no restriction called {name!r:.40}: this release has {in_a_list(NAMES)}")
    return tuple(dict.fromkeys(names))


def barred_moves(names: Iterable[str], tables: Tables, where: Indices | None = None) -> Flags:
    """Flag, as `[n, action]`, the moves that these restrictions bar for the seat to act at each table, or chosen table.

    A legal move is always left: where a restriction would take away the last that those before it allow, it is set
    aside. Nothing depends on cards that the seat cannot see, so the tables may be views or whole deals.
    """
    names = checked(names)
    if where is None:
        where = np.arange(len(tables))
    barred = careless_cards(tables, where) if "careful" in names else np.zeros((len(where), ACTION_COUNT), np.bool_)
    bidding = np.flatnonzero(tables["phase"][where] == AUCTION)
    if len(bidding):
        barred[bidding] = _barred_calls(names, take(tables, where[bidding]))
    return barred


def _barred_calls(names: Iterable[str], auctions: Tables) -> Flags:
    barred = np.zeros((len(auctions), ACTION_COUNT), np.bool_)
    for name in names:
        if name in _ON_CALLS:
            _add_where_a_call_is_left(barred, _ON_CALLS[name](auctions), auctions)
    return barred


@large_kernel
def _add_where_a_call_is_left(barred: Flags, more: Flags, tables: Tables) -> None:
    for n in range(len(tables)):
        legal = legal_calls(tables[n])
        is_one_left = False
        for action in range(FIRST_BID, ACTION_COUNT):
            if has(legal, action - FIRST_BID) and not barred[n, action] and not more[n, action]:
                is_one_left = True
        if is_one_left:
            for action in range(FIRST_BID, ACTION_COUNT):
                barred[n, action] |= more[n, action]
