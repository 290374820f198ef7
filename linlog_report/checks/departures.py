"""Tests of whether a model needs more columns, and the rule for when a departure is large enough to matter."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from linlog_report.blocks import over_rows, sum_over_rows
from linlog_report.design.basis import independent_columns, triangular_factor
from linlog_report.design.sample import Sample
from linlog_report.inference.study import Study
from linlog_report.inference.term_tests import joint_test, wald_statistic
from linlog_report.models.engine.likelihood import Likelihood
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.least_squares import fit_linear
from linlog_report.models.linear_families import Indicators, LinearFamily
from linlog_report.models.logistic import RIDGE
from linlog_report.models.variance import with_errors
from linlog_report.results.checked import Departure
from linlog_report.results.models import Side
from linlog_report.table import Array

DETECTED, _CLEAR = 0.05, 0.01  # p-values. Several tests run on every table, so only a clear result is an alarm
_MATERIAL_SHARE = 0.02
MOST_PARAMETERS = 1_500
LINEAR_RIDGE = 1e-11  # a sample of the rows may lack a rare level
FEWEST_SPARE_ROWS = 3


def departure(fit: Fit[Family], held: Array, signal: Callable[[], float] = lambda: 1, looks: int = 1) -> Departure:
    """The Wald test of `held @ params` = 0, with Bonferroni's correction if it is the best of several `looks`.

    `signal` gives the chi-square that its size is judged against.
    """
    test = joint_test(fit, held)
    p_value = float(np.minimum(looks * test.p_value, 1))
    if not p_value < DETECTED:
        return Departure(test.statistic, p_value, "none")
    if wald_statistic(fit, held) - len(held) < _MATERIAL_SHARE * signal():
        return Departure(test.statistic, p_value, "slight")
    return Departure(test.statistic, p_value, "clear" if p_value < _CLEAR else "signs")


def signal_of(fit: Fit[Family], slopes: Array, sample: Sample) -> Callable[[], float]:
    """The slopes' chi-square, when a departure needs it; but no more than the residuals', which is about 1 a case."""
    return cache(lambda: float(np.fmin(max(wald_statistic(fit, slopes), 1), sample.n)))


def clearest_first(test: Departure) -> tuple[float, float]:
    return (1, 0) if math.isnan(test.p_value) else (test.p_value, -test.statistic)


@dataclass(frozen=True, slots=True)
class Widened:
    """A model with some columns added."""

    fit: Fit[Family]
    n_columns: int  # before they were added
    kept: list[int]  # those that the model did not already hold
    signal: Callable[[], float]

    def test(self, added: Sequence[int] | None = None, looks: int = 1) -> Departure:
        """Of some of the added columns, or of all, given the rest."""
        places = [self.n_columns + place for place, one in enumerate(self.kept) if added is None or one in added]
        if not places:
            return Departure(math.nan, math.nan, "none")
        return departure(self.fit, _selection(self.fit, places), self.signal, looks)


def widen(study: Study, side: Side, columns: Array, as_given: bool = False) -> Widened | None:
    """On the working sample. None where the columns add nothing, or the rows are too few.

    A logistic model takes one Newton step, whose Wald test is the score test. So no column can cause separation.
    """
    sample, fit = study.working, study.logistic
    columns = columns if as_given else as_compared(columns, sample)
    if side == "linear":
        return widen_linear(study, sample, study.linear_units.family, columns)
    if fit is None or not (found := _with_columns(sample, columns, fit.family)):
        return None
    wide, kept = found
    start = _padded(fit, len(kept))
    point = Likelihood(fit.family, wide, ridge=RIDGE / 1e3)(start, with_information=True)
    bread = point.covariance
    at_start = Fit(fit.family, start, bread, bread, firth=fit.firth)
    at_start = with_errors(at_start, wide, errors_for_tests(study, sample, "classical"))
    return _widened(replace(at_start, params=start + bread @ point.gradient), sample, kept)


def widen_linear(study: Study, sample: Sample, family: LinearFamily, columns: Array) -> Widened | None:
    if not (found := _with_columns(sample, columns, family)):
        return None
    wide, kept = found
    fit = judged = fit_linear(wide, family, LINEAR_RIDGE)
    if not sample.design.is_simple:
        # The wider fit's own residuals would make these sandwiches reject ten times too often.
        judged = replace(fit, params=_padded(fit_linear(sample, family, LINEAR_RIDGE), len(kept)))
    judged = with_errors(judged, wide, errors_for_tests(study, sample, "hc3"))
    return _widened(replace(judged, params=fit.params), sample, kept)


def as_compared(columns: Array, sample: Sample) -> Array:
    """In a panel, each one's changes within groups if it has any: differences between groups are no sign of a bend."""
    if sample.design.groups is None:
        return columns
    changes = [(column, sample.design.within_groups(column)) for column in columns]
    return np.array([within if np.ptp(within) > 1e-9 * np.abs(column).max() else column for column, within in changes])


