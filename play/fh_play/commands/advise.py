"""`fh advise`: what to do with a real hand."""

import re
from typing import Annotated, Any

import typer

from fh_env import DealError, Rules
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.notation import parse_cards
from fh_env.notation.spelling import parse_seat
from fh_env.piles import own_hand
from fh_env.rules import parse_rules
from fh_eval.commands import shared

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
    dealer_seat = parse_seat(dealer, chosen.seats) if dealer else seat_on_the_right
    scores = _parse_scores(score, chosen, own_seat)
    cards = parse_cards(" ".join(hand))
    own_hand(cards, chosen)  # So that a mistake in it is refused before the slow imports.

    from fh_agents.bots.club.second_core import compiling_on_a_second_core
    from fh_env import View
    from fh_env.agent import give_notice
    from fh_play.coach.coach import Coach
    from fh_play.commands.advice_text import print_advice

    known: dict[str, Any] = {"moves": moves, "scores": scores, "kitty": kitty, "exposed": exposed}
    with compiling_on_a_second_core(whole=True):
        view = View.of(chosen, hand=cards, dealer=dealer_seat, seat=own_seat, **known)
        coach = Coach()
        give_notice(coach.tier, chosen)
        advice = coach.advice(view)
    if as_json:
        shared.print_json({"version": ADVICE_VERSION, **advice.to_dict()})
        return
    print_advice(view, advice)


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
