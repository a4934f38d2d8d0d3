"""A batch started from chosen positions, copied, played out, and packed."""

import functools

import numpy as np
import pytest
import torch

import fh_agents
import fh_train
from fh_env import ACTIONS, Batch, Game, IllegalMoveError, dataset
from fh_env.notation.names import CARD_NAMES
from helpers import TABLES, auction, contract, play, positions


def test_packed_observations_are_the_same_bits(preset):
    plain = Batch(70, preset, 0)
    packed = Batch(70, preset, 0, packed=True, threads=2)
    for _ in range(60):
        assert np.array_equal(packed.observation, np.packbits(plain.observation, 1, "little"))
        for name in "seat", "action_mask", "reward", "terminated":
            assert np.array_equal(getattr(packed, name), getattr(plain, name))
        actions = plain.random_actions()
        packed.step(actions)
        plain.step(actions)
    assert (packed.observation.dtype, packed.observation.shape) == (np.uint8, (70, 184))
    assert torch.equal(fh_train.unpack(torch.tensor(packed.observation)), torch.tensor(plain.observation).float())


@pytest.mark.parametrize("table", TABLES)
def test_games_are_played_out_as_they_would_be_one_by_one(table):
    games = [game.copy() for game in positions(TABLES[table], 2) if not game.is_over]
    club = fh_agents.load("club")
    batch = Batch.from_games(games)
    assert np.array_equal(batch.observation, [game.observe()["observation"] for game in games])
    before = batch.tables.tobytes()
    first = batch.random_actions()
    ends = batch.play_out("club", first)
    assert batch.tables.tobytes() == before
    for n, game in enumerate(games):
        game.step(first[n])
        while not game.is_over:
            game.step(club.act(game.view()))
        assert (tuple(ends.points[n]), tuple(ends.tricks[n]), ends.made[n]) == (
            game.points,
            game.tricks_won,
            bool(game.made),
        )
    assert np.allclose(ends.reward.sum(1), 0, atol=1e-5)


def test_each_side_may_have_its_own_agent():
    class Passer:
        def act(self, view):
            return view.legal_actions[-1]

    assert Batch(200, seed=0).play_out(["club", Passer()]).reward[:, 0].mean() > 0.5


def test_playouts_follow_the_seed_and_one_first_move_serves_every_table():
    batch = Batch(40, seed=0)
    twin = Batch(40, seed=0)
    first = batch.play_out("random", "PASS").points
    assert np.array_equal(first, twin.play_out("random", [ACTIONS.index("PASS")] * 40).points)
    assert not np.array_equal(first, batch.play_out("random", "PASS").points)


def test_a_views_samples_agree_with_it_and_follow_the_seed():
    view = contract("7H").view()
    batch = Batch.from_view(view, 50, seed=1)
    assert all(batch.game(n).view() == view for n in range(50))
    assert len({batch.game(n).hands for n in range(50)}) == 50
    assert Batch.from_view(view, 50, seed=1).tables.tobytes() == batch.tables.tobytes()


def test_deals_start_at_their_first_call_and_a_copy_goes_its_own_way():
    deals = [Game(seed=seed).deal for seed in range(3)]
    batch = Batch.from_deals(deals, seed=0)
    twin = batch.copy()
    for _ in range(80):
        batch.step(batch.random_actions())
    assert [twin.game(n).deal for n in range(3)] == deals
    for _ in range(80):
        twin.step(twin.random_actions())
    assert np.array_equal(twin.observation, batch.observation)


def next_deals(batch):
    """The hands that each table is dealt next, once everybody has passed."""
    for _ in range(batch.rules.seats):
        batch.step(np.full(len(batch), ACTIONS.index("PASS")))
    return [batch.game(n).hands for n in range(len(batch))]


@pytest.mark.parametrize("start", ["games", "deals", "view"])
def test_later_deals_follow_the_seed_and_differ_between_tables(start):
    game = Game(seed=0)
    make = {
        "games": functools.partial(Batch.from_games, [game] * 20),
        "deals": functools.partial(Batch.from_deals, [game.deal] * 20),
        "view": functools.partial(Batch.from_view, game.view(), 20),
    }[start]
    deals = next_deals(make(seed=1))
    assert deals == next_deals(make(seed=1))
    assert len({*deals, *next_deals(make(seed=2)), *next_deals(make()), *next_deals(make())}) == 80


def test_a_batch_never_deals_its_games_own_future():
    game = Game(seed=0)
    deals = next_deals(Batch.from_games([game] * 3, seed=0))
    assert play(game, "PASS PASS PASS PASS").hands not in deals


def test_what_cannot_start_or_go_on_is_refused():
    for games in [], [auction("PASS " * 4)], [Game(), Game("full_deck")], [Game().view()]:
        with pytest.raises(ValueError, match="unfinished games"):
            Batch.from_games(games)
    with pytest.raises(ValueError, match="not a Game"):
        Batch.from_view(Game(), 2)
    with pytest.raises(IllegalMoveError, match="table 1"):
        Batch(2).play_out("club", [ACTIONS.index("PASS"), 0])
    with pytest.raises(ValueError, match="not 3"):
        Batch(2).play_out(["club"] * 3)


def test_a_dataset_can_be_packed_and_hold_the_hidden_cards(tmp_path):
    dataset.write(tmp_path / "plain", "club", 3, seed=0)
    dataset.write(tmp_path / "more", "club", 3, seed=0, packed=True, hidden=True)
    plain = np.load(tmp_path / "plain/observations.npy")
    assert np.array_equal(np.load(tmp_path / "more/packed_observations.npy"), np.packbits(plain, 1, "little"))
    holders = np.load(tmp_path / "more/holders.npy")
    cards = len(CARD_NAMES)
    assert np.array_equal(holders >= 0, plain[:, cards : 2 * cards])
    # The first four calls are made by each seat in turn, so each shows the hand that the one before could not see.
    assert np.array_equal(holders[0] == 1, plain[1, :cards])
    assert np.array_equal(holders[0] == 3, plain[3, :cards])
