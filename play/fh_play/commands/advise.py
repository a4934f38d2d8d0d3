"""`fh advise`: what to do with a real hand."""

import re
from collections.abc import Mapping
from typing import Annotated

import typer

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
from fh_play.coach.coach import Coach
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
    own_seat = parse_seat(seat, chosen.seats)
    seat_on_the_right = (own_seat - 1) % chosen.seats
    view = View.of(
        chosen,
        hand=" ".join(hand),
        dealer=parse_seat(dealer, chosen.seats) if dealer else seat_on_the_right,
        seat=own_seat,
        moves=moves,
        scores=_parse_scores(score, chosen, own_seat),
        kitty=kitty,
        exposed=exposed,
    )
    coach = Coach()
    give_notice(coach.tier, chosen)
    advice = coach.advice(view)
    if as_json:
        shared.print_json({"version": ADVICE_VERSION, **advice.to_dict()})
        return
    print(f"{to_text(view)}\n")
    _show_choice(view, advice)
    _show_options(view, advice)
    if advice.chances:
        _show_chances(advice.chances)


def _parse_scores(text: str, rules: Rules, seat: int) -> list[int] | None:
    """Read scores that begin with the seat's own side's, and return them by side. Return None if there are none."""
    plain = text.replace("−", "-").replace(" to ", " ")
    words = re.findall(r"[^\s,;:/]+", plain)
    if not words:
        return None
    if len(words) != rules.sides or not all(re.fullmatch("[-+]?[0-9]{1,9}", word) for word in words):
        example = ",".join(["120", "-40", "0"][: rules.sides])
        raise DealError(f"give the score as {rules.sides} whole numbers, such as {example}, not {text!r:.40}")
    own_side = rules.side_of(seat)
    return [int(words[(side - own_side) % rules.sides]) for side in range(rules.sides)]


def _show_choice(view: View, advice: Advice) -> None:
    moves = listed(advice.choice)
    if advice.choice == ("PASS",):
        choice = "pass"
    elif view.phase is Phase.AUCTION:
        choice = f"bid {moves}"
    elif view.phase is Phase.DISCARD:
        choice = f"throw away {moves}"
    else:
        choice = f"play {moves}" if view.trick else f"lead {moves}"
    reason = advice.reason[0].upper() + advice.reason[1:]
    print(f"The coach would {choice}. {reason}.\n")


def _show_options(view: View, advice: Advice) -> None:
    rows = grid("Move", "Points", "Behind", "Contract makes")
    best = advice.options[0]
    for option in advice.options:
        behind = "" if option is best else f"{best.points - option.points:.0f} ± {option.error:.0f}"
        chance = "" if option.chance is None else f"{option.chance:.0%}"
        rows.add_row(listed(option.moves), f"{round(option.points):+}", behind, chance)
    shared.console().print(rows)
    which = "the bid then standing is made, if it wins" if view.phase is Phase.AUCTION else "the contract is then made"
    print(
        "\nPoints: what the hand is then worth to your side, allowing for the score. The advice is the top row."
        "\nBehind: how far that is behind the advice, with its 95% margin of error. A lead within luck counts as 0."
        f"\nContract makes: how often {which}."
    )


def _show_chances(chances: Mapping[str, float]) -> None:
    print("\nThe chance of making each bid, if it wins the auction:\n")
    percentages = {bid: f"{chance:.0%}" for bid, chance in chances.items()}
    strain_signs = [pretty(f"6{strain}").removeprefix("6") for strain in STRAIN_NAMES]
    rows = grid("Tricks", *strain_signs)
    for level in range(6, 11):
        row = [percentages.get(f"{level}{strain}", "") for strain in STRAIN_NAMES]
        if any(row):
            rows.add_row(str(level), *row)
    shared.console().print(rows)
    miseres = [f"{pretty(bid)} {percentages[bid]}" for bid in ("MIS", "OMIS") if bid in percentages]
    if miseres:
        print(", ".join(miseres).capitalize())
