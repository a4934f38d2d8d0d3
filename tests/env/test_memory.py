"""What an agent learns in one seat reaches no other, wherever it is seated."""

import collections
import copy
import dataclasses
import functools
import itertools
import threading

import gymnasium
import numpy as np
import pytest

import fh_agents
from fh_agents.styles import with_style
from fh_env import AgentError, AgentWarning, Batch, Game, Phase, dataset
from fh_env.agent import AgentFault
from fh_env.matches import play_matches_by_hand
from fh_env.memory import end_hand, own_instance
from fh_env.playout import play_out
from fh_env.snapshot import MOST_ITEMS, Snapshot
from fh_eval import Fault, duplicate, duplicate_matches, duplicate_sittings

CLUB = fh_agents.load("club")
DIARIES = {}
"""By instance, every view that it was shown. This is outside the agents, so it is no part of their state."""


@pytest.fixture(autouse=True)
def _no_diaries():
    DIARIES.clear()


def note(agent, view):
    DIARIES.setdefault(agent, []).append(view)


class Diarist:
    def __init__(self):
        self.hands_seen = 0
        self.counts = collections.Counter()

    def act(self, view):
        note(self, view)
        assert self.hands_seen == view.hand_number - 1
        return CLUB.act(view)

    def end_hand(self, view):
        note(self, view)
        self.hands_seen += 1
        self.counts["hands"] += 1


class Hoarder:
    """It keeps the cards that it has held, and does not say so."""

    def __init__(self):
        self.hands = []

    def act(self, view):
        note(self, view)
        self.hands.append(view.hand)
        return CLUB.act(view)


class BatchHoarder(Hoarder):
    def act_batch(self, views):
        return [self.act(view) for view in views]


def assert_each_diary_is_of_one_seat_of_one_match(finished=True):
    assert DIARIES
    for views in DIARIES.values():
        assert len({view.seat for view in views}) == 1
        ends = [view for view in views if view.phase is Phase.OVER]
        assert [view.hand_number for view in ends] == list(range(1, len(ends) + 1))
        assert views[-1].phase is Phase.OVER or not finished
        for earlier, later in itertools.pairwise(views):
            if earlier.phase is not Phase.OVER:
                assert later.calls[: len(earlier.calls)] == earlier.calls
                assert later.plays[: len(earlier.plays)] == earlier.plays
        for view in ends:
            assert np.count_nonzero(view.table["dealt"]) == 1


def assert_no_instance_sat_in_two_seats():
    assert len(DIARIES) > 1
    for views in DIARIES.values():
        assert len({view.seat for view in views}) == 1


@pytest.fixture
def named(monkeypatch):
    """A function that gives a name to an object or a class, as module:attribute."""

    def name(agent):
        monkeypatch.setattr(collections, "agent_under_test", agent, raising=False)
        return "collections:agent_under_test"

    return name


@pytest.mark.parametrize("given_as", ["object", "class", "named object", "styled class", "styled named object"])
def test_in_the_arena_each_seat_of_each_match_has_an_instance(given_as, named):
    if given_as == "object":
        agent = Diarist()
    else:
        style = "no-misere-" if "styled" in given_as else ""
        agent = style + named(Diarist if "class" in given_as else Diarist())
    result = duplicate_matches(agent, agent, pairs=3)
    assert len(DIARIES) == 3 * 2 * 4
    assert_each_diary_is_of_one_seat_of_one_match()
    assert list(result.counts.values()) == [{"hands": 4 * len(result.hands)}]
    assert sum(view.phase is Phase.OVER for views in DIARIES.values() for view in views) == 4 * len(result.hands)


@pytest.mark.parametrize("is_named", [False, True])
def test_the_counts_of_all_instances_are_reported(is_named, named):
    result = duplicate_matches(named(Diarist) if is_named else Diarist(), "club", pairs=3)
    assert list(result.counts.values()) == [{"hands": 2 * len(result.hands)}]


def test_memory_lasts_a_whole_sitting():
    duplicate_sittings([Diarist(), "club"], "club", sittings=2, hands=12)
    assert len(DIARIES) == 2 * 4
    assert_each_diary_is_of_one_seat_of_one_match()
    assert {diarist.hands_seen for diarist in DIARIES} == {12}


def test_remembering_changes_no_move_however_many_deals_are_played_at_once(monkeypatch):
    monkeypatch.setattr("fh_eval.arena.blocks._DEALS_AT_ONCE_WITH_MEMORY", 3)
    result = duplicate(Diarist(), "beginner", deals=30)
    assert (result.hands == duplicate("club", "beginner", deals=30).hands).all()


