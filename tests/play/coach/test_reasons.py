"""A reason is true of the position, and speaks for the advised move.

The figures that the reasons are given here are made up, which is quick and reaches every wording. Each claim is then
checked against those figures, and against the cards as they really lie.
"""

import collections
import random
import re
from pathlib import Path

import pytest

from fh_env import Phase, records
from fh_env.notation.names import SUIT_LETTERS, SUIT_WORDS, pretty
from fh_env.support.words import NUMBERS
from fh_play.coach import sense
from fh_play.coach.advice import Option
from fh_play.coach.reasons import reason
from helpers import TABLES, auction, positions
from play.rigging import KITTY, PASSES, rigged

WEST_LEADS = ["PASS", "7S", "PASS", "PASS", *KITTY]
WEST_BIDS = ["6S", "8C", "PASS", "PASS"]

COUNTS = {word: count for count, word in NUMBERS.items()} | {str(count): count for count in range(11, 16)}
TENTHS = {"almost never": 0, "once in ten": 1, "twice in ten": 2, "almost always": 10}
TENTHS |= {f"{NUMBERS[count]} times in ten": count for count in range(3, 10)}
ODDS = "|".join(TENTHS)


def option(moves, points, chance):
    return Option(tuple(moves.split()), None, points, 5.0, chance)


@pytest.mark.parametrize(
    ("strong", "before", "options", "words"),
    [
        (
            0,
            [],
            [("9H", 200, 0.8), ("10H", 50, 0.3), ("PASS", 0, None)],
            "six trumps with the Joker, both bowers and the ace: 9♥ makes about eight times in ten,"
            " while 10♥ makes only three times in ten",
        ),
        (
            3,
            WEST_BIDS,
            [("PASS", 200, 0.1), ("9S", 0, 0.7)],
            "their 8♣ makes only once in ten, so defend",
        ),
        (
            3,
            WEST_BIDS,
            [("9S", -150, 0.2), ("PASS", -200, 0.9)],
            "their 8♣ makes about nine times in ten, so 9♠ is a sacrifice"
            " that is worth about 50 points more than passing",
        ),
        (
            3,
            ["6S", "PASS", "8C", "PASS"],
            [("PASS", 100, 0.7), ("9S", -200, 0.2)],
            "partner's 8♣ makes about seven times in ten, so leave it: your best bid, 9♠, makes only twice in ten",
        ),
        (
            0,
            ["7H", *PASSES],
            [("C8 CA D7", 100, 0.9), ("C8 D7 SK", 60, 0.7)],
            "throwing the 8♣, A♣ and 7♦ keeps seven trumps, and makes you void in clubs: your contract then makes about"
            " nine times in ten, against seven times in ten after throwing the 8♣, 7♦ and K♠",
        ),
        (
            0,
            [*WEST_LEADS, "S8", "S7", "S5"],
            [("SK", 100, 0.2), ("JK", 90, 0.2)],
            "the K♠ is the cheapest card that beats the 8♠: that is worth about 10 points more than the Joker,"
            " and either way their contract makes about twice in ten",
        ),
    ],
)
def test_the_words(strong, before, options, words):
    view = rigged(before, strong=strong).game.view(0)
    options = [option(*fields) for fields in options]
    chances = {each.moves[0]: each.chance for each in options if each.moves[0][0].isdigit()}
    assert reason(view, options, chances) == words


def test_a_bid_for_the_match_is_set_beside_a_safer_one():
    view = auction("7H PASS", north="SA ST S9 S8 S7 S6 S5 C9 D4 H8", scores=[380, 420]).view()
    options = [option("OMIS", 180, 0.6), option("MIS", 130, 0.9), option("PASS", 0, 0.5)]
    assert reason(view, options, {"OMIS": 0.6, "MIS": 0.9}).endswith(
        "making it wins the match: allowing for further bids, it is worth about 50 points more than misère"
    )


def test_a_card_is_not_compared_by_a_gap_that_is_within_its_error():
    view = rigged([*WEST_LEADS, "S8", "S7", "S5"]).game.view(0)
    assert "nothing does better" in reason(view, [option("SK", 100, 0.2), option("JK", 96, 0.2)], {})


