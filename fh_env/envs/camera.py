"""What an environment's `render` shows, and in which form."""

from typing import Any

import gymnasium

from fh_env.game import Game, View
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
        self.mode = mode
        self.seat = seat

    def subject(self, game: Game, acting: int) -> Game | View:
        """Choose what may be shown: the whole game, or one seat's view of it."""
        if self.seat == "all":
            return game
        return game.view(acting if isinstance(self.seat, str) else self.seat)

    def shoot(self, game: Game, acting: int) -> Frame:
        """Render the game as the mode asks."""
        subject = self.subject(game, acting)
        if self.mode == "rgb_array":
            return to_array(subject)
        if self.mode == "ansi":
            return to_text(subject)
        if self.mode == "human":
            print(to_text(subject), end="\n\n")
        else:
            gymnasium.logger.warn("render() draws nothing, as the environment was made without a render_mode")
        return None
