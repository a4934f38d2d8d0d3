"""`fh solve`: a recorded hand, double dummy."""

from pathlib import Path
from typing import Annotated

import typer

import fh_agents
from fh_env import Game, Phase, records
from fh_env.notation.names import SEAT_NAMES, pretty
from fh_eval.commands import shared
from fh_eval.diagnosis.hindsight import solved_plays
from fh_eval.errors import ArenaError
from fh_eval.summary import grid


def solve(
    file: Annotated[Path, typer.Argument(help="A file of records: ours, or Trickster's.")],
    hand: Annotated[int, typer.Option(min=1, max=10**9, help="Which hand, counted from the top of the file.")] = 1,
    as_json: shared.JsonOption = False,
) -> None:
    """Show how many tricks each card was worth with every hand face up, and which cards gave one away."""
    [(_, record)] = records.read_numbered(file, hand)
    game = record.replay()
    if game.phase is Phase.AUCTION or game.contract is None:
        raise ArenaError(
            f"hand {hand} has no contract to solve: {'it was thrown in' if game.is_over else 'the auction is open'}"
        )
    plays, to_come = list(solved_plays(record)), None if game.is_over else fh_agents.solve(game)
    if as_json:
        cards = [play._asdict() for play in plays]
        shared.print_json({"version": 1, "contract": game.contract, "plays": cards, "next": to_come})
        return
    table = grid("Move", "Seat", "Card", "Tricks", "Given away", "Best")
    for play in plays:
        better = " ".join(map(pretty, play.best)) if play.cost else ""
        cells = str(play.move + 1), SEAT_NAMES[play.seat], pretty(play.card), str(play.tricks[play.card])
        table.add_row(*cells, str(play.cost or ""), better)
    print(_heading(game))
    if plays:
        shared.console().print(table)
    if to_come:
        cards_left = ", ".join(f"{pretty(card)} {tricks}" for card, tricks in to_come.items())
        print(f"{SEAT_NAMES[game.view().seat]} is to act: {cards_left}")


def _heading(game: Game) -> str:
    needs = "must take no trick" if game.tricks_needed is None else f"needs {game.tricks_needed}"
    contract = f"{pretty(game.contract or '')} by {SEAT_NAMES[game.declarer or 0]} {needs}"
    return f"{contract}. Tricks are what that side ends with, if all play perfectly from there."