def made_up_advice(game, rng):
    """Some options in the order of their points, and the chances of the bids."""
    rules = game.rules
    moves = game.legal_moves
    chances = {}
    if game.phase is Phase.AUCTION:
        chances = {bid: rng.random() for bid in moves if bid != "PASS" and not rules.is_inkle(bid)}
        bids = [bid for bid in moves if bid != "PASS"]
        lines = [("PASS",), *((bid,) for bid in rng.sample(bids[:8], min(len(bids), 2)))]
    elif game.phase is Phase.DISCARD:
        cards_left = rules.kitty_size - len(game.discards)
        lines = list(dict.fromkeys(tuple(sorted(rng.sample(moves, cards_left))) for _ in range(3)))
    else:
        lines = [(move,) for move in moves]
    rng.shuffle(lines)
    proven = sense.claiming_lead(game.view()) or sense.setting_lead(game.view())
    lines.sort(key=lambda line: line != (proven,))

    def chance_after(line):
        is_open = game.contract is None or rules.is_inkle(game.contract)
        if game.phase is Phase.AUCTION and (line != ("PASS",) or is_open):
            return chances.get(line[0])
        return rng.choice([0.5, rng.random()])

    points = sorted((rng.choice([0, rng.uniform(-200, 0)]) for _ in lines), reverse=True)
    return [
        Option(line, None, worth, 5.0, chance_after(line)) for line, worth in zip(lines, points, strict=True)
    ], chances


