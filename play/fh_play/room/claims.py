"""Claiming the rest of the tricks. It is judged from the seat's own view, so the offer gives nothing away."""

from fh_env import Game, Phase, View
from fh_env.notation.names import STRAIN_NAMES, SUIT_LETTERS, card_names


def ranked(view: View, suit: str) -> list[str]:
    """The pack's cards of a suit, from the top."""
    pack = card_names(view.rules.cards, STRAIN_NAMES.index(view.trumps or "NT"))
    return [card for card in pack if view.suit_of(card) == suit]


def outstanding(view: View, suit: str) -> list[str]:
    """The cards of a suit that another seat may yet play, from the top. The discards of others are among them."""
    others = set(range(view.rules.seats)) - {view.seat, view.sitting_out}
    if all(suit in view.voids[seat] for seat in others):
        return []
    elsewhere = {*view.unseen, *view.exposed} - {*view.hand}
    return [card for card in ranked(view, suit) if card in elsewhere]


def may_claim(view: View) -> bool:
    """Whether the seat is on lead, and wins every trick by leading its cards from the top, however the others lie."""
    if view.phase is not Phase.PLAY or view.to_act != view.seat or view.trick or view.tricks_needed is None:
        return False
    if len(view.hand) < 2 or (view.trumps is None and "JK" in view.unseen):
        return False
    for suit in SUIT_LETTERS:
        order, theirs = ranked(view, suit), outstanding(view, suit)
        ours = [card for card in order if card in view.hand]
        # At worst one player holds them all, and keeps the best until the last of so many rounds.
        if any(order.index(card) > order.index(theirs[0]) for card in ours[: len(theirs)]):
            return False
        if suit == view.trumps and len(ours) < min(len(theirs), len(view.hand)):
            return False
    return True


def cashing_out(game: Game) -> list[str]:
    """The moves that finish a claimed hand. Nothing that the others play matters, so they play their lowest."""
    game, claimant, start = game.copy(), game.to_act, len(game.moves)
    while not game.is_over:
        hand = game.view().hand  # Trumps first, and each suit from the top.
        # A loose Joker goes last, when any rules let it be led.
        moves = sorted(game.legal_moves, key=lambda move: (":" in move, hand.index(move[:2])))
        game.step(moves[0 if game.to_act == claimant else -1])
    return [move.name for move in game.moves[start:]]
