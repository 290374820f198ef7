"""Residuals and influence, from one row a case."""

import math

import numpy as np
from scipy.special import ndtri

from linlog_report.blocks import over_rows
from linlog_report.design.sample import Sample
from linlog_report.inference.resampling import evenly
from linlog_report.inference.study import Study
from linlog_report.inference.views.binning import Grouping, equal_count_edges
from linlog_report.models.estimates import critical_value
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.influence import LEVERAGE_ONE, Influence, deletion_factor, row_influence
from linlog_report.results.models import Side
from linlog_report.results.views import BinnedResiduals, InfluencePoints
from linlog_report.table import Array

_MOST_BINS = 30
_SHORTLIST = 1_000
_EXTREMES, _SPREAD = 100, 300  # points kept at an end of a ranking, and from all along it


def binned_residuals(study: Study, cases: Sample) -> dict[Side, BinnedResiduals]:
    linear = study.linear_units
    found: dict[Side, BinnedResiduals] = {
        "linear": _binned(study, cases, linear.mean(cases.basis), linear.family.targets(cases, slice(None)))
    }
    if fit := study.logistic:
        scale, chances = fit.family.scale, fit.family.probabilities(*fit.family.at(fit.params, cases.basis))
        mean = scale @ chances
        variance = np.maximum(scale**2 @ chances - mean**2, 0)
        found["logistic"] = _binned(study, cases, mean, scale[:, cases.classes], variance)
    return found


def _binned(
    study: Study, cases: Sample, fitted: Array, observed: Array, variance: Array | None = None
) -> BinnedResiduals:
    """About √n bins of equal count, as Gelman and Hill advise."""
    pooled, weights = fitted.ravel(), np.tile(cases.weights, len(fitted))
    edges = equal_count_edges(pooled, weights, min(math.isqrt(len(cases)), _MOST_BINS))
    grouping = Grouping(np.searchsorted(edges, pooled), np.ones(len(weights)), weights)
    critical = critical_value(study.spec.confidence)
    reach = None if variance is None else critical * np.sqrt(grouping.variance_of_mean(variance.ravel()))
    return BinnedResiduals(grouping.mean(pooled), grouping.mean(observed.ravel() - pooled), reach)


def influences(study: Study, cases: Sample) -> dict[Side, Influence]:
    """Each case's influence on the fit to everyone, even where `cases` is a sample."""
    whole = study.sample
    standing_in = cases.counted(cases.count * whole.n / cases.n)
    if whole.sampling_weights is None:
        standing_in = standing_in.weighted(None)
    fits: dict[Side, Fit[Family] | None] = {
        "linear": None if study.linear_units.exact else study.linear_units,
        "logistic": study.logistic,
    }
    return {side: row_influence(fit, standing_in) for side, fit in fits.items() if fit}


def shortlist(study: Study) -> Array:
    """The rows worth measuring exactly. A random sample would miss the one mistyped value in a million."""
    sample, linear, logistic = study.sample, study.linear_units, study.logistic

    def roughly(rows: slice) -> Array:
        basis, weight = sample.basis[:, rows], 1 if sample.sampling_weights is None else sample.sampling_weights[rows]
        hat = np.einsum("pr,pr->r", basis, basis) * weight / sample.total_weight  # as the basis is orthonormal
        gaps = [linear.family.targets(sample, rows) - linear.mean(basis)]
        if logistic:
            gaps.append(logistic.family.scale[:, sample.classes[rows]] - logistic.mean(basis))
        cooks_factor = hat * weight * deletion_factor(hat, 2)
        return np.stack([hat, *((gap * gap).sum(axis=0) * cooks_factor for gap in gaps)])

    measures = np.hstack(over_rows(roughly, len(sample), sample.n_columns))
    return np.unique(np.argpartition(measures, -_SHORTLIST, axis=1)[:, -_SHORTLIST:])


def influence_points(study: Study, cases: Sample, among_cases: dict[Side, Influence]) -> dict[Side, InfluencePoints]:
    """Where `cases` is a sample, the most influential rows of the whole table join it."""
    if not len(study.sample) > len(study.working) > _SHORTLIST:
        return {side: _points(one.leverage, one.cooks_distance, cases.row_numbers) for side, one in among_cases.items()}
    extremes = study.sample.take(shortlist(study))
    others = ~np.isin(cases.row_numbers, extremes.row_numbers)
    return {
        side: _points(
            np.append(one.leverage, among_cases[side].leverage[others]),
            np.append(one.cooks_distance, among_cases[side].cooks_distance[others]),
            np.append(extremes.row_numbers, cases.row_numbers[others]),
        )
        for side, one in influences(study, extremes).items()
    }


def _points(leverage: Array, distance: Array, row_numbers: Array) -> InfluencePoints:
    known = np.flatnonzero(np.isfinite(distance))
    # Of identical rows the first comes first, as it does in the table of checks.
    ranked = known[np.lexsort((row_numbers[known], -distance[known].round(12)))]
    highest_leverage = np.argsort(-leverage[ranked], kind="stable")[:_EXTREMES]
    kept = ranked[np.union1d(_thinned(len(ranked)), highest_leverage)]
    return InfluencePoints(leverage[kept], distance[kept], row_numbers[kept])


def normal_quantiles(study: Study, cases: Sample, influence: Influence | None) -> tuple[Array, Array] | None:
    """None for an exact fit, and for a nominal outcome, which has no one residual a row."""
    if influence is None or study.outcome.kind == "nominal":
        return None
    fit, whole = study.linear_units, study.sample
    sigma = math.sqrt(fit.sse / max(whole.n - whole.n_columns, 1))
    studentised = (cases.y - fit.mean(cases.basis)[0]) * deletion_factor(influence.leverage, 0.5) / sigma
    known = np.flatnonzero(influence.leverage <= LEVERAGE_ONE)
    order = known[np.argsort(studentised[known])]
    weights, kept = cases.weights[order], _thinned(len(order))
    return ndtri((np.cumsum(weights) - weights / 2) / weights.sum())[kept], studentised[order][kept]


def _thinned(size: int) -> Array:
    """Positions in a ranking: all those near its ends, and a spread between."""
    ends = np.arange(min(size, _EXTREMES))
    return np.unique(np.concatenate([ends, evenly(size, _SPREAD), size - 1 - ends]))
