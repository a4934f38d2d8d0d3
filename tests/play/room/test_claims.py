import pytest

import fh_agents
from fh_env import Game, Rules
from fh_play.room import claims
from play.rigging import KITTY, PASSES, rigged, saved


@pytest.mark.parametrize("rules", ["australian", "three_player", "full_deck", Rules(joker_leads_new_suit=True)])
def test_a_claim_wins_every_trick_however_the_cards_lie(rules):
    club = fh_agents.load("club", seed=0)
    hands_claimed = 0
    for seed in range(40):
        game = Game(rules, seed=seed, episode="hand")
        while not game.is_over and not claims.may_claim(game.view()):
            game.step(club.act(game.view()))
        if game.is_over:
            continue
        hands_claimed += 1
        view = game.view()
        for sample in range(4):
            other = view.sample(sample, episode="hand")
            for move in claims.cashing_out(other):
                # Whatever the others play, not only their lowest.
                other.step(move if other.to_act == view.seat else other.legal_moves[-1])
            tricks_since = other.tricks[len(view.tricks) :]
            assert {trick.winner for trick in tricks_since} == {view.seat}
    assert hands_claimed > 2


@pytest.mark.parametrize(
    ("moves", "may_claim"),
    [
        (["7H", *PASSES, *KITTY], True),
        (["7NT", *PASSES, *KITTY], False),  # The J♦ is no bower, and may lose.
        (["7H", *PASSES, "SK", "D7", "C8"], True),  # Six rounds draw every trump that beats the 6♥.
        (["7H", *PASSES, "SK", "H6", "D7"], False),
        (["OMIS", *PASSES, *KITTY], False),
    ],
)
def test_a_claim_is_offered_only_on_sure_winners(client, moves, may_claim):
    match = saved(rigged(moves))
    assert client.get(f"matches/{match.id}").json()["may"]["claim"] == may_claim
    reply = client.post(f"matches/{match.id}/claim", json={"turn": match.turn})
    if may_claim:
        assert reply.json()["frame"]["tricks"] == [10, 0]
    else:
        assert reply.status_code == 409