def errors_for_tests(study: Study, sample: Sample, default: str) -> str | None:
    """Plain sandwiches stand in for CR2, whose degrees of freedom would take a pass over the rows for every test."""
    if not sample.design.is_simple:
        return "hc0" if sample.sampling_weights is None else None
    return default if study.spec.se in (None, "cr2") else study.spec.se


def standardised(values: Array, sample: Sample) -> Array:
    centred = values - values @ sample.weights / sample.total_weight
    scaled: Array = centred / (math.sqrt(centred**2 @ sample.weights / sample.total_weight) or 1)
    return scaled


def _with_columns(sample: Sample, columns: Array, family: Family) -> tuple[Sample, list[int]] | None:
    if not len(columns) or (sample.n_columns + len(columns)) * family.indices > MOST_PARAMETERS:
        return None
    basis = _with_residuals(sample, columns)
    rest = basis[sample.n_columns :]
    sizes, own_sizes = (np.sqrt(np.einsum("cr,cr,r->c", one, one, sample.weights)) for one in (rest, columns))
    is_new = sizes > 1e-6 * own_sizes
    rest *= np.where(is_new, math.sqrt(sample.total_weight) / sizes, 0)[:, None]
    places, factor = independent_columns(triangular_factor(rest, sample.weights))
    distances = np.diag(factor) / math.sqrt(sample.total_weight)
    places = [place for place, distance in zip(places, distances, strict=True) if distance > 1e-5]
    if not places or sample.n - sample.n_columns - len(places) < FEWEST_SPARE_ROWS:
        return None
    if len(places) < len(columns):
        rest[: len(places)] = rest[places]
    return replace(sample, basis=basis[: sample.n_columns + len(places)]), places


def _with_residuals(sample: Sample, columns: Array) -> Array:
    """The sample's basis, and then what it does not explain of each column."""
    gram = sample.gram + LINEAR_RIDGE * sample.total_weight * np.eye(sample.n_columns)
    size = len(sample), sample.n_columns + len(columns)
    (moments,) = sum_over_rows(
        lambda rows: (sample.basis[:, rows] @ (columns[:, rows] * sample.weights[rows]).T,), *size
    )
    first = np.linalg.solve(gram, moments)
    coefficients = (first + np.linalg.solve(gram, moments - sample.gram @ first)).T  # with what the ridge left
    both = np.empty(size[::-1])

    def fill(rows: slice) -> None:
        own = both[: sample.n_columns, rows] = sample.basis[:, rows]
        both[sample.n_columns :, rows] = columns[:, rows] - coefficients @ own

    over_rows(fill, *size)
    return both


def _padded(fit: Fit[Family], added: int) -> Array:
    """Its parameters, with a zero for each added column."""
    coefficients, extras = fit.family.split(fit.params)
    return np.concatenate([np.pad(coefficients, ((0, 0), (0, added))).ravel(), extras])


def _widened(fit: Fit[Family], sample: Sample, kept: list[int]) -> Widened:
    return Widened(fit, sample.n_columns, kept, signal_of(fit, _selection(fit, range(1, sample.n_columns)), sample))


def _selection(fit: Fit[Family], columns: Sequence[int]) -> Array:
    """Picks these columns' coefficients in every index. Linear probabilities sum to 1, so one class is spare."""
    everything = np.arange(len(fit.params))
    places = fit.family.split(everything)[0][isinstance(fit.family, Indicators) :, list(columns)]
    return np.equal(places.reshape(-1, 1), everything).astype(float)
