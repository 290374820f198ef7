"""An axis of numbers, dates or names: its range, and as many of a locator's ticks as have room."""

import math
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes

from linlog_report import formatting
from linlog_report.chart import Axis
from linlog_report.plots import theme
from linlog_report.plots.lettering import fit, text_width
from linlog_report.table import Array

_DATE_FORMATS = {360: "%Y", 28: "%b %Y", 1: "%Y-%m-%d", 1 / 1441: "%d %b %H:%M", 0: "%H:%M:%S"}  # by least step in days


def set_range(axes: Axes, name: str, axis: Axis) -> None:
    """For the axis `x` or `y`, once the marks are drawn."""
    axes.update_datalim([(value, value) for value in axis.include], updatex=name == "x", updatey=name == "y")
    if axis.log:
        axes.set(**{f"{name}scale": "log"})
        axes.minorticks_off()
    axes.autoscale(axis=name)  # type: ignore[arg-type]
    if axis.limits:
        axes.set(**{f"{name}lim": axis.limits})


def set_ticks(axes: Axes, name: str, axis: Axis, length: float, overhang: tuple[float, float] = (0, 0)) -> list[str]:
    """Returns their labels. Those of `x` may pass the axis's ends by `overhang`. What cannot occur is shaded."""
    target: Any = getattr(axes, f"{name}axis")
    ends = getattr(axes, f"get_{name}lim")()
    axes.set(**{f"{name}lim": ends})  # so that the shading cannot widen it
    low, high = np.clip(ends, *axis.possible) if axis.possible else ends
    for span in ((ends[0], low), (high, ends[1])):
        if span[0] < span[1]:
            (axes.axvspan if name == "x" else axes.axhspan)(*span, fc=theme.IMPOSSIBLE, lw=0, zorder=0)
    if axis.ticks is not None:
        names = fit(axis.ticks.values(), length / max(len(axis.ticks), 1) - 5 if name == "x" else 75, 4)
        target.set_ticks(list(axis.ticks), [names[text] for text in axis.ticks.values()])
        return list(names.values())

    scaled, slack = target.get_transform().transform, 1e-9 * (high - low)
    for offered in _offers(axis, low, high, min(max(int(length / (30 if name == "x" else 22)), 3), 8)):
        label = partial(_tick_text, axis, np.diff(offered).min(initial=high - low), max(abs(low), abs(high)))
        values = offered[(low - slack <= offered) & (offered <= high + slack)]
        at = np.interp(scaled(values), scaled(np.array(ends)), (0, length))
        reach = np.array([text_width(label(value)) / 2 if name == "x" else 0 for value in values])
        whole = (at - reach >= -overhang[0]) & (at + reach <= length + overhang[1])
        if (np.diff(at) >= reach[1:] + reach[:-1] + (7 if name == "x" else 12)).all():
            break
    target.set_major_locator(ticker.FixedLocator(values[whole]))
    target.set_major_formatter(ticker.FuncFormatter(label))
    return [label(value) for value in values[whole]]


def _offers(axis: Axis, low: float, high: float, most: int) -> Iterator[Array]:
    """Ever sparser ticks."""
    for bins in range(most, 0, -1):
        if axis.origin and 366 < axis.origin.toordinal() + low < axis.origin.toordinal() + high < 3e6:
            start, end = (dates.num2date(dates.date2num(axis.origin) + days) for days in (low, high))
            moments = dates.AutoDateLocator(minticks=2, maxticks=9).tick_values(start, end)
            yield (np.asarray(moments) - dates.date2num(axis.origin))[:: math.ceil(most / bins)]
        elif axis.log and high > 8 * low:
            decades = math.log10(high / low)
            digits = next((some for some in ((1, 2, 5), (1, 3)) if len(some) * decades <= bins + 2), (1,))
            yield np.asarray(ticker.LogLocator(subs=digits, numticks=bins + 3).tick_values(low, high))
        else:
            steps = (1, 2.5, 5) if axis.percent and 0.7 < high - low < 2 else (1, 2, 5)  # a whole scale in quarters
            yield np.asarray(ticker.MaxNLocator(bins, steps=steps, min_n_ticks=min(bins, 3)).tick_values(low, high))


def _tick_text(axis: Axis, step: float, largest: float, value: float, position: object = None) -> str:
    if axis.origin and 366 < axis.origin.toordinal() + value < 3e6:
        form = next(form for least, form in _DATE_FORMATS.items() if step >= 0.999 * least)
        return (axis.origin + timedelta(seconds=round(86_400 * value))).strftime(form)
    value, step, unit = (100 * value, 100 * step, "%") if axis.percent else (value, step, "")
    if axis.log or (abs(value) < 1e-6 * step and not axis.percent):
        return formatting.compact(value if axis.log else 0)
    decimals = formatting.places(step, 1)
    while abs(round(value, decimals) - value) > step / 1000:  # for a step of 25, or a tick that a user has added
        decimals += 1
    text = formatting.fixed(round(value, decimals), decimals) + unit
    return text.replace(",", "") if largest < 10_000 else text  # years, above all, take no thousands mark
