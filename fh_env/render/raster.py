"""The picture as pixels."""

import functools

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from fh_env.position import Position
from fh_env.render.picture import HEIGHT, WIDTH, shapes
from fh_env.render.shapes import OUTLINES, Box, Label, Shape

_ZOOM = 2  # Pillow does not smooth edges, so draw large and shrink.
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}

_font = functools.cache(ImageFont.load_default)


def to_array(position: Position) -> NDArray[np.uint8]:
    """Draw a position with Pillow, and return an array of height × width × RGB."""
    image = Image.new("RGB", (WIDTH * _ZOOM, HEIGHT * _ZOOM))
    pen = ImageDraw.Draw(image)
    for shape in shapes(position):
        _draw(pen, shape)
    return np.array(image.reduce(_ZOOM))


def _draw(pen: ImageDraw.ImageDraw, shape: Shape) -> None:
    x = round(shape.x * _ZOOM)
    y = round(shape.y * _ZOOM)
    if isinstance(shape, Box):
        corners = x, y, x + shape.width * _ZOOM, y + shape.height * _ZOOM
        pen.rounded_rectangle(corners, shape.radius * _ZOOM, shape.fill, shape.edge, _ZOOM)
    elif isinstance(shape, Label):
        text = shape.text.replace("è", "e")  # Pillow's own font, the one sure to be there, has no accents.
        pen.text((x, y), text, shape.fill, _font(shape.size * _ZOOM), _ANCHORS[shape.anchor])
    else:
        size = shape.size * _ZOOM
        for part in OUTLINES[shape.kind]:
            pen.polygon([(x + across * size, y + down * size) for across, down in part], shape.fill)
