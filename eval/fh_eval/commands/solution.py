"""What `fh solve` prints."""

from pathlib import Path

from rich.table import Table

import fh_agents
from fh_env import Game, Phase, records
from fh_env.notation.names import SEAT_NAMES, pretty
from fh_eval.commands import shared
from fh_eval.diagnosis.hindsight import SolvedPlay, solved_plays
from fh_eval.errors import ArenaError
from fh_eval.grids import grid

FORMAT_VERSION = 1


def print_solution(file: Path, hand: int, as_json: bool) -> None:
    """Solve one hand of a file at each of its cards, and print what they were worth."""
    [(_, record)] = records.read_numbered(file, hand)
    game = record.replay()
    if game.phase is Phase.AUCTION or game.contract is None:
        reason = "it was thrown in" if game.is_over else "the auction is open"
        raise ArenaError(f"hand {hand} has no contract to solve: {reason}")
    plays = list(solved_plays(record))
    next_cards = None if game.is_over else fh_agents.solve(game)
    if as_json:
        cards = [play._asdict() for play in plays]
        shared.print_json({"version": FORMAT_VERSION, "contract": game.contract, "plays": cards, "next": next_cards})
        return
    print(_heading(game))
    if plays:
        shared.console().print(_table_of(plays))
    if next_cards:
        worths = ", ".join(f"{pretty(card)} {tricks}" for card, tricks in next_cards.items())
        print(f"{SEAT_NAMES[game.view().seat]} is to act: {worths}")


def _heading(game: Game) -> str:
    needs = "must take no trick" if game.tricks_needed is None else f"needs {game.tricks_needed}"
    contract = f"{pretty(game.contract or '')} by {SEAT_NAMES[game.declarer or 0]} {needs}"
    return f"{contract}. Tricks are what that side ends with, if all play perfectly from there."


def _table_of(plays: list[SolvedPlay]) -> Table:
    table = grid("Move", "Seat", "Card", "Tricks", "Given away", "Best")
    for play in plays:
        cells = [str(play.move + 1), SEAT_NAMES[play.seat], pretty(play.card), str(play.tricks[play.card])]
        if play.cost:
            cells += [str(play.cost), " ".join(pretty(card) for card in play.best)]
        table.add_row(*cells)
    return table
