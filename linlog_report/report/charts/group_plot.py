"""The main figure where all the predictors are categories: each group's observed and predicted rate."""

from dataclasses import replace
from typing import Literal

import numpy as np

from linlog_report import formatting
from linlog_report.chart import Axis, Bars, Chart, Mark, Panel, Points, Rows, Shade, SideColumn
from linlog_report.names import listing, plural, sentences
from linlog_report.report.charts import parts
from linlog_report.report.charts.outcome_axis import leading, outcome_axis
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.data import Outcome
from linlog_report.results.views import Groups
from linlog_report.table import Array

_APART = 0.2  # of a row, between the observed mark and each model's


def rates(results: Results, groups: Groups) -> Figure:
    """A panel for the event, or for each class."""
    assert groups.logistic is not None  # only an ordinal model can lack estimates
    scale, observed, rows = outcome_axis(results), groups.observed, _group_rows(results, groups)
    reach = (observed.low.min(), observed.high.max())
    end = parts.near_end(reach) or 0
    axis = scale.axis(scale.title, (0, 1) if reach[1] > 0.6 and not end else (end, *reach))
    panels = []
    for k, label in scale.panels.items():
        marks = _marks(observed.estimate[k], observed.low[k], observed.high[k], groups.linear[k], groups.logistic[k])
        panels.append(Panel(axis, rows, marks, title=label))
    panels[-1] = replace(panels[-1], y=_with_sizes(rows, groups))
    title, which = _title(results, groups, groups.logistic), _which_groups(results, groups)
    caption = sentences(f"Observed rates, with {parts.raw_intervals(results)}, for {which}.", scale.left_out)
    alt = f"The {scale.quantity}, observed and predicted, for {which}. {title}."
    return Figure("overview", title, caption, alt, Chart(tuple(panels), 3, shared_y=True))


def means(results: Results, groups: Groups) -> Figure:
    """For a numeric outcome, in its own units."""
    assert groups.means
    observed, readout, which = groups.means, leading(results), _which_groups(results, groups)
    mean, low, high, fitted = readout.predictions([observed.estimate, observed.low, observed.high, groups.fitted])[:, 0]
    places = max(formatting.places(float(np.ptp(mean)), 3), 0)
    lowest, highest = (formatting.fixed(round(end, places), places) for end in (mean.min(), mean.max()))
    title = f"The {readout.quantity} runs from {lowest} to {highest} in these groups"
    caption = f"Observed means, with {parts.raw_intervals(results)}, for {which}."
    panel = Panel(readout.axis, _with_sizes(_group_rows(results, groups), groups), _marks(mean, low, high, fitted))
    return Figure("overview", title, caption, f"{title}: observed and fitted means for {which}.", Chart((panel,)))


def _which_groups(results: Results, groups: Groups) -> str:
    shown, names = len(groups.n), listing(variable.label for variable in results.variables)
    if shown < groups.total:
        return f"the largest {shown} of the {groups.total:,} groups by {names}"
    return f"the {plural(shown, 'group')} by {names}"


def _group_rows(results: Results, groups: Groups, roomy: float = 20, tight: float = 13) -> Rows:
    """With several predictors, the first one's levels head the combinations of the others."""
    variables, first, pitch = results.variables, results.variables[0], roomy if len(groups.n) <= 8 else tight
    starts = np.flatnonzero(np.diff(groups.codes[0], prepend=-1))
    codes, headings = groups.codes, {}
    if len(starts) <= len(groups.n) / 2 and len(starts) + len(groups.n) <= 24:
        headings = {int(row): f"{first.label}: {first.level_labels[codes[0, row]]}" for row in starts}
        variables, codes = variables[1:], codes[1:]
    return Rows(tuple(", ".join(map(parts.level_name, variables, group)) for group in codes.T), headings, pitch=pitch)


def _marks(observed: Array, low: Array, high: Array, linear: Array, logistic: Array | None = None) -> tuple[Mark, ...]:
    y = np.arange(len(observed))
    marks = (
        *parts.across(y, observed, low, high, "observed", "Observed"),
        Points(linear, y - _APART, "linear", "Linear", role="estimate"),
    )
    return (
        marks if logistic is None else (*marks, Points(logistic, y + _APART, "logistic", "Logistic", role="estimate"))
    )


def _with_sizes(rows: Rows, groups: Groups) -> Rows:
    return replace(rows, columns=(SideColumn("n", tuple(map(formatting.count, groups.n))),))


def _title(results: Results, groups: Groups, logistic_rates: Array) -> str:
    if results.contrast.coincide and not results.firth:
        return "Both models simply give each group its observed rate"
    misses = [
        ((predicted < groups.observed.low - 1e-9) | (predicted > groups.observed.high + 1e-9)).any(axis=0)
        for predicted in (groups.linear, logistic_rates)
    ]
    linear, logistic = (int(missed.sum()) for missed in misses)
    if linear == logistic == 0:
        return "Both models fall within the interval of every group shown"
    if (misses[0] == misses[1]).all():
        return f"Both models miss the observed interval in the same {'group' if linear == 1 else f'{linear} groups'}"
    return f"Linear misses the observed interval in {plural(linear, 'group')}, and logistic in {logistic or 'none'}"


def stacked(results: Results, groups: Groups) -> Figure:
    """Each group's spread of ordered classes."""
    outcome = results.outcome
    places = formatting.places(float(np.ptp(outcome_axis(results).possible)), 3)
    columns = [SideColumn("Linear", tuple(formatting.fixed(mean, places) for mean in groups.linear[0]), "linear")]
    which = _which_groups(results, groups)
    if groups.probabilities is None or groups.logistic is None:
        bars, label = _stack(outcome, groups.shares, (-0.3, 0.3), "ordered"), "Observed share"
        title = "The observed classes, and the linear model’s mean"
        caption = f"The classes of {parts.name(outcome.label)} in {which}. The logistic model could not be estimated."
    else:
        bars = _stack(outcome, groups.probabilities, (-0.38, 0.16), "ordered")
        bars += _stack(outcome, groups.shares, (0.19, 0.38), "grey")
        columns.append(
            SideColumn("Logistic", tuple(formatting.fixed(m, places) for m in groups.logistic[0]), "logistic")
        )
        label = "Logistic probability (thin grey bars: observed)"
        title = "Logistic gives every class a probability; linear gives only the average"
        caption = f"The percentage in each class of {parts.name(outcome.label)}, lowest first, for {which}."
    rows = replace(_group_rows(results, groups, roomy=28, tight=22), columns=tuple(columns))
    chart = Chart((Panel(Axis(label, percent=True, limits=(0, 1)), rows, tuple(bars)),))
    alt = f"Stacked bars of the classes of {parts.name(outcome.label)} for {which}. {title}."
    return Figure("overview", title, f"{caption} The numbers at the right are predicted average scores.", alt, chart)


def _stack(
    outcome: Outcome, shares: Array, band: tuple[float, float], palette: Literal["ordered", "grey"]
) -> list[Bars]:
    """One bar a group, within this band of its row. Only the blue ones are named and numbered."""
    y, ends, named = np.arange(shares.shape[1]), np.cumsum(shares, axis=0), palette == "ordered"
    bars = []
    for code, (share, end) in enumerate(zip(shares, ends, strict=True)):
        bar = Bars(end - share, y + band[0], end, y + band[1], Shade(code, len(shares), palette))
        texts = tuple(f"{100 * part:.0f}" for part in share)
        bars.append(replace(bar, key=outcome.class_labels[code], texts=texts) if named else bar)
    return bars
