"""The main figure with an exposure: its adjusted risks or means, and the gap between them model by model."""

from dataclasses import replace

import numpy as np

from linlog_report import formatting
from linlog_report.chart import Axis, Chart, Label, Mark, Panel, Points, Rows, Segments
from linlog_report.names import capital, listing, sentences, unique
from linlog_report.report import phrases
from linlog_report.report.charts import parts, prediction_curves
from linlog_report.report.charts.outcome_axis import leading, outcome_axis
from linlog_report.report.charts.readout import Readout, exposure_change, with_limits
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.compared import Effect
from linlog_report.results.models import Side
from linlog_report.results.questions import AdjustedMean, Exposure
from linlog_report.table import Array

_MOST_UPRIGHT, _MOST_LINES = 4, 20  # levels side by side; rows and headings of a panel
_HEIGHT = 125


def figure(results: Results) -> Figure | None:
    exposure, readout = results.questions.exposure, leading(results)
    if exposure is None or not (steps := _steps(results, exposure)):
        return None
    if exposure.variable.kind == "number":
        curve = results.views.dose_response
        return prediction_curves.dose_response(results, curve) if curve else None
    classes = {results.outcome.outputs[output]: title for output, title in outcome_axis(results).panels.items()}
    gaps, every_gap = _gaps(results, readout, steps, classes)
    assert isinstance(gaps.y, Rows)
    height = gaps.y.pitch * len(gaps.y.labels) + 12.6 * len(gaps.y.headings) + 2
    means = [mean for level in classes for mean in exposure.means if mean.level == level]
    noun = "probability" if readout.axis.percent else "mean"
    what = f"{'Adjusted' if len(results.variables) > 1 else 'Predicted'} {noun}"
    if len(means) <= _MOST_UPRIGHT:
        first = _upright(readout, exposure, means)
    else:
        means = means[: _MOST_LINES * len(exposure.variable.levels) // (len(exposure.variable.levels) + 1)]
        first = _listed(readout, exposure, means, classes, height)
    chart = Chart(parts.lettered([replace(first, title=what), gaps]), height=height)

    values = _values(readout, means)[readout.sides[-1]][:, 0]
    told = [f"{parts.prediction_text(readout.axis, v)} ({mean.label})" for mean, v in zip(means, values, strict=True)]
    spread = f"The {readout.quantity}, by {parts.name(exposure.variable.label)}"
    if len(classes) == 1:
        spread += f", runs from {told[np.argmin(values)]} to {told[np.argmax(values)]}"
    title = _adjustment(readout, list(steps.values())) or spread
    if len(classes) > 1:
        title = _classes_that_differ(readout, exposure, list(steps.values())[-1], classes)
    caption = sentences(
        f"Predictions are averaged over all {phrases.how_many(results, results.data.n)},",
        f"with {phrases.confidence(results)} intervals.",
        "" if every_gap and len(means) == len(exposure.means) else "Only the first comparisons have room.",
    )
    alt = sentences(f"{title}.", f"{spread}." if title != spread else "", "Beside it, each gap with its interval.")
    return Figure("exposure", title, caption, alt, chart)


def _steps(results: Results, exposure: Exposure) -> dict[str, list[Effect]]:
    """The exposure's effects in each model, from crude to fully adjusted."""
    crude = phrases.crude_name(results, exposure.variable)
    steps = {crude: exposure.crude.effects, "Adjusted": results.contrast.effects}
    if models := results.questions.models:
        steps = {f"{model.model} + {_few(model.added)}": model.effects for model in models[1:]}
        steps = {f"1 {crude}": models[0].effects} | steps
    elif len(results.variables) == 1:
        del steps["Adjusted"]
    own = {name: exposure.own(effects) for name, effects in steps.items()}
    return own if all(own.values()) else {}


def _few(names: tuple[str, ...]) -> str:
    return ", ".join(names) if len(names) <= 3 else listing(names, 3)


def _values(readout: Readout, means: list[AdjustedMean]) -> dict[Side, Array]:
    return {side: readout.predictions([with_limits(getattr(one, side)) for one in means]) for side in readout.sides}


def _upright(readout: Readout, exposure: Exposure, means: list[AdjustedMean]) -> Panel:
    values, marks = _values(readout, means), list[Mark]()
    for side, found in values.items():
        x = np.arange(len(means)) + (len(values) - 1) * 0.04 * len(means) * (-1 if side == "linear" else 1)
        marks += [
            Segments(x, found[:, 1], x, found[:, 2], side, readout.key(side)),
            Points(x, found[:, 0], side, readout.key(side), role="estimate"),
        ]
    labels = tuple(
        Label(parts.prediction_text(readout.axis, value), at, value, side, face="bold")
        for at, value in zip(x, found[:, 0], strict=True)
    )
    ticks = {float(at): f"{mean.label}\nn\u00a0=\u00a0{formatting.count(mean.n)}" for at, mean in enumerate(means)}
    across = Axis(exposure.variable.label, limits=(-0.5, len(means) - 0.4), ticks=ticks)
    up = readout.axis
    if up.percent:
        up = replace(up, label=capital(readout.quantity), include=(parts.near_end(found[:, 0]) or 0,))
    return Panel(across, up, tuple(marks), labels)


def _listed(
    readout: Readout, exposure: Exposure, means: list[AdjustedMean], classes: dict[str | None, str], height: float
) -> Panel:
    headings = {row: classes[mean.level] or exposure.variable.label for row, mean in enumerate(means) if not mean.value}
    name = parts.level_name if len(classes) > 1 else lambda variable, code: variable.level_labels[code]
    labels = tuple(name(exposure.variable, int(mean.value)) for mean in means)
    rows = Rows(labels, headings, pitch=max((height - 2 - 12.6 * len(headings)) / len(means), 13))
    return Panel(readout.axis, rows, tuple(readout.paired(_values(readout, means), rows.pitch)))


def _gaps(
    results: Results, readout: Readout, steps: dict[str, list[Effect]], classes: dict[str | None, str]
) -> tuple[Panel, bool]:
    """The panel, and whether it holds every comparison."""
    last = [effect for level in classes for effect in list(steps.values())[-1] if effect.level == level]
    if len(last) * (len(steps) + 1) > _MOST_LINES:
        ends = list(steps.items())
        steps = dict([ends[0], ends[-1]])
    effects, labels, headings = list[Effect](), list[str](), {}
    for final in (shown := last[: _MOST_LINES // (len(steps) + 1)]):
        if len(last) > 1:
            named = [classes[final.level], exposure_change(final) if len(last) > len(classes) else ""]
            headings[len(labels)] = ", ".join(filter(None, named))
        for name, own in steps.items():
            found = [one for one in own if one.key == final.key]
            # An early model's effect is for the same step as the last one's.
            effects += [replace(one, variable=final.variable) for one in found]
            labels += [name for _ in found]
    rows = Rows(tuple(labels), headings, pitch=max((_HEIGHT - 12.6 * len(headings)) / len(labels), 14))
    label = f"{'Gap' if len(last) > len(classes) else exposure_change(last[0]) + ','} in {readout.unit}"
    title = "The gap, model by model" if results.questions.models else "The gap"
    marks = readout.forest(effects, rows.pitch)
    return Panel(Axis(label), rows, marks, title=title), len(shown) == len(list(steps.values())[-1])


def _classes_that_differ(
    readout: Readout, exposure: Exposure, effects: list[Effect], classes: dict[str | None, str]
) -> str:
    estimates = [(one.level, readout.estimate(one, readout.sides[-1])) for one in effects if one.level in classes]
    clear, name = unique(classes[level] for level, one in estimates if one and one.direction), exposure.variable.label
    if not clear:
        return f"No class shown has a clear gap by {parts.name(name)}"
    return f"The probability of {listing(clear)} differs by {parts.name(name)}"


def _adjustment(readout: Readout, steps: list[list[Effect]]) -> str:
    """What it does to the gap, if there is just one gap and every model drawn agrees."""
    ends = [[readout.estimate(effects[0], side) for effects in (steps[0], steps[-1])] for side in readout.sides]
    signs = {(first.direction, last.direction) for first, last in ends if first and last and last.std_error > 0}
    if len(steps) == 1 or len(steps[-1]) > 1 or len(signs) != 1:
        return ""
    crude, adjusted = signs.pop()
    if adjusted == 0:
        return "After adjustment, the gap is not settled" if crude else "The data do not settle whether there is a gap"
    if crude == 0:
        return "The gap is clear only after adjustment"
    return "The gap remains after adjustment" if crude == adjusted else "Adjustment reverses the gap"
