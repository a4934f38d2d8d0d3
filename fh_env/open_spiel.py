"""One hand of Five Hundred as an OpenSpiel game. Importing this registers it as `python_five_hundred`.

Chance draws the dealer, and then each seat's cards and the kitty, a card at a time. Actions are those of `ACTIONS`.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyspiel

from fh_env import ACTIONS, OBSERVATION_SIZE, Game, Rules, RulesError
from fh_env.core.bids import TOP_VALUE
from fh_env.core.bits import members
from fh_env.core.episode import net_points
from fh_env.core.table import MAX_MOVES
from fh_env.notation.names import CARD_NAMES, SEAT_NAMES
from fh_env.render import to_text
from fh_env.rules import HAND_SIZE, TRICK_POINTS, parse_rules

__all__ = ["FiveHundredGame", "FiveHundredState", "load"]

NAME = "python_five_hundred"

# Either of `rules` and `players` that is left at its default follows from the other.
_DEFAULTS = {"rules": "", "house": "", "players": 0}
_MOST_POINTS = TOP_VALUE + HAND_SIZE * TRICK_POINTS
_TYPE = pyspiel.GameType(
    short_name=NAME,
    long_name="Five Hundred",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=4,
    min_num_players=3,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


class FiveHundredGame(pyspiel.Game):
    """One hand of Five Hundred, whose parameters are `rules`, `house` and `players`.

    `rules` is a preset: by default `australian`, or `three_player` if `players` is 3. `house` is options such as
    "slam:off discard_credit:1", since OpenSpiel keeps "=" and "," for itself.
    """

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = _DEFAULTS | (params or {})
        if not params["rules"]:
            params["rules"] = "three_player" if params["players"] == 3 else "australian"
        rules = _rules_in(params)
        if params["players"] not in (0, rules.seats):
            raise RulesError(f"{rules.preset} is for {rules.seats} players, not {params['players']}")
        params["players"] = rules.seats
        info = pyspiel.GameInfo(
            num_distinct_actions=len(ACTIONS),
            max_chance_outcomes=len(CARD_NAMES),
            num_players=rules.seats,
            min_utility=-_MOST_POINTS,
            max_utility=_MOST_POINTS,
            utility_sum=0.0,
            max_game_length=MAX_MOVES,
        )
        super().__init__(_TYPE, info, params)

    @functools.cached_property
    def rules(self) -> Rules:
        """The rules of the table. They come from the parameters, which are all that a pickle keeps."""
        return _rules_in(self.get_parameters())

    def new_initial_state(self) -> "FiveHundredState":
        """Start a hand, before the dealer is drawn."""
        return FiveHundredState(self)

    def max_chance_nodes_in_history(self) -> int:
        """Count the chance nodes of a hand: one for the dealer, and one for each card."""
        return _chance_nodes(self.rules)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "Observer | None":
        """Make an observer of what one seat knows. For any other kind, OpenSpiel expects None."""
        if params:
            raise ValueError(f"Five Hundred takes no observation parameters, but was given {params}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return Observer()


class FiveHundredState(pyspiel.State):
    """A position in a hand. `hand` is the `fh_env.Game`, once the deal is complete."""

    def __init__(self, game: FiveHundredGame) -> None:
        super().__init__(game)
        self.rules = game.rules
        self.drawn: list[int] = []  # The dealer, and then the cards.
        self.hand: Game | None = None

    def current_player(self) -> int:
        """Say who is to act: chance while the cards are dealt, and then a seat."""
        if self.hand is None:
            return pyspiel.PlayerId.CHANCE
        seat = self.hand.to_act
        return pyspiel.PlayerId.TERMINAL if seat is None else seat

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """List the possible dealers, or once one is drawn the cards left, each as likely as the next."""
        if self.drawn:
            outcomes = sorted(set(members(self.rules.cards)) - set(self.drawn[1:]))
        else:
            outcomes = list(range(self.rules.seats))
        return [(outcome, 1 / len(outcomes)) for outcome in outcomes]

    def _legal_actions(self, player: int) -> list[int]:
        return self.hand.legal_actions if self.hand else []

    def _apply_action(self, action: int) -> None:
        if self.hand:
            self.hand.step(action)
            return
        if action not in dict(self.chance_outcomes()):
            raise ValueError(f"{action} is not a possible outcome of this chance node")
        self.drawn.append(action)
        if len(self.drawn) == _chance_nodes(self.rules):
            hands = [self.pile(seat) for seat in range(self.rules.seats)]
            kitty = self.pile(self.rules.seats)
            deal = {"hands": hands, "kitty": kitty, "dealer": self.drawn[0]}
            self.hand = Game(self.rules, seed=0, deal=deal, episode="hand")

    def pile(self, seat: int) -> list[str]:
        """List the cards dealt so far to a seat, or with the number after the last seat's, to the kitty."""
        start = 1 + seat * HAND_SIZE
        return [CARD_NAMES[card] for card in sorted(self.drawn[start : start + HAND_SIZE])]

    def _action_to_string(self, player: int, action: int) -> str:
        if player != pyspiel.PlayerId.CHANCE:
            return ACTIONS[action]
        return f"deal {CARD_NAMES[action]}" if self.drawn else f"{SEAT_NAMES[action]} deals"

    def is_terminal(self) -> bool:
        """Whether the hand is over."""
        return self.hand is not None and self.hand.is_over

    def returns(self) -> list[float]:
        """Give each seat its side's net points, which are 0 until the hand is over."""
        points = np.array(self.hand.points if self.hand else [0] * self.rules.sides, np.int32)
        return [net_points(points, self.rules.side_of(seat), self.rules.sides) for seat in range(self.rules.seats)]

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> "FiveHundredState":
        """Deal the hidden cards again. Every deal that agrees with what the seat knows is equally likely."""
        if self.hand is None:
            raise ValueError("there is nothing to resample until the deal is complete")
        state = self.get_game().new_initial_state()
        seed = int(probability_sampler() * 2**53)
        for action in actions_of(self.hand.view(player_id).sample(seed, "hand")):
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        return to_text(self.hand) if self.hand else f"Dealing: {self.drawn}"


