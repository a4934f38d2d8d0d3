"""How hard each of the ladder's tables is: `python -m tools.calibrate_tables`."""

import time
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from fh_env import Game, Rules
from fh_env.matches import play_matches_by_hand
from fh_env.notation.names import SOUTH
from fh_env.support.estimate import Estimate
from fh_eval import duplicate
from fh_eval.stats import share_of
from fh_play.room import ladder
from fh_play.room.ladder import LADDER, Venue
from fh_play.room.roster import Roster

STAND_INS = ("sociable-beginner", "sociable-club", "sociable-counter")
NORTH = SOUTH + 2
PUBLISHED_SEED = 500

Matches = list[list[Game]]
"""Some matches, each as its finished hands."""


def play_matches(players: Sequence[str], count: int, seed: int) -> Matches:
    """Play independent matches with the agents seated as the table seats them, all at once so that they can batch."""
    rules = Rules()
    roster = Roster()
    bots = roster.seat([roster.invite(name) for name in players], rules, seed)
    return play_matches_by_hand(list(bots.values()), count, rules, seed)


def report_wins(venue: Venue, matches: Matches) -> str:
    """Say how many of some matches at a table South's side won, and with how many stars."""
    ends = [hands[-1] for hands in matches]
    wins = _share_of_matches([end.winner == SOUTH for end in ends])
    stars = [venue.stars(end.scores[0] - end.scores[1]) for end in ends if end.winner == SOUTH]
    return (
        f"wins {_percent(wins)} of {len(matches):,} matches; "
        f"{stars.count(2):,} earn two stars and {stars.count(3):,} three"
    )


def report_style(matches: Matches) -> str:
    """Say how often the others gamble on open misère, and how sound a partner North is."""

    def count(is_so: Callable[[Game], bool]) -> list[int]:
        return [sum(is_so(hand) for hand in hands) for hands in matches]

    def another_seat_gambled(hand: Game) -> bool:
        return any(call.name == "OMIS" and call.seat != SOUTH for call in hand.calls)

    gambles = share_of(count(another_seat_gambled), [len(hands) for hands in matches])
    endings = _share_of_matches([hands[-1].contract == "OMIS" for hands in matches])
    north_declared = count(lambda hand: hand.declarer == NORTH)
    north_made = count(lambda hand: hand.declarer == NORTH and bool(hand.made))
    return (
        f"the others bid open misère in {_percent(gambles)} of hands, and it ends {_percent(endings)} of matches; "
        f"North makes {_percent(share_of(north_made, north_declared))}"
    )


def report_step(venue: Venue, deals: int, seed: int) -> str:
    """Say how much stronger a table's opponents are than those of the table below."""
    below = ladder.venue(venue.number - 1)
    points = duplicate(venue.opponents, below.opponents, deals=deals, seed=seed).margin
    return f"its opponents beat table {below.number}'s by {points} points a hand over {deals:,} duplicate deals"


def _share_of_matches(is_so: list[bool]) -> Estimate:
    return share_of(is_so, [1] * len(is_so))


def _percent(share: Estimate) -> str:
    return f"{share.mean:.1%} ({share.low:.1%} to {share.high:.1%})"


def calibrate(
    table: Annotated[
        list[int] | None, typer.Option(min=1, max=len(LADDER), help="Repeatable. All of them if unsaid.")
    ] = None,
    south: Annotated[list[str] | None, typer.Option(help=f"Repeatable. {', '.join(STAND_INS)} if unsaid.")] = None,
    matches: Annotated[int, typer.Option(min=0, help="For each agent in South's seat; 0 skips them.")] = 1000,
    deals: Annotated[int, typer.Option(min=0, help="Against the table below's opponents; 0 skips them.")] = 10_000,
    seed: Annotated[int, typer.Option(min=0)] = PUBLISHED_SEED,
) -> None:
    """Measure how often a bot in South's seat wins at each table, and how much stronger its opponents are."""
    venues = [venue for venue in LADDER if not table or venue.number in table]
    for venue in venues:
        began = time.process_time()
        print(f"Table {venue.number}, {venue.name}: with {venue.partner} against {' and '.join(venue.opponents)}")
        if matches > 0:
            for stand_in in south or STAND_INS:
                players = [name or stand_in for name in venue.players()]
                played = play_matches(players, matches, seed + venue.number)
                print(f"  {stand_in} {report_wins(venue, played)}")
                print(f"    {report_style(played)}", flush=True)
        if deals > 0 and venue.number > 1:
            print(f"  {report_step(venue, deals, seed)}")
        print(f"  ({time.process_time() - began:.0f} s of CPU)", flush=True)


if __name__ == "__main__":
    typer.run(calibrate)
