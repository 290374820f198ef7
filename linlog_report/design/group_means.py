"""Mundlak's (1978) device for --within: each design column's mean in its group joins the design."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from linlog_report.blocks import for_each_column
from linlog_report.design.basis import independent_columns, triangular_factor
from linlog_report.design.layout import Layout, values_of
from linlog_report.design.study_design import StudyDesign
from linlog_report.results.data import DesignColumn
from linlog_report.results.models import GROUP_MEANS
from linlog_report.table import Array

_FEW_ROWS = 1_000  # which usually settle whether a column varies
_CONSTANT = 1e-10  # a spread this small beside a column's size is rounding error


def with_group_means(
    layout: Layout, values: Mapping[str, Array], design: StudyDesign
) -> tuple[Layout, Mapping[str, Array]]:
    """The layout with the means after the other columns, and the values with theirs.

    A mean depends on no variable, so effects hold it fixed, and a new row takes its overall average. A column that is
    constant within groups, or whose mean is the same in all of them, gets none.
    """

    def varying_means(column: DesignColumn) -> Array | None:
        own = values_of(column, values)
        means, rounding = design.group_means(own), _CONSTANT * _size(own)
        differs = any(_size(own[rows] - means[rows]) > rounding for rows in (slice(_FEW_ROWS), slice(None)))
        return means if differs and np.ptp(means) > rounding else None

    columns, values = [column for column in layout.columns if column.term != GROUP_MEANS], dict(values)
    for column, means in zip(columns[1:], for_each_column(varying_means, columns[1:], len(design.count)), strict=True):
        if means is not None:
            label, key = f"Group mean of {column.label}", _key(column.name)
            factor = ("mean", key, float(means @ design.weights / design.weights.sum()))
            values[key] = means
            columns.append(DesignColumn(f"mean({column.name})", label, GROUP_MEANS, (factor,), (label,)))
    return replace(layout, columns=tuple(columns)), values


def aliased_within_groups(matrix: Array, design: StudyDesign) -> list[int]:
    """The columns whose changes within groups repeat those of earlier ones, as age does beside the year.

    Dropping only such a column's mean would make its slope a comparison between groups.
    """
    changes = np.array([design.within_groups(row) for row in matrix])
    changing = np.flatnonzero(np.abs(changes).max(axis=1) > _CONSTANT * np.abs(matrix).max(axis=1))
    kept = independent_columns(triangular_factor(changes[changing], design.weights))[0] if len(changing) else []
    return np.delete(changing, kept).tolist()


def _size(values: Array) -> float:
    return max(float(values.max()), -float(values.min()))


def _key(column_name: str) -> str:
    """Among a sample's values, where no column of the user's can have it."""
    return f"\0{column_name}"
