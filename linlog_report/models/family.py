"""What a model must say about one row. Fits, errors, effects and predictions are written once against this.

A model has one or more linear indices, each with a coefficient for every basis column, and then some `extras`
(thresholds). A row depends on the parameters only through its *local* ones: its indices, then the extras.
"""

from abc import ABC, abstractmethod

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.models.block_products import kronecker_sum, quadratic_forms
from linlog_report.table import Array


class Family(ABC):
    indices: int = 1
    extras: int = 0  # only beside a single index
    outputs: int = 1  # on the scale that both models share

    @property
    def local(self) -> int:
        return self.indices + self.extras

    def split(self, params: Array) -> tuple[Array, Array]:
        """Coefficients (indices × basis columns), and the extras."""
        end = len(params) - self.extras
        return params[:end].reshape(self.indices, -1), params[end:]

    def at(self, params: Array, basis: Array) -> tuple[Array, Array]:
        """The rows' indices (indices × rows), and the extras."""
        coefficients, extras = self.split(params)
        return coefficients @ basis, extras

    def expand(self, local: Array, basis: Array) -> Array:
        """Derivatives by the local parameters (local × rows) as derivatives by all of them (parameters × rows)."""
        by_coefficient = (local[: self.indices, None] * basis).reshape(-1, basis.shape[1])
        return np.vstack([by_coefficient, local[self.indices :]]) if self.extras else by_coefficient

    def expand_and_sum(self, local: Array, basis: Array) -> Array:
        """As `expand`, summed over the rows."""
        return np.concatenate([(local[: self.indices] @ basis.T).ravel(), local[self.indices :].sum(axis=1)])

    def information(self, curvature: Array, basis: Array) -> Array:
        """The rows' information on their local parameters (local × local × rows), summed as that on all of them."""
        end = self.indices * len(basis)
        information = np.empty((end + self.extras,) * 2)
        information[:end, :end] = kronecker_sum(curvature[: self.indices, : self.indices], basis)
        if self.extras:
            information[:end, end:] = basis @ curvature[0, 1:].T
            information[end:, :end] = information[:end, end:].T
            information[end:, end:] = curvature[1:, 1:].sum(axis=2)
        return information

    def local_covariance(self, covariance: Array, basis: Array) -> Array:
        """Each row's covariance of its local parameters: local × local × rows."""
        end = self.indices * len(basis)
        local = np.empty((self.local, self.local, basis.shape[1]))
        local[: self.indices, : self.indices] = quadratic_forms(covariance[:end, :end], basis)
        if self.extras:
            local[0, 1:] = local[1:, 0] = covariance[end:, :end] @ basis
            local[1:, 1:] = covariance[end:, end:, None]
        return local

    def coefficient_map(self, sample: Sample, columns: list[int] | None = None) -> Array:
        """The matrix that takes parameters to the coefficients of some design columns, index by index."""
        rows = sample.to_basis.T if columns is None else sample.to_basis.T[columns]
        # Columns that a check has added to the basis have no coefficient of the user's.
        rows = np.pad(rows, ((0, 0), (0, sample.n_columns - rows.shape[1])))
        return np.pad(np.kron(np.eye(self.indices), rows), ((0, 0), (0, self.extras)))

    @abstractmethod
    def residuals(self, index: Array, extras: Array, sample: Sample, rows: Array | slice) -> Array:
        """What the fit drives to zero, by local parameter: local × rows."""

    @abstractmethod
    def mean(self, index: Array, extras: Array) -> Array:
        """Predictions on the shared scale: outputs × rows."""

    @abstractmethod
    def mean_and_slope(self, index: Array, extras: Array) -> tuple[Array, Array]:
        """The mean, and its derivatives: outputs × local × rows."""

    @abstractmethod
    def classify(self, index: Array, extras: Array, threshold: float) -> Array:
        """Each row's predicted class. The threshold applies where there are two."""

    def bounded(self, mean: Array) -> Array:
        """The mean brought within what is possible, for scoring."""
        return mean


def likeliest(probabilities: Array, threshold: float) -> Array:
    """Each row's class, from classes × rows. The threshold applies where there are two."""
    return reaches(probabilities[1], threshold) if len(probabilities) == 2 else probabilities.round(10).argmax(axis=0)


def reaches(probability: Array, threshold: float) -> Array:
    """Class 1 where p ≥ threshold; rounding must not decide a group whose rate is exactly the threshold."""
    return (probability >= threshold - 1e-12).astype(np.intp)
