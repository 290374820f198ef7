"""Values with their variances and degrees of freedom: the one source of tests, intervals and Rubin's rules."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from linlog_report.results.models import Estimate
from linlog_report.table import Array

Name: TypeAlias = tuple[str, str | None]  # a term, and the outcome's level


@dataclass(frozen=True, slots=True)
class Estimates:
    names: Sequence[Name]
    values: Array
    variance: Array  # NaN where the data cannot give one
    df: Array  # infinite for z
    delta_variance: Array | None = None  # of an average effect, with the rows taken as fixed

    def summarise(self, confidence: float) -> tuple[Estimate, ...]:
        """Wald tests and intervals."""
        errors = np.sqrt(self.variance)
        df = np.where(np.isnan(errors), np.nan, self.df)
        statistics = self.values / errors
        reach = critical_values(confidence, df) * errors
        columns = [
            self.values,
            errors,
            statistics,
            two_sided_p(statistics, df),
            self.values - reach,
            self.values + reach,
        ]
        deltas = [None] * len(errors) if self.delta_variance is None else np.sqrt(self.delta_variance).tolist()
        rows = zip(self.names, np.column_stack([*columns, df]).tolist(), deltas, strict=True)
        return tuple(
            Estimate(term, value, error, statistic, p_value, low, high, level, own_df, delta)
            for (term, level), (value, error, statistic, p_value, low, high, own_df), delta in rows
        )


def pool(tables: Sequence[Estimates]) -> Estimates:
    """Rubin's rules over the completed tables; one table is its own pool."""
    first, m = tables[0], len(tables)
    if m == 1:
        return first
    values = np.array([table.values for table in tables])
    between = (1 + 1 / m) * values.var(axis=0, ddof=1)
    total = np.mean([table.variance for table in tables], axis=0) + between
    df = barnard_rubin_df(between / total, np.mean([table.df for table in tables], axis=0), m)
    deltas = [table.delta_variance for table in tables if table.delta_variance is not None]
    return Estimates(first.names, values.mean(axis=0), total, df, np.mean(deltas, axis=0) + between if deltas else None)


def barnard_rubin_df(missing_share: Array, complete_df: Array | float, m: int) -> Array:
    """The degrees of freedom of a pooled estimate (Barnard and Rubin 1999).

    `missing_share` is the part of its variance that comes from differences between the m tables.
    """
    observed = (1 - 2 / (complete_df + 3)) * complete_df * (1 - missing_share)
    # With very few clusters the formula can fall towards 0, where limits have dozens of digits.
    df: Array = np.maximum(1 / (missing_share**2 / (m - 1) + 1 / observed), 1)
    return df


def critical_values(confidence: float, df: Array) -> Array:
    tail = (1 + confidence) / 2
    values: Array = np.where(np.isinf(df), ndtri(tail), stdtrit(df, tail))
    return values


def critical_value(confidence: float, df: float = math.inf) -> float:
    return float(critical_values(confidence, np.asarray(df)))


def two_sided_p(statistics: Array, df: Array | float = math.inf) -> Array:
    tail: Array = np.where(np.isinf(df), ndtr(-np.abs(statistics)), stdtr(df, -np.abs(statistics)))
    return 2 * tail
