"""Axes, marks and phrases that several figures share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from linlog_report import formatting
from linlog_report.chart import Axis, Chart, Ink, Mark, Panel, Points, Segments
from linlog_report.names import quoted
from linlog_report.report import phrases
from linlog_report.results import Results
from linlog_report.results.data import Variable
from linlog_report.results.models import TermTest
from linlog_report.results.views import Overview

NAMES = {"linear": "Linear", "logistic": "Logistic", "tree": "Tree"}
_NEAR_AN_END = 0.4


def name(label: str) -> str:
    """For the middle of a sentence, where a label that is itself a phrase needs quotes."""
    label = phrases.without_unit(label)
    return quoted(label) if len(label.split()) > 3 else label


def rows_behind(results: Results, n: float) -> str:
    """`all 189 rows`, or `a seeded sample of 2,000 rows`."""
    return f"{'all' if n >= results.data.n else 'a seeded sample of'} {phrases.how_many(results, n)}"


def panel_note(results: Results) -> str:
    """For a figure of the linear fit's residuals."""
    if not results.within:
        return ""
    return f"Here the residuals still hold each {results.recipe.within}’s own level, which the slopes do not rest on."


def sample_note(results: Results, n: float, subject: str = "The figure shows") -> str:
    return "" if n >= results.data.n else f"{subject} {rows_behind(results, n)}."


def raw_intervals(results: Results) -> str:
    """Names the intervals of observed rates and means, which treat rows as independent."""
    return f"{phrases.confidence(results)} intervals" + (" that ignore the clusters" if results.data.clusters else "")


def p_values(results: Results, linear: TermTest | None, logistic: TermTest | None) -> list[str]:
    """`p = 0.03 (linear)`, for each test that has a result."""
    return [
        f"{phrases.style_of(results).p_is(test.p_value)} ({side})"
        for side, test in (("linear", linear), ("logistic", logistic))
        if test and np.isfinite(test.p_value)
    ]


def near_end(probabilities: ArrayLike) -> int | None:
    """The end of the scale, 0 or 1, by which a rare or a very common event's whole story lies.

    A scale from 0% to 100% would flatten it.
    """
    values = np.asarray(probabilities)
    if np.nanmax(values) <= _NEAR_AN_END:
        return 0
    return 1 if np.nanmin(values) >= 1 - _NEAR_AN_END else None


def variable_axis(variable: Variable, log: bool = False) -> Axis:
    return Axis(f"{variable.label} (log scale)" if log else variable.label, log=log, origin=variable.origin)


def has_sole_number(results: Results) -> bool:
    return isinstance(results.views.main, Overview) and results.views.main.along == "predictor"


def level_name(variable: Variable, code: int) -> str:
    """A level such as `2` or `no` means nothing without its variable's name."""
    label = variable.level_labels[code]
    vague = any(len(text) < 2 or text.isdigit() or text.casefold() in ("no", "false") for text in variable.level_labels)
    return f"{variable.label}: {label}" if vague else label


def prediction_text(axis: Axis, value: float) -> str:
    if axis.percent:
        return formatting.percent(value, 1 if value < 0.1 else 0)
    return formatting.significant(value)


def across(y: ArrayLike, estimate: ArrayLike, low: ArrayLike, high: ArrayLike, ink: Ink, key: str) -> tuple[Mark, Mark]:
    """Estimates with level intervals, for named rows."""
    return Segments(low, y, high, y, ink, key), Points(estimate, y, ink, key, role="estimate")


def lettered(panels: Iterable[Panel]) -> tuple[Panel, ...]:
    return tuple(
        replace(panel, title=f"({letter}) {panel.title}") for letter, panel in zip("abcd", panels, strict=False)
    )


def small_multiples(panels: Sequence[Panel], columns: int | None = None) -> Chart:
    """Panels on one vertical scale."""
    columns = columns or {3: 3, 5: 3, 6: 3, 7: 4, 8: 4}.get(len(panels), 2)
    return Chart(tuple(panels), columns, 135 if len(panels) <= columns else 100, shared_y=True)
