"""How much each row moves a fit: the one source of robust errors, leverage and Cook's distance."""

from typing import NamedTuple

import numpy as np

from linlog_report.blocks import over_rows
from linlog_report.design.sample import Sample
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.logistic_families import LogisticFamily
from linlog_report.table import Array

LEVERAGE_ONE = 1 - 1e-10


def scores(fit: Fit[Family], sample: Sample, rows: Array | slice) -> Array:
    """Each case's score (parameters × rows); times `fit.bread`, it is their influence."""
    basis = sample.basis[:, rows]
    residuals = fit.family.residuals(*fit.family.at(fit.params, basis), sample, rows)
    return fit.family.expand(
        residuals if sample.sampling_weights is None else residuals * sample.sampling_weights[rows], basis
    )


def leverage(fit: Fit[Family], sample: Sample, rows: slice) -> Array:
    """Each case's hat value, averaged over the indices where a logistic model has several."""
    family, basis = fit.family, sample.basis[:, rows]
    if isinstance(family, LogisticFamily):
        curvature = family.derivatives(*family.at(fit.params, basis), sample.classes[rows])[2]
        hat = np.einsum("jkr,jkr->r", curvature, family.local_covariance(fit.bread, basis)) / family.indices
    elif fit.common_variance:
        hat = np.einsum("pr,pr->r", basis, basis) * fit.common_variance
    else:
        hat = np.einsum("pr,pr->r", fit.bread[: sample.n_columns, : sample.n_columns] @ basis, basis)
    weighted: Array = np.minimum(hat if sample.sampling_weights is None else hat * sample.sampling_weights[rows], 1)
    return weighted


def deletion_factor(hat: Array, power: float = 1) -> Array:
    """1 / (1 − h) to a power, which undoes a row's pull on its own residual; 0 for a row that has none left."""
    alone = hat > LEVERAGE_ONE
    factor: Array = np.where(alone, 0, np.where(alone, 1, 1 - hat) ** -power)
    return factor


class Influence(NamedTuple):
    leverage: Array
    cooks_distance: Array  # NaN for a row of leverage 1


def row_influence(fit: Fit[Family], sample: Sample) -> Influence:
    """For one case in each row, from the classical covariance."""
    is_logistic = isinstance(fit.family, LogisticFamily)
    divisor = len(fit.params) if is_logistic else sample.n_columns * fit.sse / max(sample.n - sample.n_columns, 1)

    def measure(rows: slice) -> Array:
        hat, score = leverage(fit, sample, rows), scores(fit, sample, rows)
        distance = np.einsum("kr,kr->r", fit.bread @ score, score) * deletion_factor(hat, 2) / divisor
        return np.stack([hat, np.where(hat > LEVERAGE_ONE, np.nan, distance)])

    return Influence(*np.hstack(over_rows(measure, len(sample), 3 * len(fit.params))))
