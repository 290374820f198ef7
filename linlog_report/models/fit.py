"""A fitted model of any family, and the delta method that turns a function of it into estimates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np
from scipy.linalg import lapack

from linlog_report.models.estimates import Estimates, Name
from linlog_report.models.family import Family
from linlog_report.models.linear_families import LinearFamily
from linlog_report.results.models import Estimate
from linlog_report.table import Array

F = TypeVar("F", bound=Family, covariant=True)
_LARGE = 100  # parameters


class DegreesOfFreedom(Protocol):
    """Those of the t and F distributions behind a fit's tests and intervals. Infinity stands for z and chi-square."""

    @property
    def of_predictions(self) -> float: ...

    def of_contrasts(self, gradients: Array) -> Array:
        """One for each row of gradients."""

    def of_joint_test(self, held: Array) -> tuple[float, float]:
        """The factor that turns the Wald chi-square for `held @ params` = 0 into F, and F's denominator df."""


@dataclass(frozen=True, slots=True)
class FixedDf:
    """The same for everything."""

    of_predictions: float = math.inf

    def of_contrasts(self, gradients: Array) -> Array:
        return np.full(len(gradients), self.of_predictions)

    def of_joint_test(self, held: Array) -> tuple[float, float]:
        return 1 / len(held), self.of_predictions


@dataclass(frozen=True)
class Fit(Generic[F]):
    """Parameters are on the sample's basis. A new fit has classical errors; `with_errors` gives it others."""

    family: F
    params: Array
    bread: Array  # the inverse information; for least squares, before it is multiplied by σ²
    covariance: Array
    degrees: DegreesOfFreedom = field(default_factory=FixedDf)
    errors: str = "classical"
    # Parameters × k. A contrast along these rests on a row of leverage 1, whose residual is 0: it has no robust error.
    unidentified: Array | None = None
    fitted_by: str = "linlog-report"
    log_likelihood: float = math.nan
    firth: bool = False
    sse: float = math.nan
    total_squares: float = math.nan  # of the linear targets about their means
    exact: bool = False

    @property
    def df(self) -> float:
        return self.degrees.of_predictions

    @cached_property
    def common_variance(self) -> float | None:
        """c, if the bread is c × I. So it is for least squares on the sample's own basis, which saves many products."""
        scale = float(self.bread[0, 0])
        return scale if np.abs(self.bread - scale * np.eye(len(self.bread))).max() < 1e-11 * scale else None

    def rounding_error(self, total_weight: float) -> float:
        """For least squares, a move in the fitted values that is too small to be anything else."""
        return 1e-13 * float(np.abs(self.params).max()) + 1e-9 * math.sqrt(self.total_squares / total_weight)

    def mean(self, basis: Array) -> Array:
        """Predictions, as outputs × rows."""
        return self.family.mean(*self.family.at(self.params, basis))

    def standard_errors(self, gradients: Array) -> Array:
        """By the delta method, one for each row of gradients; NaN where the data cannot give one."""
        lengths = np.abs(gradients).max(axis=1)
        unit = gradients / lengths[:, None]
        variance = np.einsum("ij,ij->i", unit @ self.covariance, unit)
        # A variance that is all rounding error, as for a group whose residuals are all 0, is no variance.
        # A logistic fit can have one truly vast variance, which says nothing of the others' rounding.
        sizes = np.diag(self.covariance)
        sizes = np.full_like(sizes, sizes.max()) if isinstance(self.family, LinearFamily) else sizes
        known = variance > 1e-13 * (unit**2 @ sizes)
        if self.unidentified is not None:
            reach = np.sqrt(np.einsum("ij,ij->i", unit @ self.bread, unit))
            known &= np.abs(unit @ self.unidentified).max(axis=1) < 1e-6 * reach
        errors: Array = np.where(known, np.sqrt(variance) * lengths, np.nan)
        return errors

    def delta_method(self, names: Sequence[Name], values: Array, gradients: Array) -> Estimates:
        """Functions of the parameters, given their values and gradients."""
        errors = self.standard_errors(gradients)
        known, df = np.isfinite(errors), np.full(len(errors), np.nan)
        if known.any():
            df[known] = self.degrees.of_contrasts(gradients[known])
        return Estimates(names, values, errors**2, df)

    def estimates(
        self, names: Sequence[Name], values: Array, gradients: Array, confidence: float
    ) -> tuple[Estimate, ...]:
        return self.delta_method(names, values, gradients).summarise(confidence)


def inverse(matrix: Array) -> Array:
    """Of a symmetric matrix that should be positive definite; a direction with no information gets a vast variance."""
    return _inverse(matrix, _cholesky_factor(matrix))


def inverse_and_log_determinant(matrix: Array) -> tuple[Array, float]:
    """The second is −∞ where the determinant is not positive."""
    factor = _cholesky_factor(matrix)
    if factor is None:
        sign, log_determinant = np.linalg.slogdet(matrix)  # which keeps more digits than tiny eigenvalues do
    else:
        sign, log_determinant = 1, 2 * np.log(np.diag(factor)).sum()
    return _inverse(matrix, factor), float(log_determinant) if sign > 0 else -math.inf


def _cholesky_factor(matrix: Array) -> Array | None:
    """Only where it pays: it is several times as quick for a large matrix, and sound where no pivot is tiny."""
    if len(matrix) <= _LARGE:
        return None
    factor, failed = lapack.dpotrf(matrix, lower=True)
    return factor if not failed and np.diag(factor).min() ** 2 > 1e-8 * np.diag(matrix).max() else None


def _inverse(matrix: Array, cholesky_factor: Array | None) -> Array:
    if cholesky_factor is not None:
        half, _ = lapack.dpotri(cholesky_factor, lower=True)
        return np.asarray(half + np.tril(half, -1).T)
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray((vectors / np.maximum(values, 1e-15 * values[-1] + 1e-300)) @ vectors.T)
