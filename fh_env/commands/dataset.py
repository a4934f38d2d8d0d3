"""`fh dataset`: agents' play, or recorded hands, as arrays."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.errors import FhError
from fh_env.rules import DEFAULT_MAX_HANDS, parse_rules
from fh_env.support.progress import progress_bar
from fh_env.support.signals import stops_as_ctrl_c
from fh_env.support.words import plural

_USUAL_HANDS = 1_000


def dataset(
    folder: Annotated[Path, typer.Argument(help="A new folder for the arrays.")],
    sources: Annotated[
        list[str],
        typer.Argument(help="One agent, or one for each side or each seat from South. With --records, files."),
    ],
    are_records: Annotated[bool, typer.Option("--records", help="Read the hands from files, and play none.")] = False,
    players: Annotated[
        list[str] | None,
        typer.Option("--player", help="With --records, keep only this player's decisions. Repeat it, or use *."),
    ] = None,
    hands: Annotated[int | None, typer.Option(min=1, help="Single hands to play. 1,000 by default.")] = None,
    matches: Annotated[int | None, typer.Option(min=1, help="Play whole matches instead.")] = None,
    points: Annotated[bool, typer.Option("--points", help="In matches, pay points rather than the win.")] = False,
    rules: RulesOption = "australian",
    house: HouseOptions = None,
    max_hands: Annotated[int, typer.Option(min=1, max=10_000, help="Cut a match off here.")] = DEFAULT_MAX_HANDS,
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes the deals and the agents.")] = None,
    history: Annotated[bool, typer.Option("--history", help="Add each decision's moves so far, in order.")] = False,
    hidden: Annotated[bool, typer.Option("--hidden", help="Add who holds each unseen card, as labels.")] = False,
    packed: Annotated[bool, typer.Option("--packed", help="Store the observations as bits.")] = False,
) -> None:
    """Write the observations, masks, actions and returns of agents' play or of records, at 1.6 kB a decision."""
    if are_records:
        chooses_the_game = rules != "australian" or house or max_hands != DEFAULT_MAX_HANDS
        if hands or matches or points or seed is not None or chooses_the_game:
            raise FhError("records have their own hands and rules, so --records takes no option that chooses them")
        _write_records(folder, sources, players or None, history=history, hidden=hidden, packed=packed)
        return
    if players:
        raise FhError("--player means something only with --records")
    if hands and matches:
        raise FhError("give --hands or --matches, not both")
    episodes = matches or hands or _USUAL_HANDS
    table_rules = parse_rules(rules, house)
    from fh_env.dataset import write

    with stops_as_ctrl_c(), progress_bar("Playing", episodes) as advance:
        about = write(
            folder,
            sources,
            episodes,
            table_rules,
            episode="match" if matches else "hand",
            reward="points" if points else None,
            max_hands=max_hands,
            seed=seed,
            history=history,
            hidden=hidden,
            packed=packed,
            progress=advance,
        )
    print(f"Wrote {about['decisions']:,} decisions to {folder} (seed {about['seed']}).")


def _write_records(folder: Path, files: list[str], players: list[str] | None, **columns: bool) -> None:
    from fh_env import records
    from fh_env.dataset import from_records

    hands = itertools.chain.from_iterable(records.read(file) for file in files)
    with stops_as_ctrl_c(), progress_bar("Reading", None) as advance:
        about = from_records(folder, hands, players, progress=advance, **columns)
    print(f"Wrote {about['decisions']:,} decisions from {plural(about['episodes'], 'hand')} to {folder}.")
    if about["unfinished"]:
        print(f"Left out {plural(about['unfinished'], 'unfinished hand')}.")
