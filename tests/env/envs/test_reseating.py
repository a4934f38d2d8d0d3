"""Changing the learner's partner or opponents, as self-play must."""

import gymnasium
import numpy as np
import pytest

from fh_env import AgentError
from fh_env.agent import AgentFault

ID = "fh_env:FiveHundred-v0"


class Witness:
    """Passes, and keeps the hands that it was dealt and the seats that it sat in."""

    forgetful = True

    def __init__(self):
        self.hands = set()
        self.seats = set()

    def act(self, view):
        self.seats.add(view.seat)
        self.hands.add(frozenset(view.hand))
        return view.legal_actions[-1]


def highest_actions(envs):
    """A pass, where there is one."""
    return np.array([np.flatnonzero(mask)[-1] if mask.any() else 0 for mask in envs.call("action_masks")])


def opponents_hands(envs):
    games = envs.call("game") if hasattr(envs, "batch") else [env.unwrapped.game for env in envs.envs]
    return {frozenset(game.hands[seat]) for game in games for seat in (1, 3)}


@pytest.mark.parametrize(
    "arguments", [{}, {"autoreset_mode": "NextStep"}, {"vectorization_mode": "sync"}], ids=["same", "next", "sync"]
)
def test_new_opponents_wait_for_the_next_episode_and_then_replace_the_old(arguments):
    old, new = Witness(), Witness()
    envs = gymnasium.make_vec(ID, 8, max_hands=2, partner=Witness(), opponents=old, **arguments)
    envs.reset(seed=0)
    envs.set_attr("opponents", new)
    assert envs.get_attr("opponents") == (new,) * 8

    envs.step(highest_actions(envs))  # Each hand is thrown in, so this is the first of two.
    assert not new.seats
    assert old.hands & opponents_hands(envs)
    envs.step(highest_actions(envs))
    old.seats.clear()
    for _ in range(3):
        envs.step(highest_actions(envs))
    assert (old.seats, new.seats) == (set(), {1, 3})


def test_each_table_changes_when_its_own_episode_ends():
    old, new = Witness(), Witness()
    envs = gymnasium.make_vec(ID, 2, partner=Witness(), opponents=old)
    envs.reset(seed=0)
    envs.opponents = new
    envs.reset(options={"reset_mask": np.array([False, True])})
    first, second = (set(map(frozenset, game.hands)) for game in envs.call("game"))
    envs.step(highest_actions(envs))
    assert (len(old.hands & first), len(new.hands & first)) == (2, 0)
    assert (len(old.hands & second), len(new.hands & second)) == (0, 2)


def test_a_list_has_a_value_for_each_table_and_the_partner_may_become_the_learner():
    left, right, partner = Witness(), Witness(), Witness()
    envs = gymnasium.make_vec(ID, 2, episode="hand", seat=1)
    envs.set_attr("opponents", [(left, right)] * 2)
    envs.set_attr("partner", [partner, "self"])
    envs.reset(seed=0)
    seats = np.array([envs.step(highest_actions(envs))[4]["seat"] for _ in range(6)])
    assert (left.seats, partner.seats, right.seats) == ({2}, {3}, {0})
    assert (set(seats[:, 0]), set(seats[:, 1])) == ({1}, {1, 3})


def test_a_newcomers_fault_is_its_own():
    class Cheat:
        def act(self, view):
            return 0

    envs = gymnasium.make_vec(ID, 16, seat="random")
    envs.set_attr("opponents", Cheat())
    with pytest.raises(AgentFault, match="Cheat, as"):
        envs.reset(seed=0)


@pytest.mark.parametrize(
    ("name", "value", "error", "cause"),
    [
        ("oponents", "random", AttributeError, "only partner and opponents"),
        ("rules", "american", AttributeError, "make a new environment"),
        ("partner", "random", ValueError, "no partner"),
        ("opponents", ("club", "random"), ValueError, "each of the 3 tables"),
        ("opponents", ["random", "random", "clubb"], AgentError, "clubb"),
    ],
)
def test_what_cannot_take_effect_is_refused_and_changes_nothing(name, value, error, cause):
    envs = gymnasium.make_vec(ID, 3, rules="three_player")
    with pytest.raises(error, match=cause):
        envs.set_attr(name, value)
    assert envs.get_attr("opponents") == ("club",) * 3
