"""Where one new row's value will fall: about the line, with the spread and shape that the residuals show."""

import math

import numpy as np
from scipy.special import chdtrc

from linlog_report.design.sample import Sample
from linlog_report.models.estimates import critical_value
from linlog_report.models.fit import Fit
from linlog_report.models.influence import LEVERAGE_ONE, deletion_factor, leverage
from linlog_report.models.linear_families import LinearFamily
from linlog_report.results.models import NewRowRange
from linlog_report.table import Array

_SPREAD_P_VALUE = 0.05
_SKEWNESS, _EXCESS_KURTOSIS = 0.5, 0.7  # beyond either, the residuals' own quantiles replace the normal curve's
_ROWS_A_BIN, _MOST_BINS = 30, 12


def new_row_range(fit: Fit[LinearFamily], rows: Sample, residual_df: float, confidence: float) -> NewRowRange:
    """`rows` has one row a case, and may be a part of the fit's sample. Classical errors get the textbook's range."""
    sigma = math.sqrt(fit.sse / residual_df)
    reach = critical_value(confidence, residual_df)
    textbook = NewRowRange(np.zeros(rows.n_columns), np.zeros(1), np.array([sigma]), reach, reach)
    if fit.exact or fit.errors == "classical":
        return textbook
    hat = leverage(fit, rows, slice(None))
    residuals = rows.y - fit.mean(rows.basis)[0]
    studentised = residuals * deletion_factor(hat, 0.5)
    weights = rows.weights * (hat <= LEVERAGE_ONE)
    projection = np.linalg.pinv((rows.basis * weights) @ rows.basis.T, hermitian=True) @ (rows.basis * weights)

    index, knots, scales, own_scale = textbook.index, textbook.knots, textbook.scales, np.full(len(rows), sigma)
    follows_spread = _spread_varies(residuals**2, projection, rows, weights)
    if follows_spread:
        index, knots, scales, own_scale = _spread(np.abs(studentised), projection, rows.basis, weights)
    scaled = studentised / own_scale
    below = above = reach * math.sqrt(np.average(scaled**2, weights=weights)) if follows_spread else reach
    follows_shape = len(rows) >= 2 / (1 - confidence) and _is_far_from_normal(scaled, weights)
    if follows_shape:
        # The ranks of conformal prediction, which cover a new row whatever the shape.
        tail = math.floor((len(rows) + 1) * (1 - confidence) / 2 + 1e-9) / len(rows) * (1 - 1e-9)
        below, above = (
            -float(np.quantile(side, tail, weights=weights, method="inverted_cdf")) for side in (scaled, -scaled)
        )
    return NewRowRange(index, knots, scales, max(below, 0), max(above, 0), follows_spread, follows_shape)


def _spread_varies(squares: Array, projection: Array, rows: Sample, weights: Array) -> bool:
    """By Koenker's form of the Breusch–Pagan test."""
    centred = squares - np.average(squares, weights=weights)
    explained = (projection @ centred @ rows.basis) ** 2 @ weights / (centred**2 @ weights)
    return bool(chdtrc(rows.n_columns - 1, len(rows) * explained) < _SPREAD_P_VALUE)


def _spread(sizes: Array, projection: Array, basis: Array, weights: Array) -> tuple[Array, Array, Array, Array]:
    """Glejser's line for the residuals' size, the broken line that corrects it, and each row's own scale.

    Each row is placed by a line fitted without it, so that chance patterns are not followed.
    """
    index = projection @ sizes
    fitted, hat = index @ basis, np.einsum("pr,pr->r", projection, basis)
    held_out = fitted - (sizes - fitted) * hat * deletion_factor(hat)
    order = np.argsort(held_out, kind="stable")
    bins = np.array_split(order[weights[order] > 0], int(np.clip(len(order) // _ROWS_A_BIN, 2, _MOST_BINS)))
    knots, scales = (
        np.array([np.average(one[rows], weights=weights[rows]) for rows in bins]) for one in (held_out, sizes)
    )
    scales = np.maximum(scales, scales.max() / 1_000)
    if knots[-1] > 0:  # beyond the last bin, the scale grows in step with the line
        knots, scales = np.append(knots, 1e6 * knots[-1]), np.append(scales, 1e6 * scales[-1])
    return index, knots, scales, np.interp(held_out, knots, scales)


def _is_far_from_normal(values: Array, weights: Array) -> bool:
    centred = values - np.average(values, weights=weights)
    second, third, fourth = (np.average(centred**power, weights=weights) for power in (2, 3, 4))
    return bool(abs(third) > _SKEWNESS * second**1.5 or abs(fourth / second**2 - 3) > _EXCESS_KURTOSIS)
