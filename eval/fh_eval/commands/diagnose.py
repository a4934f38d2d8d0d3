"""`fh diagnose`: which part of an agent's game costs it points?"""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

import fh_eval
from fh_env import records
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.notation.names import SEAT_NAMES, pretty
from fh_env.rules import parse_rules
from fh_env.support.signals import INTERRUPTED
from fh_eval.arena.duplicates import DEFAULT_DEALS, streaming
from fh_eval.commands import shared
from fh_eval.summary import grid
from fh_eval.wording import points, rules_name, units


def diagnose(
    agent: Annotated[str, typer.Argument(help="A name, a tier's path or module:attribute.")],
    reference: Annotated[str, typer.Option(help="Who plays the other phases, and the other seats.")] = "club",
    deals: Annotated[int, typer.Option(help="How many duplicate deals to play for each phase.")] = DEFAULT_DEALS,
    rules: RulesOption = "australian",
    house: HouseOptions = None,
    seed: shared.SeedOption = None,
    deal_set: shared.DealSetOption = None,
    solved: Annotated[int, typer.Option(help="How many of them to judge double dummy.")] = 200,
    mistakes: Annotated[int, typer.Option(help="How many of the costliest decisions to list.")] = 10,
    record: Annotated[Path | None, typer.Option(help="Keep those decisions in this file, for `fh replay`.")] = None,
    as_json: shared.JsonOption = False,
) -> None:
    """Hand one phase at a time to an agent, and report what its auction, discard, play, defence and misère cost."""

    def show(found: fh_eval.Diagnosis, is_whole: bool) -> None:
        if as_json:
            shared.print_json(found.to_dict())
        else:
            _show(found, is_whole and mistakes > 0)

    options: dict[str, Any] = {
        "deals": deals,
        "seed": seed,
        "deal_set": deal_set,
        "solved": solved,
        "mistakes": mistakes,
    }
    try:
        with streaming(record) as write, shared.playing(agent, 1) as progress:
            found = fh_eval.diagnose(agent, reference, rules=parse_rules(rules, house), progress=progress, **options)
            write(records.dumps(mistake.record for mistake in found.mistakes).encode())
    except fh_eval.Interrupted as stop:
        if stop.result:
            show(stop.result, False)
        shared.tell("fh: stopped early")
        raise typer.Exit(INTERRUPTED) from None
    show(found, True)


def _show(found: fh_eval.Diagnosis, with_decisions: bool) -> None:
    phases = grid("Phase", "Points a hand lost", "Tricks given away", f"By {found.reference}")
    for phase, cost in found.costs.items():
        phases.add_row(phase, points(cost), *(points(each, 2).lstrip("+") for each in found.given_away.get(phase, ())))
    decisions = grid("Costliest decisions", "Seat", "Holding", "Chose", "Better", "Points lost")
    for mistake in found.mistakes:
        view = mistake.record.replay().view()
        moves = " ".join(map(pretty, view.hand)), pretty(mistake.move), pretty(mistake.better)
        decisions.add_row(mistake.phase, SEAT_NAMES[view.seat], *moves, points(mistake.cost, 0))
    counts = ", ".join(f"{name} {count:,}" for name, count in found.counts.items())
    shared.console().print(
        Text(f"{found.agent} in place of {found.reference}", "bold"),
        f"{units(found.deals, found.rules, False)}, {found.source}, {rules_name(found.rules)}. ± is a 95% interval.\n",
        phases,
        *[f"\nOver the whole game, {found.agent} counted: {counts}"] * bool(counts),
        sep="\n",
    )
    if with_decisions:
        none = "No single decision was clearly worse than the reference's."
        shared.console().print("", decisions if found.mistakes else none, sep="\n")
