"""The CR2 sandwich (Bell and McCaffrey 2002), with the degrees of freedom of Pustejovsky and Tipton (2018).

`cr2_units.py` defines Z, M and A. In a large table only the units of high leverage get matrices of their own.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.linalg import null_space

from linlog_report.blocks import in_parallel, row_blocks
from linlog_report.design.basis import triangular_product
from linlog_report.design.sample import Sample
from linlog_report.models.cr2_units import (
    CELLS_A_PORTION,
    SINGULAR,
    Batch,
    Portion,
    Units,
    adjusted_by_series,
    dot,
    outer,
    times,
)
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.table import Array

T = TypeVar("T")

_MOST_CELLS_KEPT = 5_000_000
_MOST_EXACT_WORK, _MOST_EXACT_UNITS = 1e10, 20_000  # units × parameters³; units
_MOST_HOTELLING_WORK = 2e9
_AMPLE_DF = 500  # a contrast; past it the df move F by under 0.2%, so the smallest coefficient's will do


class _LowLeverage(NamedTuple):
    portion: Portion  # with no copies of its units of high leverage
    eigenvalue: Array  # a typical one of each unit's M

    def sums(self, plain: Array) -> Array:
        """Those of `_bell_mccaffrey` from Zc, as Lgg is |Zg c|² and A stretches by about 1 / √(1 − λ)."""
        own, odds = np.einsum("cru,cru->cu", plain, plain), self.eigenvalue / (1 - self.eigenvalue)
        trace, spread = (self.portion.copies * np.stack([np.ones_like(odds), odds])) @ own.T
        squares, along = (self.portion.copies * np.stack([1 - odds**2, 1 + odds])) @ np.square(own, out=own).T
        return np.array([trace, squares, spread, along])


class CR2:
    """A fit's covariance and degrees of freedom."""

    def __init__(self, fit: Fit[Family], sample: Sample) -> None:
        self._fit, self._sample, self._units = fit, sample, Units(fit, sample)
        self._n_units, self._size = sample.clusters or len(sample), self._units.size
        self._low: list[_LowLeverage] = []
        self._high = self._units.portions()
        self._kept: list[Batch] = []
        self._known: dict[bytes, float] = {}
        self._low_sums: dict[bytes, Array] = {}
        root = np.kron(np.eye(self._units.equations), self._units.root)
        self.covariance: Array = root @ self._meat() @ root.T

    def _meat(self) -> Array:
        """The adjusted scores' cross-products. On the way it sets the units of low leverage apart, and takes their
        part in the coefficients' degrees of freedom, which saves a pass."""
        fit, sample, units = self._fit, self._sample, self._units
        limit = self._high_leverage

        def products(adjusted: Array, copies: Array) -> Array:
            flat = adjusted.reshape(-1, len(copies)) * np.sqrt(copies)
            return np.asarray(flat @ flat.T)

        def of_low(portion: Portion) -> tuple[Array | float, Array | float, list[_LowLeverage], Portion]:
            if len(portion.copies) == 1:  # it may be a cluster too large to hold at once
                return 0, 0, [], portion
            z, scores = units.z_and_scores(portion)
            leverage = np.einsum("pru,pru->u", z, z)
            is_low = leverage <= limit
            adjusted, eigenvalue = adjusted_by_series(z, scores, leverage * is_low)
            low = _LowLeverage(portion._replace(copies=portion.copies * is_low), eigenvalue * is_low)
            sums = low.sums(triangular_product(contrasts, z.reshape(len(z), -1)).reshape(-1, *z.shape[1:]))
            return products(adjusted, low.portion.copies), sums, [low] if is_low.any() else [], portion.take(~is_low)

        def of_high(batch: Batch) -> Array:
            plain = np.moveaxis(units.scores(batch.portion), 2, 0)
            adjusted = plain + times(times(plain @ batch.z.mT, batch.phi), batch.z)
            return products(np.moveaxis(adjusted, 0, 2), batch.portion.copies)

        meat = np.zeros((len(fit.params),) * 2)
        if limit:
            coefficients = dict(self._keyed(fit.family.coefficient_map(sample)))
            contrasts, low_sums = np.array(list(coefficients.values())), np.zeros((4, len(coefficients)))
            portions, self._high = self._high, []
            for part, sums, low, high in in_parallel(of_low, portions):
                meat += part
                low_sums += sums
                self._low += low
                self._high += [high] if high.n_rows else []
            self._low_sums = dict(zip(coefficients, low_sums.T, strict=True))
        return sum(self._over_high(of_high), meat)

    @property
    def _high_leverage(self) -> float:
        """Past it, a unit is treated exactly. In a small table they all are."""
        if self._n_units * self._size**3 > _MOST_EXACT_WORK:
            return max(0.02, self._size / 8_000)
        return 0.001 if self._n_units > _MOST_EXACT_UNITS else 0

    @cached_property
    def of_predictions(self) -> float:
        """The classical ones or, under clusters, the smallest coefficient's."""
        if self._sample.cluster is None:
            return self._fit.df
        return float(np.nanmin(self.of_contrasts(self._fit.family.coefficient_map(self._sample)), initial=math.inf))

    def of_contrasts(self, gradients: Array) -> Array:
        keyed = self._keyed(gradients)
        if new := {key: contrast for key, contrast in keyed if key not in self._known}:
            self._known |= dict(zip(new, self._bell_mccaffrey(new).tolist(), strict=True))
        return np.array([self._known[key] for key, _ in keyed])

    def of_joint_test(self, held: Array) -> tuple[float, float]:
        """The approximate Hotelling test. F on the smallest of the contrasts' own df rejects too often."""
        size = len(held)
        if size == 1:
            return 1, float(self.of_contrasts(held)[0])
        is_large = self._n_units > _MOST_EXACT_UNITS
        df = float(self.of_contrasts(held).min()) if is_large else 0
        if not df > _AMPLE_DF * size:
            _, lengths, directions = np.linalg.svd(self._whitened(held), full_matrices=False)
            df = self._hotelling(directions[lengths > 1e-7 * lengths[0]])
        return ((df - size + 1) / (df * size), df - size + 1) if df > size - 1 + 1e-6 else (math.nan, math.nan)

    def _keyed(self, gradients: Array) -> list[tuple[bytes, Array]]:
        """Whitened, each with a key that it shares with those that differ only by rounding or scale."""
        return [((contrast.round(9) + 0.0).tobytes(), contrast) for contrast in self._whitened(gradients)]

    def _whitened(self, gradients: Array) -> Array:
        """Each as a unit vector, in the equation that it bears on most."""
        parts = gradients.reshape(len(gradients), self._units.equations, -1)
        chosen = parts[np.arange(len(parts)), np.abs(parts).max(axis=2).argmax(axis=1)]
        contrasts = (chosen / np.abs(chosen).max(axis=1, keepdims=True)) @ self._units.root
        unit: Array = contrasts / np.linalg.norm(contrasts, axis=1, keepdims=True)
        return unit

    def _bell_mccaffrey(self, by_key: dict[bytes, Array]) -> Array:
        """(trace L)² / ΣL², where Lgh = [g = h] |Zg Ag c|² − wg′wh and wg = Mg Ag c.

        Only the sum of (wg′wh)² is costly, and a unit's share of it is at most its leverage. It is exact among the
        units of high leverage; for the rest, Σww′ is taken to be the same in all directions but c.
        """
        contrasts = np.array(list(by_key.values()))

        def of_high(batch: Batch) -> tuple[Array, tuple[Array, Array]]:
            plain, adjusted = batch.adjusted(contrasts)
            own, diagonal = dot(adjusted, adjusted), dot(adjusted, times(batch.k, adjusted))
            parts = (own - diagonal, own * (own - 2 * diagonal), diagonal, dot(plain, adjusted) ** 2)
            copies = batch.portion.copies
            return copies @ np.array(parts), (batch.z, adjusted * np.sqrt(copies)[:, None, None])

        def shared(totals: Array) -> Array:
            _, _, spread, along = totals
            return np.asarray(along**2 + (spread - along) ** 2 / max(self._size - 1, 1))

        exact = list(self._over_high(of_high))
        high = sum((totals for totals, _ in exact), np.zeros((4, len(contrasts))))
        every = high + self._sums_of_low(by_key)
        squares = every[1] + shared(every) - shared(high) + _sum_of_squared_products([part for _, part in exact])
        df: Array = np.where(every[0] > SINGULAR, np.maximum(every[0] ** 2 / squares, 1), np.nan)
        return df

    def _sums_of_low(self, by_key: dict[bytes, Array]) -> Array:
        if new := [key for key in by_key if key not in self._low_sums]:
            contrasts = np.array([by_key[key] for key in new])
            parts = in_parallel(lambda low: low.sums(self._units.z(low.portion, contrasts)), self._low)
            self._low_sums |= dict(zip(new, sum(parts, np.zeros((4, len(new)))).T, strict=True))
        return np.array([self._low_sums[key] for key in by_key]).T

    def _hotelling(self, contrasts: Array) -> float:
        """The Wishart df that matches the total variance of these orthonormal contrasts' covariance."""
        size = len(contrasts)
        cells = (size * self._size) ** 2
        is_exact = cells * max(self._n_units, 500) <= _MOST_HOTELLING_WORK
        # Where they span most directions, as those of a category with many levels do, the rest are fewer to follow.
        others = null_space(contrasts).T if 2 * size > self._size else None

        def bound(batch: Batch) -> tuple[float, float]:
            """An upper bound on the variance, which errs on the safe side by about the units' leverage."""
            plain = outer(batch.along(contrasts)) if others is None else batch.k - outer(batch.along(others))
            cross = times(stretch := batch.stretch, plain)
            norms = np.einsum("grs,grs->g", cross, stretch) * np.einsum("grr->g", plain)
            return float(batch.portion.copies @ (np.einsum("grs,grs->g", cross, cross) + norms)), 0

        def exact(batch: Batch) -> tuple[float, Array]:
            """Σ tr(B²) + (tr B)² for each unit's B = U′U, less what the units share; and the w that they share."""
            _, adjusted = batch.adjusted(contrasts)
            copies = batch.portion.copies
            flat = times(batch.z.mT, adjusted).reshape(len(copies), -1) * np.sqrt(copies)[:, None]
            own = outer(adjusted)
            mixed = times(batch.k, own)
            squares = np.einsum("grs,gsr->g", own, own - 2 * mixed)
            traces = np.einsum("grr->g", own) * np.einsum("grr->g", own - 2 * mixed)
            return float(copies @ (squares + traces)), flat.T @ flat

        sums: Callable[[Batch], tuple[float, Array | float]] = exact if is_exact else bound
        variance, products = 0.0, np.zeros((size * self._size,) * 2 if is_exact else ())
        for own, shared in self._over(self._units.portions(), sums) if self._low else self._over_high(sums):
            variance, products = variance + own, products + shared
        if is_exact:
            products = products.reshape(self._size, size, self._size, size)
            variance += float(np.sum(products * (products + products.transpose(0, 3, 2, 1))))
        return size * (size + 1) / variance

    def _over_high(self, work: Callable[[Batch], T]) -> Iterator[T]:
        """Batches are kept where they are small, and else made again for each pass."""
        cells = sum(portion.n_rows for portion in self._high) * self._units.cells_a_row
        if cells > _MOST_CELLS_KEPT:
            return self._over(self._high, work)
        is_large = cells > CELLS_A_PORTION
        self._kept = self._kept or list(in_parallel(self._units.batch, self._high, is_large))
        return in_parallel(work, self._kept, is_large)

    def _over(self, portions: list[Portion], work: Callable[[Batch], T]) -> Iterator[T]:
        return in_parallel(lambda portion: work(self._units.batch(portion)), portions)


def _sum_of_squared_products(batches: list[tuple[Array, Array]]) -> Array | float:
    """Σ (wg′wh)² over all pairs of units, for each contrast, from each batch's Z and ZAc."""
    if not batches:
        return 0
    units, size, contrasts = sum(len(z) for z, _ in batches), batches[0][0].shape[2], batches[0][1].shape[2]
    totals = np.zeros(contrasts)
    if units < size * contrasts / 2 and all(z.shape[1] == 1 for z, _ in batches):
        z, adjusted = (np.concatenate(parts)[:, 0] for parts in zip(*batches, strict=True))
        squares = adjusted**2
        for rows in row_blocks(units, units):
            totals += np.einsum("gc,gc->c", (z[rows] @ z.T) ** 2 @ squares, squares[rows])
    else:
        for place in range(contrasts):
            w = np.concatenate([times(adjusted[:, None, :, place], z)[:, 0] for z, adjusted in batches])
            totals[place] = np.sum((w @ w.T if units < size else w.T @ w) ** 2)
    return totals
