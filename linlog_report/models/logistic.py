"""Fitting a logistic family by maximum likelihood, or by Firth's penalised likelihood."""

from dataclasses import replace

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.models.engine.likelihood import Likelihood, Point
from linlog_report.models.engine.optimiser import maximise
from linlog_report.models.fit import Fit
from linlog_report.models.least_squares import MOST_ROWS_FOR_STATSMODELS
from linlog_report.models.logistic_families import LogisticFamily, Logit, Multinomial
from linlog_report.models.separation import Separation, find_separation, has_empty_cell
from linlog_report.numerics import loading
from linlog_report.table import Array

_PILOT_ROWS = 20_000
_USUAL_STEPS = 14
_TOLERANCE, _NEARLY_THERE = 1e-14, 1e-9  # the step that is left, in standard errors and squared
_MOST_WORK_FOR_OTHER_MODELS = 5e7  # rows × parameters², for MNLogit and GLM
_MOST_WORK_FOR_TWO_STARTS = 3e6  # the same
_LEAST_INFORMATION = 1e-6  # a row
# Small enough to move no estimate that the rows determine, large enough to keep the others finite.
RIDGE = 1e-6


def fit_logistic(
    sample: Sample, family: LogisticFamily, firth: bool = False, start: Array | None = None
) -> Fit[LogisticFamily]:
    """With errors from the information. Without Firth's penalty, the sample must not be separated."""
    likelihood = Likelihood(family, sample, firth)
    point = _optimum(likelihood, start)
    if firth and start is None and len(sample) * len(point.params) ** 2 <= _MOST_WORK_FOR_TWO_STARTS:
        # With a long-tailed predictor the penalised likelihood can have a second peak, out towards separation.
        far_out = maximise(Likelihood(family, sample, ridge=1e-5), likelihood.null, tolerance=1e-2)
        other = _optimum(likelihood, far_out.params)
        point = other if other.value > point.value + 1e-6 else point
    return _fit_at(likelihood, point)


def fit_unless_separated(
    sample: Sample, family: LogisticFamily, start: Array | None = None, reported: bool = False
) -> Fit[LogisticFamily] | Separation:
    """The maximum-likelihood fit, or the reason why there is none. statsmodels fits a `reported` model, if it can.

    A search that soon nears an optimum with information in every direction proves that the optimum is finite, at no
    extra cost. Any other is put to the exact test.
    """
    if has_empty_cell(sample, family) and (separation := find_separation(sample, family)):
        return separation
    likelihood = Likelihood(family, sample)
    reported = reported and _suits_statsmodels(sample, family)
    point = _optimum(likelihood, start, _USUAL_STEPS, _NEARLY_THERE if reported else _TOLERANCE)
    assert point.information is not None
    is_near = point.gradient @ point.covariance @ point.gradient < 10 * _NEARLY_THERE
    is_informed = np.linalg.eigvalsh(point.information)[0] > _LEAST_INFORMATION * sample.total_weight
    if not (is_near and is_informed) and (separation := find_separation(sample, family)):
        return separation
    if reported and (fit := _by_statsmodels(likelihood, point.params)):
        return fit
    if is_near and is_informed and not reported:
        return _fit_at(likelihood, point)
    return fit_logistic(sample, family, start=point.params)


def _optimum(
    likelihood: Likelihood, start: Array | None, most_steps: int = 500, tolerance: float = _TOLERANCE
) -> Point:
    start, covariance = _pilot(likelihood) if start is None else (start, None)
    point = maximise(likelihood, start, covariance=covariance, tolerance=tolerance, most_steps=most_steps)
    return likelihood(point.params, with_information=True) if point.information is None else point


def _fit_at(likelihood: Likelihood, point: Point) -> Fit[LogisticFamily]:
    bread = point.covariance
    return Fit(
        likelihood.family, point.params, bread, bread, log_likelihood=point.log_likelihood, firth=likelihood.firth
    )


def _pilot(likelihood: Likelihood) -> tuple[Array, Array | None]:
    """Where to start, and the covariance to expect: for many rows, from a fit to a few of them."""
    sample = likelihood.sample
    stride = len(sample) // max(_PILOT_ROWS, 100 * sample.n_columns)
    if stride < 3:
        return likelihood.null, None
    few = replace(sample, values={}, completions=()).take(np.arange(0, len(sample), stride))
    if np.bincount(few.classes, minlength=likelihood.family.scale.shape[1]).min() < 5 * sample.n_columns:
        return likelihood.null, None
    pilot = Likelihood(likelihood.family, few, ridge=1e-4)
    peak = _optimum(pilot, pilot.null, tolerance=1e-2)
    return peak.params, peak.covariance * few.total_weight / sample.total_weight


def _suits_statsmodels(sample: Sample, family: LogisticFamily) -> bool:
    """Whether it has the model, and would be quick."""
    if not isinstance(family, Multinomial) or len(sample) > MOST_ROWS_FOR_STATSMODELS:
        return False
    is_plain = bool((sample.weights == 1).all())
    is_quick = len(sample) * (family.indices * sample.n_columns) ** 2 <= _MOST_WORK_FOR_OTHER_MODELS
    return (is_plain or is_quick) if isinstance(family, Logit) else (is_plain and is_quick)


def _by_statsmodels(likelihood: Likelihood, start: Array) -> Fit[LogisticFamily] | None:
    """Newton's method from a warm start. None where it fails."""
    family, sample = likelihood.family, likelihood.sample
    endog, exog, options = sample.classes, sample.basis.T, {}
    with loading():
        from statsmodels.discrete import discrete_model

    if (sample.weights == 1).all():
        plain = discrete_model.Logit if isinstance(family, Logit) else discrete_model.MNLogit
        model = plain(endog, exog, hasconst=True, check_rank=False)
    else:
        from statsmodels.genmod import families, generalized_linear_model

        model = generalized_linear_model.GLM(
            endog, exog, families.Binomial(), freq_weights=sample.weights, hasconst=True
        )
        options = {"max_start_irls": 0}
    try:
        # Its own callback warns of separation, which has been ruled out.
        result = model.fit(
            start_params=start, method="newton", tol=1e-6, maxiter=10, disp=False, callback=id, **options
        )
    except np.linalg.LinAlgError:
        return None
    params, covariance = result.params.ravel(order="F"), result.normalized_cov_params
    if covariance is None or not (np.isfinite(covariance).all() and np.isfinite(result.llf)):
        return None
    name = f"statsmodels {type(model).__name__}"
    return Fit(family, params, covariance, covariance, fitted_by=name, log_likelihood=float(result.llf))