def test_in_datasets_matches_and_playouts(tmp_path):
    dataset.write(tmp_path / "out", [Diarist(), "club"], 3, episode="match", seed=0)
    assert len(DIARIES) == 3 * 2
    play_matches_by_hand([Diarist()], 2, "three_player", seed=0)
    assert len(DIARIES) == 6 + 2 * 3
    Batch(5, seed=0).play_out(Diarist())
    assert len(DIARIES) == 12 + 5 * 4
    assert_each_diary_is_of_one_seat_of_one_match()


def test_in_the_single_environment():
    env = gymnasium.make("fh_env:FiveHundred-v0", partner=Diarist(), opponents=Diarist(), seat="random")
    hands = 0
    for seed in (0, None, None):
        env.reset(seed=seed)
        is_over = False
        while not is_over:
            _, _, is_over, _, info = env.step(CLUB.act(env.unwrapped.game.view()))
        hands += info["hand_number"]
    assert len(DIARIES) == 3 * 3
    assert_each_diary_is_of_one_seat_of_one_match()
    assert sum(diarist.hands_seen for diarist in DIARIES) == 3 * hands


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_in_the_vector_environment(mode):
    envs = gymnasium.make_vec("fh_env:FiveHundred-v0", 4, opponents=Diarist(), seat="random", autoreset_mode=mode)
    envs.reset(seed=0)
    matches = 0
    while matches < 6:
        actions = [0 if game.is_over else CLUB.act(game.view()) for game in envs.call("game")]
        _, _, terminated, _, _ = envs.step(actions)
        matches += terminated.sum()
    assert_each_diary_is_of_one_seat_of_one_match(finished=False)
    assert sum(views[-1].winner is not None for views in DIARIES.values()) == 2 * matches


def test_a_copy_of_an_environment_takes_the_memories_with_it():
    env = gymnasium.make("fh_env:FiveHundred-v0", partner=Diarist()).unwrapped
    env.reset(seed=0)
    while env.game.hand_number < 2:
        env.step(CLUB.act(env.game.view()))
    for each in (copy.deepcopy(env), env):
        while not each.game.is_over:
            each.step(CLUB.act(each.game.view()))
    assert [diarist.hands_seen for diarist in DIARIES] == [env.game.hand_number] * 2


@pytest.mark.parametrize("kind", [Hoarder, BatchHoarder])
@pytest.mark.parametrize("given_as", ["object", "class", "styled object"])
def test_undeclared_memory_is_kept_to_one_seat_at_one_table_of_each_deal(kind, given_as, named):
    agent = {"object": kind(), "class": named(kind), "styled object": with_style(kind(), ["no-misere"])}[given_as]
    with pytest.warns(AgentWarning, match="changes as it plays"):
        duplicate([agent, "beginner"], agent, deals=1)
    assert_no_instance_sat_in_two_seats()
    # Of the four tables, one member has a seat at each, and the other has two.
    # A ready-made object makes only the first decision, and then hands over to a copy.
    assert len(DIARIES) == (12 if given_as == "class" else 13)


@pytest.mark.filterwarnings("ignore:.*changes as it plays")
@pytest.mark.parametrize("kind", [Hoarder, BatchHoarder])
def test_a_ready_made_object_takes_no_cards_into_the_next_contest_on_the_same_deals(kind):
    hoarder = kind()
    for _ in range(2):
        duplicate("club", with_style(hoarder, ["no-misere"]), deals=3)
        assert hoarder.hands == []


def test_undeclared_memory_in_an_environment():
    hoarder = BatchHoarder()
    envs = gymnasium.make_vec("fh_env:FiveHundred-v0", 8, partner=hoarder, opponents=hoarder)
    with pytest.warns(AgentWarning, match="changes as it plays"):
        envs.reset(seed=0)
    for _ in range(5):
        envs.step([CLUB.act(game.view()) for game in envs.call("game")])
    assert_no_instance_sat_in_two_seats()


def test_a_batch_that_first_changes_an_agent_is_decided_again():
    class Peeker:
        """It is unchanged until the play. Then it plays badly if it has seen another seat's cards."""

        def __init__(self):
            self.seats = set()

        def act(self, view):
            raise NotImplementedError

        def act_batch(self, views):
            self.seats |= {view.seat for view in views if view.plays}
            return CLUB.act_batch(views) if len(self.seats) < 2 else views.action_mask.argmax(axis=1)

    batch = Batch(30, seed=0)
    with pytest.warns(AgentWarning, match="changes as it plays"):
        ends = batch.play_out(Peeker())
    assert (ends.points == batch.play_out("club").points).all()


