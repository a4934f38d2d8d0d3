"""A four-seat suit contract as a bridge ending, for the bridge solver DDS, which `endplay` packages."""

from typing import Any

from fh_env import Game
from fh_env.core.cards import suit_order
from fh_env.notation.names import CARD_NAMES, RANK_LETTERS, SUIT_LETTERS

_BRIDGE_SUITS = "SHDC"


class BridgeEnding:
    """Trumps, with the Joker and the left bower, are one suit. Each suit's cards are renamed from the ace down."""

    def __init__(self, game: Game) -> None:
        from endplay.types import Deal, Denom, Player

        played = game.trick.plays if game.trick else ()
        hands = [[*hand, *(card for by, card in played if by == seat)] for seat, hand in enumerate(game.hands)]
        self._game, self._names = game, dict[str, str]()
        for number, suit in enumerate(SUIT_LETTERS):
            order = [CARD_NAMES[card] for card in suit_order(SUIT_LETTERS.index(game.trumps or ""), number)]
            live = [card for card in reversed(order) if any(card in hand for hand in hands)]
            self._names |= {card: suit + RANK_LETTERS[-1 - place] for place, card in enumerate(live)}

        def written(hand: list[str]) -> str:
            cards = [self._names[card] for card in hand]
            return ".".join("".join(card[1] for card in cards if card[0] == suit) for suit in _BRIDGE_SUITS)

        self.deal: Any = Deal("N:" + " ".join(map(written, hands)))
        self.deal.trump, self.deal.first = Denom.find(game.trumps), Player(played[0].seat if played else game.to_act)
        for _, card in played:
            self.deal.play(self._names[card])

    def by_dds(self) -> Any:
        """For each card, the tricks still to come for the side that is to play."""
        from endplay.dds import solve_board

        return solve_board(self.deal)

    def solve(self) -> dict[str, int]:
        """DDS's answer, as `fh_agents.solve` gives one."""
        game, ours = self._game, {theirs: card for card, theirs in self._names.items()}
        bidders, left = game.rules.side_of(game.declarer or 0), len(game.hands[game.to_act or 0])
        return {
            ours[_BRIDGE_SUITS[card.suit] + card.rank.abbr]: game.tricks_won[bidders]
            + (tricks if game.view().side == bidders else left - tricks)
            for card, tricks in self.by_dds()
        }
