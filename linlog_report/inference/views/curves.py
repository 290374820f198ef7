"""Average predictions along the numeric predictors with the clearest effects."""

from collections.abc import Sequence

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.inference.averages import Sweep, average_predictions, with_band
from linlog_report.inference.resampling import evenly
from linlog_report.inference.study import Study
from linlog_report.inference.views.binning import has_long_tail, quantiles, spaced
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.names import unique
from linlog_report.results.compared import Effect
from linlog_report.results.data import Variable, scale_limits
from linlog_report.results.views import PredictionCurve

_MOST_CURVES, _MOST_PANELS = 4, 8  # a nominal outcome takes a panel for each predictor and class
_MOST_AVERAGED, _FEWEST_AVERAGED = 10_000, 1_000
_EVEN_VALUES, _QUANTILES = 60, 9  # the first is shared among the curves


def predictor_curves(
    study: Study, cases: Sample, points: Sample, effects: Sequence[Effect], trim: float = 0
) -> tuple[PredictionCurve, ...]:
    """For the leading numbers among those that have these effects. `trim` is the share to leave out at each end."""
    outputs, confidence = len(study.outcome.outputs), study.spec.confidence
    # `cases` is sorted by class and then by its predictors, so evenly spaced rows are a stratified sample.
    rows = cases.take(evenly(len(cases), max(_MOST_AVERAGED // outputs**2, _FEWEST_AVERAGED)))
    fits: list[Fit[Family]] = [study.linear, *filter(None, [study.logistic])]
    if own_units := study.linear_units is not study.linear:
        fits.append(study.linear_units)
    variables = _leading_first(effects, own_units)[: min(_MOST_CURVES, max(_MOST_PANELS // outputs, 1))]
    curves = []
    for variable in variables:
        log, steps = has_long_tail(variable, cases), max(_EVEN_VALUES // len(variables), 21)
        values = cases.values[variable.name]
        low, high = quantiles(values, cases.weights, np.array([trim, 1 - trim]))
        ends = (low, high) if trim and low < high else (variable.minimum, variable.maximum)
        x = spaced(values, cases.weights, ends, steps, log)
        rug = np.sort(points.values[variable.name])
        rug = rug[(x[0] <= rug) & (rug <= x[-1])]
        x = np.union1d(x, rug[evenly(len(rug), _QUANTILES)])  # more where a skewed predictor's values crowd
        averages = [average_predictions(fit, rows, [Sweep(variable.name, tuple(x))]) for fit in fits]
        bands = [
            with_band(fit, means, confidence, scale_limits(study.outcome) if fit is study.logistic else None)
            for fit, means in zip(fits, averages, strict=True)
        ]
        units = bands[-1] if own_units else bands[0]
        logistic = bands[1] if study.logistic else None
        curves.append(PredictionCurve(variable, x, log, bands[0], units, logistic, np.unique(rug), rows.n))
    return tuple(curves)


def _leading_first(effects: Sequence[Effect], own_units: bool) -> list[Variable]:
    """Numbers whose slope varies, as its average can hide them; then by effect over standard error.

    Size alone would favour those that overlap most.
    """

    def rank(effect: Effect) -> tuple[bool, float, float]:
        found = effect.logistic if effect.logistic and not own_units else effect.linear_units
        clarity = float(np.nan_to_num(abs(found.statistic)))
        return bool(effect.further_terms), clarity, abs(found.estimate) * effect.variable.sd

    numeric = sorted((effect for effect in effects if effect.variable.kind == "number"), key=rank, reverse=True)
    return unique(effect.variable for effect in numeric)
