"""What holds for every scripted bot: legal moves, from nothing but the seat's own view."""

import numpy as np
import pytest

import fh_agents
from fh_agents.bots.club.bot import club_move
from fh_agents.bots.club.weights import CLUB_V1
from fh_env import Batch, Rules
from fh_env.playout import take_turns
from helpers import TABLES, positions

HOUSES = {**TABLES, "tiny_target": Rules(target=10), "huge_target": Rules(target=100_000)}
BOTS = ["beginner", "club", "counter@2"]


def wander(rules, bot, tables, steps):
    """Yield a batch with the bot's moves, turn by turn. Random moves now and then lead it where it would never go."""
    batch = Batch(tables, rules, seed=1)
    rng = np.random.default_rng(2)
    for _ in range(steps):
        actions = bot.act_batch(batch.views())
        yield batch, actions
        batch.step(np.where(rng.random(tables) < 0.15, batch.random_actions(), actions))


@pytest.mark.parametrize("house", HOUSES)
@pytest.mark.parametrize("name", BOTS)
def test_every_move_is_legal(name, house):
    tables = 30 if name.startswith("counter") else 1000
    for batch, actions in wander(HOUSES[house], fh_agents.load(name, seed=0), tables, 100):
        assert (actions >= 0).all()
        assert batch.action_mask[np.arange(len(batch)), actions].all()


@pytest.mark.parametrize("house", TABLES)
@pytest.mark.parametrize("name", BOTS)
def test_shuffling_the_hidden_cards_changes_no_decision(name, house):
    bot = fh_agents.load(name, seed=0)
    rng = np.random.default_rng(0)
    shuffled = 0
    for game in positions(TABLES[house], hands=4):
        if not game.is_over:
            view = game.view()
            other = view.sample(rng)
            shuffled += other.hands != game.hands
            tables = np.array([game.table, other.table])
            turn = game.table["move_count"]
            take_turns(bot, game.rules, tables, np.full(2, 1 << view.seat))
            assert list(tables["moves"][:, turn]) == [bot.act(view)] * 2
    assert shuffled > 40


@pytest.mark.parametrize("house", TABLES)
def test_club_plays_the_same_with_every_card_in_reach(house):
    for batch, actions in wander(TABLES[house], fh_agents.load("club"), 150, 100):
        assert [club_move(CLUB_V1.record, table) for table in batch.tables] == list(actions)
