"""The decision regions of both models and the tree, over the plane of two predictors."""

import math
from dataclasses import replace
from typing import Literal

from linlog_report import formatting
from linlog_report.chart import Axis, Chart, Ink, Panel, Points, Region, Shade
from linlog_report.names import sentences
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.charts.outcome_axis import outcome_axis
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.data import Variable
from linlog_report.results.views import Regions
from linlog_report.table import Array

_MODELS: tuple[Literal["linear", "logistic", "tree"], ...] = ("linear", "logistic", "tree")
_MOST_POINTS = 600  # more would hide the regions; several classes have bolder markers, and half as many


def figure(results: Results) -> Figure | None:
    regions, outcome, folds = results.views.regions, results.outcome, results.contrast.cross_validation
    if regions is None:
        return None
    first, second = results.variables
    if outcome.two_classes:  # only the event is tinted, in each model's colour, and the rarer class is on top
        order = sorted((0, 1), key=lambda code: -outcome.class_counts[code])
        rows = _rows_by_class(results, _MOST_POINTS)
        points = [replace(rows[k], key=formatting.class_name(outcome, k), hollow=k == 0) for k in order]
        tints: dict[Ink, dict[int, Ink]] = {model: {1: model} for model in _MODELS}
        tint = f"In the tinted area a model predicts {formatting.class_name(outcome, 1)}."
    else:
        inks: dict[int, Ink] = {k: Shade(k, len(outcome.classes), "distinct") for k in range(len(outcome.classes))}
        rows = _rows_by_class(results, _MOST_POINTS // 2)
        points = [replace(rows[k], ink=ink, key=outcome.class_labels[k]) for k, ink in inks.items()]
        tints = dict.fromkeys(_MODELS, inks)
        tint = f"Each tint is where a model predicts the class of {parts.name(outcome.label)} that has that colour."
    panels, axes = [], (_axis(first, regions.x), _axis(second, regions.y))
    for model in _MODELS:
        if model in regions.leads:
            score = f": {formatting.percent(folds.scores[model].accuracy)} correct" if folds else ""
            areas = [Region(regions.x, regions.y, regions.leads[model][k], ink) for k, ink in tints[model].items()]
            panels.append(Panel(*axes, (*areas, *points), title=parts.NAMES[model] + score, title_ink=model))
    title = _title(results, regions)
    caption = sentences(
        tint, "Accuracy is on held-out rows." if folds else "", parts.sample_note(results, points[0].among, "Dots are")
    )
    alt = f"Predicted classes over {first.label} and {second.label}. {title}. {'; '.join(p.title for p in panels)}."
    return Figure("regions", title, caption, alt, Chart(tuple(panels), 3, 135 if len(panels) == 3 else 170, True))


def _axis(variable: Variable, grid: Array) -> Axis:
    return replace(parts.variable_axis(variable), limits=(grid[0], grid[-1]) if grid[0] < variable.minimum else None)


def _rows_by_class(results: Results, most: int) -> list[Points]:
    cloud = results.views.cloud
    kept = slice(None, None, math.ceil(len(cloud) / most))
    classes, (x, y) = cloud.classes[kept], (cloud.values[variable.name][kept] for variable in results.variables)
    members = (classes == code for code in range(len(results.outcome.classes)))
    return [Points(x[member], y[member], "observed", among=len(x)) for member in members]


def _title(results: Results, regions: Regions) -> str:
    boundaries = outcome_axis(results).boundaries if phrases.straight(results) else ""
    if results.contrast.verdict == "nonlinear":
        if boundaries:
            return "No straight boundary can draw this pattern"
        return f"The tree draws a pattern that {'both models miss' if results.logistic else 'the linear model misses'}"
    models = [regions.leads[side] for side in phrases.fitted_models(results)]
    divided = all((leads > 0).any(axis=(1, 2)).sum() > 1 for leads in models)
    if boundaries and divided:
        return f"Linear and logistic each divide the rows with {boundaries}"
    return "Where each model predicts each class"
