"""Claiming the rest of the tricks. It is judged from the seat's own view, so the offer gives nothing away."""

from fh_env import Game, Phase, View
from fh_env.notation.names import SOUTH, SUIT_LETTERS
from fh_play.counting import outstanding, ranked
from fh_play.room.match import Match


def is_offered(match: Match) -> bool:
    """Say whether the person may claim now. In a study they may not, since every card must be their own choice."""
    return match.awaits_person and not match.is_sitting and may_claim(match.game.view(SOUTH))


def may_claim(view: View) -> bool:
    """Say whether the seat is on lead, and wins every trick by leading from the top, however the other cards lie."""
    is_on_lead = view.phase is Phase.PLAY and view.to_act == view.seat and not view.trick
    is_misere = view.tricks_needed is None
    if not is_on_lead or is_misere or len(view.hand) < 2:
        return False
    if view.trumps is None and "JK" in view.unseen:
        return False
    return all(_is_safe(view, suit) for suit in SUIT_LETTERS)


def _is_safe(view: View, suit: str) -> bool:
    """Say whether the seat loses no trick to a card of this suit."""
    order = ranked(view, suit)
    theirs = outstanding(view, suit)
    ours = [card for card in order if card in view.hand]
    # At worst one player holds them all, and keeps the best until the last of so many rounds.
    contested = ours[: len(theirs)]
    if any(order.index(card) > order.index(theirs[0]) for card in contested):
        return False
    if suit == view.trumps:
        return len(ours) >= min(len(theirs), len(view.hand))
    return True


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
