"""A few rows that stand for the table, found without a pass over it."""

import numpy as np

from linlog_report.table import Array


def spaced(rows: int, most: int = 200) -> Array:
    """The positions of at most `most` rows, evenly spaced from the first to the last."""
    return np.linspace(0, rows - 1, min(rows, most)).round().astype(np.intp)
