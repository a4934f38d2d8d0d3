"""`history`, `state`, and the rest of what `Game` and `Batch` offer to the layers above."""

import numpy as np
import pytest

import fh_agents
from fh_env import ACTIONS, HISTORY_SHAPE, HISTORY_TOKENS, Batch, Game, IllegalMoveError, Phase, dataset, env
from fh_env.core.arrays import histories_of
from fh_env.matches import play_matches
from fh_env.records import Record
from helpers import TABLES, auction, contract, play, positions


@pytest.mark.parametrize("house", TABLES)
def test_a_history_is_the_moves_as_the_seat_saw_them(house):
    for game in positions(TABLES[house], hands=3):
        stages = [1] * len(game.calls) + [2] * len(game.discards)
        for stage, trick in enumerate([*game.tricks, game.trick], 3):
            if trick:
                stages += [stage] * len(trick.plays)
        for viewer in range(game.rules.seats):
            expected = np.zeros(HISTORY_SHAPE, np.int8)
            for row, (seat, name), stage in zip(expected, game.moves, stages, strict=False):
                move = 86 if stage == 2 and seat != viewer else ACTIONS.index(name) + 1
                row[:] = move, (seat - viewer) % game.rules.seats + 1, stage
            assert (game.view(viewer).history == expected).all()
            assert (histories_of(np.array([game.table]), [viewer])[0] == expected).all()
            assert (expected < HISTORY_TOKENS).all()


def test_a_batch_and_its_views_give_each_tables_history_and_state():
    batch = Batch(20, seed=0, episode="hand")
    single = env()
    for _ in range(17):
        batch.step(batch.random_actions())
    assert (batch.history == batch.views().history).all()
    for n, (history, state) in enumerate(zip(batch.history, batch.state, strict=True)):
        game = batch.game(n)
        single.game = game
        piles = [{ACTIONS[card] for card in pile.nonzero()[0]} for pile in state[-6 * 53 :].reshape(6, 53)]
        assert piles == [*map(set, game.hands), set(game.kitty), set(game.discards)]
        assert (history == game.view().history).all()
        assert (state == single.state()).all()


def test_a_dataset_holds_histories_only_if_asked(tmp_path):
    dataset.write(tmp_path / "plain", "club", 1, seed=0)
    dataset.write(tmp_path / "full", "club", 1, seed=0, history=True)
    assert not (tmp_path / "plain" / "histories.npy").exists()
    histories, actions = (np.load(tmp_path / "full" / f"{name}.npy") for name in ("histories", "actions"))
    assert (histories[:, :, 0] > 0).sum(1).tolist() == list(range(len(actions)))
    assert histories[-1, len(actions) - 2, 0] == actions[-2] + 1


def test_a_match_can_pause_between_hands_and_go_on_from_a_record():
    club = fh_agents.load("club")
    whole = Game(seed=3)
    paused = Game(seed=3, episode="hand")
    while not whole.is_over:
        if paused.is_over:
            assert Record.of(paused).replay().next_hand(seed=3).deal == whole.deal
            paused = paused.next_hand()
        assert (paused.deal, paused.match_is_over) == (whole.deal, False)
        for game in whole, paused:
            game.step(club.act(game.view()))
    assert whole.hand_number > 2
    assert (paused.scores, paused.match_is_over) == (whole.scores, True)
    assert play_matches([club], 1, seed=3)[0].scores == whole.scores
    for game, reason in (paused, "match is over"), (Game(), "still being played"):
        with pytest.raises(IllegalMoveError, match=reason):
            game.next_hand()


def test_a_position_says_which_suit_a_card_is_and_how_many_tricks_are_needed():
    hearts = contract("7H")
    misere = contract("MIS")
    assert [hearts.suit_of(card) for card in ("DJ", "JK", "DA")] == ["H", "H", "D"]
    assert [misere.suit_of(card) for card in ("DJ", "JK")] == ["D", None]
    assert [game.tricks_needed for game in (hearts, misere, auction(), play(auction(), "8S"))] == [7, None, None, 8]
    assert hearts.phase is Phase.PLAY
