"""The forest plot of average effects."""

import math
from dataclasses import replace

import numpy as np

from linlog_report.chart import Axis, Chart, Panel, Rows
from linlog_report.names import listing, sentences, unique
from linlog_report.report import phrases
from linlog_report.report.agreement import agreement
from linlog_report.report.charts.outcome_axis import leading, outcome_axis
from linlog_report.report.charts.readout import Readout
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.compared import Effect

_MOST_ROWS, _CLASSES_ACROSS = 22, 4
_LONG_LABEL = 40  # letters


def figure(results: Results) -> Figure | None:
    """None with an exposure, whose adjusters are no finding."""
    readout, titles, outputs = leading(results), outcome_axis(results).panels, len(results.outcome.outputs)
    crowded = [variable.label for variable in results.variables if phrases.has_many_levels(variable)]
    effects = [effect for effect in results.contrast.effects if not phrases.has_many_levels(effect.variable)]
    every = [effects[start : start + outputs] for start in range(0, len(effects), outputs)]
    if not every or results.questions.exposure:
        return None
    tiers = math.ceil(len(titles) / _CLASSES_ACROSS)
    sizes = np.nan_to_num([max(abs(readout.effect(one, readout.sides[-1])[0]) for one in row) for row in every])
    largest = np.argsort(-sizes, kind="stable")[: _MOST_ROWS // tiers - 3 * (tiers - 1)]
    shown = [every[position] for position in sorted(largest)]
    rows = _rows([row[0] for row in shown], pitch=20 if len(shown) * tiers <= 12 else 13)

    values = np.array([readout.effect(row[k], side) for row in shown for k in titles for side in readout.sides])
    label = f"Change in {readout.unit}" if len(titles) == 1 else "Percentage points"
    axis = Axis(label, include=(0, *values[np.isfinite(values)]))
    panels = tuple(
        Panel(axis, rows, readout.forest([row[output] for row in shown], rows.pitch), title=title)
        for output, title in titles.items()
    )
    title = _title(results, readout, [one for row in shown for one in row])
    varying = unique(phrases.without_unit(row[0].variable.label) for row in shown if row[0].further_terms)
    caption = sentences(
        f"Change in the {readout.quantity}, with {phrases.confidence(results)} intervals.",
        f"The largest {len(shown)} of {len(every)} effects are shown." if len(shown) < len(every) else "",
        f"For {listing(varying, 4)}, this is the average of an effect that varies." if varying else "",
        f"The many levels of {listing(crowded)} are left out." if crowded else "",
        outcome_axis(results).left_out,
        "A mark with no line has no standard error." if np.isnan(values).any() else "",
    )
    alt = f"{title}. A forest plot, in which the largest effect is {phrases.effect_label(every[largest[0]][0])}."
    return Figure("effects", title, caption, alt, Chart(panels, math.ceil(len(panels) / tiers), shared_y=True))


def _rows(effects: list[Effect], pitch: float) -> Rows:
    """Several levels, or one with a long name, stand under a heading that names their reference."""
    labels, headings, current = [], {}, ""
    for row, effect in enumerate(effects):
        variable, label, heading = effect.variable, phrases.effect_label(effect), ""
        if variable.kind == "category" and (len(variable.levels) > 2 or len(label) > _LONG_LABEL):
            heading = f"{variable.label}, vs {variable.level_labels[0]}"
            label = variable.level_labels[effect.category or 0]
        if heading != current:
            headings[row] = current = heading
        labels.append(label)
    rows = Rows(tuple(labels), headings, pitch=pitch)
    return replace(rows, pitch=min(pitch, 16)) if len(headings) > 3 else rows


def _title(results: Results, readout: Readout, shown: list[Effect]) -> str:
    one = len(results.contrast.effects) == 1
    if len(readout.sides) == 1:
        clear = sum(effect.linear_units.direction != 0 for effect in shown)
        if len(shown) == 1:
            return f"The direction of the linear effect is {'clear' if clear else 'not settled'}"
        if clear == len(shown):
            return "The direction of every linear effect shown is clear"
        return f"The direction is clear for {clear or 'none'} of these {len(shown)} linear effects"
    return {
        "same": f"Both models find the same effect{'' if one else 's'}",
        "similar": f"Both models find {'a similar effect' if one else 'similar effects'}",
        "direction": f"The models agree on the direction of {'the' if one else 'every'} effect",
        "clear direction": "The models agree on the direction of every clear effect",
        None: f"The models differ on the direction of {'the' if one else 'at least one'} effect",
    }[agreement(results.contrast.effects)]
