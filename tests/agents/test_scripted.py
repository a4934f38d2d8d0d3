"""What holds for every scripted bot: legal moves, from nothing but the seat's own view."""

import numpy as np
import pytest

import fh_agents
from fh_agents.bots.club import club_action
from fh_agents.registry import BUILT_IN
from fh_env import AgentError, Batch, Game, Rules, Views
from fh_env.playout import take_turns
from helpers import TABLES, positions

HOUSES = {**TABLES, "tiny_target": Rules(target=10), "huge_target": Rules(target=100_000)}
BOTS = ["beginner", "club", "counter@2"]


def wander(rules, bot, tables, steps):
    """A batch in which random moves now and then lead the bot into places it would never go."""
    batch, rng = Batch(tables, rules, seed=1), np.random.default_rng(2)
    for _ in range(steps):
        actions = bot.act_batch(batch.views())
        yield batch, actions
        batch.step(np.where(rng.random(tables) < 0.15, batch.random_actions(), actions))


@pytest.mark.parametrize("house", HOUSES)
@pytest.mark.parametrize("name", BOTS)
def test_every_move_is_legal(name, house):
    for batch, actions in wander(HOUSES[house], fh_agents.load(name, seed=0), 30 if "@" in name else 1000, 100):
        assert (actions >= 0).all()
        assert batch.action_mask[np.arange(len(batch)), actions].all()


@pytest.mark.parametrize("house", TABLES)
@pytest.mark.parametrize("name", BOTS)
def test_shuffling_the_hidden_cards_changes_no_decision(name, house):
    bot, rng, shuffled = fh_agents.load(name, seed=0), np.random.default_rng(0), 0
    for game in positions(TABLES[house], hands=4):
        if not game.is_over:
            view = game.view()
            other = view.sample(rng)
            shuffled += other.hands != game.hands
            tables, turn = np.array([game.table, other.table]), game.table["move_count"]
            take_turns(bot, game.rules, tables, np.full(2, 1 << view.seat))
            assert list(tables["moves"][:, turn]) == [bot.act(view)] * 2
    assert shuffled > 40


@pytest.mark.parametrize("house", TABLES)
def test_club_plays_the_same_with_every_card_in_reach(house):
    for batch, actions in wander(TABLES[house], fh_agents.load("club"), 150, 100):
        assert [club_action(table) for table in batch.tables] == list(actions)


@pytest.mark.parametrize("name", [*BUILT_IN, "fh_agents.networks.handicapped:WithoutMisere"])
def test_every_agent_refuses_a_view_that_is_not_to_act(name):
    game, agent = Game(seed=0), fh_agents.load(name)
    waiting = game.view((game.to_act + 1) % 4)
    with pytest.raises(AgentError, match="whose turn it is"):
        agent.act(waiting)
    with pytest.raises(AgentError, match="whose turn it is"):
        agent.act_batch(Views(game.rules, np.array([game.view().table, waiting.table])))


@pytest.mark.parametrize(
    ("spec", "complaint"), [("club@5", "club has no setting called samples$"), ("mine.py:Timid", "file: mine:Timid$")]
)
def test_a_slip_in_an_agents_name_is_explained(spec, complaint):
    with pytest.raises(AgentError, match=complaint):
        fh_agents.load(spec)
