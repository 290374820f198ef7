"""Residuals and influence, from one row a person."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from linlog_report.assessment.study import Study
from linlog_report.assessment.views.binning import Grouping, equal_count_edges
from linlog_report.assessment.views.points import evenly
from linlog_report.design.sample import Sample
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit, critical_value
from linlog_report.models.influence import LEVERAGE_ONE, Influence, deletion_factor, row_influence
from linlog_report.results.models import Side
from linlog_report.results.views import BinnedResiduals, Pull
from linlog_report.table import Array

_MOST_BINS = 30
_EXTREMES, _SPREAD = 100, 500  # points kept at an end of a ranking, and from all along it


def binned_residuals(study: Study, people: Sample) -> dict[Side, BinnedResiduals]:
    linear = study.linear_units
    found: dict[Side, BinnedResiduals] = {
        "linear": _binned(study, people, linear.mean(people.basis), linear.family.targets(people, slice(None)))
    }
    if fit := study.logistic:
        scale, chances = fit.family.scale, fit.family.probabilities(*fit.family.at(fit.params, people.basis))
        mean = scale @ chances
        variance = np.maximum(scale**2 @ chances - mean**2, 0)
        found["logistic"] = _binned(study, people, mean, scale[:, people.classes], variance)
    return found


def _binned(
    study: Study, people: Sample, fitted: Array, observed: Array, variance: Array | None = None
) -> BinnedResiduals:
    """About √n bins of equal count, as Gelman and Hill advise."""
    pooled, mass = fitted.ravel(), np.tile(people.mass, len(fitted))
    edges = equal_count_edges(pooled, mass, min(math.isqrt(len(people)), _MOST_BINS))
    grouping = Grouping(np.searchsorted(edges, pooled), np.ones(len(mass)), mass)
    critical = critical_value(study.spec.confidence)
    reach = None if variance is None else critical * np.sqrt(grouping.variance_of_mean(variance.ravel()))
    return BinnedResiduals(grouping.mean(pooled), grouping.mean(observed.ravel() - pooled), reach)


def influences(study: Study, people: Sample) -> dict[Side, Influence]:
    """Each person's influence on the fit to everyone, even where `people` is a sample."""
    whole = study.sample
    standing_in = replace(
        people,
        count=people.count * whole.people / people.people,
        weight=None if whole.weight is None else people.weight,
    )
    fits: dict[Side, Fit[Family] | None] = {
        "linear": None if study.linear.exact else study.linear_units,
        "logistic": study.logistic,
    }
    return {side: row_influence(fit, standing_in) for side, fit in fits.items() if fit}


def pull(influence: Influence, people: Sample) -> Pull:
    known = np.flatnonzero(np.isfinite(influence.cooks_distance))
    ranked = known[np.argsort(-influence.cooks_distance[known], kind="stable")]
    highest_leverage = np.argsort(-influence.leverage[ranked], kind="stable")[:_EXTREMES]
    kept = ranked[np.union1d(_thinned(len(ranked)), highest_leverage)]
    return Pull(influence.leverage[kept], influence.cooks_distance[kept], people.row_numbers[kept])


def normal_quantiles(study: Study, people: Sample, influence: Influence | None) -> tuple[Array, Array] | None:
    """None for an exact fit, and for a nominal outcome, which has no one residual a row."""
    if influence is None or study.outcome.kind == "nominal":
        return None
    fit, whole = study.linear_units, study.sample
    sigma = math.sqrt(fit.sse / max(whole.people - whole.width, 1))
    studentised = (people.y - fit.mean(people.basis)[0]) * deletion_factor(influence.leverage, 0.5) / sigma
    known = np.flatnonzero(influence.leverage <= LEVERAGE_ONE)
    order = known[np.argsort(studentised[known])]
    mass, kept = people.mass[order], _thinned(len(order))
    return ndtri((np.cumsum(mass) - mass / 2) / mass.sum())[kept], studentised[order][kept]


def _thinned(size: int) -> Array:
    """Positions in a ranking: all those near its ends, and a spread between."""
    ends = np.arange(min(size, _EXTREMES))
    return np.unique(np.concatenate([ends, evenly(size, _SPREAD), size - 1 - ends]))
