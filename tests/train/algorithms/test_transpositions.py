import numpy as np
import pytest

import fh_agents
from fh_env import Rules
from fh_env.core.arrays import observations_of, take
from fh_env.core.batched import apply_at
from fh_env.core.cards import JOKER, SUIT_OF, suit_order
from fh_env.core.table import DISCARD, OVER
from fh_env.playout import play_on
from fh_env.rules import PRESETS
from fh_train.algorithms.forks.transpositions import Transpositions
from fh_train.starts.openings import openings

LINES = 6  # of each deal


def by_suit_and_rank(table, action):
    if action >= JOKER and SUIT_OF[table["trumps"], JOKER] != table["trumps"] % 4:
        return 4, action
    suit = SUIT_OF[table["trumps"], action]
    return suit, suit_order(table["trumps"], suit).index(action)


def legal_at(tables, where):
    return [np.flatnonzero(mask) for mask in observations_of(take(tables, where), tables["to_act"][where])[1]]


def play_by_rank(tables, transpositions=None):
    """A policy for which only the order of the cards matters, so that lines which meet must end alike."""
    moves = 0
    while len(where := np.flatnonzero(tables["phase"] != OVER)):
        where = transpositions.stop_repeats(tables, where) if transpositions else where
        ranked = [
            sorted(legal, key=lambda action: by_suit_and_rank(table, action))
            for table, legal in zip(tables[where], legal_at(tables, where), strict=True)
        ]
        apply_at(tables, where, np.array([legal[len(legal) // 2] for legal in ranked], np.int64))
        moves += len(where)
    return moves


@pytest.mark.parametrize("preset", PRESETS)
def test_lines_that_join_end_as_they_would_have_alone_and_in_fewer_moves(preset):
    rules, rng = Rules.of(preset), np.random.default_rng(0)
    deals = openings(rules, 120, 0.5, rng)
    play_on([fh_agents.load("club")], rules, deals, [np.full(len(deals), (1 << rules.seats) - 1)], DISCARD)
    numbers = np.repeat(np.flatnonzero(deals["phase"] != OVER), LINES)
    alone = take(deals, numbers)
    for _ in range(rules.kitty_size + 2):
        where = np.flatnonzero(alone["phase"] != OVER)
        apply_at(alone, where, np.array([rng.choice(legal[:2]) for legal in legal_at(alone, where)]))
    joined, transpositions = take(alone, np.arange(len(alone))), Transpositions(numbers)

    assert play_by_rank(joined, transpositions) < 0.8 * play_by_rank(alone)
    transpositions.finish(joined)
    assert (joined["points"] == alone["points"]).all()
    assert (joined["tricks"] == alone["tricks"]).all()
    assert len(np.unique(np.column_stack([numbers, alone["tricks"]]), axis=0)) > len(set(numbers))


def test_lines_of_different_deals_and_lines_in_the_auction_go_on():
    rules = Rules()
    bidding = take(openings(rules, 1, 0, np.random.default_rng(0)), np.zeros(3, np.int64))
    playing = take(openings(rules, 1, 1, np.random.default_rng(0)), np.zeros(3, np.int64))
    for tables, going_on in (bidding, [0, 1, 2]), (playing, [0, 1]):
        assert Transpositions(np.array([0, 1, 1])).stop_repeats(tables, np.arange(3)).tolist() == going_on
