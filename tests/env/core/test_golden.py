"""Whole hands as text, so that a change of behaviour shows in a diff.

Each file gives its own rules, seed and moves; all else is recomputed. FH_UPDATE_GOLDEN=1 rewrites them. The
checksums are of every seat's observation: if one changes, trained tiers no longer see what they learned on.
"""

import json
import os
import re
import zlib
from pathlib import Path

import pytest

from fh_env import OBSERVATION_VERSION, Game, Phase
from fh_env.notation.names import SEAT_NAMES

GOLDEN = Path(__file__).with_name("golden")
OUTCOMES = {True: "Made", False: "Set", None: "Thrown in"}


def playthrough(arguments, moves):
    game = Game(**arguments)
    yield json.dumps(arguments)
    yield f"Observation version {OBSERVATION_VERSION}"
    for move in moves:
        if not game.moves:
            yield f"\nHand {game.hand_number}, dealt by {SEAT_NAMES[game.dealer]}, scores {game.scores}"
            for holder, cards in [*zip(SEAT_NAMES, game.hands, strict=False), ("Kitty", game.kitty)]:
                yield f"  {holder:5}  {' '.join(cards)}"
        checksum = zlib.crc32(b"".join(game.view(seat).observation.tobytes() for seat in range(game.rules.seats)))
        yield f"{checksum:08x}  {SEAT_NAMES[game.to_act]:5}  {move:4}  from {' '.join(game.legal_moves)}"
        phase = game.phase
        game.step(move)
        hand = game if game.moves else game.last_hand
        if phase is Phase.AUCTION and hand.phase is Phase.DISCARD:
            yield f"  {SEAT_NAMES[hand.declarer]} plays {hand.contract}"
        if phase is Phase.PLAY and not hand.trick:
            yield f"  {SEAT_NAMES[hand.tricks[-1].winner]} takes the trick: {hand.tricks_won}"
        if hand.is_over:
            yield f"  {OUTCOMES[hand.made]}: {hand.points}"
    yield f"\nScores {game.scores}, winner {game.winner}"


@pytest.mark.parametrize("path", sorted(GOLDEN.glob("*.txt")), ids=lambda path: path.stem)
def test_playthrough(path):
    golden = path.read_text()
    moves = re.findall(r"^\w{8}  \w+ +(\S+)", golden, re.MULTILINE)
    lines = "\n".join(playthrough(json.loads(golden.splitlines()[0]), moves)) + "\n"
    if os.environ.get("FH_UPDATE_GOLDEN"):
        golden = lines
        path.write_text(golden)
    assert moves
    assert lines == golden
