"""A scene as PDF or PNG, drawn by matplotlib."""

import io
import logging
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Literal

import numpy as np

from linlog_report.figures import theme
from linlog_report.figures.lettering import FONTS, SIZE, text_width
from linlog_report.figures.scene import Dots, Face, Fill, Scene, Shape, Stroke, Words
from linlog_report.table import Array

_DPI = 300
_BUNDLED_FONT = "DejaVu Sans"
# Tried for the characters that the main font lacks.
_WIDER_COVERAGE = (
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "Microsoft YaHei", "Malgun Gothic"),
    *("Hiragino Sans", "WenQuanYi Zen Hei", "Arial Unicode MS"),
)
_LOCK = threading.Lock()  # settings, warning filters and log levels belong to the whole process


@contextmanager
def _quietly() -> Iterator[None]:
    """Silences notes about font caches, subsetting and missing glyphs, which a user cannot act on."""
    loggers = [logging.getLogger(name) for name in ("matplotlib", "fontTools")]
    with _LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        levels = [logger.level for logger in loggers]
        try:
            for logger in loggers:
                logger.setLevel(logging.CRITICAL)
            yield
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)


with _quietly():
    import matplotlib
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure
    from matplotlib.font_manager import FontProperties, fontManager
    from matplotlib.lines import Line2D
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path
    from matplotlib.text import Text
    from matplotlib.textpath import text_to_path
    from matplotlib.transforms import Affine2D, Bbox, TransformedBbox


def to_printed(scene: Scene, form: Literal["pdf", "png"]) -> bytes:
    with _quietly(), matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"pdf.fonttype": 42, "lines.scale_dashes": False, "path.snap": False})
        figure = Figure(figsize=(scene.width / 72, scene.height / 72), dpi=_DPI, facecolor=theme.PAPER)
        for layer in scene.layers:
            to_inches = Affine2D().translate(layer.x, layer.y - scene.height).scale(1 / 72, -1 / 72)
            transform = to_inches + figure.dpi_scale_trans
            for shape in layer.shapes:
                artist = _artist(shape)
                artist.set(transform=transform, zorder=1)
                if (box := layer.clip) and not isinstance(shape, Words):  # words are laid out to fit
                    artist.set_clip_box(
                        TransformedBbox(Bbox([[box.left, box.bottom], [box.right, box.top]]), transform)
                    )
                figure.add_artist(artist)
        file = io.BytesIO()
        undated = {"CreationDate": None} if form == "pdf" else {}
        figure.savefig(file, format=form, dpi=_DPI, metadata=undated)
    return file.getvalue()


def _artist(shape: Shape) -> Artist:
    match shape:
        case Stroke():
            return PathPatch(
                _path(shape.paths, closed=False),
                fill=False,
                edgecolor=shape.colour,
                linewidth=shape.width,
                linestyle=(0, shape.dashes) if shape.dashes else "solid",
                joinstyle="round",
                alpha=shape.opacity,
            )
        case Fill():
            return PathPatch(
                _path(shape.rings, closed=True),
                facecolor=shape.colour,
                edgecolor=shape.edge or "none",
                linewidth=theme.EDGE_WIDTH,
                alpha=shape.opacity,
            )
        case Dots():
            return Line2D(
                shape.centres[:, 0],
                shape.centres[:, 1],
                linestyle="none",
                marker="o",
                markersize=shape.diameter,
                markeredgewidth=0,
                color=shape.colour,
                alpha=shape.opacity,
            )
        case Words():
            return Text(
                shape.x,
                shape.y,
                shape.text,
                color=shape.colour,
                fontproperties=_font(shape),
                horizontalalignment="left"
                if shape.anchor == "start"
                else "right"
                if shape.anchor == "end"
                else "center",
                rotation=0 if shape.upright else 90,
                rotation_mode="anchor",
                parse_math=False,
            )


def _path(parts: Sequence[Array] | Array, *, closed: bool) -> Path:
    paths = (Path(np.vstack([part, part[:1]]) if closed else part, closed=closed) for part in parts if len(part))
    return Path.make_compound_path(*paths)


def _font(words: Words) -> FontProperties:
    """The layout allowed for Helvetica's widths, so a wider font is set a little smaller."""
    font = _typeface(words.face).copy()
    if not (words.text.isascii() and font.get_family()[0] in FONTS):
        font.set_size(SIZE * (0.9 if font.get_family()[0] == _BUNDLED_FONT else 1))
        width = text_to_path.get_text_width_height_descent(words.text, font, ismath=False)[0]
        if width > (allowed := text_width(words.text, words.face)) > 0:
            font.set_size(font.get_size_in_points() * allowed / width)
    return font


@cache
def _typeface(face: Face) -> FontProperties:
    installed = {font.name for font in fontManager.ttflist}
    # Helvetica comes last, as macOS keeps its bold in a collection that older matplotlib cannot open.
    families = [name for name in (*reversed(FONTS), _BUNDLED_FONT, *_WIDER_COVERAGE) if name in installed]
    return FontProperties(
        family=families,
        size=SIZE,
        weight="bold" if face == "bold" else "normal",
        style="italic" if face == "italic" else "normal",
    )
