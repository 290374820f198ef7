"""A vertical axis of named rows, with their headings and their columns of numbers."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from linlog_report.chart import Ink, Rows, SideColumn
from linlog_report.plots import theme
from linlog_report.plots.lettering import count_lines, fit, text_width
from linlog_report.plots.theme import LEADING
from linlog_report.table import Array

_INDENT, _GAP = 7, 9
_MOST_ROWS_UNSTRIPED = 8


def beside(axes: Axes, x: float = 0, y: float = 0) -> Any:
    """The axes' own coordinates, moved by these many points."""
    return offset_copy(axes.transAxes, axes.get_figure(root=True), x, y, "points")


def set_rows(axes: Axes, rows: Rows, width: float, tallest: float, *, labelled: bool) -> tuple[float, float, float]:
    """Returns the panel's left and right margins and its height. Each row is as tall as its wrapped name needs."""
    count, columns = len(rows.labels), rows.columns
    spans = [max(map(text_width, (one.heading, *one.cells, *one.notes.values()))) + _GAP for one in columns]
    crowded = labelled and sum(spans) > min(width / 2, width - 160) > 0
    # Where the columns would leave no room for the marks, their texts go under each row's name or heading.
    moved = columns if crowded else ()
    cells = [[_entry(one, one.cells[row]) for one in moved if one.cells[row]] for row in range(count)]
    notes = [[_entry(one, one.notes[row]) for one in moved if one.notes.get(row)] for row in range(count)]
    if crowded:
        columns, spans = (), []
    room = min(0.4 * width, 0.75 * width - sum(spans)) if labelled else 0.4 * width
    for most in (4, 3, 2, 1):
        names, headings = fit(rows.labels, room - _INDENT, most), fit(rows.headings.values(), room, max(most, 2), True)
        named = [[(names[label], "observed"), *under] for label, under in zip(rows.labels, cells, strict=True)]
        headed = [[(headings.get(rows.headings.get(row, ""), ""), "observed"), *notes[row]] for row in range(count)]
        heights = np.array([max(rows.pitch, _depth(lines) + 3) for lines in named])
        above = np.array([_depth(lines) + (3 if row in rows.headings else 0) for row, lines in enumerate(headed)])
        if (height := float(heights.sum() + above.sum() + 2)) <= tallest:
            break
    middles = np.cumsum(heights + above) - heights / 2
    _set_scale(axes, middles, rows.pitch, height)

    def write(text: str, edge: int, x: float, depth: float, **look: Any) -> None:
        axes.text(edge, 1 - depth / height, text, transform=beside(axes, x), va="center", **look)

    def write_lines(lines: list[Any], x: float, middle: float, **look: Any) -> None:
        if not labelled:
            return
        for at, (text, ink) in enumerate(lines):
            depth = middle + (_depth(lines[:at]) - _depth(lines[at + 1 :])) / 2
            write(text, 0, x, depth, c=theme.pen(ink).text, **(look | {"weight": "normal"} if at else look))

    widths = [text_width(text) + (_INDENT if rows.headings else 0) for lines in named for text, _ in lines]
    left = 7 + max(widths + [text_width(text, True) for lines in headed for text, _ in lines])
    tops, heading = middles - heights / 2 - above, ""
    for row in range(count):
        heading = rows.headings.get(row, heading)
        if row and row in rows.headings:
            axes.plot((0, 1), [1 - tops[row] / height] * 2, transform=axes.transAxes, c=theme.FAINT, lw=0.5, zorder=1)
        if rows.headings.get(row):
            write_lines(headed[row], 1 - left, tops[row] + above[row] / 2 + 1, weight="bold")
        if rows.headings:
            write_lines(named[row], 1 - left + (_INDENT if heading else 0), middles[row])
        else:
            write_lines(named[row], -6, middles[row], ha="right")
    for column, right in zip(columns, np.cumsum(spans), strict=True):
        look = {"c": theme.pen(column.ink).text, "ha": "right"}
        write(column.heading, 1, right, -LEADING / 2 - 1, style="italic", **look)
        for cell, depth in zip(column.cells, middles, strict=True):
            write(cell, 1, right, depth, **look)
        for row, note in column.notes.items():
            write(note, 1, right, tops[row] + above[row] / 2 + 1, style="italic", **look)
    return left if labelled else 0, sum(spans) + 1, height


def _set_scale(axes: Axes, middles: Array, pitch: float, height: float) -> None:
    """Row i lies at y = i. Marks keep their spacing within a row, however tall its name makes it."""
    count = len(middles)
    values = np.r_[-0.6, (np.arange(count)[:, None] + (-0.49, 0.49)).ravel(), count - 0.4]
    depths = np.r_[-1e-9, (middles[:, None] + (-0.49 * pitch, 0.49 * pitch)).ravel(), height]
    scale = (lambda y: np.interp(y, values, depths), lambda depth: np.interp(depth, depths, values))
    axes.set_yscale("function", functions=scale)
    axes.set(ylim=(values[-1], values[0]), yticks=[])
    axes.spines["left"].set_visible(False)
    if count > _MOST_ROWS_UNSTRIPED:
        for row in range(0, count, 2):
            axes.axhspan(row - 0.49, row + 0.49, fc=theme.STRIPE, lw=0, zorder=-1)


def _entry(column: SideColumn, text: str) -> tuple[str, Ink]:
    return f"{column.heading}: {text}", column.ink


def _depth(lines: list[Any]) -> float:
    return LEADING * sum(count_lines(text) for text, _ in lines)
