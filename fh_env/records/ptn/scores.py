"""The scores before a hand. `GameScores` are those when the file was made, so they include a finished hand's."""

from collections.abc import Iterable

from fh_env.errors import DealError
from fh_env.game import Game
from fh_env.records.lines import Line, Notify
from fh_env.records.ptn.moves import shows_whose_turn
from fh_env.records.ptn.spelling import read_by_seat, read_number
from fh_env.records.ptn.tags import Tag, Tags
from fh_env.records.record import RecordError
from fh_env.rules import HAND_SIZE, TRICK_POINTS, Rules
from fh_env.support.words import plural


def scores_before(game: Game, tags: Tags, start: Line, is_cut_off: bool, notify: Notify) -> list[int]:
    """Work out each side's score before the hand, or give 0–0 with a notice.

    `game` is the hand as played from 0–0. If the file has lost the last trick, that is played on it.
    """
    tag = tags.get("fhscoresbefore") or tags.get("gamescores")
    try:
        if tag is None:
            raise RecordError("there are no GameScores")
        scores = _read_scores(tag, game.rules)
        if "fhscoresbefore" not in tags:
            if not game.is_over and any(scores) and not shows_whose_turn(game, tags):
                _settle_lost_end(game, tags, is_cut_off, notify)
            scores = _without_result(game, scores)
        _check_could_have_been(game, scores)
    except RecordError as reason:
        line = tag.line if tag else start
        notify(f"{line.place}: {reason}, so the hand starts from 0–0")
        return [0] * game.rules.sides
    return scores


def hides_the_scores_before(game: Game, scores: Iterable[int]) -> bool:
    """Whether defenders who score for their tricks stand on the stop, which they could have reached from several."""
    rules = game.rules
    if not rules.stop or not game.is_over or game.declarer is None or game.tricks_needed is None:
        return False
    for side, (score, tricks) in enumerate(zip(scores, game.tricks_won, strict=True)):
        if side != rules.side_of(game.declarer) and tricks > 0 and score == rules.target - TRICK_POINTS:
            return True
    return False


def _read_scores(tag: Tag, rules: Rules) -> list[int]:
    by_seat = [read_number(word) for word in read_by_seat(tag.value, "scores")]
    if len(by_seat) != rules.seats:
        raise RecordError(f"there are {len(by_seat)} scores for {rules.seats} players")
    by_side = by_seat[: rules.sides]
    if any(score != by_side[rules.side_of(seat)] for seat, score in enumerate(by_seat)):
        raise RecordError("partners' scores differ")
    return by_side


def _settle_lost_end(game: Game, tags: Tags, is_cut_off: bool, notify: Notify) -> None:
    """Deal with a hand that just stops, whose scores would include its result if the rest of the file was lost."""
    if len(game.tricks) == HAND_SIZE - 1:
        # The last trick plays itself, so a file that lacks only that has lost a line.
        while not game.is_over:
            game.step(game.legal_actions[0])
        notify(f"{tags['play'].line.place}: the last trick is missing, so it is filled in, and GameScores include it")
    elif is_cut_off:
        raise RecordError("GameScores may include the result of a hand whose end is cut off")
    elif game.plays:
        cards = plural(len(game.plays), "card")
        notify(
            f"{tags['play'].line.place}: the play stops after {cards}, so GameScores are taken for those before the"
            " hand. If the hand was finished, the rest of the file is missing"
        )


def _without_result(game: Game, scores: list[int]) -> list[int]:
    if hides_the_scores_before(game, scores):
        raise RecordError("the stop hides the defenders' score before the hand")
    return [score - points for score, points in zip(scores, game.points, strict=True)]


def _check_could_have_been(game: Game, scores: list[int]) -> None:
    try:
        Game(game.rules, seed=0, deal={**game.deal, "scores": scores})
    except DealError as error:
        raise RecordError(f"before the hand, {error}") from None
