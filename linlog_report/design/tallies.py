"""A table of counts that is about to be read as one row a person."""

from collections.abc import Sequence

import numpy as np

from linlog_report.errors import InputError
from linlog_report.names import folded, quoted
from linlog_report.spec import shell_word
from linlog_report.table import Array, Table

_COUNT_NAMES = ("freq", "frequency", "count", "counts", "n")
_FEWEST_CELLS_LISTED = 0.5  # of all the combinations; a table may leave out its empty cells


def refuse_tally(table: Table, outcome: Sequence[str], predictors: Sequence[str]) -> None:
    """Where each combination of the other columns occurs once beside a count, that count is no predictor."""
    for name in predictors:
        counts = table.columns[name]
        if folded(name) not in _COUNT_NAMES or counts.levels is not None or len(predictors) < 2:
            continue
        known = counts.values[~counts.missing]
        others = [table.columns[other].values for other in (*outcome, *predictors) if other != name]
        if known.min() >= 0 and not (known % 1).any() and _lists_each_cell_once(others):
            raise InputError(
                f"This looks like a table of counts: each combination of the other columns has one row, and "
                f"{quoted(name)} says how many cases it stands for.",
                hint=f"Add --frequency {shell_word(name)}. If it is a measurement, name the predictors with -x.",
            )


def _lists_each_cell_once(columns: Sequence[Array]) -> bool:
    rows, cells = len(columns[0]), 1
    for column in columns:
        cells *= len(np.unique(column))
        if rows < _FEWEST_CELLS_LISTED * cells:
            return False
    return rows <= cells and len(np.unique(np.column_stack(columns), axis=0)) == rows
