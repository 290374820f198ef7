"""Fitting a logistic family by maximum likelihood, or by Firth's penalised likelihood."""

from typing import Any

import numpy as np
from statsmodels.discrete import discrete_model

from linlog_report.design.sample import Sample
from linlog_report.models.fit import Fit, inverse
from linlog_report.models.likelihood import Likelihood, Point
from linlog_report.models.logistic_families import LogisticFamily, Logit
from linlog_report.models.optimiser import maximise
from linlog_report.table import Array

_PILOT_ROWS = 20_000
# Small enough to move no estimate that the rows determine, large enough to keep the others finite.
RIDGE = 1e-6


def fit_logistic(
    sample: Sample, family: LogisticFamily, firth: bool = False, start: Array | None = None
) -> Fit[LogisticFamily]:
    """With errors from the information. Under separation the maximum-likelihood numbers mean nothing: ask first."""
    likelihood = Likelihood(family, sample, firth)
    covariance = None
    if start is None:
        start, covariance = _pilot(likelihood)
    in_statsmodels = isinstance(family, Logit) and not firth
    peak = maximise(likelihood, start, covariance=covariance, tolerance=1e-9 if in_statsmodels else 1e-14)
    peak = likelihood(peak.params, with_information=True) if peak.information is None else peak
    peak = _finish_in_statsmodels(likelihood, peak) if in_statsmodels else peak
    assert peak.information is not None
    bread = inverse(peak.information)
    return Fit(family, peak.params, bread, bread, log_likelihood=peak.log_likelihood, firth=firth)


def may_be_separated(fit: Fit[LogisticFamily], sample: Sample) -> bool:
    """A climb to infinity ends where some direction holds next to no information. A finite peak rarely does."""
    return not np.linalg.eigvalsh(fit.bread)[-1] * sample.total_mass < 1e6


def _pilot(likelihood: Likelihood) -> tuple[Array, Array | None]:
    """Where to start, and the covariance to expect: for many rows, from a fit to a few of them."""
    sample = likelihood.sample
    stride = len(sample) // max(_PILOT_ROWS, 100 * sample.width)
    if stride < 3:
        return likelihood.null, None
    few = sample.take(np.arange(0, len(sample), stride))
    if np.bincount(few.classes, minlength=len(likelihood.shares)).min() < 5 * sample.width:
        return likelihood.null, None
    pilot = Likelihood(likelihood.family, few, ridge=1e-4)
    peak = pilot(maximise(pilot, pilot.null, tolerance=1e-2).params, with_information=True)
    assert peak.information is not None
    return peak.params, inverse(peak.information * sample.total_mass / few.total_mass)


class _WeightedLogit(discrete_model.Logit):  # type: ignore[misc]
    """statsmodels' Logit ignores counts and weights, and copies the design; this one sums over blocks of rows."""

    def __init__(self, likelihood: Likelihood, start: Point) -> None:
        sample = likelihood.sample
        super().__init__(sample.classes[:2], sample.basis[:, :2].T, hasconst=True, check_rank=False)
        self._likelihood, self._last = likelihood, start

    def at(self, params: Array) -> Point:
        if np.abs(params - self._last.params).max() > 1e-13:
            self._last = self._likelihood(params, with_information=True)
        return self._last

    def loglike(self, params: Array) -> float:
        return self.at(params).value

    def score(self, params: Array) -> Array:
        return self.at(params).gradient

    def hessian(self, params: Array) -> Any:
        return np.negative(self.at(params).information)  # type: ignore[arg-type]


def _finish_in_statsmodels(likelihood: Likelihood, near: Point) -> Point:
    model = _WeightedLogit(likelihood, near)
    quietly = {"disp": False, "callback": id, "warn_convergence": False}
    try:
        # One Newton step from this close reaches the last digit.
        peak = model.at(model.fit(near.params, method="newton", maxiter=1, skip_hessian=True, **quietly).params)
    except np.linalg.LinAlgError:
        return near  # separated
    return peak if peak.value >= near.value - 1e-9 * (1 + abs(near.value)) else near
