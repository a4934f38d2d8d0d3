import collections
import dataclasses

import pytest

import fh_agents
from fh_env import ACTIONS, Game, Phase
from fh_env.playout import choice_of
from fh_eval import Fault
from fh_eval.puzzles import SUITES
from fh_eval.puzzles.plausible import plausible_deals
from fh_eval.puzzles.suite import attempt_puzzles, puzzles
from fh_eval.puzzles.verify import verify
from tools.find_blunders import blunder_in, decisions

BY_NAME = {puzzle.name: puzzle for suite in SUITES for puzzle in puzzles(suite)}


class Knows:
    """It plays the first of each puzzle's "answers", or of its "blunders"."""

    def __init__(self, what):
        self.moves = {puzzle.view: getattr(puzzle, what)[0] for puzzle in BY_NAME.values()}

    def act(self, view):
        return self.moves[view]


def test_each_complaint_has_a_few_well_formed_puzzles():
    puzzles_by_complaint = collections.Counter(puzzle.complaint for puzzle in BY_NAME.values())
    assert set(puzzles_by_complaint.values()) <= {3, 4}
    for puzzle in BY_NAME.values():
        assert puzzle.answers
        assert puzzle.blunders
        assert set(puzzle.answers).isdisjoint(puzzle.blunders)
        assert {*puzzle.answers, *puzzle.blunders} <= set(puzzle.view.legal_moves)


@pytest.mark.parametrize("suite", SUITES)
def test_answers_pass_and_blunders_fail(suite):
    assert all(attempt.passed for attempt in attempt_puzzles(Knows("answers"), suite=suite))
    assert not any(attempt.passed for attempt in attempt_puzzles(Knows("blunders"), suite=suite))


def test_an_illegal_answer_is_a_fault(mine):
    with pytest.raises(Fault, match="mine:Revokes"):
        attempt_puzzles("mine:Revokes")


@pytest.mark.parametrize("name", ["misere-void-2", "low-trumps-4", "joker-last-1", "joker-no-trumps-3", "tame-pass-1"])
def test_the_verifier_upholds_an_answer_and_rejects_its_opposite(name):
    """A sample only: `fh puzzles --verify` checks them all."""
    puzzle = BY_NAME[name]
    opposite = dataclasses.replace(puzzle, answers=puzzle.blunders, blunders=puzzle.answers)
    assert [evidence.doubts for evidence in verify(puzzle, deals=30)] == [[], []]
    assert all(evidence.doubts for evidence in verify(opposite, deals=3))


def test_sampled_deals_fit_the_view_and_the_auction():
    view = BY_NAME["joker-second-3"].view  # North bid seven clubs, and has kept ten cards.
    games = [Game.from_table(view.rules, table) for table in plausible_deals(view, 50, seed=0)]
    assert len({game.hands for game in games}) == 50
    for game in games:
        assert game.view() == view
        kept = {*game.hands[2], *(card for seat, card in game.plays if seat == 2)}
        assert kept & {"CJ", "SJ"}
        assert sum(card[0] == "C" or card == "SJ" for card in kept) >= 4


def test_the_search_for_blunders_finds_one_and_clears_its_answer():
    known = BY_NAME["endings-1"]
    found = blunder_in(known.record.replay(), *known.blunders)
    assert (found.view, found.answers) == (known.view, known.answers)
    assert blunder_in(known.record.replay(), *known.answers) is None


def test_the_search_for_blunders_looks_at_the_agents_own_choices():
    club = fh_agents.load("club")
    looked_at = list(decisions(club, hands=3, seed=0))
    assert {game.phase for game, _ in looked_at} == {Phase.AUCTION, Phase.PLAY}
    assert all(move == ACTIONS[choice_of(club, game)] and len(game.legal_moves) > 1 for game, move in looked_at)
