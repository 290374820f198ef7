"""Average predictions with one variable changed in every row: the routine behind effects and predictor curves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from linlog_report.blocks import sum_over_rows
from linlog_report.design.sample import Sample
from linlog_report.models.estimates import critical_value
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.linear_families import LinearFamily
from linlog_report.results.models import Band
from linlog_report.table import Array

_NUDGE = 1e-4  # in log-odds
_MANY_COLUMNS = 20  # of a category; past it, a sparse matrix is the quicker


@dataclass(frozen=True, slots=True)
class Sweep:
    """One variable set to each of some values (numbers or level codes) in turn, or moved by each."""

    variable: str
    values: tuple[float, ...]
    move: np.ufunc | None = None  # np.add or np.multiply


class Averages(NamedTuple):
    """The sweeps' settings, one after another, on the first axis."""

    means: Array  # settings × outputs
    gradients: Array  # settings × outputs × parameters


class Change(NamedTuple):
    """How some design columns differ from the rows as they are, in these settings."""

    settings: slice
    columns: list[int]
    difference: Array  # columns × rows; sparse for a category with many levels


class SweptRows:
    """Rebuilds only the design columns that a setting changes, a block of rows at a time.

    Every setting of a sweep gets the change to its first value, and then only what sets it apart from that. So a
    category with many levels costs a column a level, not all its columns for every level.
    """

    def __init__(self, sample: Sample, sweeps: Sequence[Sweep]) -> None:
        self._sample, layout = sample, sample.layout
        self.size = sum(len(sweep.values) for sweep in sweeps)
        self.shifts = np.zeros((self.size, sample.n_columns))  # the changes that are the same in every row
        self._sweeps: list[tuple[Sweep, slice, list[list[int]]]] = []  # with the columns to rebuild for each value
        self._by_level: list[tuple[str, slice, sparse.csc_array]] = []  # with the change from each of its levels
        start = 0
        for sweep in sweeps:
            name, own = sweep.variable, slice(start, start + len(sweep.values))
            is_alike = sweep.move is not np.multiply and layout.stands_alone(name)
            if is_alike:
                at_values = layout.matrix({name: np.array(sweep.values)}, len(sweep.values), layout.using[name]).T
                self.shifts[own, layout.using[name]] = at_values - at_values[0]
            if is_alike and len(layout.using[name]) > _MANY_COLUMNS:
                levels = np.arange(len(layout.variables[name].levels))
                at_levels = layout.matrix({name: levels}, len(levels), layout.using[name])
                self._by_level.append((name, own, sparse.csc_array(at_values[0][:, None] - at_levels)))
            else:
                rebuilt = sweep.values[:1] if is_alike else sweep.values
                self._sweeps.append((sweep, own, [self._columns_moved(sweep, value) for value in rebuilt]))
            start = own.stop

    def changes(self, rows: slice) -> list[Change]:
        """What differs from row to row, on top of the `shifts`."""
        layout, present, size = self._sample.layout, self._sample.values_in(rows), rows.stop - rows.start
        changes = [Change(own, layout.using[name], table[:, present[name]]) for name, own, table in self._by_level]
        for sweep, own, moving in self._sweeps:
            name, columns = sweep.variable, layout.using[sweep.variable]
            for setting, (value, moved) in enumerate(zip(sweep.values, moving, strict=False), own.start):
                changed = {**present, name: sweep.move(present[name], value) if sweep.move else np.asarray(value)}
                chosen = [columns[place] for place in moved]
                rebuilt = layout.matrix(changed, size, chosen)
                if setting == own.start:
                    first = rebuilt
                    changes.append(Change(own, chosen, first - layout.matrix(present, size, chosen)))
                else:
                    changes.append(Change(slice(setting, setting + 1), chosen, rebuilt - first[moved]))
        return changes

    def indices(self, fit: Fit[Family], rows: slice, changes: Sequence[Change]) -> Array:
        """The model's indices in every setting: indices × (settings · rows)."""
        coefficients, _ = fit.family.split(fit.params)
        by_column = coefficients @ self._sample.to_basis
        index: Array = (by_column @ self.shifts.T)[:, :, None] + (coefficients @ self._sample.basis[:, rows])[:, None]
        for settings, columns, difference in changes:
            index[:, settings] += _product(by_column[:, columns], difference)[:, None]
        return index.reshape(len(index), -1)

    def means(self, fit: Fit[Family], rows: slice) -> Array:
        """Each row's prediction in every setting: settings × outputs × rows."""
        mean = fit.family.mean(self.indices(fit, rows, self.changes(rows)), fit.family.split(fit.params)[1])
        return mean.reshape(len(mean), self.size, rows.stop - rows.start).swapaxes(0, 1)

    def mean_rows(self) -> Array:
        """The mean design row in each setting, on the basis."""
        sample = self._sample

        def sums(rows: slice) -> tuple[Array]:
            by_column = np.zeros_like(self.shifts)
            for settings, columns, difference in self.changes(rows):
                by_column[settings, columns] += difference @ sample.weights[rows]
            return (by_column,)

        by_column = self.shifts + sum_over_rows(sums, len(sample), 2 * self.size)[0] / sample.total_weight
        mean_rows: Array = sample.basis @ sample.weights / sample.total_weight + by_column @ sample.to_basis.T
        return mean_rows

    def _columns_moved(self, sweep: Sweep, value: float) -> list[int]:
        """Among the variable's columns, those that can differ from the sweep's first setting."""
        layout, name = self._sample.layout, sweep.variable
        columns = [layout.columns[position] for position in layout.using[name]]
        if value == sweep.values[0] or layout.variables[name].kind != "category":
            return list(range(len(columns)))
        touched = {("level", name, value), ("level", name, sweep.values[0])}
        return [place for place, column in enumerate(columns) if not touched.isdisjoint(column.factors)]


