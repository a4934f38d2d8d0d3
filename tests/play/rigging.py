"""Known positions, saved as the table saves any match, and a server to play them on."""

import dataclasses
import shutil

import fh_agents
from fh_env import Rules
from fh_env.records import Record
from fh_play.room import ladder
from fh_play.room.match import Hand, Match, Setup
from fh_play.room.saves import Saves

# South takes every trick in hearts or no-trumps, and East none in misère.
STRONG = ["JK", "HJ", "DJ", "HA", "HK", "HQ", "SA", "SK", "DA", "CA"]
MIDDLING = ["SJ", "ST", "S9", "S8", "HT", "H9", "DK", "DQ", "CK", "CQ"]
MODEST = ["SQ", "S7", "H8", "H7", "DT", "D9", "D8", "CJ", "CT", "C9"]
LOW = ["S6", "S5", "H5", "H4", "D5", "D4", "D6", "C5", "C6", "C7"]
KITTY = ["H6", "D7", "C8"]
PASSES = ["PASS"] * 3


def deal(strong=0, scores=(0, 0)):
    """South calls first. The seat on the strong hand's right holds the low one."""
    hands = [STRONG, MIDDLING, MODEST, LOW]
    return {"hands": hands[-strong:] + hands[:-strong], "kitty": KITTY, "dealer": 3, "scores": list(scores)}


def rigged(moves=(), *, table=None, agent="club", strong=0, scores=(0, 0), **house):
    rules = Rules.of(**house)
    setup = Setup.at(ladder.venue(table)) if table else Setup(rules, (None, agent, agent, agent))
    hand = Hand.of(Record(rules, deal(strong, scores), tuple(moves)).replay())
    return dataclasses.replace(Match.begin(setup, seed=0), hands=(hand,))


def american(moves=()):
    """The same hands, with the black fours added to the kitty."""
    rules = Rules.of("american")
    hand = Hand.of(Record(rules, deal() | {"kitty": [*KITTY, "S4", "C4"]}, tuple(moves)).replay())
    return dataclasses.replace(Match.begin(Setup(rules, (None, "club", "club", "club")), seed=0), hands=(hand,))


def played_out(match, short_by=0):
    """`club` finishes the hand in every seat, but for the last few moves."""
    club, positions = fh_agents.load("club", seed=0), [match]
    while not (game := positions[-1].game).is_over:
        positions.append(positions[-1].after([club.act(game.view())]))
    return positions[-1 - short_by]


def saved(match):
    Saves().keep(match)
    return match


def launch_chromium(playwright):
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    return path and playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
