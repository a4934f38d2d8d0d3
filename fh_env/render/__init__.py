"""Showing a position as text, as a picture or as a prompt. A `View` shows what its seat knows, and a `Game` all."""

import numpy as np
from numpy.typing import NDArray

from fh_env.position import Position
from fh_env.render.prompt import to_prompt
from fh_env.render.svg import to_svg
from fh_env.render.text import to_text

__all__ = ["to_array", "to_prompt", "to_svg", "to_text"]


def to_array(position: Position) -> NDArray[np.uint8]:
    """Return a picture of a position as an array of height × width × RGB."""
    from fh_env.render import raster  # Pillow takes a while to import.

    return raster.to_array(position)