def average_predictions(fit: Fit[Family], sample: Sample, sweeps: Sequence[Sweep]) -> Averages:
    """The mean prediction over the rows in each setting, and its gradient."""
    family, settings = fit.family, SweptRows(sample, sweeps)
    if not sweeps:
        return _no_averages(fit)
    if isinstance(family, LinearFamily):  # a line's mean prediction is its prediction at the mean row
        gradients = np.kron(np.eye(family.indices), settings.mean_rows()[:, None])
        return Averages(gradients @ fit.params, gradients)

    def sums(rows: slice) -> tuple[Array, ...]:
        changes, weights = settings.changes(rows), sample.weights[rows]
        mean, slope = family.mean_and_slope(settings.indices(fit, rows, changes), family.split(fit.params)[1])
        slope = slope.reshape(family.outputs, family.local, settings.size, -1) * weights
        by_index, summed = slope[:, : family.indices], slope.sum(axis=3)
        by_column = summed[:, : family.indices, :, None] * settings.shifts
        for chosen, columns, difference in changes:
            by_column[:, :, chosen, columns] += _product(by_index[:, :, chosen], difference.T)
        means = mean.reshape(family.outputs, settings.size, -1) @ weights
        return means, summed[:, family.indices :], np.tensordot(by_index, sample.basis[:, rows].T, 1), by_column

    totals = sum_over_rows(sums, len(sample), 2 * settings.size * family.outputs * family.local)
    means, by_extra, by_basis, by_column = (total / sample.total_weight for total in totals)
    by_coefficient = np.moveaxis(by_basis + by_column @ sample.to_basis.T, 2, 0).reshape(*means.T.shape, -1)
    return Averages(means.T, np.concatenate([by_coefficient, np.moveaxis(by_extra, 2, 0)], axis=2))


def average_slopes(fit: Fit[Family], sample: Sample, columns: Sequence[int]) -> Averages:
    """The mean derivative of the prediction by each of these design columns, which take the place of settings.

    Each is the column's coefficients times the mean derivative by the indices, so one pass serves them all.
    """
    if not columns:
        return _no_averages(fit)
    family, extras = fit.family, fit.family.split(fit.params)[1]
    to_coefficients = family.coefficient_map(sample, list(columns)).reshape(family.indices, -1, len(fit.params))
    coefficients = to_coefficients @ fit.params
    directions, lengths = np.linalg.qr(coefficients)

    def sums(rows: slice) -> tuple[Array, Array]:
        basis, weights = sample.basis[:, rows], sample.weights[rows]
        index, _ = family.at(fit.params, basis)
        bends = np.zeros((len(lengths), family.outputs, len(fit.params)))
        if not isinstance(family, LinearFamily):
            for bend, nudge in zip(bends, _NUDGE * directions.T[:, :, None], strict=True):
                above, below = (family.mean_and_slope(moved, extras)[1] for moved in (index + nudge, index - nudge))
                bend[:] = [family.expand_and_sum(change, basis) for change in (above - below) * weights]
        return family.mean_and_slope(index, extras)[1][:, : family.indices] @ weights, bends / (2 * _NUDGE)

    totals = sum_over_rows(sums, len(sample), sample.n_columns + 4 * family.outputs * family.local)
    slope, bends = (total / sample.total_weight for total in totals)
    gradients = np.tensordot(lengths.T, bends, 1) + np.tensordot(slope, to_coefficients, 1).swapaxes(0, 1)
    return Averages((slope @ coefficients).T, gradients)


def _product(stacked: Array, matrix: Array) -> Array:
    """Over the last axis of the first and the first of the second, which may be sparse."""
    flat = stacked.reshape(-1, stacked.shape[-1])
    product: Array = flat @ matrix if sparse.issparse(matrix) else np.dot(flat, matrix)  # `@` is slow for one column
    return product.reshape(*stacked.shape[:-1], -1)


def _no_averages(fit: Fit[Family]) -> Averages:
    return Averages(np.empty((0, fit.family.outputs)), np.empty((0, fit.family.outputs, len(fit.params))))


def with_band(fit: Fit[Family], averages: Averages, confidence: float, limits: tuple[float, float] | None) -> Band:
    """The means (outputs × settings) with intervals. Given `limits`, these are made on the logit scale, to fit."""
    means = averages.means
    errors = fit.standard_errors(averages.gradients.reshape(means.size, -1)).reshape(means.shape)
    return interval(means.T, critical_value(confidence, fit.df) * errors.T, limits)


def interval(estimate: Array, reach: Array, limits: tuple[float, float] | None = None) -> Band:
    """Estimate ± reach; or, given `limits`, the same delta-method interval on the logit scale between them."""
    if limits is None:
        return Band(estimate, estimate - reach, estimate + reach)
    bottom, top = limits
    below, above = np.maximum(estimate - bottom, 1e-300), np.maximum(top - estimate, 1e-300)
    stretch = np.exp(np.minimum(reach * (top - bottom) / (below * above), 300))
    low, high = below / (below + above * stretch), below / (below + above / stretch)
    return Band(estimate, bottom + (top - bottom) * low, bottom + (top - bottom) * high)
