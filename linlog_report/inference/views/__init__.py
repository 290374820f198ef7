"""Small summaries of the rows, for figures to draw."""

import numpy as np

from linlog_report.inference.cross_validation import HeldOut
from linlog_report.inference.resampling import one_row_each
from linlog_report.inference.study import Study
from linlog_report.inference.views import diagnostics
from linlog_report.inference.views.binning import MOST_POINTS
from linlog_report.inference.views.curves import predictor_curves
from linlog_report.inference.views.groups import groups
from linlog_report.inference.views.held_out import held_out_views
from linlog_report.inference.views.overview import median_gap, overview
from linlog_report.inference.views.regions import regions
from linlog_report.names import find
from linlog_report.results.compared import Contrast
from linlog_report.results.views import Cloud, Views

_SPLINE_TAIL = 0.01  # left out at each end, where a spline rests on next to no rows


def summarise(study: Study, held_out: HeldOut | None, contrast: Contrast, splined: Study | None = None) -> Views:
    """`splined` is the study with a spline in place of a straight exposure."""
    # With one row a case, in a fixed order, counted rows give the same figures as repeated ones.
    cases = held_out.sample if held_out and not study.sample.imputed else one_row_each(study.working)
    # Points are drawn without replacement, in proportion to sampling weight.
    waits = np.random.default_rng(study.spec.seed).exponential(size=len(cases)) / cases.weights
    points = cases.take(np.sort(np.argsort(waits)[:MOST_POINTS]))
    fit, variables = study.linear_units, list(study.sample.layout.variables)
    values = {name: points.values[name] for name in variables if len(variables) <= 2}
    influences = diagnostics.influences(study, cases)
    exposure = find(study.spec.exposure, variables) if study.spec.exposure else None
    own = [effect for effect in contrast.effects if effect.variable.name == exposure]
    its_cases = one_row_each(splined.working) if splined else cases
    dose_response = predictor_curves(splined or study, its_cases, points, own, trim=_SPLINE_TAIL if splined else 0)
    return Views(
        cloud=Cloud(values, points.classes, fit.family.targets(points, slice(None)), fit.mean(points.basis)),
        n=cases.n,
        main=groups(study) or overview(study, cases, points),
        median_gap=median_gap(study, cases),
        curves=predictor_curves(study, cases, points, () if exposure and len(variables) > 1 else contrast.effects),
        dose_response=dose_response[0] if dose_response else None,
        splined=splined is not None,
        held_out=held_out_views(study, held_out) if held_out else None,
        regions=regions(study, cases, with_tree=held_out is not None),
        residuals=diagnostics.binned_residuals(study, cases),
        quantiles=diagnostics.normal_quantiles(study, cases, influences.get("linear")),
        influence=diagnostics.influence_points(study, cases, influences),
    )
