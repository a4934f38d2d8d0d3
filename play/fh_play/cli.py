"""`fh play`."""

from typing import Annotated

import typer

from fh_env import FhError, Game
from fh_env.cli import HouseOptions, RulesOption, parse_rules


def play(
    opponents: Annotated[str, typer.Option(help="The opposing agent: a name, a tier or module:attribute.")] = "club",
    partner: Annotated[str, typer.Option(help="Your partner's agent.")] = "club",
    rules: RulesOption = "australian",
    house: HouseOptions = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play here instead of in the browser.")] = False,
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes the deals.")] = None,
) -> None:
    """Play a match against the bots."""
    import fh_agents
    from fh_play.terminal import TerminalTable

    if not terminal:
        raise FhError("add --terminal")
    game = Game(parse_rules(rules, house), seed=seed)
    specs = {seat: partner if game.rules.side_of(seat) == 0 else opponents for seat in range(1, game.rules.seats)}
    TerminalTable(game, {seat: fh_agents.load(spec, seed=seed) for seat, spec in specs.items()}).run()
