"""Playing whole matches, and replaying hands, at many tables at once."""

from collections.abc import Iterator, Sequence

import numpy as np

from fh_env.agent import Agent, AgentFault, Player, SeatKeeper, maker_of
from fh_env.core.arrays import take
from fh_env.core.batched import Indices, apply_at, going_on, next_hands, rewind_all
from fh_env.core.chance import streams
from fh_env.core.episode import Episode
from fh_env.core.table import MAX_MOVES, NOBODY, Tables
from fh_env.deals import new_tables
from fh_env.game import Game
from fh_env.memory import player_for
from fh_env.playout import play_on
from fh_env.rules import DEFAULT_MAX_HANDS, Rules, RulesLike


def play_hand(players: Sequence[Player], rules: Rules, tables: Tables, seats: Sequence[Indices]) -> None:
    """Finish the hand at each table, as `play_on` does, and show its end to the players that remember."""
    play_on(players, rules, tables, seats)
    for player, own_seats in zip(players, seats, strict=True):
        if isinstance(player, SeatKeeper):
            player.end_hands(tables, own_seats)


def play_hands(
    players: Sequence[Player], rules: Rules, tables: Tables, seats: Sequence[Indices], episode: Episode
) -> Iterator[tuple[Indices, Tables]]:
    """Play hand after hand until each table's episode ends.

    Each time round it yields the places in `tables` that were still playing, and their finished hands. The index of an
    `AgentFault` is such a place too.
    """
    places = np.arange(len(tables))
    while len(tables):
        try:
            play_hand(players, rules, tables, [own[places] for own in seats])
        except AgentFault as fault:
            raise AgentFault(fault.reason, fault.game, int(places[fault.index]), fault.seat) from fault.__cause__
        yield places, tables
        unfinished = going_on(tables, episode)
        tables = take(tables, unfinished)
        places = places[unfinished]
        for player in players:
            if isinstance(player, SeatKeeper):
                player.keep_tables(unfinished)
        next_hands(tables)


def play_sittings(
    players: Sequence[Player], rules: Rules, tables: Tables, seats: Sequence[Indices], hands: int
) -> Iterator[tuple[Indices, Tables]]:
    """Play so many hands at each table, each from a score of nothing, and yield them as `play_hands` does."""
    places = np.arange(len(tables))
    for _ in range(hands):
        play_hand(players, rules, tables, seats)
        yield places, tables
        tables = take(tables, places)
        tables["scores"] = 0
        tables["winner"] = NOBODY
        next_hands(tables)


def play_matches(
    agents: Sequence[Agent],
    count: int,
    rules: RulesLike = "australian",
    seed: int | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
) -> list[Game]:
    """Play `count` matches and return the last hand of each. `agents` is one agent, or one for each side or seat."""
    return [hands[-1] for hands in play_matches_by_hand(agents, count, rules, seed, max_hands)]


def play_matches_by_hand(
    agents: Sequence[Agent],
    count: int,
    rules: RulesLike = "australian",
    seed: int | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
) -> list[list[Game]]:
    """Play matches as `play_matches` does, and return every hand of each."""
    rules = Rules.of(rules)
    episode = Episode.of(max_hands=max_hands)
    tables = new_tables(rules, streams(seed, count))
    seats = seats_in_turn(len(agents), rules, count)
    matches: list[list[Game]] = [[] for _ in range(count)]
    players: list[Player] = []
    for agent in agents:
        players.append(player_for(agent, maker_of(agent), seed, rules, count, others=players))
    for places, hands in play_hands(players, rules, tables, seats, episode):
        for place, hand in zip(places, hands, strict=True):
            matches[place].append(Game.from_table(rules, hand, episode))
    return matches


def seats_in_turn(players: int, rules: Rules, tables: int) -> list[Indices]:
    """Return each player's set of seats at each table, when the players sit round from South in turn."""
    if players not in (1, rules.sides, rules.seats):
        raise ValueError(f"give one agent, or one for each side or each of the {rules.seats} seats, not {players}")
    seat_sets = [sum(1 << seat for seat in range(first, rules.seats, players)) for first in range(players)]
    return [np.full(tables, seats) for seats in seat_sets]


def positions_in(ends: Tables) -> tuple[Tables, Indices]:
    """Replay some hands, side by side. Returns the position before every move, in order, and which hand it is from."""
    tables = ends.copy()
    made = np.arange(MAX_MOVES) < ends["move_count"][:, None]
    rewind_all(tables)
    before = np.empty(made.shape, tables.dtype)
    for move in range(ends["move_count"].max()):
        before[:, move] = tables
        where = np.flatnonzero(made[:, move])
        apply_at(tables, where, ends["moves"][where, move].astype(np.int64))
    return before[made], made.nonzero()[0]
