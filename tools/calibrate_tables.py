"""How hard each table is: `python -m tools.calibrate_tables`."""

import time
from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple

import numpy as np
import typer
from numpy.typing import NDArray

from fh_env import Game, Rules
from fh_env.matches import play_matches_by_hand
from fh_env.notation.names import SOUTH
from fh_env.support.estimate import Estimate
from fh_eval import duplicate
from fh_eval.stats import share_of
from fh_play.room.ladder import LADDER, Venue
from fh_play.room.roster import Roster

STAND_INS = ("sociable-beginner", "sociable-club", "sociable-counter")
NORTH = SOUTH + 2
PUBLISHED_SEED = 500


class Outcomes(NamedTuple):
    """For South's side, by match."""

    won: NDArray[np.bool_]
    margin: NDArray[np.int64]


def _play(players: Sequence[str], count: int, seed: int) -> list[list[Game]]:
    rules, roster = Rules(), Roster()
    bots = roster.seat([roster.invite(name) for name in players], rules, seed)
    return play_matches_by_hand(list(bots.values()), count, rules, seed)


def _outcomes(matches: list[list[Game]]) -> Outcomes:
    ends = [hands[-1] for hands in matches]
    return Outcomes(np.array([end.winner == SOUTH for end in ends]), np.array([end.scores for end in ends]) @ [1, -1])


def play_matches(players: Sequence[str], count: int, seed: int) -> Outcomes:
    """Independent matches, all at once, so that each agent decides in batches."""
    return _outcomes(_play(players, count, seed))


def report_wins(venue: Venue, south: str, matches: int, seed: int) -> str:
    played = _play([name or south for name in venue.players()], matches, seed + venue.number)
    won, margin = _outcomes(played)
    stars = [venue.stars(lead) for lead in margin[won]]
    return (
        f"{south} wins {_percent(share_of(won, np.ones(matches)))} of {matches:,} matches; "
        f"{stars.count(2):,} earn two stars and {stars.count(3):,} three\n    {_report_style(played)}"
    )


def _report_style(matches: list[list[Game]]) -> str:
    def count(is_so: Callable[[Game], object]) -> list[int]:
        return [sum(bool(is_so(hand)) for hand in hands) for hands in matches]

    def gambled(hand: Game) -> bool:
        return any(call.name == "OMIS" and call.seat != SOUTH for call in hand.calls)

    gambles = share_of(count(gambled), [len(hands) for hands in matches])
    endings = share_of([hands[-1].contract == "OMIS" for hands in matches], np.ones(len(matches)))
    made = share_of(
        count(lambda hand: hand.declarer == NORTH and hand.made), count(lambda hand: hand.declarer == NORTH)
    )
    return (
        f"the others bid open misère in {_percent(gambles)} of hands, and it ends {_percent(endings)} of matches; "
        f"North makes {_percent(made)}"
    )


def _percent(share: Estimate) -> str:
    return f"{share.mean:.1%} ({share.low:.1%} to {share.high:.1%})"


def report_step(venue: Venue, deals: int, seed: int) -> str:
    below = LADDER[venue.number - 2]
    points = duplicate(venue.opponents, below.opponents, deals=deals, seed=seed).margin
    return f"its opponents beat table {below.number}'s by {points} points a hand over {deals:,} duplicate deals"


def calibrate(
    table: Annotated[
        list[int] | None, typer.Option(min=1, max=len(LADDER), help="Repeatable. All of them if unsaid.")
    ] = None,
    south: Annotated[list[str] | None, typer.Option(help=f"Repeatable. {', '.join(STAND_INS)} if unsaid.")] = None,
    matches: Annotated[int, typer.Option(min=0, help="For each agent in South's seat; 0 skips them.")] = 1000,
    deals: Annotated[int, typer.Option(min=0, help="Against the table below's opponents; 0 skips them.")] = 2000,
    seed: Annotated[int, typer.Option(min=0)] = PUBLISHED_SEED,
) -> None:
    """Measure how often a bot in South's seat wins at each table, and how much stronger its opponents are."""
    for venue in LADDER:
        if table and venue.number not in table:
            continue
        began = time.process_time()
        print(f"Table {venue.number}, {venue.name}: with {venue.partner} against {' and '.join(venue.opponents)}")
        for stand_in in (south or STAND_INS) if matches else ():
            print(" ", report_wins(venue, stand_in, matches, seed), flush=True)
        if deals and venue.number > 1:
            print(" ", report_step(venue, deals, seed))
        print(f"  ({time.process_time() - began:.0f} s of CPU)", flush=True)


if __name__ == "__main__":
    typer.run(calibrate)
