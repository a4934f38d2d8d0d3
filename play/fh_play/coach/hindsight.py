"""A hand with every card face up: whether best play makes the contract, and the cards that changed that."""

from collections.abc import Sequence
from typing import NamedTuple

import fh_agents
from fh_env import Game, Phase
from fh_env.notation.names import RANK_LETTERS, SUIT_LETTERS, SUIT_WORDS, pretty
from fh_env.records import Record
from fh_env.support.words import NUMBERS, in_a_list
from fh_eval.diagnosis.hindsight import solved_plays
from fh_play.coach.sense import height

_RANK_WORDS = (*(NUMBERS[rank] for rank in range(2, 11)), "jack", "queen", "king", "ace")


class TurningPoint(NamedTuple):
    """A card or a discard that changed whether best play makes the contract."""

    at: int
    """Its place among the hand's moves, counted from 0. For a discard, this is its last card's."""
    makes: bool
    """Whether best play makes the contract afterwards."""
    words: str


class Hindsight(NamedTuple):
    """What the solver makes of a hand."""

    verdict: str
    turning_points: list[TurningPoint]


def hindsight(record: Record, names: tuple[str, ...]) -> Hindsight:
    """Solve a hand at every card, which can take seconds, and say where it turned. `names` are the seats'."""
    end = record.replay()
    if end.phase in (Phase.AUCTION, Phase.DISCARD):
        return Hindsight("The record stops before the first lead, so there is nothing to solve.", [])
    if end.contract is None or end.declarer is None:
        return Hindsight("The hand was thrown in, so there is nothing to solve.", [])

    contract = pretty(end.contract)
    turning_points = _turning_cards(record, names)
    makes_at_last = bool(end.made) if end.is_over else _can_be_made(end)
    makes_at_first_lead = not turning_points[0].makes if turning_points else makes_at_last
    better_discard = [] if makes_at_first_lead else _making_discard(record.replay(len(end.calls)), end.discards)
    if better_discard:
        last_discard = len(end.calls) + end.rules.kitty_size - 1
        words = (
            f"{names[end.declarer]} threw away {_spelled_out(end.discards)}, which let the contract be set."
            f" Throwing {_spelled_out(better_discard)} would have made it."
        )
        turning_points.insert(0, TurningPoint(last_discard, False, words))

    if end.is_over:
        return Hindsight(_verdict(contract, makes_at_last, has_turned=bool(turning_points)), turning_points)
    outcome = "is made" if makes_at_last else "goes down"
    return Hindsight(f"With best play from where the record stops, {contract} {outcome}.", turning_points)


def _turning_cards(record: Record, names: tuple[str, ...]) -> list[TurningPoint]:
    end = record.replay()
    turning_points = []
    for play in solved_plays(record):
        best_card = play.best[0]
        makes = _is_enough(end, play.tricks[play.card])
        if makes == _is_enough(end, play.tricks[best_card]):
            continue
        trick = len(record.replay(play.move).tricks) + 1
        played = f"Trick {trick}: {names[play.seat]} played {_spelled_out([play.card])}"
        instead = f"Playing {_spelled_out([best_card])}"
        if makes:
            words = f"{played}, which let the contract make. {instead} would have set it."
        else:
            words = f"{played}, which let the contract be set. {instead} would have made it."
        turning_points.append(TurningPoint(play.move, makes, words))
    return turning_points


def _making_discard(hand: Game, thrown: Sequence[str]) -> list[str]:
    """Return a discard after which best play makes the contract, as like the real one as may be, or no cards."""
    while hand.phase is Phase.DISCARD:
        making = [card for card, tricks in fh_agents.solve(hand).items() if _is_enough(hand, tricks)]
        if not making:
            return []
        view = hand.view()
        making.sort(key=lambda card: height(view, card), reverse=hand.tricks_needed is None)
        hand.step(next((card for card in making if card in thrown), making[0]))
    return list(hand.discards)


def _spelled_out(cards: Sequence[str]) -> str:
    """Name cards in words, since beside a contract "7♥" would read like another."""
    return in_a_list(_in_words(card) for card in cards)


def _in_words(card: str) -> str:
    if card.startswith("JK"):
        return f"the {pretty(card)}"
    rank = _RANK_WORDS[RANK_LETTERS.index(card[1])]
    return f"the {rank} of {SUIT_WORDS[SUIT_LETTERS.index(card[0])]}"


def _verdict(contract: str, made: bool, has_turned: bool) -> str:
    if made and has_turned:
        return f"The contract, {contract}, was made, but could have been set."
    if made:
        return f"The contract, {contract}, was made, and could not have been set."
    if has_turned:
        return f"The contract, {contract}, went down, but could have been made."
    return f"The contract, {contract}, went down, and could not have been made against best defence."


def _can_be_made(hand: Game) -> bool:
    """Say whether best play by both sides makes the contract from here."""
    assert hand.declarer is not None
    outcomes = [_is_enough(hand, tricks) for tricks in fh_agents.solve(hand).values()]
    bidders_are_to_act = hand.view().side == hand.rules.side_of(hand.declarer)
    return any(outcomes) if bidders_are_to_act else all(outcomes)


def _is_enough(hand: Game, tricks: int) -> bool:
    """Say whether the contract is made if the declarer's side ends with so many tricks."""
    if hand.tricks_needed is None:
        return tricks == 0
    return tricks >= hand.tricks_needed
