"""A hand with every card face up: whether best play makes the contract, and the cards that changed that."""

from typing import NamedTuple

import fh_agents
from fh_env import Game, Phase
from fh_env.notation.names import pretty
from fh_env.records import Record
from fh_eval.diagnosis.hindsight import solved_plays
from fh_play.wording.commentary import listed


class TurningPoint(NamedTuple):
    at: int
    """Where among the hand's moves. For a discard, its last card."""
    makes: bool
    """Whether best play makes the contract afterwards."""
    words: str


class Hindsight(NamedTuple):
    verdict: str
    turning_points: list[TurningPoint]


def hindsight(record: Record, names: tuple[str, ...]) -> Hindsight:
    """`names` are the seats'."""
    end = record.replay()
    if end.phase in (Phase.AUCTION, Phase.DISCARD):
        return Hindsight("The record stops before the first lead, so there is nothing to solve.", [])
    if end.contract is None or end.declarer is None:
        return Hindsight("The hand was thrown in, so there is nothing to solve.", [])
    contract, points = pretty(end.contract), []
    first_card = len(end.calls) + end.rules.kitty_size
    for play in solved_plays(record):
        if (makes := _makes(end, play.tricks[play.card])) != _makes(end, play.tricks[play.best[0]]):
            trick = len(record.replay(play.move).tricks) + 1
            harm, cure = (f"let {contract} make", "set") if makes else (f"let {contract} be set", "made")
            words = f"Trick {trick}: {names[play.seat]} played {pretty(play.card)}, which {harm}."
            points.append(TurningPoint(play.move, makes, f"{words} {pretty(play.best[0])} would have {cure} it."))

    makes_at_last = bool(end.made) if end.is_over else _can_be_made(end)
    makes_at_first = not points[0].makes if points else makes_at_last
    if not makes_at_first and _can_be_made(record.replay(len(end.calls))):
        words = f"{names[end.declarer]} threw away {listed(end.discards)}, which let {contract} be set."
        points.insert(0, TurningPoint(first_card - 1, False, f"{words} Another discard would have made it."))
    if not end.is_over:
        outcome = "is made" if makes_at_last else "goes down"
        return Hindsight(f"With best play from where the record stops, {contract} {outcome}.", points)
    return Hindsight(_verdict(contract, bool(end.made), points), points)


def _verdict(contract: str, made: bool, points: list[TurningPoint]) -> str:
    if made:
        verdict = "could have been set" if points else "could not have been set"
    else:
        verdict = "could have been made" if points else "could not have been made against best defence"
    return f"The contract, {contract}, {'was made' if made else 'went down'}, {'but' if points else 'and'} {verdict}."


def _can_be_made(hand: Game) -> bool:
    outcomes = [_makes(hand, tricks) for tricks in fh_agents.solve(hand).values()]
    return any(outcomes) if hand.view().side == hand.rules.side_of(hand.declarer or 0) else all(outcomes)


def _makes(hand: Game, tricks: int) -> bool:
    return tricks == 0 if hand.tricks_needed is None else tricks >= hand.tricks_needed
