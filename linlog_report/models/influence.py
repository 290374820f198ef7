"""How much each row moves a fit: the one source of robust errors, leverage and Cook's distance."""

from typing import NamedTuple

import numpy as np

from linlog_report.blocks import over_rows
from linlog_report.design.sample import Sample
from linlog_report.models.block_products import quadratic_forms
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.logistic_families import LogisticFamily
from linlog_report.table import Array

LEVERAGE_ONE = 1 - 1e-10
_MOST_UNDONE_UNDER_FIRTH = 0.75


def scores(fit: Fit[Family], sample: Sample, rows: Array | slice) -> Array:
    """Each case's score (parameters × rows); times `fit.bread`, it is their influence."""
    return fit.family.expand(_local_scores(fit, sample, rows), sample.basis[:, rows])


def _local_scores(fit: Fit[Family], sample: Sample, rows: Array | slice) -> Array:
    residuals = fit.family.residuals(*fit.family.at(fit.params, sample.basis[:, rows]), sample, rows)
    return residuals if sample.sampling_weights is None else residuals * sample.sampling_weights[rows]


def leverage(fit: Fit[Family], sample: Sample, rows: slice) -> Array:
    """Each case's hat value, averaged over the indices where a logistic model has several."""
    return _hat_values(fit, sample, rows, _local_bread(fit, sample.basis[:, rows]))


def _local_bread(fit: Fit[Family], basis: Array) -> Array:
    """x′Bx for each row: local × local × rows. The equations of a linear fit share one."""
    if isinstance(fit.family, LogisticFamily):
        return fit.family.local_covariance(fit.bread, basis)
    if fit.common_variance:
        return np.asarray(np.einsum("pr,pr->r", basis, basis)[None, None] * fit.common_variance)
    return quadratic_forms(fit.bread[: len(basis), : len(basis)], basis)


def _hat_values(fit: Fit[Family], sample: Sample, rows: slice, local_bread: Array) -> Array:
    family, hat = fit.family, local_bread[0, 0]
    if isinstance(family, LogisticFamily):
        curvature = family.derivatives(*family.at(fit.params, sample.basis[:, rows]), sample.classes[rows])[2]
        hat = np.einsum("jkr,jkr->r", curvature, local_bread) / family.indices
    weighted: Array = np.minimum(hat if sample.sampling_weights is None else hat * sample.sampling_weights[rows], 1)
    return weighted


def deletion_factor(hat: Array, power: float = 1) -> Array:
    """1 / (1 − h) to a power, which undoes a row's pull on its own residual; 0 for a row that has none left."""
    alone = hat > LEVERAGE_ONE
    factor: Array = np.where(alone, 0, np.where(alone, 1, 1 - hat) ** -power)
    return factor


def deletable(fit: Fit[Family], hat: Array) -> Array:
    """The leverage to undo. Firth's penalty leaves even a row of leverage 1 a residual, which must not be blown up."""
    return np.minimum(hat, _MOST_UNDONE_UNDER_FIRTH) if fit.firth else hat


class Influence(NamedTuple):
    leverage: Array
    cooks_distance: Array  # NaN for a row of leverage 1


def row_influence(fit: Fit[Family], sample: Sample) -> Influence:
    """For one case in each row, from the classical covariance."""
    is_logistic = isinstance(fit.family, LogisticFamily)
    divisor = len(fit.params) if is_logistic else sample.n_columns * fit.sse / max(sample.n - sample.n_columns, 1)

    def measure(rows: slice) -> Array:
        bread, score = _local_bread(fit, sample.basis[:, rows]), _local_scores(fit, sample, rows)
        hat = _hat_values(fit, sample, rows, bread)
        move = np.einsum("jkr,kr->jr", bread, score) if is_logistic else bread[0] * score
        distance = np.einsum("jr,jr->r", move, score) * deletion_factor(deletable(fit, hat), 2) / divisor
        return np.stack([hat, np.where(hat > LEVERAGE_ONE, np.nan, distance)])

    return Influence(*np.hstack(over_rows(measure, len(sample), 3 * len(fit.params))))
