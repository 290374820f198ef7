"""Finds clear space for labels among a panel's marks. Lengths are in points, from its bottom left corner."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from linlog_report.chart import Label
from linlog_report.plots import theme
from linlog_report.plots.lettering import count_lines, printable, text_width
from linlog_report.table import Array

_CELL = _MARGIN = 2.0  # the grid's step, and what is kept clear around a label
# The nearest and furthest that a label's margin may be from its point, and the distance that looks best.
_DISTANCES = {"beside": (0, 7, 2), "pointing": (9, 55, 16), "around": (0, math.inf, 0)}
_ANCHORS = 12
_TRIES = np.arange(60) ** 2  # ranks; neighbouring positions tend to fail alike, so ever more are skipped
_MARKER = np.array([(x, y) for x in (-0.4, 0, 0.4) for y in (-0.4, 0, 0.4)])


def place_labels(axes: Axes, size: Array, labels: Sequence[Label]) -> list[Label]:
    """Writes those that have room in a panel of this size, and returns them."""
    if not labels:
        return []
    space = _Space(axes, size)
    return [label for label in labels if space.place(label)]


class _Space:
    """A plotting area as a grid of cells, each clear or inked."""

    def __init__(self, axes: Axes, size: Array) -> None:
        self._axes, self._size = axes, size
        self._inked, self._written = np.zeros((2, *(size // _CELL).astype(int)), dtype=bool)
        for line in axes.lines:
            points = (line.get_transform() - axes.transAxes).transform(line.get_xydata()) * size
            dots = (points[:, None] + line.get_markersize() * _MARKER).reshape(-1, 2)
            self._inked[self._cells(dots if line.get_linestyle() == "None" else _along(points))] = True

    def place(self, label: Label) -> bool:
        """At the best position whose pointer would cross no label and hardly any marks."""
        text = printable(label.text)
        size = np.array([text_width(text, label.face == "bold"), theme.LEADING * count_lines(text) - 1]) + 2 * _MARGIN
        for corner, anchor, value in self._positions(label, size):
            start = np.clip(anchor, corner, corner + size)
            if label.place == "pointing" and start[0] == anchor[0]:  # slant it, towards the label's middle
                start[0] += np.copysign(min(10, size[0] / 2), corner[0] + size[0] / 2 - anchor[0])
            pointer = _along(np.array([start, anchor]))[:-1] if label.place != "around" else np.empty((0, 2))
            crossings = self._inked[self._cells(pointer[:-2])].sum()
            if self._written[self._cells(pointer)].any() or crossings > (3 if label.place == "pointing" else 0):
                continue
            self._write(label, value, offset=corner + np.array([_MARGIN, size[1] / 2]) - anchor)
            if label.place == "pointing":
                self._point(label, start, anchor, pointer)
            self._reserve(corner, size)
            return True
        return False

    def _write(self, label: Label, value: Any, offset: Array) -> None:
        look: Any = {"c": theme.pen(label.ink).text, "va": "center"}
        look["weight"] = "bold" if label.face == "bold" else "normal"
        look["style"] = "italic" if label.face == "italic" else "normal"
        at: Any = {"xy": value, "xytext": offset, "textcoords": "offset points"}
        self._axes.annotate(printable(label.text), annotation_clip=False, **at, **look)

    def _point(self, label: Label, start: Array, anchor: Array, pointer: Array) -> None:
        """Draws the line to just short of the anchor. No later one may cross it."""
        ends = np.array([start, anchor + 2.5 * (start - anchor) / np.hypot(*(start - anchor))]) / self._size
        ends = (self._axes.transAxes - self._axes.transData).transform(ends)
        self._axes.plot(*ends.T, c=theme.pen(label.ink).text, lw=0.5, scalex=False, scaley=False)
        cells = self._cells((pointer[:, None] + _CELL * _MARKER).reshape(-1, 2))
        self._inked[cells] = self._written[cells] = True

    def _reserve(self, corner: Array, size: Array) -> None:
        (left, bottom), (right, top) = (np.array([corner + 1, corner + size]) // _CELL).astype(int)
        self._written[left:right, bottom:top] = True
        self._inked[max(left - 3, 0) : right + 4, bottom + 1 : top] = True  # side by side, two would read as one

    def _positions(self, label: Label, size: Array) -> Iterator[tuple[Array, Array, Any]]:
        """The best first: the corner of a clear box, the point that it would belong to, and that point's value."""
        to_panel = self._axes.transScale + self._axes.transLimits
        values = np.column_stack(np.broadcast_arrays(np.atleast_1d(label.x), label.y)).astype(float)
        shares = to_panel.transform(values)
        values = values[(np.abs(shares - 0.5) <= (1e9 if label.place == "around" else 0.5)).all(axis=1)]
        values = values[:: len(values) // _ANCHORS + 1]
        anchors = to_panel.transform(values) * self._size

        wide, tall = np.ceil(size / _CELL).astype(int)
        sums = np.pad(self._inked, ((1, 0), (1, 0))).cumsum(axis=0).cumsum(axis=1)
        inked = sums[wide:, tall:] - sums[:-wide, tall:] - sums[wide:, :-tall] + sums[:-wide, :-tall]
        corners = np.argwhere(inked == 0) * _CELL
        if label.between:
            bottom, top = np.sort(to_panel.transform([(1, y) for y in label.between])[:, 1]) * self._size[1]
            corners = corners[(corners[:, 1] + 1 >= bottom) & (corners[:, 1] + size[1] - 1 <= top)]

        # Corners × anchors: from each point to the label's middle, and to its nearest edge.
        offsets = [np.abs(corners[:, axis, None] + size[axis] / 2 - anchors[:, axis]) for axis in (0, 1)]
        across, up = (np.maximum(offsets[axis] - size[axis] / 2, 0) for axis in (0, 1))
        distance, (least, most, best) = np.hypot(across, up), _DISTANCES[label.place]
        cost = np.abs(distance - best) + 0.02 * offsets[0] + np.linspace(0, 8, len(anchors))
        if label.place == "pointing":  # an upright or level line would pass for an error bar
            cost += 0.6 * np.abs(across - up)
        allowed = np.flatnonzero((least <= distance) & (distance <= most))
        for rank in allowed[np.argsort(cost.flat[allowed], kind="stable")[_TRIES[len(allowed) > _TRIES]]]:
            corner, anchor = divmod(rank, len(anchors))
            yield corners[corner], anchors[anchor], values[anchor]

    def _cells(self, points: Array) -> tuple[Array, Array]:
        cells = points // _CELL
        x, y = cells[((cells >= 0) & (cells < self._inked.shape)).all(axis=1)].astype(int).T
        return x, y


def _along(path: Array) -> Array:
    """Points less than a cell apart along a path, which NaN breaks."""
    change = np.diff(path, axis=0)
    steps = np.nan_to_num(np.abs(change).max(axis=1) / _CELL + 2).clip(0, 1000).astype(int)
    owner = np.repeat(np.arange(len(steps)), steps)
    fraction = (np.arange(len(owner)) - (np.cumsum(steps) - steps)[owner]) / (steps[owner] - 1)
    points: Array = path[owner] + fraction[:, None] * change[owner]
    return points
