"""The kernels against a slow, literal reading of docs/rules.md, and what must hold in every position."""

import random

import pytest

from fh_env import ACTIONS, Game, IllegalMoveError, Phase, Rules, RulesError
from fh_env.notation.names import card_names
from helpers import TABLES, plausible_move, positions

every_table = pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)

STRAINS = ["S", "C", "D", "H", "NT"]
VALUES = {f"{n}{strain}": 100 * (n - 6) + 40 + 20 * i for n in range(6, 11) for i, strain in enumerate(STRAINS)}
LEFT_BOWER = {"S": "CJ", "C": "SJ", "D": "HJ", "H": "DJ", None: None}


def expected_calls(game):
    rules = game.rules
    standing = game.contract
    rank = VALUES | {"MIS": 250 if rules.misere_by_value else 230, "OMIS": rules.open_misere_value - 5}
    bids = {bid for bid in rank if rank[bid] > rank.get(standing, 0)}
    tricks = 0
    if standing == "MIS":
        tricks = 7
    elif standing in VALUES:
        tricks = int(standing.rstrip("SCDHNT"))
    if not rules.misere or (tricks < 7 and not rules.misere_any_time):
        bids.discard("MIS")
    if not rules.open_misere or tricks < rules.open_misere_over:
        bids.discard("OMIS")
    if rules.inkles and len(game.calls) >= 2:
        bids = {bid for bid in bids if bid[0] != "6"}
    if game.to_act == game.declarer:
        assert rules.last_raise
        bids &= {f"{n}{standing.lstrip('6789')}" for n in range(7, 11)}
    return bids | {"PASS"}


def suit_of(card, trumps):
    if card.startswith("JK"):
        return card[3:] or trumps
    return trumps if card == LEFT_BOWER[trumps] else card[0]


def expected_winner(plays, trumps):
    led = suit_of(plays[0].name, trumps)
    honours = [LEFT_BOWER[trumps], f"{trumps}J", "JK"]

    def strength(play):
        if play.name[:2] in honours:
            return 3, honours.index(play.name[:2])
        suit = suit_of(play.name, trumps)
        rank = "23456789TJQKA".index(play.name[1])
        if suit == trumps:
            return 2, rank
        if suit == led:
            return 1, rank
        return 0, rank

    return max(plays, key=strength).seat


def expected_plays(game):
    rules = game.rules
    trumps = game.trumps
    hand = set(game.hands[game.to_act])
    loose_joker = {"JK"} & hand if trumps is None else set()
    if game.trick:
        following = {card for card in hand if suit_of(card, trumps) == suit_of(game.trick.plays[0].name, trumps)}
        if following:
            return following | loose_joker if rules.joker_free else following
        is_forced = loose_joker and rules.joker_forced_in_misere and "MIS" in game.contract
        return loose_joker if is_forced else hand
    if not loose_joker:
        return hand
    tricks = [(suit_of(trick.plays[0].name, None), dict(trick.plays)[game.to_act]) for trick in game.tricks]
    not_shown_out = set("SCDH") - {led for led, card in tricks if card[0] != led}
    not_yet_led = set("SCDH") - {led for led, _ in tricks}
    if not rules.joker_leads_new_suit:
        suits = set("SCDH") if rules.joker_free else not_shown_out
    elif not_yet_led or len(hand) > 1:
        suits = not_yet_led
    else:
        suits = not_shown_out
    return hand - {"JK"} | {f"JK:{suit}" for suit in suits}


