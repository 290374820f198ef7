"""A scene as compact SVG, with its text as text."""

from collections.abc import Sequence
from html import escape

import numpy as np

from linlog_report.figures import theme
from linlog_report.figures.lettering import FONTS, SIZE
from linlog_report.figures.scene import Dots, Fill, Scene, Shape, Stroke, Words
from linlog_report.table import Array

_FACES = {"plain": "", "bold": ' font-weight="bold"', "italic": ' font-style="italic"'}
_COATS = 8


def to_svg(scene: Scene, id_prefix: str) -> str:
    width, height = f"{scene.width:.1f}", f"{scene.height:.1f}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}pt" height="{height}pt" '
        f'font-family="{", ".join(FONTS)}, sans-serif" font-size="{SIZE:g}" text-rendering="geometricPrecision" '
        f'direction="ltr" fill="none" stroke-linejoin="round"><rect width="100%" height="100%" fill="{theme.PAPER}"/>'
    ]
    for number, layer in enumerate(scene.layers):
        clip = ""
        if box := layer.clip:
            parts.append(
                f'<clipPath id="{id_prefix}-{number}"><rect x="{box.left:.1f}" y="{box.top:.1f}" '
                f'width="{box.right - box.left:.1f}" height="{box.bottom - box.top:.1f}"/></clipPath>'
            )
            clip = f' clip-path="url(#{id_prefix}-{number})"'
        parts += [f'<g transform="translate({layer.x:.1f} {layer.y:.1f})"{clip}>', *map(_element, layer.shapes), "</g>"]
    return "".join([*parts, "</svg>"])


def _element(shape: Shape) -> str:
    match shape:
        case Stroke():
            dashes = f' stroke-dasharray="{" ".join(f"{dash:.1f}" for dash in shape.dashes)}"' if shape.dashes else ""
            return _path(_outline(shape.paths), _stroke(shape.colour, shape.width) + dashes, shape.opacity)
        case Fill():
            edge = _stroke(shape.edge, theme.EDGE_WIDTH) if shape.edge else ""
            return _path(_outline(shape.rings, "z"), f' fill="{shape.colour}"{edge}', shape.opacity)
        case Dots():
            # A dot is a round-capped stroke of no length, a quarter the size of a <circle>. One path is one coat of
            # ink, so translucent dots are dealt among several, and crowds come out darker.
            paint = _stroke(shape.colour, shape.diameter) + ' stroke-linecap="round"'
            coats = 1 if shape.opacity == 1 else _COATS
            return "".join(
                _path(_outline(shape.centres[coat::coats, None], "h0"), paint, shape.opacity) for coat in range(coats)
            )
        case Words():
            at = f"{shape.x:.1f} {shape.y:.1f}"
            turn = "" if shape.upright else f' transform="rotate(-90 {at})"'
            return (
                f'<text x="{shape.x:.1f}" y="{shape.y:.1f}" fill="{shape.colour}" text-anchor="{shape.anchor}"'
                f"{_FACES[shape.face]}{turn}>{escape(shape.text, quote=False)}</text>"
            )


def _stroke(colour: str, width: float) -> str:
    return f' stroke="{colour}" stroke-width="{width:.2f}"'


def _path(outline: str, paint: str, opacity: float) -> str:
    translucent = f' opacity="{opacity:.2f}"' if opacity < 1 else ""
    return f'<path d="{outline}"{paint}{translucent}/>' if outline else ""


def _outline(paths: Sequence[Array] | Array, ending: str = "") -> str:
    def template(points: int) -> str:
        return "M" + " ".join(["%.1f %.1f"] * points) + ending

    if isinstance(paths, np.ndarray):
        return (template(paths.shape[1]) * len(paths)) % tuple(paths.ravel().tolist())
    return "".join(template(len(path)) % tuple(path.ravel().tolist()) for path in paths if len(path))
