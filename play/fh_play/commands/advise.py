"""`fh advise`: what to do with a real hand."""

import re
from typing import Annotated

import typer

import fh_agents
from fh_env import DealError, Phase, Rules, View
from fh_env.agent import give_notice
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.notation.names import STRAIN_NAMES, pretty
from fh_env.notation.spelling import parse_seat
from fh_env.render import to_text
from fh_env.rules import parse_rules
from fh_eval.commands import shared
from fh_eval.summary import grid
from fh_play.coach.advice import Advice
from fh_play.coach.hints import HINTER, Coach
from fh_play.wording.commentary import listed

ADVICE_VERSION = 1


def advise(
    hand: Annotated[list[str], typer.Argument(help="Your ten cards as dealt: 'joker jh 10h as ...' or '♥J10 ♠A ...'.")],
    moves: Annotated[
        str, typer.Option(help="Every call so far, your own discards, and the cards played: 'pass 7h p p p ...'.")
    ] = "",
    dealer: Annotated[str, typer.Option(help="Who dealt.", show_default="the seat on your right")] = "",
    seat: Annotated[str, typer.Option(help="Where you sit.")] = "south",
    score: Annotated[str, typer.Option(help="Before the hand, your side's first and then clockwise: '120,-40'.")] = "",
    kitty: Annotated[str, typer.Option(help="What you picked up, if you won the auction.")] = "",
    exposed: Annotated[str, typer.Option(help="Another player's open misère, as it was laid down.")] = "",
    rules: RulesOption = "australian",
    house: HouseOptions = None,
    as_json: shared.JsonOption = False,
) -> None:
    """Show the best calls or cards for a hand that you hold, and each bid's chance of being made."""
    chosen = parse_rules(rules, house)
    own = parse_seat(seat, chosen.seats)
    view = View.of(
        chosen,
        hand=" ".join(hand),
        dealer=parse_seat(dealer, chosen.seats) if dealer else (own - 1) % chosen.seats,
        seat=own,
        moves=moves,
        scores=_scores(score, chosen, own),
        kitty=kitty,
        exposed=exposed,
    )
    give_notice(fh_agents.load(HINTER), chosen)
    advice = Coach().advice(view)
    if as_json:
        shared.print_json({"version": ADVICE_VERSION, **advice.to_dict()})
    else:
        _show(view, advice)


def _scores(text: str, rules: Rules, seat: int) -> list[int] | None:
    """By side."""
    if not (words := re.findall(r"[^\s,;:/]+", text.replace("−", "-").replace(" to ", " "))):
        return None
    if len(words) != rules.sides or not all(re.fullmatch("[-+]?[0-9]{1,9}", word) for word in words):
        example = ",".join(["120", "-40", "0"][: rules.sides])
        raise DealError(f"give the score as {rules.sides} whole numbers, such as {example}, not {text!r:.40}")
    return [int(words[(side - seat) % rules.sides]) for side in range(rules.sides)]


def _show(view: View, advice: Advice) -> None:
    verb = {Phase.AUCTION: "bid ", Phase.DISCARD: "throw away "}.get(view.phase, "play " if view.trick else "lead ")
    choice = "pass" if advice.choice == ("PASS",) else verb + listed(advice.choice)
    print(f"{to_text(view)}\n\n{HINTER} would {choice}. {advice.reason[0].upper()}{advice.reason[1:]}.\n")

    options, best = grid("Move", "Points", "Behind the best", f"Chosen by {HINTER}"), advice.options[0]
    for option in advice.options:
        behind = "" if option is best else f"{best.points - option.points:.0f} ± {option.error:.0f}"
        share = "" if option.share is None else f"{option.share:.0%}"
        options.add_row(listed(option.moves), f"{round(option.points):+}", behind, share)
    shared.console().print(options)
    if advice.chances:
        _show_chances({bid: f"{chance:.0%}" for bid, chance in advice.chances.items()})


def _show_chances(chances: dict[str, str]) -> None:
    print("\nThe chance of making each bid, if it wins the auction:\n")
    bids = grid("Tricks", *(pretty(f"6{strain}")[1:] for strain in STRAIN_NAMES))
    for level in range(6, 11):
        if any(row := [chances.get(f"{level}{strain}", "") for strain in STRAIN_NAMES]):
            bids.add_row(str(level), *row)
    shared.console().print(bids)
    if miseres := [f"{pretty(bid)} {chances[bid]}" for bid in ("MIS", "OMIS") if bid in chances]:
        print(", ".join(miseres).capitalize())