class Claims:
    """The checks of one reason. Each pattern that it matches is counted in `seen`."""

    def __init__(self, game, options, chances, seen):
        self.game = game
        self.view = game.view()
        self.options = options
        self.advised = options[0]
        self.move = self.advised.moves[0]
        self.chances = chances
        self.words = reason(self.view, options, chances)
        self.is_ours = game.declarer is not None and game.rules.side_of(game.declarer) == self.view.side
        self._seen = seen

    def says(self, pattern):
        found = re.search(pattern, self.words)
        self._seen[pattern] += found is not None
        return found

    def after(self, *moves):
        game = self.game.copy()
        for move in moves:
            game.step(move)
        return game

    def wins(self, card):
        game = self.after(card)
        return (game.trick or game.tricks[-1]).winner == self.view.seat

    def named(self, name):
        """The option that the words compare the advice with."""
        cards = set(re.findall(r"Joker(?: as .)?|\w+[♠♣♦♥]|\d+NT|(?:open )?misère|pass", name))
        return next(each for each in self.options if {pretty(move) for move in each.moves} == cards)

    def check_points(self):
        found = self.says(r"(?:about (\d+) points more than|does as well as) (.*?)(?:, and either|, so throw|$)")
        if found:
            rival = self.options[1] if found[2] == "that sacrifice" else self.named(found[2])
            assert rival is not self.advised
            assert self.advised.points - rival.points == pytest.approx(int(found[1] or 1), abs=1)

    def check_call(self):
        passing = self.named("pass")
        for owner, bid, odds in re.findall(
            rf"(their |partner's |your )?(\d+\S+?|(?:open )?misère),? (?:makes \w+ )?({ODDS})", self.words
        ):
            tenths = TENTHS[odds]
            if owner:
                assert bid == pretty(self.game.contract)
                assert (owner != "their ") == self.is_ours
                assert tenths == round(10 * passing.chance)
                # A contract that we let stand should be ours and likely, or theirs and unlikely.
                assert (tenths >= 5) == (self.is_ours == (self.move == "PASS"))
            else:
                assert tenths == round(10 * next(odds for name, odds in self.chances.items() if pretty(name) == bid))
                if bid == pretty(self.move):
                    assert tenths >= 6
                else:
                    assert tenths <= 5

        assert bool(self.says("is an inkle")) == self.game.rules.is_inkle(self.move)
        assert bool(self.says("throw the hand in")) == (self.move == "PASS" and self.after("PASS").is_over)
        is_a_sacrifice = passing.chance is not None and not self.is_ours and self.move in self.chances
        is_a_sacrifice = is_a_sacrifice and self.advised.chance < 0.45 < passing.chance
        assert bool(self.says("is a sacrifice")) == is_a_sacrifice
        if self.says("so defend|so leave it|your best bid"):
            assert self.move == "PASS"
        if self.says("further bids, passing"):
            assert self.after(self.options[1].moves[0]).phase is Phase.AUCTION
        if self.says("wins the match"):
            assert self.view.scores[self.view.side] + self.game.rules.bid_values[self.move] >= self.game.rules.target
        found = self.says(r"^(\w+) trumps?\b")
        if found:
            suit = self.move[-1]
            left_bower = SUIT_LETTERS[SUIT_LETTERS.index(suit) ^ 1] + "J"
            assert COUNTS[found[1]] == sum(card[0] == suit or card in ("JK", left_bower) for card in self.view.hand)

    def check_odds_in_play(self):
        found = self.says(rf"(your|partner's|their) contract (?:then )?(?:makes about )?({ODDS})")
        if found:
            assert (found[1] != "their") == self.is_ours
            assert TENTHS[found[2]] == round(10 * self.advised.chance)
        found = self.says(rf"against ({ODDS}) after (.*)")
        if found:
            rivals = round(10 * self.named(found[2]).chance)
            assert TENTHS[found[1]] == rivals != round(10 * self.advised.chance)
            assert (round(10 * self.advised.chance) > rivals) == self.is_ours
            assert abs(self.advised.chance - self.named(found[2]).chance) >= 0.05
        assert all(pretty(move) in self.words for move in self.advised.moves)

    def check_discard(self):
        kept = [card for card in self.view.hand if card not in self.advised.moves]
        found = self.says(r"keeps (\w+) trumps?")
        if found:
            assert COUNTS[found[1]] == sum(self.view.suit_of(card) == self.view.trumps for card in kept)
        found = self.says("void in ([^:]*)")
        if found:
            assert not any(
                SUIT_WORDS[SUIT_LETTERS.index(self.view.suit_of(card))] in found[1] for card in kept if card != "JK"
            )

    def check_follow(self):
        winners = [card for card in self.game.legal_moves if self.wins(card)]
        if self.says("beats|trumps (the|partner)|overtake|go(es)? over"):
            assert self.move in winners
        if self.says("stays under|in front|saves your|leaves the declarer winning|thrown safely"):
            assert self.move not in winners
        if self.says("cannot beat|nor win"):
            assert not winners
        if self.says("an opponent still to play"):
            assert self.after(self.move).trick is not None
        if self.says("has to"):
            assert winners == self.game.legal_moves
        if self.says("none of the suit led|neither follow suit"):
            assert self.game.trick.led not in map(self.view.suit_of, self.view.hand)
        if self.says("cheapest|saves your|cannot beat"):
            assert self.game.tricks_needed is not None
        if self.says("cheapest card"):
            assert self.view.hand.index(self.move) == max(map(self.view.hand.index, winners))
        if self.says("your highest card that stays under"):
            under = [card for card in self.view.hand if card in self.game.legal_moves and card not in winners]
            assert self.move == under[0]

    def check_lead(self):
        suit = self.view.suit_of(self.move[:2])
        opponents = [seat for seat in range(self.game.rules.seats) if self.game.rules.side_of(seat) != self.view.side]
        theirs = [card for seat in opponents if seat != self.game.sitting_out for card in self.game.hands[seat]]
        of_the_suit = [card for card in theirs if suit and self.view.suit_of(card) == suit]
        if self.says("no opponent can follow"):
            assert not of_the_suit
        if self.says("beats every|and none higher"):
            assert all(sense.height(self.view, card) < sense.height(self.view, self.move) for card in of_the_suit)
        if self.says("is below every"):
            assert all(sense.height(self.view, card) > sense.height(self.view, self.move) for card in of_the_suit)
        if self.says("is your only"):
            assert [self.view.suit_of(card) for card in self.view.hand].count(suit) == 1
        if self.says("sets the misère at once"):
            assert_every_end_of_the_trick_sets(self.after(self.move), len(self.game.tricks))


def assert_every_end_of_the_trick_sets(game, tricks_before):
    if len(game.tricks) > tricks_before:
        assert game.made is False
        return
    for move in game.legal_moves:
        after = game.copy()
        after.step(move)
        assert_every_end_of_the_trick_sets(after, tricks_before)


def test_over_thousands_of_positions_each_reason_is_true_and_supports_its_move():
    rng = random.Random(0)
    seen = collections.Counter()
    [sure_set] = records.read(Path(__file__).with_name("hands") / "sure-set.jsonl")
    games = [game.copy() for rules in TABLES.values() for game in positions(rules, hands=12) if not game.is_over]
    assert len(games) > 3000
    for game in [*games, sure_set.replay()]:
        claims = Claims(game, *made_up_advice(game, rng), seen)
        claims.check_points()
        if game.phase is Phase.AUCTION:
            claims.check_call()
            continue
        claims.check_odds_in_play()
        if game.phase is Phase.DISCARD:
            claims.check_discard()
        elif game.trick:
            claims.check_follow()
        else:
            claims.check_lead()
    assert [pattern for pattern, times in seen.items() if times == 0] == []
