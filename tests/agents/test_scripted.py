"""What holds for every scripted bot: legal moves, from nothing but the seat's own view."""

import numpy as np
import pytest

import fh_agents
from fh_agents.club import club_action
from fh_env import AgentError, Batch, Game, Rules

HOUSES = [
    Rules.of("australian"),
    Rules.of("three_player"),
    Rules.of("full_deck"),
    Rules.of(joker_leads_new_suit=True, joker_forced_in_misere=True, late_exposure=True, misere_by_value=True),
    Rules.of(joker_free=True, misere_defenders_score=True, discard_credit=3, target=10),
    Rules.of("three_player", final_pass=True, misere=True, open_misere=True, joker_leads_new_suit=True),
    Rules.of("full_deck", final_pass=True, misere=True, open_misere=True, joker_free=False, target=100_000),
]


def positions(rules, bot, tables, steps):
    """A batch in which random moves now and then lead the bot into places it would never go."""
    batch, rng = Batch(tables, rules, seed=1), np.random.default_rng(2)
    for _ in range(steps):
        actions = bot.act_batch(batch.views())
        yield batch, actions
        batch.step(np.where(rng.random(tables) < 0.15, batch.random_actions(), actions))


@pytest.mark.parametrize("rules", HOUSES, ids=repr)
@pytest.mark.parametrize("name", ["beginner", "club"])
def test_every_move_is_legal(name, rules):
    for batch, actions in positions(rules, fh_agents.load(name), 2000, 100):
        assert (actions >= 0).all()
        assert batch.action_mask[np.arange(len(batch)), actions].all()


@pytest.mark.parametrize("rules", HOUSES, ids=repr)
def test_club_plays_the_same_with_every_card_in_reach(rules):
    for batch, actions in positions(rules, fh_agents.load("club"), 100, 100):
        assert [club_action(table) for table in batch.tables] == list(actions)


def test_a_bot_refuses_a_view_that_is_not_to_act():
    game = Game(seed=0)
    with pytest.raises(AgentError, match="whose turn it is"):
        fh_agents.load("club").act(game.view((game.to_act + 1) % 4))
