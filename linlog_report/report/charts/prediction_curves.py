"""The fit line and S-curve along numeric predictors, averaged over the rows; an exposure's is its dose–response."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linlog_report.chart import Axis, Chart, Line, Mark, Panel, Ribbon, Rug
from linlog_report.formatting import class_name
from linlog_report.names import capital, listing, sentences
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.charts.outcome_axis import leading, outcome_axis, shared
from linlog_report.report.charts.readout import Readout
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.models import Side
from linlog_report.results.views import PredictionCurve
from linlog_report.table import Array


def figure(results: Results) -> Figure | None:
    """None where the main figure has the only curve, with its band."""
    curves, readout = results.views.curves, leading(results)
    if not curves or results.questions.exposure or (readout.own_units and parts.has_sole_number(results)):
        return None
    numeric = sum(variable.kind == "number" for variable in phrases.predictors_used(results))
    shown = "These are" if curves[1:] else "This is"
    caption = sentences(
        _how_drawn(results, curves),
        f"{shown} {len(curves)} of the {numeric} numeric predictors." if len(curves) < numeric else "",
    )
    title, outputs = _title(results, readout, curves), len(outcome_axis(results).panels)
    alt = f"{title}. Curves with bands against {listing(curve.variable.label for curve in curves)}."
    chart = parts.small_multiples(_panels(results, readout, curves), outputs if outputs in (3, 4) else None)
    return Figure("curves", title, caption, alt, chart)


def dose_response(results: Results, curve: PredictionCurve) -> Figure:
    """A numeric outcome has a second panel, for both models' chance of passing its cut."""
    curves, readout = [curve], leading(results)
    panels = _panels(results, readout, curves)
    chart = parts.small_multiples(panels)
    if len(panels) == 1 and isinstance(axis := panels[0].y, Axis):
        chart = Chart((replace(panels[0], y=replace(axis, label=capital(readout.quantity))),), height=160)
    if readout.own_units:
        (chance,) = _panels(results, shared(results), curves)
        first = replace(panels[0], title="Linear: in its own units", title_ink="linear")
        chart = Chart(parts.lettered([first, replace(chance, title=f"Both models: {phrases.event_name(results)}")]))
    tests = [
        text
        for shape in results.questions.shapes
        if shape.variable.name == curve.variable.name and shape.code == "nonlinearity"
        for text in parts.p_values(results, shape.linear, shape.logistic)
    ]
    caption = sentences(
        "A spline lets these curves bend; the effects come from straight lines." if results.views.splined else "",
        _how_drawn(results, curves),
        f"Against a straight line, {listing(tests)}." if tests else "",
    )
    title = _title(results, readout, curves)
    line = _bands(readout, curve)[readout.sides[-1]][0, 0]
    ends = [parts.prediction_text(readout.axis, end) for end in (line[0], line[-1])]
    span = f"It goes from {ends[0]} at the left to {ends[1]} at the right." if len(panels) == 1 else ""
    return Figure("exposure", title, caption, sentences(f"{title}.", span), chart)


def _how_drawn(results: Results, curves: Sequence[PredictionCurve]) -> str:
    trimmed = [c.variable.label for c in curves if c.x[0] > c.variable.minimum or c.x[-1] < c.variable.maximum]
    averaged = "" if parts.has_sole_number(results) else f" averaged over {parts.rows_behind(results, curves[0].n)}"
    drawn = (band[1:] for curve in curves for band in _bands(leading(results), curve).values())
    bands = f", with {phrases.confidence(results)} bands" if any(np.isfinite(one).any() for one in drawn) else ""
    is_rough = results.separated_by and results.logistic and "logistic" in leading(results).sides
    return sentences(
        f"Predictions{averaged}{bands}; ticks mark the data.",
        "The data are separated, so a logistic band can be far too narrow." if is_rough else "",
        f"The axis for {listing(trimmed)} stops short of the most extreme values." if trimmed else "",
        outcome_axis(results).left_out,
    )


