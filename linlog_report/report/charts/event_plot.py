"""The overview of two classes, with each row's outcome, the threshold, and labels in place of a legend."""

import math
from dataclasses import replace

import numpy as np

from linlog_report import formatting
from linlog_report.chart import Chart, Label, Panel, Points, Rug, Segments
from linlog_report.names import plural
from linlog_report.report import phrases
from linlog_report.report.charts import overview_plot, parts
from linlog_report.report.charts.outcome_axis import outcome_axis
from linlog_report.report.charts.overview_plot import LINEAR_BINS, LINEAR_DOTS, has_linear_dots, shared_fit
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.models import Side
from linlog_report.results.views import Overview, Trend
from linlog_report.table import Array

_MOST_DOTS = 60  # at 0% and 100%; more rows become ticks, with the rate in bins
_MARGIN = 0.12  # room for a note in the shaded zones


def figure(results: Results, overview: Overview) -> Figure:
    (trend,), cloud, scale = overview.trends, results.views.cloud, outcome_axis(results)
    bins, classes = trend.bins, cloud.classes[trend.shown]
    marks, labels = overview_plot.model_marks(results, trend), _curve_labels(results, trend)
    # Each row's outcome is a dot, in place of binned rates, unless ties would hide each other.
    few = overview.along == "predictor" and len(cloud) <= _MOST_DOTS
    dots = few and len(set(zip(trend.x, classes, strict=True))) >= 0.8 * len(trend.x)
    heights = np.concatenate(
        [bins.observed.low, bins.observed.high, np.asarray(trend.logistic_curve), trend.linear_mean]
    )
    end = None if dots else parts.near_end(heights)
    include: tuple[float, ...] = (-_MARGIN, 1 + _MARGIN)
    if end is not None:
        include = (1 + _MARGIN * (1 - heights.min()),) if end == 1 else (-_MARGIN * heights.max(),)

    if dots:
        marks.append(Points(trend.x, classes, "observed"))
        observed = "Each black dot is a row’s outcome."
    else:
        marks += overview_plot.binned_marks(trend)
        observed = overview_plot.about_bins(results)
        if end is None and len(cloud) >= results.data.n:
            marks = [Rug(trend.x[classes == 0], 0), Rug(trend.x[classes == 1], 1), *marks]
            observed += " Ticks are the rows’ outcomes."
    if overview.crossing is not None:
        guides, notes = _threshold(results, trend, overview.crossing)
        marks = [guides, *marks, Points(overview.crossing, results.spec.threshold, "logistic", hollow=True)]
        labels += notes
    if not dots:
        tops = bins.observed.high
        order = np.argsort(np.abs(tops - (0.45 * tops.min() + 0.55 * tops.max())))
        text = f"Observed rate,\nwith {phrases.confidence(results)} interval"
        labels.append(Label(text, bins.x[order], tops[order], "observed", "Observed", "pointing"))
    axes = overview_plot.position_axis(results, overview), scale.axis(scale.title, include)
    chart = Chart((Panel(*axes, tuple(marks), (*labels, *_impossible(results, trend))),), height=175)
    caption = overview_plot.caption(results, overview, observed)
    return overview_plot.described(results, overview, _title(results, overview), caption, chart)


def _title(results: Results, overview: Overview) -> str:
    outside = shared_fit(results).outside_unit_interval > 0
    close = overview_plot.predictions_are_close(results, min(results.outcome.class_shares))
    ceiling = math.ceil(100 * shared_fit(results).highest) / 100
    if results.contrast.verdict == "logistic_better" and overview.trends[0].bins.observed.low.max() > ceiling + 0.1:
        return f"The linear model misses the climb: it never exceeds {formatting.percent(ceiling)}"
    if overview.along == "predictor" and phrases.straight(results) and not overview.log:
        stays = f"The line and the S-curve {'are close' if close else 'differ, but both stay within 0–100%'}"
        return "The line leaves 0–100%; the S-curve cannot" if outside else stays
    if close and outside:
        return "The models mostly predict alike, but linear leaves 0–100%"
    return overview_plot.comparison(close, outside)


def _curve_labels(results: Results, trend: Trend) -> list[Label]:
    assert trend.logistic_curve is not None
    if trend.linear_curve is not None:
        return _model_labels(trend.grid, {"linear": trend.linear_curve, "logistic": trend.logistic_curve})
    dots = has_linear_dots(results)
    x, y = (trend.x, trend.linear) if dots else (trend.bins.x, trend.linear_mean)
    curves: dict[Side, Array] = {"linear": y, "logistic": np.interp(x, trend.grid, trend.logistic_curve)}
    found = _model_labels(x, curves)
    if not np.size(found[0].x):
        return []
    text, key = ("Linear, one\ndot a row", LINEAR_DOTS) if dots else ("Linear,\nmean ± SD", LINEAR_BINS)
    return [found[1], replace(found[0], text=text, replaces=key, place="pointing" if dots else "beside")]


def _model_labels(x: Array, curves: dict[Side, Array]) -> list[Label]:
    """Each model's name beside its curve, where the curves are far enough apart to leave no doubt which is meant."""
    gap = np.nan_to_num(np.ptp(list(curves.values()), axis=0))
    reach = np.nanmax(list(curves.values())) - np.nanmin(list(curves.values()))
    apart = np.flatnonzero(gap >= 0.07 * reach)
    best = apart[np.argsort(-gap[apart], kind="stable")]
    return [
        Label(parts.NAMES[side], x[best], y[best], side, parts.NAMES[side], face="bold") for side, y in curves.items()
    ]


def _threshold(results: Results, trend: Trend, crossing: float) -> tuple[Segments, list[Label]]:
    threshold, left, variable = results.spec.threshold, trend.grid[0], results.variables[0]
    share, digits = formatting.level(threshold), formatting.places(variable.sd) - formatting.places(crossing, 1) + 1
    text = f"Logistic reaches {share}\nat {phrases.value_text(variable, crossing, max(digits, 2))}"
    return Segments([left, crossing], [threshold, 0], crossing, threshold, "guide", role="dotted"), [
        Label(text, crossing, threshold, "logistic", place="pointing"),
        Label(f"{share} threshold", np.linspace(left, crossing, 6)[:-1], threshold),
    ]


def _impossible(results: Results, trend: Trend) -> list[Label]:
    """A note in each shaded zone."""
    fit, labels = shared_fit(results), []
    for n, edge, beyond, words in ((fit.below, 0, -9, "below 0%"), (fit.above, 1, 9, "above 100%")):
        if n > 0:
            text = f"{plural(n, 'linear prediction')} {words}"
            near = trend.x[np.argmax(beyond * trend.linear)]
            labels.append(Label(text, near, edge + beyond / 70, place="around", between=(edge, beyond), face="italic"))
    if fit.above == 0:
        labels.append(
            Label("Not a possible probability", trend.grid[0], 1.13, place="around", between=(1, 9), face="italic")
        )
    return labels
