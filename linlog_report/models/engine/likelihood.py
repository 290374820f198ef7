"""A logistic family's log-likelihood over all the rows, with Firth's penalty or a ridge if asked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linlog_report.blocks import over_rows, sum_over_rows
from linlog_report.design.sample import Sample
from linlog_report.models.fit import inverse, inverse_and_log_determinant
from linlog_report.models.logistic_families import LogisticFamily, Multinomial
from linlog_report.table import Array

_CERTAIN = 1e-25


@dataclass(frozen=True)
class Point:
    params: Array
    value: float  # what is maximised
    gradient: Array
    information: Array | None
    log_likelihood: float  # without any penalty
    inverted: Array | None = None  # the information's inverse, where the penalty needed it

    @cached_property
    def covariance(self) -> Array:
        """The inverse information, of a point that has any."""
        assert self.information is not None
        return inverse(self.information) if self.inverted is None else self.inverted


@dataclass(frozen=True)
class Likelihood:
    family: LogisticFamily
    sample: Sample
    firth: bool = False
    ridge: float = 0  # pulls towards the null model whatever the rows leave undetermined

    @cached_property
    def shares(self) -> Array:
        totals = np.bincount(self.sample.classes, self.sample.weights, minlength=self.family.scale.shape[1])
        totals = np.maximum(totals, 1e-3)  # a fold of whole clusters can lack a class
        shares: Array = totals / totals.sum()
        return shares

    @cached_property
    def null(self) -> Array:
        """The parameters of the model with no predictors."""
        local = self.family.null_local(self.shares)
        coefficients = np.zeros((self.family.indices, self.sample.n_columns))
        coefficients[:, 0] = local[: self.family.indices] / self.sample.to_basis[0, 0]
        return np.concatenate([coefficients.ravel(), local[self.family.indices :]])

    def __call__(self, params: Array, with_information: bool = False) -> Point:
        family, sample, weights = self.family, self.sample, self.sample.weights
        with_information |= self.firth

        def sums(rows: slice) -> tuple[float, Array, Array | float]:
            basis, weight = sample.basis[:, rows], weights[rows]
            values, residuals, curvature = family.derivatives(*family.at(params, basis), sample.classes[rows])
            information: Array | float = 0.0
            if with_information:
                information = family.information(*_informative(np.trace(curvature), curvature * weight, basis))
            return float(values @ weight), family.expand_and_sum(residuals * weight, basis), information

        log_likelihood, gradient, information = sum_over_rows(sums, len(sample), self._cells_a_row)
        value, inverted = log_likelihood, None
        if self.ridge:
            strength, away = self.ridge * sample.total_weight * self.shares.min(), params - self.null
            value, gradient = value - strength * (away @ away) / 2, gradient - strength * away
            information = information + strength * np.eye(len(params)) if with_information else information
        if self.firth:
            inverted, log_determinant = inverse_and_log_determinant(information)
            value += log_determinant / 2
            if np.isfinite(log_determinant):
                gradient = gradient + self._jeffreys_gradient(params, inverted)
        information = information if with_information else None
        return Point(params, float(value), gradient, information, float(log_likelihood), inverted)

    def safe_share(self, params: Array, step: Array) -> float:
        """How much of a step moves no row's log-odds by more than a few units, or by half their size.

        A row thrown far out holds so little information that the penalty, which would pull it back, is rounded away.
        """

        def largest(rows: slice) -> float:
            index, move = (self.family.at(values, self.sample.basis[:, rows])[0] for values in (params, step))
            return float((np.abs(move) / (4 + np.abs(index) / 2) * (self.sample.count[rows] > 0)).max())

        return 1 / max(1, *over_rows(largest, len(self.sample), self._cells_a_row))

    @property
    def _cells_a_row(self) -> int:
        return 2 * self.sample.n_columns + 3 * self.family.local**2

    def _jeffreys_gradient(self, params: Array, covariance: Array) -> Array:
        family, sample = self.family, self.sample
        assert isinstance(family, Multinomial)

        def sums(rows: slice) -> tuple[Array]:
            index, extras = family.at(params, sample.basis[:, rows])
            chance = family.probabilities(index, extras)
            variance = 2 * (chance[1:] * chance[:-1].cumsum(axis=0)).sum(axis=0)  # 1 − Σp², with no digits lost
            index, basis, weights = _informative(variance, index, sample.basis[:, rows], sample.weights[rows])
            slope = family.jeffreys_slope(index, family.local_covariance(covariance, basis))
            return (family.expand_and_sum(slope * weights, basis),)

        gradient: Array = sum_over_rows(sums, len(sample), self._cells_a_row + sample.n_columns)[0]
        return gradient


def _informative(variance: Array, *arrays: Array) -> tuple[Array, ...]:
    """Without the rows that are predicted with certainty, where that saves work: under separation, nearly all."""
    kept = variance > _CERTAIN
    return tuple(array[..., kept] for array in arrays) if 0 < np.count_nonzero(kept) < len(variance) / 2 else arrays