@pytest.mark.filterwarnings("error")
def test_chance_counts_and_weights_are_no_memory_so_batches_stay_whole():
    class Network:
        def __init__(self):
            self.rng = np.random.default_rng(0)
            self.weights = np.zeros(100_000)
            self.session = threading.Lock()  # It cannot be pickled, as a real one cannot.
            self.counts = collections.Counter()

        def act(self, view):
            raise NotImplementedError

        def act_batch(self, views):
            note(self, views)
            self.counts["batches"] += 1
            return (views.action_mask * self.rng.random(views.action_mask.shape)).argmax(axis=1)

    network = Network()
    Batch(200, seed=0).play_out(network)
    assert list(DIARIES) == [network]
    assert max(len(views) for views in DIARIES[network]) == 200


@pytest.mark.filterwarnings("error")
def test_an_agent_that_says_it_is_forgetful_is_shared():
    hoarder = Hoarder()
    hoarder.forgetful = True
    duplicate(hoarder, "club", deals=2)
    assert list(DIARIES) == [hoarder]


def test_an_agent_that_loads_its_weights_late_loads_them_once_a_chair():
    class Lazy:
        @functools.cached_property
        def bot(self):
            note(self, None)
            return CLUB

        def act(self, view):
            return self.bot.act(view)

    with pytest.warns(AgentWarning):
        Batch(20, seed=0).play_out(Lazy())
    assert len(DIARIES) == 4


@dataclasses.dataclass
class Notebook:
    pages: list


@pytest.mark.parametrize(
    "change",
    [
        lambda agent: setattr(agent, "last", "SA"),
        lambda agent: agent.notebook.pages[0].add("SA"),
        lambda agent: agent.seen.fill(1),
        lambda agent: agent.long.append(0),
        lambda agent: agent.inner.hands.append(()),
        lambda agent: setattr(agent, "view", Game(seed=0).view()),
    ],
)
def test_a_snapshot_sees_a_change_and_copies_the_agent_without_it(change):
    def made():
        agent = Hoarder()
        agent.notebook = Notebook([set()])
        agent.seen = np.zeros(53)
        agent.long = [0] * (MOST_ITEMS + 1)
        agent.inner = Hoarder()
        agent.view = view
        return agent

    view = Game(seed=1).view()
    agent = made()
    whole = Snapshot(agent, whole=True)
    before = Snapshot(agent)
    assert Snapshot(agent) == before
    change(agent)
    assert Snapshot(agent) != before
    twin = whole.restored()
    assert vars(twin).keys() == vars(made()).keys()
    assert twin.notebook == Notebook([set()])
    assert not twin.seen.any()
    assert len(twin.long) == MOST_ITEMS + 1
    assert twin.inner.hands == []
    assert twin.view is view


def test_copies_of_an_agent_that_remembers_do_not_all_draw_alike():
    diarist = Diarist()
    diarist.rng = np.random.default_rng(0)
    copies = [own_instance(lambda seed: diarist, 0) for _ in range(2)]
    assert copies[0] is not copies[1]
    assert copies[0].rng.random() != copies[1].rng.random()


class Sore(Diarist):
    def end_hand(self, view):
        if view.seat == 2:
            raise ValueError("no more")


def test_a_fault_in_end_hand_names_the_agent_and_its_seat():
    with pytest.raises(Fault, match="Sore, as North, raised ValueError in end_hand: no more") as caught:
        duplicate(Sore(), "club")
    assert caught.value.record.replay().is_over
    env = gymnasium.make("fh_env:FiveHundred-v0", partner=Sore()).unwrapped
    env.reset(seed=0)
    with pytest.raises(AgentFault, match="Sore, as North, raised ValueError"):
        for _ in range(100):
            env.step(CLUB.act(env.game.view()))
    with pytest.raises(AgentError, match="sitting North raised ValueError"):
        end_hand(Sore(), env.game.last_hand, 2)


def test_an_object_that_cannot_be_copied_and_a_bare_playout_are_refused():
    diarist = Diarist()
    batch = Batch(2, seed=0)
    with pytest.raises(AgentError, match="Diarist remembers"):
        play_out(diarist, batch.rules, batch.tables)
    diarist.lock = threading.Lock()
    with pytest.raises(AgentError, match=r"cannot be copied.*module:attribute"):
        batch.play_out(diarist)
