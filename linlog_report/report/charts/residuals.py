"""What each model leaves unexplained: against its fitted values, and against a normal distribution."""

import math

import numpy as np

from linlog_report import formatting
from linlog_report.chart import Axis, Chart, Label, Line, Panel, Points, Ribbon, Rule
from linlog_report.names import plural, sentences
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.charts.outcome_axis import OutcomeAxis, leading, outcome_axis, shared
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.views import BinnedResiduals

_MOST_DOTS = 1_500


def figure(results: Results) -> Figure | None:
    if results.linear.exact:
        return None
    cloud, logistic, scale = results.views.cloud, results.views.residuals.get("logistic"), outcome_axis(results)
    panel, shown = _linear(results, scale, leading(results).fitted)
    panels: tuple[Panel, ...] = (panel,)
    typical = formatting.significant(float(np.median(np.abs(cloud.observed - cloud.fitted))), 2)
    title = f"About half of the linear residuals lie within ±{typical}"
    dots = parts.sample_note(results, shown, "Dots are")
    caption = sentences("The black line joins average residuals.", parts.panel_note(results), dots)
    if logistic and logistic.reach is not None:
        panels = parts.lettered([panel, _logistic(logistic, shared(results).fitted)])
        inside = int((np.abs(logistic.residual) <= logistic.reach + 1e-9).sum())
        bins, model = plural(len(logistic.fitted), "bin"), "a right model"
        model += " of independent rows" if results.data.clusters else ""
        found = f"For {phrases.event_name(results)}, {inside} of {bins} lie in the band."
        if "logistic" in leading(results).sides:
            title, found = f"The logistic residuals lie in their band in {inside} of {bins}", ""
        expected = f"Under {model}, about {phrases.confidence(results)} of bins fall inside."
        caption = sentences("(a)", caption, "(b)", found, expected)
    alt = f"{title}. Residuals against fitted values."
    return Figure("residuals", title, caption, alt, Chart(panels, height=140))


def _linear(results: Results, scale: OutcomeAxis, axis: Axis) -> tuple[Panel, int]:
    """The panel, and the number of rows in it."""
    cloud, bins = results.views.cloud, results.views.residuals["linear"]
    stride = math.ceil(cloud.fitted.size / (_MOST_DOTS if len(cloud.fitted) == 1 else _MOST_DOTS // 2))
    fitted, residual = cloud.fitted[:, ::stride], (cloud.observed - cloud.fitted)[:, ::stride]
    means = Line(bins.fitted, bins.residual, "observed", thin=True)
    marks = (Rule(y=0), Points(fitted.ravel(), residual.ravel(), "linear"), means)
    labels = []
    for code, name in enumerate(scale.zero_and_one):
        x = np.sort(cloud.fitted[0, cloud.classes == code])
        x = x[np.argsort(np.abs(np.arange(len(x)) - len(x) / 2), kind="stable")]
        labels.append(Label(name, x, code - x))
    return Panel(axis, Axis("Observed − fitted"), marks, tuple(labels), "Linear", "linear"), fitted.shape[1]


def _logistic(bins: BinnedResiduals, axis: Axis) -> Panel:
    reach = np.asarray(bins.reach)
    marks = (Ribbon(bins.fitted, -reach, reach, "logistic"), Rule(y=0), Points(bins.fitted, bins.residual, "logistic"))
    return Panel(axis, Axis("Average residual"), marks, (), "Logistic, in bins", "logistic")


def normal_quantiles(results: Results) -> Figure | None:
    if results.views.quantiles is None or not len(results.views.quantiles[0]):
        return None
    normal, found = results.views.quantiles
    ends = (normal[0], normal[-1])
    marks = (Line(ends, ends, "guide"), Points(normal, found, "linear"))
    panel = Panel(Axis("Quantile of a normal distribution"), Axis("Studentised linear residual"), marks)
    low, high, reach = (formatting.fixed(value, 1) for value in (found[0], found[-1], normal[-1]))
    title = f"Studentised residuals run from {low} to {high}; normal ones would reach about ±{reach}"
    if outcome_axis(results).zero_and_one:
        title = "An outcome with two values cannot give normal errors"
    thinned = f"Dots are the extremes and a spread of the rest, from {parts.rows_behind(results, results.views.n)}."
    caption = sentences(
        "Normal residuals follow the grey line.",
        parts.panel_note(results),
        thinned if len(normal) < 0.95 * results.views.n else "",
    )
    alt = f"A Q–Q plot of the linear residuals. {title}."
    return Figure("normal-quantiles", title, caption, alt, Chart((panel,), height=150))
