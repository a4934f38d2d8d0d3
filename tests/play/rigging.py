"""Known positions, saved as the table saves any match."""

import dataclasses

import fh_agents
from fh_env import Rules
from fh_env.records import Record
from fh_play.room import ladder
from fh_play.room.hand import Hand
from fh_play.room.match import Match, Setup
from fh_play.room.roster import present_names
from fh_play.room.saves import Saves

# With STRONG, a seat takes every trick in hearts or no-trumps. With LOW, it takes none in misère.
STRONG = ["JK", "HJ", "DJ", "HA", "HK", "HQ", "SA", "SK", "DA", "CA"]
MIDDLING = ["SJ", "ST", "S9", "S8", "HT", "H9", "DK", "DQ", "CK", "CQ"]
MODEST = ["SQ", "S7", "H8", "H7", "DT", "D9", "D8", "CJ", "CT", "C9"]
LOW = ["S6", "S5", "H5", "H4", "D5", "D4", "D6", "C5", "C6", "C7"]
KITTY = ["H6", "D7", "C8"]
PASSES = ["PASS"] * 3
THROWN_IN = ["PASS"] * 4


def deal(strong=0, scores=(0, 0)):
    """A deal in which South calls first. The seat `strong` holds the strong hand, and the one on its right the low."""
    hands = [STRONG, MIDDLING, MODEST, LOW]
    return {"hands": hands[-strong:] + hands[:-strong], "kitty": KITTY, "dealer": 3, "scores": list(scores)}


# South leads a low trump from a hand of certain tricks, and the record stops there.
SQUANDERED = Record(Rules(), deal(), ("10H", *PASSES, "C8", "D7", "SK", "H6", "HT"), players=("<b>Al</b>",) * 4)


def with_game(match, game):
    """The match with this game as its only hand."""
    return dataclasses.replace(match, hands=(Hand.of(game),))


def rigged(moves=(), *, table=None, agent="club", strong=0, scores=(0, 0), **house):
    """A match after some moves of the known deal, at one of the ladder's tables or else against `agent`."""
    rules = Rules.of(**house)
    setup = Setup.at(ladder.venue(table)) if table else Setup(rules, (None, agent, agent, agent))
    setup = dataclasses.replace(setup, players=present_names(setup.players, {}))
    game = Record(rules, deal(strong, scores), tuple(moves)).replay()
    return with_game(Match.begin(setup, seed=0), game)


def american(moves=()):
    """An American match with the same hands, and the black fours added to the kitty."""
    rules = Rules.of("american")
    setup = Setup(rules, (None, "club", "club", "club"))
    game = Record(rules, deal() | {"kitty": [*KITTY, "S4", "C4"]}, tuple(moves)).replay()
    return with_game(Match.begin(setup, seed=0), game)


def played_out(match, short_by=0):
    """The match after `club` has finished the hand in every seat, but for the last few moves."""
    club = fh_agents.load("club", seed=0)
    positions = [match]
    while not match.game.is_over:
        match = match.after([club.act(match.game.view())])
        positions.append(match)
    return positions[-1 - short_by]


def saved(match):
    Saves().keep(match)
    return match


def rig(match_id, moves=(), **options):
    """Put a position of the known deal on a table that has been set up already, and return the match."""
    return saved(with_game(Saves().match(match_id), rigged(moves, **options).game))
