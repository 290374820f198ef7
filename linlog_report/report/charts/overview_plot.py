"""The main figure where some predictor is a number: both models along it, or along the logistic score."""

from dataclasses import replace

import numpy as np

from linlog_report.chart import Axis, Chart, Line, Mark, Panel, Points, Ribbon, Segments, Shade
from linlog_report.names import sentences
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.charts.outcome_axis import outcome_axis
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.models import LinearFit
from linlog_report.results.views import Overview, Trend

LINEAR_DOTS, LINEAR_BINS = "Linear, one dot a row", "Linear, mean ± SD"


def each_class(results: Results, overview: Overview) -> Figure:
    scale = outcome_axis(results)
    panels = [_panel(results, overview, output, label) for output, label in scale.panels.items()]
    outside = any(_shows_impossible(results, overview.trends[output]) for output in scale.panels)
    close = predictions_are_close(results, 1 / len(results.outcome.classes))
    title = comparison(close, outside and shared_fit(results).outside_unit_interval > 0)
    along = "Each class’s log-odds are against all the others." if overview.along == "score" else ""
    text = sentences(along, caption(results, overview, about_bins(results)), scale.left_out)
    return described(results, overview, title, text, parts.small_multiples(panels))


def average_score(results: Results, overview: Overview) -> Figure:
    """For ordered classes, with their stacked probabilities beside it."""
    means, text = _panel(results, overview, 0), caption(results, overview, about_bins(results))
    if overview.class_curves is None:
        title = "The linear model’s average score against what happened"
        text = f"The logistic model could not be estimated. {text}"
        return described(results, overview, title, text, Chart((means,), height=165))
    grid, tops, labels = overview.trends[0].grid, np.cumsum(overview.class_curves, axis=0), results.outcome.class_labels
    layers = tuple(
        Ribbon(grid, top - chance, top, Shade(code, len(labels), "ordered"), label)
        for code, (top, chance, label) in enumerate(zip(tops, overview.class_curves, labels, strict=True))
    )
    axes = replace(means.x, limits=(grid[0], grid[-1])), Axis("Probability, stacked", percent=True, limits=(0, 1))
    stack = Panel(*axes, layers, title="Logistic: every class", title_ink="logistic")
    chart = Chart(parts.lettered([replace(means, title="Both models: the average score"), stack]), height=160)
    title = "Logistic gives every class a probability; linear gives only the average"
    return described(results, overview, title, f"(a) {text} (b) A layer’s height is its class’s probability.", chart)


def _panel(results: Results, overview: Overview, output: int, title: str = "") -> Panel:
    scale, trend = outcome_axis(results), overview.trends[output]
    marks = (*model_marks(results, trend), *binned_marks(trend))
    return Panel(position_axis(results, overview), scale.axis(scale.title, scale.in_view), marks, title=title)


def position_axis(results: Results, overview: Overview) -> Axis:
    if overview.along == "predictor":
        return parts.variable_axis(results.variables[0], overview.log)
    return Axis("Linear prediction" if overview.along == "fitted" else outcome_axis(results).log_odds)


def model_marks(results: Results, trend: Trend) -> list[Mark]:
    """Dashes go over the solid curve, so that neither hides the other; a crowd of dots goes under it."""
    logistic = [] if trend.logistic_curve is None else [Line(trend.grid, trend.logistic_curve, "logistic", "Logistic")]
    if trend.linear_curve is not None:
        return [*logistic, Line(trend.grid, trend.linear_curve, "linear", "Linear")]
    if has_linear_dots(results):
        return [Points(trend.x, trend.linear, "linear", LINEAR_DOTS), *logistic]
    x, mean, sd = trend.bins.x, trend.linear_mean, trend.linear_sd
    return [*logistic, Ribbon(x, mean - sd, mean + sd, "linear", LINEAR_BINS), Line(x, mean, "linear", LINEAR_BINS)]


def binned_marks(trend: Trend) -> list[Mark]:
    x, observed = trend.bins.x, trend.bins.observed
    return [
        Segments(x, observed.low, x, observed.high, "observed"),
        Points(x, observed.estimate, "observed", "Observed", role="estimate"),
    ]


def has_linear_dots(results: Results) -> bool:
    return results.data.n <= len(results.views.cloud) <= 4_000 / len(outcome_axis(results).panels)


def _shows_impossible(results: Results, trend: Trend) -> bool:
    """Whether the linear marks plainly enter a shaded zone. Averages in bins can hide the rows that do."""
    drawn = trend.linear if has_linear_dots(results) else trend.linear_mean
    drawn = drawn if trend.linear_curve is None else trend.linear_curve
    return bool(drawn.min() < -0.01 or drawn.max() > 1.01)


def shared_fit(results: Results) -> LinearFit:
    """Of the linear model that is set against the logistic one."""
    return (results.linear_on_cut or results.linear).fit


def predictions_are_close(results: Results, rate: float) -> bool:
    """Whether the typical gap between the models is small beside this rate."""
    if results.contrast.winner:
        return False  # then the rows where they differ are the story
    return results.views.median_gap < 0.1 * rate


def comparison(close: bool, outside: bool) -> str:
    """A title. `outside` is whether to speak of impossible probabilities."""
    if outside:
        return "Linear predictions leave 0–100%; logistic ones cannot"
    return "The two models mostly predict alike" if close else "The two models’ predictions differ"


def about_bins(results: Results) -> str:
    return f"Black dots are observed {outcome_axis(results).observed}s, with {parts.raw_intervals(results)}."


def caption(results: Results, overview: Overview, observed: str) -> str:
    """The sentence about the observed marks, and then which rows they leave out."""
    first = overview.trends[0]
    return sentences(
        observed,
        parts.sample_note(results, float(first.bins.n.sum()) + first.beyond, "They are from"),
        "The axis stops short of the most extreme values." if max(one.beyond for one in overview.trends) else "",
    )


def described(results: Results, overview: Overview, title: str, text: str, chart: Chart) -> Figure:
    """With its alt text."""
    along = {"predictor": results.variables[0].label, "score": "the logistic score", "fitted": "the linear prediction"}
    alt = f"The {outcome_axis(results).quantity}, observed and predicted, against {along[overview.along]}. {title}."
    if (count := shared_fit(results).outside_unit_interval) > 0:
        alt += f" Linear gives {phrases.how_many(results, count)} an impossible probability."
    return Figure("overview", title, text, alt, chart)
