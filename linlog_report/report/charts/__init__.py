"""The report's figures, each with a title, caption and alt text that are true of the data.

A figure is a function from `Results` to a `Figure`, or to None where it does not apply. To add one, list it below.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from linlog_report.report import phrases
from linlog_report.report.charts import (
    calibration_plot,
    decision_regions,
    event_plot,
    exposure,
    fitted_line,
    forest_plot,
    group_plot,
    influence_plot,
    interactions,
    overview_plot,
    prediction_curves,
    residuals,
)
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.views import Groups

# For each kind of outcome: where all the predictors are categories, and where one is a number.
_BOTH_MODELS = {
    "binary": (group_plot.rates, event_plot.figure),
    "continuous": (group_plot.rates, event_plot.figure),
    "ordinal": (group_plot.stacked, overview_plot.average_score),
    "nominal": (group_plot.rates, overview_plot.each_class),
}


def _regions_lead(results: Results) -> bool:
    return results.contrast.verdict == "nonlinear" and results.views.regions is not None


def _both_models(results: Results) -> Figure:
    """The figure that sets both models against what was observed."""
    if _regions_lead(results) and (regions := decision_regions.figure(results)):
        return regions
    main, (by_group, along_an_axis) = results.views.main, _BOTH_MODELS[results.outcome.kind]
    return by_group(results, main) if isinstance(main, Groups) else along_an_axis(results, main)


def _overviews(results: Results) -> list[Figure]:
    """A number has one in its own units, and then one about its cut."""
    both, main = _both_models(results), results.views.main
    if results.outcome.cut is None:
        return [both]
    own_units = group_plot.means(results, main) if isinstance(main, Groups) else fitted_line.figure(results)
    title = f"For {phrases.event_name(results)}, {both.title[0].lower()}{both.title[1:]}"
    return [own_units, replace(both, name="cut", title=title)]


def _leading(results: Results) -> list[Figure]:
    """Those that could be the main figure, the best first."""
    own = exposure.figure(results)
    return [own, *_overviews(results)] if own else _overviews(results)


_FIGURES: dict[str, Callable[[Results], Sequence[Figure | None]]] = {
    "summary": lambda results: _leading(results)[:1],
    "estimates": lambda results: [forest_plot.figure(results)],
    "subgroups": lambda results: [interactions.forest(results), *interactions.plots(results)],
    "shape": lambda results: [prediction_curves.figure(results), *_leading(results)[1:2], residuals.figure(results)],
    "calibration": lambda results: [calibration_plot.figure(results)],
    "tree": lambda results: [] if _regions_lead(results) else [decision_regions.figure(results)],
    "influence": lambda results: [residuals.normal_quantiles(results), influence_plot.figure(results)],
}


def usual_figures(results: Results) -> list[Figure]:
    """Those of a full report, none of which needs the checks."""
    return [figure for home in _FIGURES for figure in figures_for(home, results)]


def figures_for(home: str, results: Results) -> tuple[Figure, ...]:
    return tuple(figure for figure in _FIGURES[home](results) if figure)
