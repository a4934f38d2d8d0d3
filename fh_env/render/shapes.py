"""The three shapes that a picture is made of. The SVG writer and the rasteriser each draw them."""

from typing import Literal, NamedTuple

import numpy as np

Point = tuple[float, float]


class Box(NamedTuple):
    """A rectangle with rounded corners, placed by its top left corner."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: str
    edge: str | None = None


class Label(NamedTuple):
    """A line of text, whose baseline is at `y`."""

    x: float
    y: float
    text: str
    size: int
    fill: str
    anchor: Literal["start", "middle", "end"] = "middle"


class Pip(NamedTuple):
    """One of `OUTLINES`, placed by its centre. Suits are drawn as shapes, since no font is sure to have them."""

    x: float
    y: float
    kind: str
    size: float
    fill: str


Shape = Box | Label | Pip


def _outlines() -> dict[str, list[list[Point]]]:
    """Work out the polygons of each pip, with points as complex numbers."""
    turn = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    circle = np.exp(1j * turn)
    rise = 13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)
    heart = (16 * np.sin(turn) ** 3 / 33) - 1j * (rise + 2.5) / 30
    stem = np.array([0, 0.06 + 0.34j, 0.2 + 0.5j, -0.2 + 0.5j, -0.06 + 0.34j])
    polygons = {
        "S": [heart.conj().real * 0.92 + 1j * (heart.conj().imag * 0.85 - 0.1), stem],
        "C": [*(centre + 0.235 * circle for centre in (-0.26j, 0.25 + 0.1j, -0.25 + 0.1j)), 0.12 * circle, stem],
        "D": [np.array([-0.52j, 0.4, 0.52j, -0.4])],
        "H": [heart],
        "star": [-1j * np.exp(1j * np.pi * np.arange(10) / 5) * np.tile([0.55, 0.23], 5)],
    }
    return {kind: [[(z.real, z.imag) for z in each.tolist()] for each in parts] for kind, parts in polygons.items()}


OUTLINES = _outlines()
"""By kind, the polygons of a pip of size 1."""
