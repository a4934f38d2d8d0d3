"""`fh play`: a match against the bots, in the browser or the terminal."""

from typing import Annotated

import typer

from fh_agents.registry import pin
from fh_env import FhError, Rules
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.notation.names import SOUTH
from fh_env.rules import parse_rules

DEFAULT_AGENT = "club"


def play(
    opponents: Annotated[
        str | None, typer.Option(help="Go straight to a match against this agent: a name, a tier or module:attribute.")
    ] = None,
    partner: Annotated[str | None, typer.Option(help=f"Your partner in that match; {DEFAULT_AGENT} if unsaid.")] = None,
    rules: RulesOption = "australian",
    house: HouseOptions = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes that match's deals.")] = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play here instead of in the browser.")] = False,
    host: Annotated[
        str | None, typer.Option(help="Listen on this address, or 0.0.0.0 for all. The link then holds a token.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="If it is busy, another is used.")] = 8500,
    browser: Annotated[bool, typer.Option(help="Open the table in your browser.")] = True,
    guest: Annotated[
        list[str] | None, typer.Option(help="Offer this agent in free play, and to unfinished matches; repeatable.")
    ] = None,
) -> None:
    """Play Five Hundred against the bots, in the browser or the terminal."""
    chosen = parse_rules(rules, house)
    if partner and chosen.seats == 3:
        raise FhError("there are no partners with three seats: leave out --partner")
    if host is not None and (terminal or not host.strip()):
        raise FhError("--host takes an address for the browser table, such as 0.0.0.0")
    if guest and terminal:
        raise FhError("--guest is for the browser table: in the terminal, name the agent as --opponents or --partner")

    for spec in (opponents, partner):
        if spec:
            pin(spec)

    from fh_env import Game
    from fh_play.room.match import Setup
    from fh_play.room.roster import Roster, caveats

    roster = Roster()
    for spec in guest or ():
        roster.invite(spec)
    players: list[str | None] = [None]
    for seat in range(1, chosen.seats):
        is_partner = chosen.side_of(seat) == chosen.side_of(SOUTH)
        wanted = partner if is_partner else opponents
        players.append(roster.invite(wanted or DEFAULT_AGENT))

    if terminal:
        from fh_play.terminal import TerminalTable

        bots = roster.seat(players, chosen, seed)
        for notice in caveats(bots, chosen):
            print(notice)
        TerminalTable(Game(chosen, seed=seed), bots).run()
    else:
        from fh_play.web.server import serve_owner

        asks_for_a_match = opponents or partner or seed is not None or chosen != Rules()
        setup = Setup(chosen, tuple(players)) if asks_for_a_match else None
        serve_owner(roster, setup, seed=seed, host=host, port=port, open_browser=browser)
