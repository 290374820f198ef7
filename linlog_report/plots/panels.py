"""Arranges a chart's panels on a figure, leaving each just the margins that its text needs. Lengths are in points."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from linlog_report.chart import Axis, Bars, Chart, Panel, Rows
from linlog_report.plots import theme
from linlog_report.plots.labels import place_labels
from linlog_report.plots.lettering import count_lines, fit, text_width
from linlog_report.plots.marks import draw_mark, write_in_bars
from linlog_report.plots.named_rows import beside, set_rows
from linlog_report.plots.number_axes import set_range, set_ticks
from linlog_report.plots.theme import LEADING

_NARROW = 330.0  # under this, panels stack
_MARGIN = 11.0  # the least beside a panel: half of a tick's label
_ROW_GAP, _KEY_ROW = 7.0, 12.5
_TALLEST = 420.0  # of named rows, so that a figure leaves room on its printed page
_KEY_ORDER: dict[object, int] = {"linear": 0, "logistic": 1, "observed": 2}

_Keys = dict[str, dict[type, Any]]  # each entry of the legend, with an artist for each kind of mark that has it


class _Extent(NamedTuple):
    """The margins beside a panel, and its height."""

    left: float
    right: float
    height: float


def lay_out(chart: Chart, width: float) -> tuple[Figure, dict[str, Bbox]]:
    """The figure and, if a phone can show its legend and panels one above another, their boxes from the top left."""
    figure, panels, columns = Figure(), chart.panels, _columns(chart, width)
    every = [figure.add_axes((0, 0, 1, 1), gid=f"panel-{index}") for index in range(len(panels))]
    keys = _draw_marks(every, chart)

    # Two panels across each fit a phone, so each gets its own labels unless they are long names.
    alone = not chart.shared_y or (columns == 2 and width > _NARROW and isinstance(panels[0].y, Axis))
    sides = [_side(every[i], panel, chart, width, columns, alone or i % columns == 0) for i, panel in enumerate(panels)]
    margins = np.array([np.max(sides[column::columns], axis=0)[:2] for column in range(columns)]).clip(_MARGIN)
    if alone:
        margins[1:, 0] += 4
        widths = width / columns - margins.sum(axis=1)
    else:
        widths = np.full(columns, (width - margins.sum()) / columns)
    edges = np.r_[0, np.cumsum(widths + margins.sum(axis=1))]
    titles = fit((panel.title for panel in panels), widths.min() + _MARGIN - 2, bold=True)
    labels = fit((panel.x.label for panel in panels), widths.min() + 2 * _MARGIN - 6, 4)

    plots, boxes, y = [], [], 0.0
    for first in range(0, len(panels), columns):
        row = panels[first : first + columns]
        pad = LEADING + 5 if any(isinstance(panel.y, Rows) and panel.y.columns for panel in row) else 5
        top = y + pad + LEADING * max(count_lines(titles[panel.title]) for panel in row)
        for column, panel in enumerate(row):
            axes, size = every[first + column], np.array([widths[column], sides[first + column].height])
            axes.set_title(titles[panel.title], loc="left", y=1, pad=pad + 1, c=theme.pen(panel.title_ink).text)
            foot = _foot(axes, panel.x, labels[panel.x.label], size[0], margins[column])
            for mark in panel.marks:
                if isinstance(mark, Bars):
                    write_in_bars(axes, mark, size[0])
            for label in place_labels(axes, size, panel.labels):
                keys.pop(label.replaces, None)
            plots.append(Bbox.from_bounds(edges[column] + margins[column, 0], top, *size))
            boxes.append(Bbox.from_extents(edges[column], y, edges[column + 1], top + size[1] + foot + _ROW_GAP))
        y = max(box.y1 for box in boxes)

    start = margins[0, 0] if margins[0, 0] < width / 5 else 1
    key = _legend(figure, keys, start, width)
    height = y - _ROW_GAP + key.height
    figure.set_size_inches(width / 72, height / 72)
    for axes, plot in zip(every, plots, strict=True):
        bottom = 1 - (plot.y1 + key.height) / height
        axes.set_position((plot.x0 / width, bottom, plot.width / width, plot.height / height))
    if columns != 2 or not alone or key.x1 > width / 2:
        return figure, {}
    pieces = {"key": Bbox.from_bounds(0, 0, width / 2, key.height)} if keys else {}
    return figure, pieces | {f"panel-{index}": box.translated(0, key.height) for index, box in enumerate(boxes)}


def _draw_marks(every: Sequence[Axes], chart: Chart) -> _Keys:
    """Also sets the axes' ranges. Returns the legend's entries, the models' first."""
    keys: _Keys = {}
    inks: dict[str, object] = {}
    for axes, panel in zip(every, chart.panels, strict=True):
        if chart.shared_y and isinstance(panel.y, Axis) and axes is not every[0]:
            axes.sharey(every[0])
        for mark in panel.marks:
            if (artist := draw_mark(axes, mark)) and (key := getattr(mark, "key", "")):
                keys.setdefault(key, {}).setdefault(type(mark), artist)
                inks.setdefault(key, getattr(mark, "ink", ""))
        set_range(axes, "x", panel.x)
        if isinstance(panel.y, Axis):
            set_range(axes, "y", panel.y)
    return {key: keys[key] for key in sorted(keys, key=lambda key: _KEY_ORDER.get(inks[key], len(_KEY_ORDER)))}