class Observer:
    """What one seat knows. The tensor is our observation, which recalls all but the order of its own discards."""

    def __init__(self) -> None:
        self.tensor = np.zeros(OBSERVATION_SIZE, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: FiveHundredState, player: int) -> None:
        """Fill `tensor` with what this seat knows."""
        if state.hand:
            self.tensor[:] = state.hand.observe(player)["observation"]
        else:
            self.tensor[:] = 0
            self.tensor[[CARD_NAMES.index(card) for card in state.pile(player)]] = 1  # The hand comes first.

    def string_from(self, state: FiveHundredState, player: int) -> str:
        """Describe what this seat knows, with perfect recall."""
        dealer = SEAT_NAMES[state.drawn[0]] if state.drawn else "nobody"
        known = [SEAT_NAMES[player], f"dealer {dealer}", f"dealt {' '.join(state.pile(player))}"]
        if state.hand:
            view = state.hand.view(player)
            actions = view.table["moves"][: len(state.hand.moves)]
            moves = " ".join(ACTIONS[action] if action >= 0 else "??" for action in actions)
            known += [f"kitty {' '.join(view.kitty)}", f"exposed {' '.join(view.exposed)}", f"moves {moves}"]
        return "; ".join(known)


def load(rules: Rules) -> FiveHundredGame:
    """Load the OpenSpiel game that has these rules."""
    switches = {"True": "on", "False": "off"}
    house = " ".join(f"{name}:{switches.get(str(value), value)}" for name, value in rules.house_options.items())
    return pyspiel.load_game(NAME, {"rules": rules.preset, "house": house})


def actions_of(game: Game) -> Iterator[int]:
    """Yield the chance outcomes and the moves that lead to this hand's position. The scores are left behind."""
    deal = game.deal
    yield deal["dealer"]
    for pile in (*deal["hands"], deal["kitty"]):
        for card in pile:
            yield CARD_NAMES.index(card)
    for move in game.moves:
        yield ACTIONS.index(move.name)


def _rules_in(params: dict[str, Any]) -> Rules:
    return parse_rules(params["rules"], params["house"].replace(":", "=").split())


def _chance_nodes(rules: Rules) -> int:
    return 1 + rules.seats * HAND_SIZE + rules.kitty_size


pyspiel.register_game(_TYPE, FiveHundredGame)
