"""A four-seat suit contract as a bridge ending, for the bridge solver DDS, which `endplay` packages."""

from typing import Any

from fh_env import Game
from fh_env.core.cards import suit_order
from fh_env.notation.names import CARD_NAMES, RANK_LETTERS, SUIT_LETTERS

_BRIDGE_SUITS = "SHDC"


class BridgeEnding:
    """A bridge ending is a position of ours in the terms of bridge.

    Trumps, with the Joker and the left bower, are one suit. Each suit's cards are renamed from the ace down.
    """

    def __init__(self, game: Game) -> None:
        from endplay.types import Deal, Denom, Player

        # DDS is given the hands as they were before this trick, and then told of its cards.
        in_the_trick = game.trick.plays if game.trick else ()
        hands = [list(hand) for hand in game.hands]
        for seat, card in in_the_trick:
            hands[seat].append(card)
        leader = in_the_trick[0].seat if in_the_trick else game.to_act

        self._game = game
        self._bridge_names = _bridge_names(hands, game.trumps or "")
        self._deal = Deal("N:" + " ".join(self._as_pbn(hand) for hand in hands))
        self._deal.trump = Denom.find(game.trumps)
        self._deal.first = Player(leader)
        for _, card in in_the_trick:
            self._deal.play(self._bridge_names[card])

    def by_dds(self) -> Any:
        """Ask DDS how many tricks are still to come for the side that is to play, after each of its cards."""
        from endplay.dds import solve_board

        return solve_board(self._deal)

    def solve(self) -> dict[str, int]:
        """Return DDS's answer in the form that `fh_agents.solve` gives."""
        game = self._game
        view = game.view()
        our_names = {bridge_name: card for card, bridge_name in self._bridge_names.items()}
        bidders = game.rules.side_of(game.declarer or 0)
        tricks_left = len(view.hand)
        answer = {}
        for card, tricks in self.by_dds():
            to_the_bidders = tricks if view.side == bidders else tricks_left - tricks
            name = our_names[_BRIDGE_SUITS[card.suit] + card.rank.abbr]
            answer[name] = game.tricks_won[bidders] + to_the_bidders
        return answer

    def _as_pbn(self, hand: list[str]) -> str:
        cards = [self._bridge_names[card] for card in hand]
        holdings = ["".join(card[1] for card in cards if card[0] == suit) for suit in _BRIDGE_SUITS]
        return ".".join(holdings)


def _bridge_names(hands: list[list[str]], trumps: str) -> dict[str, str]:
    held = {card for hand in hands for card in hand}
    names = {}
    for number, suit in enumerate(SUIT_LETTERS):
        from_the_top = [CARD_NAMES[card] for card in reversed(suit_order(SUIT_LETTERS.index(trumps), number))]
        still_held = [card for card in from_the_top if card in held]
        for card, rank in zip(still_held, reversed(RANK_LETTERS), strict=False):
            names[card] = suit + rank
    return names
