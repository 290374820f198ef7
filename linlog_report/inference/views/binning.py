"""Means within bins or groups, under counts and sampling weights."""

from functools import cached_property

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.inference.averages import interval
from linlog_report.models.estimates import critical_value
from linlog_report.results.data import Outcome, Variable, scale_limits
from linlog_report.results.models import Band
from linlog_report.results.views import Bins
from linlog_report.table import Array

MOST_POINTS = 2_000  # past this, points become bins
_FEWEST_IN_A_BIN = 15
_TAIL, _LONGEST_TAIL = 0.025, 1.5  # a share of the cases; a multiple of the range between the tails
_ROUNDING = 1e-9  # of the range: closer values differ only by rounding error, and share a bin


class Grouping:
    """Rows dealt into the groups that `member` numbers from 0. Groups that nobody is in are left out."""

    def __init__(self, member: Array, count: Array, weight: Array | None) -> None:
        self._member, self._weight = member, weight
        self._weighted_count = count if weight is None else count * weight
        sizes = np.bincount(member, count)
        self.present = np.flatnonzero(sizes)
        self.n = sizes[self.present]
        self._total = self.n if weight is None else self._sum(self._weighted_count)

    def mean(self, values: Array) -> Array:
        means: Array = self._sum(self._weighted_count * values) / self._total
        return means

    def mean_and_variance(self, values: Array) -> tuple[Array, Array]:
        centred = values - values[0]  # a large common part would swamp the squares
        mean = self.mean(centred)
        return mean + values[0], np.maximum(self.mean(centred * centred) - mean**2, 0)

    def variance_of_mean(self, variance: Array) -> Array:
        """Where each case's value is independent, with this variance."""
        scaled = (
            self._weighted_count * variance if self._weight is None else self._weighted_count * self._weight * variance
        )
        variances: Array = self._sum(scaled) / self._total**2
        return variances

    def observed(self, values: Array, confidence: float, limits: tuple[float, float] | None) -> Band:
        """Means with intervals: Student's or, between `limits`, Wilson's, narrowed for values short of the limits."""
        mean, variance = self.mean_and_variance(values)
        if limits is None:
            df = np.where(self._effective > 1.5, self._effective - 1, np.nan)
            return interval(mean, np.array([critical_value(confidence, d) for d in df]) * np.sqrt(variance / df))
        bottom, width = limits[0], limits[1] - limits[0]
        share = np.clip((mean - bottom) / width, 0, 1)
        greatest = share * (1 - share)
        dispersion = np.where(variance > 1e-12, variance / width**2 / np.maximum(greatest, 1e-300), 1)
        shrinkage = critical_value(confidence) ** 2 * np.minimum(dispersion, 1) / self._effective
        centre = (share + shrinkage / 2) / (1 + shrinkage)
        reach = np.sqrt(shrinkage * greatest + shrinkage**2 / 4) / (1 + shrinkage)
        return Band(mean, bottom + width * (centre - reach), bottom + width * (centre + reach))

    @cached_property
    def _effective(self) -> Array:
        """Kish's number of equally weighted cases that would be as precise."""
        return self.n if self._weight is None else 1 / self.variance_of_mean(np.ones(1))

    def _sum(self, values: Array) -> Array:
        return np.bincount(self._member, values)[self.present]


def quantiles(values: Array, weights: Array, shares: Array) -> Array:
    """For each share, the lowest value with at least that share of the weights at or below it."""
    order = np.argsort(values)
    below = np.cumsum(weights[order])
    found: Array = values[order[np.searchsorted(below, shares * below[-1] * (1 - 1e-12))]]
    return found


def has_long_tail(variable: Variable, sample: Sample) -> bool:
    """Whether a number is better seen on a log axis: it is positive, spans a factor of ten, and crowds at its foot."""
    if variable.minimum <= 0 or variable.origin:
        return False
    low, middle, high = quantiles(sample.values[variable.name], sample.weights, np.array([_TAIL, 0.5, 1 - _TAIL]))
    return bool(high > 10 * low and high - middle > 4 * (middle - low))


def spaced(values: Array, weights: Array, extremes: tuple[float, float], steps: int, log: bool) -> Array:
    """Even steps across an axis, in the values or in their logarithms."""
    if not log:
        return np.linspace(*_window(values, weights, extremes), steps)
    logs = np.log(extremes)
    ends = np.array(_window(np.log(values), weights, (logs[0], logs[1])))
    low, high = np.where(ends == logs, extremes, np.exp(ends))
    return np.geomspace(low, high, steps)


def _window(values: Array, weights: Array, extremes: tuple[float, float]) -> tuple[float, float]:
    """The range for an axis: out to the `extremes`, except where a long thin tail would squash everyone else."""
    low, high = quantiles(values, weights, np.array([_TAIL, 1 - _TAIL]))
    if (core := high - low) <= 0:
        return extremes
    return (
        extremes[0] if low - extremes[0] <= _LONGEST_TAIL * core else float(low - core / 4),
        extremes[1] if extremes[1] - high <= _LONGEST_TAIL * core else float(high + core / 4),
    )


def equal_count_edges(values: Array, weights: Array, bins: int) -> Array:
    """The upper edges of all bins but the last. Ties stay together, so there may be fewer."""
    edges: Array = np.unique(quantiles(values, weights, np.arange(1, bins) / bins)) + _ROUNDING * np.ptp(values)
    return edges


def display_edges(values: Array, weights: Array, bins: int, outcome: Outcome) -> Array:
    """For one row a case. Few cases get bins of equal count; many get equal widths, which show the tails."""
    if len(values) <= MOST_POINTS:
        bins = min(bins, 10, max(len(values) // _FEWEST_IN_A_BIN, 3))
        # Ties can leave a bin with a row or two, whose rate would be all noise.
        return _merged(equal_count_edges(values, weights, bins), values, min(len(values) / bins, _FEWEST_IN_A_BIN) / 3)
    low, high = quantiles(values, np.ones(len(values)), np.array([0.001, 0.999]))
    edges = np.linspace(low, high, bins + 1)[1:-1] + _ROUNDING * np.ptp(values)
    if np.bincount(np.searchsorted(edges, values)).max() > 0.8 * len(values):  # one bin would hide nearly everyone
        edges = np.union1d(edges, equal_count_edges(values, weights, 4))
    # A rare event needs many cases before its rate says anything.
    return _merged(edges, values, max(_FEWEST_IN_A_BIN, min(1 / min(outcome.class_shares), len(values) / 20)))


def _merged(edges: Array, values: Array, fewest: float) -> Array:
    """Without the edges that would leave a bin fewer cases."""
    below = np.cumsum(np.bincount(np.searchsorted(edges, values), minlength=len(edges)))
    kept, last = [], 0
    for edge, n in zip(edges, below, strict=False):
        if min(n - last, len(values) - n) >= fewest:
            kept.append(edge)
            last = n
    return np.array(kept)


def binned(grouping: Grouping, x: Array, observed: Array, outcome: Outcome, confidence: float) -> Bins:
    return Bins(grouping.mean(x), grouping.n, grouping.observed(observed, confidence, scale_limits(outcome)))
