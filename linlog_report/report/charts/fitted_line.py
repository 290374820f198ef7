"""A continuous outcome in its own units: the fitted line with its residuals, or observed against fitted."""

import numpy as np

from linlog_report import formatting
from linlog_report.chart import Axis, Chart, Label, Line, Mark, Panel, Points, Ribbon, Segments
from linlog_report.names import sentences
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.charts.outcome_axis import leading
from linlog_report.report.document import Figure
from linlog_report.report.wording import wording
from linlog_report.results import Results

_MOST_RESIDUALS = 150  # more would merge into a block


def figure(results: Results) -> Figure:
    cloud, readout, label = results.views.cloud, leading(results), wording(results).title
    observed, fitted = readout.predictions([cloud.observed[0], cloud.fitted[0]])
    log = bool(readout.scale.log_base)
    label += " (log scale)" if log else ""
    x, axis, notes, marks = fitted, Axis(f"Fitted {label}", log=log), list[str](), list[Mark]()
    grid = line = np.array([x.min(), x.max()])
    if parts.has_sole_number(results) and results.views.curves:
        curve = results.views.curves[0]
        x, grid, band = cloud.values[curve.variable.name], curve.x, curve.linear_units
        line, low, high = readout.predictions([band.estimate[0], band.low[0], band.high[0]])
        shown = (grid[0] <= x) & (x <= grid[-1])
        x, observed, fitted = x[shown], observed[shown], fitted[shown]
        axis = parts.variable_axis(curve.variable, curve.log)
        marks.append(Ribbon(grid, low, high, "linear"))
        notes.append("" if results.linear.exact else f"The band is the mean’s {phrases.confidence(results)} interval.")
        notes.append("" if shown.all() else "The axis stops short of the most extreme values.")
    top, labels = float(readout.predictions(cloud.observed.max() + 0.1 * np.ptp(cloud.observed))), []  # room for labels
    if parts.has_sole_number(results) and (equation := _equation(results)):
        corner = grid[0] if line[-1] > line[0] else grid[-1]
        labels.append(Label(equation, corner, top, "linear", place="around", face="bold"))
    residuals = "A dot’s height above or below the dashed fit is its residual."
    if len(cloud) <= _MOST_RESIDUALS and not results.linear.exact:
        marks.append(Segments(x, fitted, x, observed, "guide", role="faint"))
        if not log:
            row = int(np.argmax(np.abs(observed - fitted)))
            marks.append(Segments(x[row], fitted[row], x[row], observed[row], "observed", role="strong"))
            labels.append(_residual_label(x[row], observed[row], fitted[row]))
        residuals = "Each grey stroke is a residual; least squares makes the sum of their squares smallest."
    marks += [Points(x, observed, "observed"), Line(grid, line, "linear")]
    share = "all" if results.linear.exact else formatting.percent(results.linear.fit.r_squared)
    title = f"The linear fit accounts for {share} of the variation in {parts.name(results.outcome.label)}"
    caption = sentences(
        residuals, *notes, parts.panel_note(results), parts.sample_note(results, len(cloud), "Dots are")
    )
    chart = Chart((Panel(axis, Axis(label, log=log, include=(top,)), tuple(marks), tuple(labels)),), height=170)
    return Figure("overview", title, caption, f"{title}. Observed values against “{axis.label}”.", chart)


def _equation(results: Results) -> str:
    """Only for a straight line in a plain number."""
    first_variable, *others = results.variables
    if others or not phrases.straight(results) or first_variable.origin or len(results.linear.coefficients) != 2:
        return ""
    intercept, slope = (
        formatting.fixed(abs(term.estimate), max(formatting.estimate_places(term), formatting.places(term.estimate, 3)))
        for term in results.linear.coefficients
    )
    first, second = (term.estimate < 0 for term in results.linear.coefficients)
    line = f"{'−' if first else ''}{intercept} {'−' if second else '+'} {slope} × "
    named = f"{results.outcome.label} = {line}{first_variable.label}"
    left = f"{results.recipe.outcome[1]}(y)" if leading(results).scale.log_base else "y"
    return named if len(named) <= 44 else f"{left} = {line}x"


def _residual_label(x: float, observed: float, fitted: float) -> Label:
    places = formatting.places(observed - fitted, 3)
    # The sum must hold for the digits as printed.
    first, second = round(observed, places), round(fitted, places)
    shown, taken, gap = (formatting.fixed(value, places) for value in (first, second, first - second))
    text = f"Residual: observed − fitted\n= {shown} − {f'({taken})' if second < 0 else taken} = {gap}"
    return Label(text, x, fitted + (observed - fitted) * np.array([0.7, 0.9, 0.5, 1]), "observed", place="pointing")
