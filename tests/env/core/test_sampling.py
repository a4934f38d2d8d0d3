import itertools
import random
from collections import Counter

import numpy as np
import pytest

from fh_env import Game, Phase, Rules
from helpers import EAST, NORTH, SOUTH, TABLES, WEST, contract, play, positions


def assert_uniform(counts, outcomes):
    """Pearson's chi-squared, to five standard deviations."""
    assert set(counts) == set(outcomes)
    expected = counts.total() / len(counts)
    freedom = len(counts) - 1
    assert sum((count - expected) ** 2 / expected for count in counts.values()) < freedom + 5 * (2 * freedom) ** 0.5


def samples(view, n):
    rng = np.random.default_rng(0)
    return [view.sample(rng) for _ in range(n)]


def every_layout(view):
    """By brute force, in no-trumps: each way to fill the other hands that keeps to the voids."""
    layouts = [()]
    for seat, (size, voids) in enumerate(zip(view.hand_sizes, view.voids, strict=True)):
        cards = view.hand if seat == view.seat else [card for card in view.unseen if card[0] not in voids]
        hands = [frozenset(hand) for hand in itertools.combinations(cards, size)]
        layouts = [(*others, hand) for others in layouts for hand in hands if all(map(hand.isdisjoint, others))]
    return layouts


@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_a_sample_agrees_with_the_view_and_replays_legally(rules):
    rng = random.Random(0)
    for game in positions(rules, 12):
        seat = rng.randrange(rules.seats)
        view = game.view(seat)
        sample = view.sample(rng.getrandbits(32), episode="hand")
        assert sample.view(seat) == view
        replay = play(Game(rules, deal=sample.deal, episode="hand"), " ".join(move.name for move in sample.moves))
        replay.table["rng"] = sample.table["rng"]
        assert replay.table == sample.table


@pytest.mark.parametrize(
    ("rules", "declaring", "cards_left"),
    [("australian", True, 3), ("australian", False, 1), ("three_player", True, 5), ("three_player", False, 2)],
)
def test_every_layout_that_fits_is_equally_likely(rules, declaring, cards_left):
    def is_small_but_constrained(view):
        if view.trumps or view.sitting_out is not None or not view.trick or view.hand_sizes[view.to_act] != cards_left:
            return False
        shown_out = [voids for seat, voids in enumerate(view.voids) if seat != view.seat]
        binding = {voids for voids in shown_out if any(card[0] in voids for card in view.unseen)}
        wanted = 1 if declaring and view.rules.seats == 3 else 2
        return len(binding) >= wanted and 10 <= len(every_layout(view)) <= 100

    places_left = 0 if declaring else 1
    views = (
        game.view((game.declarer + places_left) % game.rules.seats) for game in positions(rules, 500) if game.plays
    )
    view = next(filter(is_small_but_constrained, views))
    assert_uniform(Counter(tuple(map(frozenset, game.hands)) for game in samples(view, 4000)), every_layout(view))


@pytest.mark.parametrize("phase", [Phase.AUCTION, Phase.DISCARD, Phase.PLAY])
def test_an_unseen_card_is_as_likely_to_be_in_any_unseen_place(phase):
    game = next(game for game in positions("full_deck", 5) if game.phase is phase)
    seat = (game.to_act + 1) % 4
    view = game.view(seat)
    drawn = samples(view, 1000)
    assert_uniform(Counter(card for sample in drawn for card in sample.kitty), view.unseen)
    for other in seat - 1, seat - 2:
        assert_uniform(Counter(card for sample in drawn for card in sample.hands[other]), view.unseen)


def test_voids_that_leave_one_layout_give_that_layout():
    """A blind deal of the 18 unseen cards would hit it once in 17 million tries."""
    game = contract(
        "7NT",
        south="SA SK SQ SJ ST S9 S8 CA DA HA",
        west="C5 C6 C7 C8 C9 CT CJ CQ S5 S6",
        north="D4 D5 D6 D7 D8 D9 DT DJ DQ S7",
        east="H4 H5 H6 H7 H8 H9 HT HJ HQ HK",
    )
    play(game, "CA C5 S7 H4  DA S5 D4 H5  HA S6 D5 H6  SA C6 D6 H7")
    assert {sample.hands for sample in samples(game.view(SOUTH), 20)} == {game.hands}


def test_a_seat_that_was_not_forced_to_play_the_joker_does_not_hold_it():
    for forced in True, False:
        game = play(contract("MIS", Rules(joker_forced_in_misere=forced), south="S5", west="HA -S"), "S5 HA")
        assert any("JK" in sample.hands[WEST] for sample in samples(game.view(EAST), 100)) != forced


def test_an_exposed_hand_stays_while_its_discards_vary():
    game = contract("OMIS")
    drawn = samples(game.view(NORTH), 20)
    assert {sample.hands[SOUTH] for sample in drawn} == {game.hands[SOUTH]}
    assert len({sample.discards for sample in drawn}) > 10


def test_a_sample_is_dealt_a_fresh_future():
    game = Game(seed=0)
    futures = [game, *samples(game.view(), 10)]
    assert len({play(future, "PASS " * 4).hands for future in futures}) == 11


def test_sampling_is_repeatable_from_a_seed_and_fresh_without_one():
    view = Game(seed=0).view()
    assert view.sample(1).table == view.sample(1).table
    assert view.sample().hands != view.sample().hands
