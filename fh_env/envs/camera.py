"""What an environment's `render` shows, and in which form."""

import sys
from typing import Any

import gymnasium

from fh_env.game import Game, View
from fh_env.notation.names import SUIT_LETTERS, SUIT_SYMBOLS
from fh_env.render import to_array, to_text
from fh_env.rules import Rules

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}

Frame = Any  # Text, pixels or None, by the render mode.


class Camera:
    """An environment's `render_mode` and `render_seat`."""

    def __init__(self, rules: Rules, mode: str | None, seat: int | str) -> None:
        if mode is not None and mode not in METADATA["render_modes"]:
            raise ValueError(f"render_mode must be one of {', '.join(METADATA['render_modes'])}, not {mode!r}")
        if isinstance(seat, bool | float) or seat not in ("acting", "all", *range(rules.seats)):
            raise ValueError(f"render_seat must be 'acting', 'all' or from 0 to {rules.seats - 1}, not {seat!r}")
        self.mode, self.seat = mode, seat

    def subject(self, game: Game, acting: int) -> Game | View:
        return game if self.seat == "all" else game.view(acting if isinstance(self.seat, str) else self.seat)

    def shoot(self, game: Game, acting: int) -> Frame:
        subject = self.subject(game, acting)
        if self.mode == "rgb_array":
            return to_array(subject)
        if self.mode == "ansi":
            return to_text(subject)
        if self.mode == "human":
            _print(to_text(subject))
        else:
            gymnasium.logger.warn("render() draws nothing, as the environment was made without a render_mode")
        return None


def _print(text: str) -> None:
    try:
        print(text, end="\n\n")
    except UnicodeEncodeError:  # A console that has no suit symbols.
        lettered = text.translate(str.maketrans(SUIT_SYMBOLS, SUIT_LETTERS))
        print(lettered.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), end="\n\n")
