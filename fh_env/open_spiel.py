"""One hand of Five Hundred as an OpenSpiel game. Importing this registers it as `python_five_hundred`.

Chance draws the dealer, and then each seat's cards and the kitty, a card at a time. Actions are those of `ACTIONS`.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyspiel

from fh_env import ACTIONS, OBSERVATION_SIZE, Game, Rules
from fh_env.core.bids import TOP_VALUE
from fh_env.core.bits import members
from fh_env.core.episode import net_points
from fh_env.core.table import MAX_MOVES
from fh_env.notation.names import CARD_NAMES, SEAT_NAMES
from fh_env.render import to_text
from fh_env.rules import HAND_SIZE, TRICK_POINTS, parse_rules

NAME = "python_five_hundred"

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
    parameter_specification={"rules": "australian", "house": ""},
)


class FiveHundredGame(pyspiel.Game):
    """`house` is options such as "slam:off discard_credit:1". OpenSpiel keeps "=" and "," for itself."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = {"rules": "australian", "house": "", **(params or {})}
        rules = _rules_in(params)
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
        """From the parameters, which are all that a pickle keeps."""
        return _rules_in(self.get_parameters())

    def new_initial_state(self) -> "FiveHundredState":
        return FiveHundredState(self)

    def max_chance_nodes_in_history(self) -> int:
        return _chance_nodes(self.rules)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "Observer":
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params or not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise ValueError("Five Hundred offers only what one seat knows, and takes no observation parameters")
        return Observer()


class FiveHundredState(pyspiel.State):
    """`hand` is the `fh_env.Game`, once the deal is complete."""

    def __init__(self, game: FiveHundredGame) -> None:
        super().__init__(game)
        self.rules, self.drawn = game.rules, list[int]()
        self.hand: Game | None = None

    def current_player(self) -> int:
        if self.hand is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if (seat := self.hand.to_act) is None else seat

    def chance_outcomes(self) -> list[tuple[int, float]]:
        left = sorted({*members(self.rules.cards)} - {*self.drawn[1:]}) if self.drawn else range(self.rules.seats)
        return [(outcome, 1 / len(left)) for outcome in left]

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
            *hands, kitty = map(self.pile, range(self.rules.seats + 1))
            deal = {"hands": hands, "kitty": kitty, "dealer": self.drawn[0]}
            self.hand = Game(self.rules, seed=0, deal=deal, episode="hand")

    def pile(self, seat: int) -> list[str]:
        """The cards dealt so far to a seat, or with the number after the last seat's, to the kitty."""
        return [CARD_NAMES[card] for card in sorted(self.drawn[1:][seat * HAND_SIZE : (seat + 1) * HAND_SIZE])]

    def _action_to_string(self, player: int, action: int) -> str:
        if player != pyspiel.PlayerId.CHANCE:
            return ACTIONS[action]
        return f"deal {CARD_NAMES[action]}" if self.drawn else f"{SEAT_NAMES[action]} deals"

    def is_terminal(self) -> bool:
        return self.hand is not None and self.hand.is_over

    def returns(self) -> list[float]:
        """Each seat's side's net points."""
        points = np.array(self.hand.points if self.hand else [0] * self.rules.sides, np.int32)
        return [net_points(points, self.rules.side_of(seat), self.rules.sides) for seat in range(self.rules.seats)]

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> "FiveHundredState":
        """Every deal that agrees with what the seat knows is equally likely."""
        if self.hand is None:
            raise ValueError("there is nothing to resample until the deal is complete")
        state = self.get_game().new_initial_state()
        for action in actions_of(self.hand.view(player_id).sample(int(probability_sampler() * 2**53), "hand")):
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        return to_text(self.hand) if self.hand else f"Dealing: {self.drawn}"


class Observer:
    """The tensor is `fh_env`'s observation, which recalls everything but the order of a seat's own discards."""

    def __init__(self) -> None:
        self.tensor = np.zeros(OBSERVATION_SIZE, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: FiveHundredState, player: int) -> None:
        if state.hand:
            self.tensor[:] = state.hand.observe(player)["observation"]
        else:
            self.tensor[:] = 0
            self.tensor[[CARD_NAMES.index(card) for card in state.pile(player)]] = 1  # The hand comes first.

    def string_from(self, state: FiveHundredState, player: int) -> str:
        dealer = SEAT_NAMES[state.drawn[0]] if state.drawn else "nobody"
        known = [SEAT_NAMES[player], f"dealer {dealer}", f"dealt {' '.join(state.pile(player))}"]
        if state.hand:
            view = state.hand.view(player)
            moves = " ".join(
                ACTIONS[move] if move >= 0 else "??" for move in view.table["moves"][: len(state.hand.moves)]
            )
            known += [f"kitty {' '.join(view.kitty)}", f"exposed {' '.join(view.exposed)}", f"moves {moves}"]
        return "; ".join(known)


def load(rules: Rules) -> FiveHundredGame:
    switches = {"True": "on", "False": "off"}
    house = " ".join(f"{name}:{switches.get(str(value), value)}" for name, value in rules.house_options.items())
    return pyspiel.load_game(NAME, {"rules": rules.preset, "house": house})


def actions_of(game: Game) -> Iterator[int]:
    """The chance outcomes and the moves that lead to this hand's position. The scores are left behind."""
    deal = game.deal
    yield deal["dealer"]
    yield from (CARD_NAMES.index(card) for pile in (*deal["hands"], deal["kitty"]) for card in pile)
    yield from (ACTIONS.index(move.name) for move in game.moves)


def _rules_in(params: dict[str, Any]) -> Rules:
    return parse_rules(params["rules"], params["house"].replace(":", "=").split())


def _chance_nodes(rules: Rules) -> int:
    return 1 + rules.seats * HAND_SIZE + rules.kitty_size


pyspiel.register_game(_TYPE, FiveHundredGame)