def expected_scores(hand):
    rules = hand.rules
    scores = hand.deal["scores"]
    if hand.contract is None:
        return scores
    takers = [rules.side_of(expected_winner(trick.plays, hand.trumps)) for trick in hand.tricks]
    bidders = rules.side_of(hand.declarer)
    misere = "MIS" in hand.contract
    assert len(takers) == (takers.index(bidders) + 1 if misere and bidders in takers else 10)
    value = (VALUES | {"MIS": 250, "OMIS": rules.open_misere_value})[hand.contract]
    taken = takers.count(bidders)
    made = taken == 0 if misere else taken + rules.discard_credit >= int(hand.contract.rstrip("SCDHNT"))
    if not made:
        scores[bidders] -= value
    elif rules.slam and taken == 10:
        scores[bidders] += max(value, 250)
    else:
        scores[bidders] += value
    for side in set(range(rules.sides)) - {bidders}:
        if rules.misere_defenders_score or not misere:
            scores[side] += 10 * takers.count(side)
        if rules.stop:
            scores[side] = min(scores[side], rules.target - 10)
    return scores


def expected_match_winner(hand):
    if hand.contract is None:
        return None
    rules = hand.rules
    scores = hand.scores
    bidders = hand.rules.side_of(hand.declarer)
    best = max([(bidders + n) % rules.sides for n in range(1, rules.sides)], key=scores.__getitem__)
    if scores[bidders] >= rules.target and (hand.made or not rules.must_bid_to_win):
        return bidders
    lost = scores[bidders] <= -rules.target or (scores[best] >= rules.target and not rules.must_bid_to_win)
    return best if lost else None


def check_match(rules, seed):
    game = Game(rules, seed=seed, max_hands=8)
    rng = random.Random(seed)
    while not game.is_over:
        if game.phase is not Phase.DISCARD:
            expected = expected_calls(game) if game.phase is Phase.AUCTION else expected_plays(game)
            assert set(game.legal_moves) == expected
        last_hand = game.last_hand
        game.step(plausible_move(game, rng))
        hand = game.last_hand
        if hand is not last_hand:
            assert list(hand.scores) == list(game.scores) == expected_scores(hand)
            assert hand.winner == expected_match_winner(hand)
            assert all(trick.winner == expected_winner(trick.plays, hand.trumps) for trick in hand.tricks)
            assert game.is_over or game.dealer == (hand.dealer + 1) % rules.seats


@every_table
def test_matches_follow_the_written_rules(rules):
    for seed in range(10):
        check_match(rules, seed)


def test_matches_follow_the_written_rules_under_any_mixture_of_options():
    rng = random.Random(0)
    checked = 0
    switches = [name for name, value in vars(Rules()).items() if isinstance(value, bool)]
    while checked < 60:
        options = {name: rng.random() < 0.6 for name in switches}
        options |= {"discard_credit": rng.randrange(4), "target": rng.choice([10, 150, 500, 1000])}
        if options["open_misere"]:
            options["open_misere_value"] = rng.choice([330, 420, 500, 520])
        try:
            rules = Rules.of(rng.choice(list(TABLES.values())), **options)
        except RulesError:
            continue
        checked += 1
        check_match(rules, seed=checked)


@every_table
def test_cards_are_conserved(rules):
    for game in positions(rules, 10):
        dealt = [card for hand in game.deal["hands"] for card in hand] + game.deal["kitty"]
        aside = game.kitty if game.phase is Phase.AUCTION or game.contract is None else game.discards
        now = [card for hand in game.hands for card in hand] + [play.name[:2] for play in game.plays] + list(aside)
        assert sorted(now) == sorted(dealt) == sorted(set(dealt) & set(card_names(rules.cards)))
        assert game.hand_sizes == tuple(map(len, game.hands))


@every_table
def test_the_mask_is_exactly_the_accepted_moves_and_a_refused_move_changes_nothing(rules):
    for game in positions(rules, 3):
        before = game.table.tobytes()
        accepted = []
        trial = game.copy()
        for action in range(len(ACTIONS)):
            try:
                trial.step(action)
            except IllegalMoveError as refusal:
                assert str(refusal)
                assert trial.table.tobytes() == before
            else:
                accepted.append(action)
                trial = game.copy()
        assert accepted == game.legal_actions
        assert bool(accepted) != game.is_over
        for seat in range(rules.seats):
            expected = accepted if seat == game.to_act else []
            assert game.observe(seat)["action_mask"].nonzero()[0].tolist() == game.view(seat).legal_actions == expected
