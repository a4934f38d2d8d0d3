"""Claiming the rest of the tricks. It is judged from the seat's own view, so the offer gives nothing away."""

from fh_agents.styles import may_claim
from fh_env import Game, View
from fh_env.notation.names import SOUTH
from fh_play.room.match import Match


def is_offered(match: Match) -> bool:
    """Say whether the person may claim now. In a study they may not, since every card must be their own choice."""
    return match.awaits_person and not match.is_sitting and may_claim(match.game.view(SOUTH))


def cashing_out(game: Game) -> list[str]:
    """Return the moves that finish a claimed hand. Nothing that the others play matters, so they play their lowest."""
    game = game.copy()
    claimant = game.to_act
    moves_before = len(game.moves)
    while not game.is_over:
        moves = _from_the_top(game.view())
        game.step(moves[0] if game.to_act == claimant else moves[-1])
    return [move.name for move in game.moves[moves_before:]]


def _from_the_top(view: View) -> list[str]:
    """Sort the legal cards as the hand is, trumps first. A loose Joker goes last, when any rules let it be led."""
    return sorted(view.legal_moves, key=lambda move: (move.startswith("JK:"), view.hand.index(move[:2])))
