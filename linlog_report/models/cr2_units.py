"""CR2's independent units, clusters or single rows, on a basis where the information is I.

A unit's rows Z give its share M = Z′Z of that information, and its leverage is the trace of M. Its score is multiplied
by A = (I − M)^(−½). Working with K = ZZ′ instead of M keeps every matrix as small as the unit.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linlog_report.blocks import row_blocks
from linlog_report.design.sample import Sample
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.logistic_families import LogisticFamily
from linlog_report.table import Array

SINGULAR = 1e-9  # an eigenvalue of I − M below this is 0: the unit alone decides that direction
CELLS_A_PORTION = 400_000
_FEWEST_CELLS_A_ROW = 6
_SERIES_ERROR = 1e-10
_SMALL_LEVERAGE = 0.003  # below it, three terms of a series give A to ten digits


class Portion(NamedTuple):
    """Some units of about one size."""

    codes: Array | slice  # their clusters or, without any, their rows
    rows: Array | None  # places × clusters, with −1 for an empty place
    copies: Array  # how many cases' units each stands for

    def take(self, chosen: Array) -> "Portion":
        codes = np.arange(self.codes.start, self.codes.stop) if isinstance(self.codes, slice) else self.codes
        return Portion(codes[chosen], None if self.rows is None else self.rows[:, chosen], self.copies[chosen])

    @property
    def n_rows(self) -> int:
        return len(self.copies) if self.rows is None else self.rows.size


class _Rows(NamedTuple):
    """A portion's, place by place."""

    positions: Array | slice
    basis: Array
    cases: Array  # that each adds to its unit
    n_units: int


class Batch(NamedTuple):
    """A portion's matrices, with the units on the first axis."""

    portion: Portion
    z: Array  # units × rows × parameters
    k: Array  # ZZ′
    phi: Array  # such that A = I + Z′ phi Z

    @property
    def stretch(self) -> Array:
        """S, such that ZA = SZ."""
        stretch: Array = np.eye(self.k.shape[1]) + times(self.k, self.phi)
        return stretch

    def along(self, contrasts: Array) -> Array:
        """Zc, as units × rows × contrasts."""
        return np.reshape(self.z.reshape(-1, self.z.shape[2]) @ contrasts.T, (*self.z.shape[:2], len(contrasts)))

    def adjusted(self, contrasts: Array) -> tuple[Array, Array]:
        """Zc and ZAc."""
        plain = self.along(contrasts)
        return plain, times(self.stretch, plain)