def _columns(chart: Chart, width: float) -> int:
    first, count = chart.panels[0], len(chart.panels)
    if width >= _NARROW:
        return min(chart.columns, count)
    # Many small panels along one axis still go in pairs, or the figure would run for screens.
    alike = chart.shared_y and isinstance(first.y, Axis) and all(panel.x == first.x for panel in chart.panels)
    return 2 if alike and count > 4 else 1


def _side(axes: Axes, panel: Panel, chart: Chart, width: float, columns: int, labelled: bool) -> _Extent:
    """Draws the vertical axis."""
    if isinstance(panel.y, Rows):
        room = width if chart.shared_y else width / columns
        tallest = _TALLEST / math.ceil(len(chart.panels) / columns) if width >= _NARROW else np.inf
        return _Extent(*set_rows(axes, panel.y, room, tallest, labelled=labelled))
    height = chart.height if width >= _NARROW else min(chart.height, 0.7 * width)
    ticks = set_ticks(axes, "y", panel.y, height)
    if not labelled:
        axes.tick_params(labelleft=False)
        return _Extent(0, 0, height)
    (label,) = fit([panel.y.label], height).values()
    left = 8 + max(map(text_width, ticks), default=0)
    axes.set_ylabel(label)
    axes.yaxis.set_label_coords(0, 0.5, beside(axes, x=-left))
    return _Extent(left + LEADING * count_lines(label) + 1, 0, height)


def _foot(axes: Axes, axis: Axis, label: str, width: float, margins: Any) -> float:
    """Draws the horizontal axis, and returns its depth."""
    depth = 7 + LEADING * max(map(count_lines, set_ticks(axes, "x", axis, width, margins - 0.5)), default=0)
    axes.set_xlabel(label)
    axes.xaxis.set_label_coords(0.5, 0, beside(axes, y=-depth))
    return depth + LEADING * count_lines(label) + 1


def _legend(figure: Figure, keys: _Keys, start: float, width: float) -> Bbox:
    """Draws the key at the top, in as few rows as fit, and returns its box. Marks with one key share a symbol."""
    if not keys:
        return Bbox.from_bounds(0, 0, 0, 0)
    symbol = 16 if any(hasattr(artist, "get_xdata") for shown in keys.values() for artist in shown.values()) else 9
    names = list(fit(keys, width - start - symbol - 16, 1).values())
    for columns in range(len(names), 0, -1):
        reach = sum(part.max() + symbol + 13 for part in np.array_split(list(map(text_width, names)), columns))
        if start + reach - 9 <= width:
            break
    handles: Any = [tuple(shown.values()) for shown in keys.values()]
    spacing: Any = {"handlelength": symbol / 8, "handletextpad": 0.5, "columnspacing": 1.1, "labelspacing": 0.4}
    spacing |= {"borderpad": 0, "borderaxespad": 0.25, "loc": "upper left", "bbox_to_anchor": (start / width, 1)}
    figure.legend(handles, names, ncols=columns, frameon=False, **spacing).set_gid("key")
    return Bbox.from_bounds(start, 0, reach - 9, _KEY_ROW * math.ceil(len(names) / columns) + 2)
