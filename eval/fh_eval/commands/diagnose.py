"""`fh diagnose`: which part of an agent's game costs it points?"""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

import fh_eval
from fh_agents.registry import pin
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.rules import parse_rules
from fh_env.support.files import claim_output
from fh_env.support.signals import INTERRUPTED
from fh_eval.arena.units import Unit
from fh_eval.commands import shared
from fh_eval.limits import DEFAULT_DEALS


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
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Hand one phase at a time to an agent, and report what its auction, discard, play, defence and misère cost."""
    table_rules = parse_rules(rules, house)
    shared.check_deals(deal_set, seed)
    Unit().checked_count(deals)
    pin(agent)
    pin(reference)

    from fh_eval.arena.recording import format_for

    if record is not None:
        format_for(record, table_rules)  # So that a refusal costs no play.

    with contextlib.nullcontext() if record is None else claim_output(record, force):
        try:
            with shared.playing(agent, 1) as progress:
                diagnosis = fh_eval.diagnose(
                    agent,
                    reference,
                    rules=table_rules,
                    deals=deals,
                    seed=seed,
                    deal_set=deal_set,
                    solved=solved,
                    mistakes=mistakes,
                    progress=progress,
                )
        except fh_eval.Interrupted as stop:
            if stop.result is not None:
                _print(stop.result, as_json, with_decisions=False)
            shared.tell("stopped early")
            raise typer.Exit(INTERRUPTED) from None
        try:
            _print(diagnosis, as_json, with_decisions=mistakes > 0)
        finally:
            if record is not None:
                _keep_the_mistakes(diagnosis, record)


def _print(diagnosis: "fh_eval.Diagnosis", as_json: bool, with_decisions: bool) -> None:
    from fh_eval.summary import summarise_diagnosis

    if as_json:
        shared.print_json(diagnosis.to_dict())
    else:
        shared.console().print(summarise_diagnosis(diagnosis, with_decisions))


def _keep_the_mistakes(diagnosis: "fh_eval.Diagnosis", path: Path) -> None:
    from fh_env import records

    if diagnosis.mistakes:
        records.write(path, [mistake.record for mistake in diagnosis.mistakes], records.format_of(path))
    else:
        shared.tell(f"there is no decision to keep, so {path} was not written")
