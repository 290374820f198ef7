"""Totals and subtotals that no known label gave away, found from the numbers themselves."""

from collections import Counter
from dataclasses import replace

import numpy as np

from linlog_report.blocks import for_each_column
from linlog_report.errors import Notice
from linlog_report.names import listing, plural, quoted
from linlog_report.table import Array, Table

_FEWEST_PARTS = 5  # of the first total
_FEWEST_PARTS_MID_TABLE = 12
_MOST_ROWS_BELOW = 8  # a mean, an SD and the like
_MOST_ROWS = 100_000  # a larger table is no hand-made sheet


def without_totals(table: Table) -> Table:
    """Two sums that agree cannot be chance, so their rows go. One alone could be, and gets a warning."""
    if len(table.row_numbers) > _MOST_ROWS:
        return table
    numeric = [column for column in table.columns.values() if column.levels is None and column.origin is None]
    found = for_each_column(_totals_in, [column.values for column in numeric], len(table.row_numbers))
    chains = {column.name: chain for column, chain in zip(numeric, found, strict=True) if chain}
    if not chains:
        # A mean in only a few of many columns is more likely a gap that was filled in.
        means = [quoted(column.name) for column in numeric if _ends_with_its_mean(column.values)]
        return _doubted(table, listing(means, 3), -1, "mean") if means and 3 * len(means) >= len(numeric) else table
    chain, columns = Counter(chains.values()).most_common(1)[0]
    names = listing((quoted(name) for name in chains if chains[name] == chain), 3)
    if columns * len(chain) == 1:
        return _doubted(table, names, chain[0], "sum")
    kept = np.arange(len(table.row_numbers)) < chain[-1]
    kept[list(chain)] = False
    skipped = table.row_numbers[~kept]
    message = (
        f"Skipped {plural(len(skipped), 'row')} holding the sum of the rows above in {names}, or lying below the last "
        f"such sum: {listing(map(str, skipped))}."
    )
    notices = (*table.notices, Notice("rows_skipped", "info", message))
    return replace(table.take(kept), source=replace(table.source, plain=False), notices=notices)


def _doubted(table: Table, names: str, position: int, what: str) -> Table:
    row = table.row_numbers[position]
    message = f"In {names}, row {row} holds the {what} of all the rows above it. It was read as data."
    notice = Notice("suspicious_code", "warning", message, "If it only sums them up, delete the row.")
    return replace(table, notices=(*table.notices, notice))


def _ends_with_its_mean(values: Array) -> bool:
    """A measurement can equal the mean by chance, but not with more decimals than all the others have."""
    parts, last = values[:-1][~np.isnan(values[:-1])], float(values[-1])
    places = len(np.format_float_positional(last, precision=6).partition(".")[2])
    if not places or len(parts) < _FEWEST_PARTS or (parts != parts.round(places - 1)).any():
        return False
    return bool(abs(parts.mean() - last) <= 0.51 * 10.0**-places)


def _totals_in(values: Array) -> tuple[int, ...]:
    """The positions of values that each sum the rows since the one before, if they run to the foot of the table."""
    found: list[int] = []
    start = 0
    while (total := _first_total(values[start:], 2 if found else _FEWEST_PARTS)) is not None:
        found.append(start + total)
        start += total + 1
    # In a short column of small counts, sums turn up by chance.
    is_telling = start == len(values) or (bool(found) and found[0] >= _FEWEST_PARTS_MID_TABLE)
    return tuple(found) if is_telling and len(values) - start <= _MOST_ROWS_BELOW else ()


def _first_total(values: Array, fewest: int) -> int | None:
    above = np.where(np.isnan(values[:-1]), 0, values[:-1])
    records = np.flatnonzero(values[1:] > np.maximum.accumulate(above))  # which are few, unless the column is sorted
    is_sum = np.isclose(values[records + 1], np.cumsum(above)[records], rtol=1e-6, atol=0)
    return next(
        (int(place) + 1 for place in records[is_sum] if np.count_nonzero(above[: place + 1] > 0) >= fewest), None
    )
