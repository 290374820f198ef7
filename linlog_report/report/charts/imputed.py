"""Each incomplete variable's imputed values beside its observed ones."""

import numpy as np
from numpy.typing import ArrayLike

from linlog_report.chart import Axis, Chart, Mark, Panel, Points, Rows, Segments
from linlog_report.names import listing, plural, sentences
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.missing_values import Imputation, ImputedColumn

_MOST_PANELS, _MOST_LEVELS = 6, 8


def imputed_figure(results: Results, imputation: Imputation) -> Figure:
    shown = imputation.columns[:_MOST_PANELS]
    panels = tuple(_category(column) if column.level_labels else _number(results, column) for column in shown)
    caption = ["They need not agree: rows with a gap may differ from the rest in their other values."]
    if any(not column.level_labels for column in shown):
        caption.append("A number has its median, with lines over the middle 50% and 90%.")
    if any(len(column.level_labels) > _MOST_LEVELS for column in shown):
        caption.append(f"A category shows its {_MOST_LEVELS} commonest levels.")
    if len(shown) < len(imputation.columns):
        caption.append(f"These are the {len(shown)} variables with most gaps.")
    return Figure(
        name="imputed",
        title="Imputed values beside observed ones.",
        caption=sentences(*caption),
        alt=f"The distribution of observed and of imputed values, for {listing(column.label for column in shown)}.",
        chart=Chart(panels),
    )


def _title(column: ImputedColumn) -> str:
    return f"{column.label}: {plural(column.gaps, 'gap')}"


def _points(observed: tuple[ArrayLike, ArrayLike], imputed: tuple[ArrayLike, ArrayLike]) -> tuple[Mark, Mark]:
    return (
        Points(*observed, "observed", "Observed", role="estimate"),
        Points(*imputed, "observed", "Imputed", role="estimate", hollow=True),
    )


def _number(results: Results, column: ImputedColumn) -> Panel:
    origin = next((one.origin for one in results.variables if one.name == column.column), None)
    lowest, low, median, high, highest = np.array([column.observed, column.imputed]).T
    y = np.arange(2)
    marks = (
        Segments(lowest, y, highest, y, "guide"),
        Segments(low, y, high, y, "observed", role="strong"),
        *_points((median[:1], y[:1]), (median[1:], y[1:])),
    )
    return Panel(Axis(origin=origin), Rows(("Observed", "Imputed")), marks, title=_title(column))


def _category(column: ImputedColumn) -> Panel:
    observed, imputed = np.array(column.observed), np.array(column.imputed)
    levels = np.sort(np.argsort(-observed, kind="stable")[:_MOST_LEVELS])
    y = np.arange(len(levels))
    marks = _points((observed[levels], y - 0.15), (imputed[levels], y + 0.15))
    rows = Rows(tuple(column.level_labels[code] for code in levels))
    return Panel(Axis("Share", percent=True, include=(0,)), rows, marks, title=_title(column))
