"""The rows before any model: each variable by group, and how the dropped rows differ from those kept."""

import math
from itertools import combinations
from typing import Literal

import numpy as np

from linlog_report.blocks import for_each_column
from linlog_report.design.build import Design
from linlog_report.design.outcome import as_observed
from linlog_report.design.rows import UsedRows
from linlog_report.inference.imputed_values import describe_imputation
from linlog_report.inference.study import Study
from linlog_report.results.data import ColumnSummary, Data, Description, DroppedAgainstKept, Variable
from linlog_report.table import Array, Column


def describe_data(study: Study, design: Design) -> Data:
    table, rows = design.table, design.rows
    labels = {name: design.choices.label(table.columns[name]) for name in design.roles.modelled}
    sample = study.sample
    strata = sample.design.strata
    compared = [table.columns[name] for name in labels] if rows.dropped.any() else []
    return Data(
        rows_read=len(table.row_numbers),
        rows_used=rows.used,
        left_out=rows.left_out,
        n=sample.n,
        clusters=sample.clusters,
        strata=None if strata is None else int(np.count_nonzero(np.bincount(strata))),
        labels=labels,
        gaps=rows.gaps,
        dropped=tuple(row for column in compared for row in _dropped_against_kept(column, rows)),
        description=_description(design),
        imputation=describe_imputation(design),
    )


def _description(design: Design) -> Description:
    sample, outcome, exposure = design.sample, design.outcome, design.roles.exposure
    variables = {**sample.layout.variables, **design.by}
    by: Literal["exposure", "outcome"] | None = None
    splitter, groups, codes = None, tuple[str, ...](), np.zeros(len(sample), dtype=np.intp)
    if exposure is not None and variables[exposure].levels:
        by, splitter, groups, codes = "exposure", exposure, variables[exposure].level_labels, sample.values[exposure]
    elif not outcome.cut:
        by, splitter, groups, codes = "outcome", outcome.name, outcome.class_labels, sample.classes
    # One group more, for the rows whose own was imputed: they count in the total alone.
    codes = np.where(sample.imputed.get(splitter or "", False), len(groups), codes).astype(np.intp)
    everyone = _sizes(codes, sample.count, sample.weights, len(groups))

    def summary(variable: Variable | None) -> ColumnSummary:
        name, label = (variable or outcome).name, (variable or outcome).label
        levels, values = (variable.level_labels, sample.values[name]) if variable else as_observed(outcome, sample)
        known = ~sample.imputed[name] if name in sample.imputed else slice(None)
        observed = values[known], codes[known], sample.count[known], sample.weights[known]
        gaps = design.rows.gaps.get(name, 0)
        if design.spec.imputed and name in sample.imputed:
            gaps += int(sample.imputed[name].sum())
        if levels:
            counts, shares = _counts_and_shares(*observed, len(groups), len(levels))
            difference = _largest([_between_shares(*pair) for pair in combinations(shares.T[:-1], 2)])
            return ColumnSummary(
                name, label, variable, levels, (), (), _plain(counts), _plain(shares), gaps, difference
            )
        sizes = everyone if name not in sample.imputed else _sizes(*observed[1:], len(groups))
        means, sds = _means_and_sds(values[known], codes[known], sample.weights[known], *sizes)
        pairs = combinations(range(len(groups)), 2)
        difference = _largest([abs(means[a] - means[b]) / np.sqrt((sds[a] ** 2 + sds[b] ** 2) / 2) for a, b in pairs])
        return ColumnSummary(
            name, label, variable, (), tuple(means.tolist()), tuple(sds.tolist()), (), (), gaps, difference
        )

    shown = [one for name, one in {outcome.name: None, **variables}.items() if name != splitter]
    return Description(by, groups, tuple(everyone[0].tolist()), tuple(for_each_column(summary, shown, len(sample))))


def _with_total(sums: Array) -> Array:
    """The last group, on the last axis, gives way to the sum of them all."""
    return np.concatenate([sums[..., :-1], sums.sum(axis=-1, keepdims=True)], axis=-1)


def _plain(rows: Array) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, rows.tolist()))


def _sizes(codes: Array, count: Array, weights: Array, groups: int) -> tuple[Array, Array]:
    """The cases and the total weight in each group, and in all."""
    return _with_total(np.bincount(codes, count, groups + 1)), _with_total(np.bincount(codes, weights, groups + 1))


def _means_and_sds(values: Array, codes: Array, weights: Array, cases: Array, total: Array) -> tuple[Array, Array]:
    centre = values[0] if len(values) else 0  # so that the squares lose no digits
    values = values - centre
    weighted = weights * values
    sums, squares = (_with_total(np.bincount(codes, amount, len(total))) for amount in (weighted, weighted * values))
    variances = squares / total - (sums / total) ** 2
    variances[variances <= 1e-14 * squares / total] = 0
    return centre + sums / total, np.sqrt(variances * cases / (cases - 1))


def _counts_and_shares(
    values: Array, codes: Array, count: Array, weights: Array, groups: int, levels: int
) -> tuple[Array, Array]:
    cells = values.astype(np.intp) * (groups + 1) + codes
    cases, totals = (
        _with_total(np.bincount(cells, amount, levels * (groups + 1)).reshape(levels, -1))
        for amount in (count, weights)
    )
    return cases, totals / totals.sum(axis=0)


def _between_shares(one: Array, other: Array) -> float:
    """The standardised difference of two groups in a category: a Mahalanobis distance (Yang and Dalton 2012).

    The mean of the two multinomial covariances is diagonal but for two products, which gives it this closed form.
    """
    mean = (one + other) / 2
    chi_square = ((one - other)[mean != 0] ** 2 / mean[mean != 0]).sum()
    return math.inf if chi_square > 4 - 1e-12 else float(np.sqrt(chi_square / (1 - chi_square / 4)))


def _largest(differences: list[float]) -> float:
    return float(max((difference for difference in differences if not math.isnan(difference)), default=math.nan))


def _dropped_against_kept(column: Column, rows: UsedRows) -> list[DroppedAgainstKept]:
    """A category is compared at the level where the two differ most."""
    known, level = ~column.missing, None
    used = np.zeros(len(known), dtype=bool)
    used[rows.positions] = True
    dropped, kept = column.values[rows.dropped & known], column.values[used & known]
    if not len(dropped):
        return []
    if column.levels is not None:
        one, other = (np.bincount(part, minlength=len(column.levels)) / len(part) for part in (dropped, kept))
        code = len(one) - 1 - int(np.abs(one - other).round(12)[::-1].argmax())
        dropped, kept, level = dropped == code, kept == code, column.levels[code]
    spread = math.sqrt((dropped.var() + kept.var()) / 2)
    means = float(dropped.mean()), float(kept.mean())
    difference = (means[0] - means[1]) / spread if spread else math.nan
    return [DroppedAgainstKept(column.name, level, *means, len(dropped), difference)]