def _bands(readout: Readout, curve: PredictionCurve) -> dict[Side, Array]:
    """Each is (estimate, low, high) × outputs × values."""
    found = {"linear": curve.linear_units if readout.own_units else curve.linear, "logistic": curve.logistic}
    bands = {side: found[side] for side in readout.sides}
    return {side: readout.predictions([one.estimate, one.low, one.high]) for side, one in bands.items() if one}


def _panels(results: Results, readout: Readout, curves: Sequence[PredictionCurve]) -> list[Panel]:
    bands, titles = [_bands(readout, curve) for curve in curves], outcome_axis(results).panels
    drawn = np.concatenate([band[:, list(titles)].reshape(3, -1) for both in bands for band in both.values()], axis=1)
    drawn = np.where(np.isfinite(drawn), drawn, drawn[0])
    low, high = float(np.nanmin(drawn)), float(np.nanmax(drawn))
    if readout.axis.percent:  # from 0%, or up to 100% for a very common event
        low, high = (low, max(high, 1)) if parts.near_end(drawn[0]) == 1 else (min(low, 0), high)
    axis = replace(readout.axis, include=(low - 0.04 * (high - low), high))  # with room for the ticks
    if readout.axis.percent and (low < -0.5 or high > 1.5):  # following the line would flatten every curve
        axis = replace(axis, limits=(max(low - 0.04, -0.3), min(high + 0.04, 1.3)))
    elif readout.scale.log_base and high > 10 * low:
        axis = replace(readout.axis, log=True)
    panels = []
    for curve, both in zip(curves, bands, strict=True):
        for output, title in titles.items():
            marks: list[Mark] = [Rug(curve.rug)]
            marks += [Ribbon(curve.x, b[1, output], b[2, output], side, readout.key(side)) for side, b in both.items()]
            # Dashes go over the solid curve, so that neither hides the other.
            marks += [Line(curve.x, both[side][0, output], side, readout.key(side)) for side in reversed(both)]
            panels.append(Panel(parts.variable_axis(curve.variable, curve.log), axis, tuple(marks), title=title))
    return panels


def _title(results: Results, readout: Readout, curves: Sequence[PredictionCurve]) -> str:
    """A direction needs an interval that settles it, and is only an average unless every curve keeps it throughout."""
    found = (
        one for one in results.contrast.effects if (size := readout.estimate(one, readout.sides[-1])) and size.direction
    )
    settled, outputs = {one.variable.name for one in found}, outcome_axis(results).panels
    curve = max(curves, key=lambda one: one.variable.name in settled)
    variable, name, bands = curve.variable, parts.name(curve.variable.label), _bands(readout, curve).values()
    effects = [effect for effect in results.contrast.effects if effect.variable.name == variable.name]
    title = f"The data do not settle how the {readout.quantity} changes with {name}"
    if results.linear.exact:
        return f"The linear fit along {name} is exact"
    if results.contrast.verdict == "nonlinear":
        title, outputs = f"The curves along {name} miss part of the pattern", {}
    for output, class_label in outputs.items():
        estimate = readout.estimate(effects[output], readout.sides[-1])
        if estimate and estimate.direction:
            quantity = f"probability that {class_name(results.outcome, output)}" if class_label else readout.quantity
            claim = f"{quantity} {'rises' if estimate.direction > 0 else 'falls'} with {name}"
            if all((estimate.direction * np.diff(band[0, output]) >= -1e-12).all() for band in bands):
                return f"The {claim}"
            title = f"On average, the {claim}"
    for interaction in (*results.questions.interactions, *results.questions.mirrored):
        is_its_own = interaction.in_formula and interaction.variable.name == variable.name
        if is_its_own and phrases.is_clear(results, interaction.linear):
            other = parts.name(interaction.by.label)
            return f"The link with {name} depends on {other}, so its curve is only an average"
    linear_test, _ = phrases.straightness(results, variable)
    # A test of the logarithm is not of this curve.
    if variable.kind == "number" and phrases.is_clear(results, linear_test) and not readout.scale.log_base:
        return f"The {readout.quantity} does not follow a straight line along {name}"
    return title
