"""The picture as SVG."""

import html

from fh_env.position import Position
from fh_env.render.picture import HEIGHT, WIDTH, shapes
from fh_env.render.shapes import OUTLINES, Box, Label, Shape
from fh_env.render.text import to_text


def _pip(kind: str) -> str:
    polygons = ""
    for polygon in OUTLINES[kind]:
        points = " ".join(f"{x:.3f},{y:.3f}" for x, y in polygon)
        polygons += f'<polygon points="{points}"/>'
    return f'<g id="fh-{kind}">{polygons}</g>'


_PIPS = "".join(map(_pip, OUTLINES))


def to_svg(position: Position) -> str:
    """Return a picture of a position as an SVG document, with `to_text` as its description."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH * 3 // 4}" role="img" '
        f'font-family="Helvetica, Arial, sans-serif"><desc>{html.escape(to_text(position))}</desc><defs>{_PIPS}</defs>'
        f"{''.join(map(_element, shapes(position)))}</svg>"
    )


def _element(shape: Shape) -> str:
    place = f'x="{shape.x:g}" y="{shape.y:g}" fill="{shape.fill}"'
    if isinstance(shape, Box):
        size = f'width="{shape.width:g}" height="{shape.height:g}" rx="{shape.radius:g}"'
        return f'<rect {place} {size} stroke="{shape.edge or "none"}"/>'
    if isinstance(shape, Label):
        return f'<text {place} font-size="{shape.size}" text-anchor="{shape.anchor}">{html.escape(shape.text)}</text>'
    transform = f"translate({shape.x:g} {shape.y:g}) scale({shape.size:g})"
    return f'<use href="#fh-{shape.kind}" transform="{transform}" fill="{shape.fill}"/>'