class Units:
    """Those of one fit. The equations of a linear fit share their units' leverage, so one stands for them all."""

    def __init__(self, fit: Fit[Family], sample: Sample) -> None:
        self._fit, self._sample = fit, sample
        self.equations = 1 if isinstance(fit.family, LogisticFamily) else fit.family.indices
        self.size = len(fit.params) // self.equations
        values, vectors = np.linalg.eigh(fit.bread[: self.size, : self.size])
        self.root = (np.eye(self.size) if fit.common_variance else vectors) * np.sqrt(np.maximum(values, 0))
        self.cells_a_row = fit.family.local // self.equations * self.size

    def portions(self) -> list[Portion]:
        sample = self._sample
        if sample.cluster is None:
            return [Portion(rows, None, sample.count[rows]) for rows in row_blocks(len(sample), 2 * self.cells_a_row)]
        portions = []
        for codes, rows in sample.design.clusters_by_size:
            step = max(CELLS_A_PORTION // (len(rows) * max(self.cells_a_row, _FEWEST_CELLS_A_ROW)), 1)
            parts = (slice(start, start + step) for start in range(0, len(codes), step))
            portions += [Portion(codes[part], rows[:, part], np.ones(len(codes[part]))) for part in parts]
        return portions

    def _whitened(self, vectors: Array) -> Array:
        """Parameters × anything, taken to the basis where the information is I."""
        moved: Array = vectors * self.root[0, 0] if self._fit.common_variance else self.root.T @ vectors
        return moved

    def z(self, portion: Portion, contrasts: Array | None = None) -> Array:
        """Z as parameters × rows × units; or Zc for each of the contrasts."""
        project = self._whitened if contrasts is None else (contrasts @ self.root.T).__matmul__
        return self._information_root(self._rows(portion), project)

    def z_and_scores(self, portion: Portion) -> tuple[Array, Array]:
        rows = self._rows(portion)
        return self._information_root(rows, self._whitened), self._scores(rows)

    def scores(self, portion: Portion) -> Array:
        """Each unit's total, as equations × parameters × units."""
        return sum((self._scores(self._rows(part)) for part in self._in_blocks(portion)), np.zeros(()))

    def batch(self, portion: Portion) -> Batch:
        """With no more rows in each Z than parameters."""
        rows = portion.rows
        if rows is None or len(rows) * self.cells_a_row <= self.size**2:
            z = np.ascontiguousarray(self.z(portion).T)
        else:
            parts = (np.ascontiguousarray(self.z(part).T) for part in self._in_blocks(portion))
            share = sum((part.mT @ part for part in parts), np.zeros(()))
            # A cluster's share is often singular, which Cholesky's method cannot take as it is.
            nudge = 1e-13 * np.einsum("grr->g", share) + 1e-300
            z = np.linalg.cholesky(share + nudge[:, None, None] * np.eye(self.size), upper=True)
        k = outer(z)
        return Batch(portion, z, k, _phi(k))

    def _in_blocks(self, portion: Portion) -> list[Portion]:
        """A few of the places at a time, as one cluster can hold most of a table."""
        if portion.rows is None:
            return [portion]
        blocks = row_blocks(len(portion.rows), self.equations * self.cells_a_row)
        return [portion._replace(rows=portion.rows[places]) for places in blocks]

    def _rows(self, portion: Portion) -> _Rows:
        positions, count = portion.codes, np.ones(1)
        if portion.rows is not None:
            positions = portion.rows.ravel()
            count = self._sample.count[positions] * (positions >= 0)
        return _Rows(positions, self._sample.basis_in(positions), count, len(portion.copies))

    def _scores(self, rows: _Rows) -> Array:
        family = self._fit.family
        residuals = family.residuals(*family.at(self._fit.params, rows.basis), self._sample, rows.positions)
        by_place = (residuals * rows.cases).reshape(family.local, -1, rows.n_units)
        by_index = np.einsum("jru,pru->jpu", by_place[: family.indices], rows.basis.reshape(-1, *by_place.shape[1:]))
        totals = np.vstack([*by_index, by_place[family.indices :].sum(axis=1)])
        return self._whitened(totals.reshape(self.equations, self.size, -1))

    def _information_root(self, rows: _Rows, project: Callable[[Array], Array]) -> Array:
        """Projections × rows × units, where a row of the table gives one for each local parameter."""
        family, curvature = self._fit.family, rows.cases
        if isinstance(family, LogisticFamily):
            at = family.at(self._fit.params, rows.basis)
            curvature = rows.cases * family.derivatives(*at, self._sample.classes[rows.positions])[2]
        if self.cells_a_row > self.size:
            values, vectors = np.linalg.eigh(curvature.T)
            roots = (vectors * np.sqrt(np.maximum(values, 0))[:, None]).T
            z = np.stack([project(family.expand(root, rows.basis)) for root in roots], axis=1)
        else:
            z = project(rows.basis)
            z *= np.sqrt(curvature.ravel())
        return z.reshape(len(z), -1, rows.n_units)


def adjusted_by_series(z: Array, scores: Array, leverage: Array) -> tuple[Array, Array]:
    """The scores times A, by the binomial series, for units of low leverage; and M's eigenvalue along those scores.

    `z` is parameters × rows × units, and `scores` equations × parameters × units.
    """
    if z.shape[1] == 1:  # its score is an eigenvector
        return scores / np.sqrt(1 - leverage), leverage
    along = np.einsum("pru,epu->eru", z, scores)
    eigenvalue = np.einsum("eru,eru->u", along, along) / np.maximum(np.einsum("epu,epu->u", scores, scores), 1e-300)
    adjusted, power = scores, 1
    while True:
        term = np.einsum("pru,eru->epu", z, along) * (1 - 0.5 / power)
        adjusted, power = adjusted + term, power + 1
        if leverage.max() ** power < _SERIES_ERROR:
            return adjusted, eigenvalue
        along = np.einsum("pru,epu->eru", z, term)


def _phi(k: Array) -> Array:
    """((1 − λ)^(−½) − 1) / λ of each matrix; where λ is 1 the power is taken as 0, as in a generalised inverse."""
    if np.einsum("grr->g", k).max() < _SMALL_LEVERAGE:
        identity = np.eye(k.shape[1])
        series: Array = identity / 2 + times(k, 3 / 8 * identity + 5 / 16 * k)
        return series
    values, vectors = (k[:, 0], np.ones_like(k)) if k.shape[1] == 1 else np.linalg.eigh(k)
    root = np.sqrt(np.maximum(1 - values, SINGULAR))
    phi = np.where(1 - values > SINGULAR, 1 / (root * (1 + root)), -1 / np.maximum(values, SINGULAR))
    return times(vectors * phi[:, None], vectors.mT)


def times(left: Array, right: Array) -> Array:
    """The product of stacked matrices. NumPy is slow at it where the inner size is 1."""
    product: Array = left * right if left.shape[2] == 1 else left @ right
    return product


def outer(stacked: Array) -> Array:
    """Each of some stacked matrices times its own transpose."""
    return dot(stacked.mT, stacked.mT)[:, :, None] if stacked.shape[1] == 1 else np.asarray(stacked @ stacked.mT)


def dot(left: Array, right: Array) -> Array:
    """Summed over the middle axis."""
    total: Array = np.einsum("grc,grc->gc", left, right)
    return total
