"""Each kind of mark as matplotlib's artists."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from linlog_report.chart import Bars, Line, Mark, Points, Region, Ribbon, Rug, Rule, Segments, Shade
from linlog_report.plots import theme
from linlog_report.plots.lettering import text_width
from linlog_report.table import Array

_SEGMENT_WIDTHS = {"interval": 0.85, "faint": 0.45, "strong": 1.4, "dotted": 0.7}
_MARKER_SIZES = {"o": 1, "s": 0.9, "D": 0.92, "^": 1.15}  # so that they look equally large
_TINT = 0.15


def draw_mark(axes: Axes, mark: Mark) -> Artist | None:
    """Returns the artist that stands for the mark in a legend."""
    pen = theme.pen(getattr(mark, "ink", "guide"))
    match mark:
        case Line():
            width = 1.0 if mark.thin else 1.5
            return _line(axes, mark.x, mark.y, c=pen.colour, ls=pen.dashes, lw=0.6 if mark.ink == "guide" else width)
        case Points():
            return _points(axes, mark, pen)
        case Segments():
            x, y, x_end, y_end = _columns(mark.x, mark.y, mark.x_end, mark.y_end)
            xs, ys = (np.column_stack([*ends, x * np.nan]).ravel() for ends in ((x, x_end), (y, y_end)))
            dashes = theme.DOTTED if mark.role == "dotted" else "-"
            return _line(axes, xs, ys, c=pen.colour, ls=dashes, lw=_SEGMENT_WIDTHS[mark.role])
        case Ribbon():
            x, low, high = _columns(mark.x, mark.low, mark.high)
            is_layer = isinstance(mark.ink, Shade) and mark.ink.palette == "ordered"
            look: Any = {"ec": "white", "lw": 0.8} if is_layer else {"alpha": _TINT, "lw": 0}
            return axes.fill(np.append(x, x[::-1]), np.append(low, high[::-1]), fc=pen.colour, zorder=2, **look)[0]
        case Bars():
            x, y, x_end, y_end = _columns(mark.x, mark.y, mark.x_end, mark.y_end)
            corners: Any = np.array([(x, y), (x_end, y), (x_end, y_end), (x, y_end)]).transpose(2, 0, 1)
            return axes.add_collection(PolyCollection(corners, fc=pen.colour, ec="white", lw=0.8))
        case Rug():
            x = np.unique(_columns(mark.x))
            place = {"transform": axes.get_xaxis_transform(), "marker": 2} if mark.y is None else {"marker": "|"}
            opacity = 0.55 if len(x) < 300 else 0.35
            _line(axes, x, mark.y or 0, ls="", c=theme.TEXT, alpha=opacity, ms=4.4, mew=0.45, **place)
        case Rule():
            for rule, at in ((axes.axvline, mark.x), (axes.axhline, mark.y)):
                if at is not None:
                    rule(at, c=theme.AXIS, lw=0.6, ls=theme.DOTTED if mark.dotted else "-")
        case Region():
            axes.contourf(mark.x, mark.y, mark.height, [0, np.inf], colors=pen.colour, alpha=_TINT)
            width = 0.5 if isinstance(mark.ink, Shade) else 1.2
            axes.contour(mark.x, mark.y, mark.height, [0], colors=pen.colour, linewidths=width, linestyles=[pen.dashes])
    return None


def write_in_bars(axes: Axes, bars: Bars, width: float) -> None:
    """Each text that fits its bar, in black or white. `width` is the panel's, in points."""
    is_light = np.dot(to_rgb(theme.pen(bars.ink).colour), (0.299, 0.587, 0.114)) > 0.53
    for text, x, y, x_end, y_end in zip(bars.texts, *_columns(bars.x, bars.y, bars.x_end, bars.y_end), strict=False):
        if text_width(text) + 4 <= width * abs(x_end - x) / np.ptp(axes.get_xlim()):
            colour = theme.TEXT if is_light else "white"
            axes.text((x + x_end) / 2, (y + y_end) / 2, text, c=colour, ha="center", va="center_baseline")


def _columns(*coordinates: Any) -> Array:
    """Broadcast against each other, and without the points that have no position."""
    table = np.array(np.broadcast_arrays(*map(np.atleast_1d, coordinates)), dtype=float)
    kept: Array = table[:, np.isfinite(table).all(axis=0)]
    return kept


def _line(axes: Axes, x: Any, y: Any, **look: Any) -> Line2D:
    return axes.add_line(Line2D(*np.broadcast_arrays(x, y), **look))


def _points(axes: Axes, mark: Points, pen: theme.Pen) -> Line2D:
    x, y = _columns(mark.x, mark.y)
    size, opacity, marker, hollow = 4.4, 1.0, pen.marker, mark.hollow or pen.hollow
    if mark.role == "cloud":
        crowd = np.log10(max(len(x), mark.among, 1))
        size = float(np.interp(crowd, (1.3, 2.3, 3.3), (3.8, 2.7, 1.9)))
        opacity = 1.0 if mark.hollow or mark.among else round(np.interp(crowd, (1.7, 2.3, 3.3), (1, 0.65, 0.45)), 2)
        marker = pen.marker if isinstance(mark.ink, Shade) else "o"
        hollow = mark.hollow
    face: Any = {"mfc": "white", "mew": 0.18 * size} if hollow else {"mew": 0}
    return _line(axes, x, y, ls="", c=pen.colour, alpha=opacity, marker=marker, ms=size * _MARKER_SIZES[marker], **face)
