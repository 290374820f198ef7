"""Where the table lies among titles, units, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from linlog_report.errors import InputError, Notice
from linlog_report.names import folded, listing, quoted
from linlog_report.reading.dates import is_date
from linlog_report.reading.gaps import is_gap
from linlog_report.reading.numbers import is_number
from linlog_report.reading.raw_cells import HEAD_ROWS, Cells, RawColumn, column_name, excerpt, is_nameless
from linlog_report.reading.request import Search
from linlog_report.table import Array

Row = Sequence[str]

_SUMMARY = re.compile(
    r"(grand |overall |sub-?)?(totals?|sum|mean|average|avg|median|std\.? ?dev|summe|gesamt|insgesamt|mittelwert"
    r"|durchschnitt|totale|totaal|somme|moyenne|suma|promedio|gemiddelde|итого|всего|среднее|合计|合計|总计|平均)"
    r" ?(\(.*\) ?:?|[:=].*)?"
)
# These could be names or levels, so they count only beside one of the above.
_LESSER_SUMMARY = re.compile(
    r"(n|count|s\.?[de]\.?|sem|var|variance|(std?|standard)\.? ?((dev|err)[a-z]*\.?[ps]?)?|(min|max)(imum)?\.?"
    r"|range|mode|iqr|q[13]|cv|(95% )?ci|skew(ness)?|kurtosis|percent|%) ?:?"
)


class Header(NamedTuple):
    """A candidate for the header row. The greatest is the best."""

    names_held: int
    words: int
    reach: int
    earliness: int

    @property
    def row(self) -> int:
        return -self.earliness


def best_header(rows: Sequence[Row], search: Search) -> Header | None:
    """The row that holds the most requested names, then the fullest, then the earliest; none if all are blank."""
    candidates = []
    for index, row in enumerate(rows[:HEAD_ROWS]):
        filled = {place: folded(column_name(cell, place)) for place, cell in enumerate(row) if cell.strip()}
        if filled:
            # Only words count towards fullness, or a row of data would beat a header with one blank name.
            words = sum(not is_gap(cell) and not is_number(cell) for cell in filled.values())
            held = len(search.terms.intersection(filled.values()))
            reach = max(filled) + 1 if words < len(filled) or words == 1 else len(row) + 1
            candidates.append(Header(held, words, reach, -index))
    return max(candidates, default=None)


def refuse_headless(name: str, rows: Sequence[Row], header: Header, search: Search) -> None:
    """A row of data is not offered as the list of names to choose from."""
    row = [cell for cell in rows[header.row] if cell.strip()]
    numbers = [cell for cell in row if is_number(cell)]
    if not header.names_held and not all(re.fullmatch(r"(19|20)\d\d", cell.strip()) for cell in numbers):
        wanted = " that holds the names you asked for" if search.terms else ""
        raise InputError(
            f"{quoted(name)} has no header row{wanted}: its fullest row, {header.row + 1}, is {row_excerpt(row)}.",
            hint="Add a first row that names each column or, if it has one, give what splits its columns with --sep.",
        )


def pick(header: Sequence[str], search: Search, remedy: str) -> list[int]:
    """Where the wanted columns are. `remedy` is for a table whose columns have run together."""
    try:
        return search.pick(header)
    except InputError as error:
        if len(header) == 1 and re.search(r"[,;:\t| ]", header[0]):
            raise InputError(str(error), hint=f"If those are several columns, {remedy}.") from error
        raise


def named_places(names: Row, body: Sequence[Row]) -> dict[int, str]:
    """The name of each column by its place in the row, leaving out margins with no name and nothing in them."""
    return {
        place: column_name(cell, place)
        for place, cell in enumerate(names)
        if cell.strip() or any(place < len(row) and row[place].strip() for row in body)
    }


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def row_excerpt(row: Iterable[str]) -> str:
    return excerpt(", ".join(cell.strip() for cell in row if cell.strip()))


def is_summary(cell: str) -> bool:
    return _SUMMARY.fullmatch(folded(cell)) is not None


def no_rows(name: str) -> InputError:
    return InputError(f"{quoted(name)} has no rows of data.", hint="Check that the whole table was saved.")


def trim(
    cells: Cells, picked: Sequence[int], search: Search, short: Sequence[int] = ()
) -> tuple[Cells, dict[int, Row]]:
    """Without blank rows, repeated headers, and rows at either end that are not data. Also gives those, by number.

    `short` numbers the rows that stopped before the last column.
    """
    blank = _rows_where(cells, lambda column, _: pc.utf8_is_space(column).fill_null(True))
    # Files joined end to end repeat their header. With one column, that could be a level.
    repeats = _rows_where(cells, lambda column, name: pc.equal(column, name).fill_null(is_nameless(name)))
    repeats &= ~blank & (len(cells.columns) > 1)
    rows = np.flatnonzero(~blank & ~repeats)
    ends = rows if len(rows) <= 2 * HEAD_ROWS else np.concatenate([rows[:HEAD_ROWS], rows[-HEAD_ROWS:]])
    texts = {place: _texts(column, ends) for place, column in sorted(cells.columns.items())}
    first, last = _span_of_data(texts, picked, search, np.isin(cells.row_numbers[ends], short))
    # Only an end's own window is trimmed: what lies beyond it has not been looked at.
    if len(ends) < len(rows):
        first, last = (first if first < HEAD_ROWS else 0), (last if last >= HEAD_ROWS else len(ends) - 1)
    kept = rows[first : len(rows) - (len(ends) - 1 - last)]
    if not len(kept):
        raise no_rows(cells.source.name)
    skipped: dict[int, Row] = {
        int(cells.row_numbers[ends[index]]): [column[index] for column in texts.values()]
        for index in (*range(first), *range(last + 1, len(ends)))
    }
    skipped |= dict.fromkeys(cells.row_numbers[repeats].tolist(), cells.header)
    trimmed = replace(
        cells,
        source=replace(cells.source, plain=cells.source.plain and len(kept) == len(cells.row_numbers)),
        columns={place: cells.columns[place].take(kept) for place in search.kept(cells.header, picked)},
        row_numbers=cells.row_numbers[kept],
    )
    return trimmed, skipped


def with_skipped(cells: Cells, above: Sequence[Row], others: Mapping[int, Row]) -> Cells:
    """Add the notice that numbers the rows left out. Only the terminal quotes them."""
    rows = {number: row for number, row in (*enumerate(above, 1), *others.items()) if not is_blank(row)}
    if not rows:
        return cells
    numbers = sorted(rows)
    if len(rows) == 1:
        message = f"Row {numbers[0]} of {quoted(cells.source.name)} is not data, and was skipped."
    else:
        message = f"Rows {listing(map(str, numbers))} of {quoted(cells.source.name)} are not data, and were skipped."
    quotes = " ".join(f"Row {number}: {row_excerpt(rows[number])}." for number in numbers[:6])
    return replace(cells, notices=(*cells.notices, Notice("rows_skipped", "info", message, private=quotes)))


def _texts(column: RawColumn, rows: Array) -> list[str]:
    """A few cells from near the ends. Taking them from the whole column would first join its chunks."""
    parts = [part for part in np.split(rows, [HEAD_ROWS]) if len(part)]
    return [(cell or "").strip() for part in parts for cell in column.take(part).cells.to_pylist()]


def _rows_where(cells: Cells, test: Callable[[Any, str], Any]) -> Array:
    """The rows in which every cell passes. One column usually settles it."""
    passing = np.ones(len(cells.row_numbers), bool)
    for place, column in cells.columns.items():
        if passing.any():
            passing &= test(column.cells, cells.header[place]).to_numpy()
    return passing


def _span_of_data(
    texts: Mapping[int, list[str]], picked: Sequence[int], search: Search, short: Array
) -> tuple[int, int]:
    """The first and last of these rows that are data; all of them if none is."""
    count = len(short)
    words = {place: [folded(cell) for cell in column] for place, column in texts.items()}
    seen = {place: Counter(column) for place, column in words.items()}
    summed = {place: any(map(is_summary, counts)) for place, counts in seen.items()}
    # A few rows to predict for need not repeat any level.
    words_suffice = search.echo and not any(is_number(cell) for place in picked for cell in words[place])

    def is_value(place: int, cell: str) -> bool:
        return words_suffice or cell in search.known or seen[place][cell] > 1 or is_number(cell) or is_date(cell)

    def first_cell(index: int) -> tuple[int, str]:
        return next(((place, column[index]) for place, column in words.items() if column[index]), (0, ""))

    def sums_up(index: int) -> bool:
        place, first = first_cell(index)
        lesser = summed[place] and _LESSER_SUMMARY.fullmatch(first) is not None
        return seen[place][first] == 1 and (is_summary(first) or lesser)

    @cache
    def is_regular(place: int) -> bool:
        """Nearly all numbers, dates or levels, unlike names and notes."""
        filled = {cell: rows for cell, rows in seen[place].items() if not is_gap(cell)}
        return sum(rows for cell, rows in filled.items() if is_value(place, cell)) >= 0.7 * sum(filled.values())

    def is_heading(index: int) -> bool:
        """A second row of names, or a note: out of place in two columns, or cut short and out of place in its first."""
        row = {place: column[index] for place, column in words.items()}
        odd = [
            place for place, cell in row.items() if not (is_gap(cell) or is_value(place, cell)) and is_regular(place)
        ]
        if short[index] and 0 in odd:
            return True
        lacks_first = index == 0 and not row[0] and seen[0][""] == 1
        if len(odd) + lacks_first < 2 or any(map(is_number, row.values())):
            return False
        # Two odd words alone may be two rare levels.
        return lacks_first or any(2 * sum(map(is_number, words[place])) > count for place in odd)

    def is_data(index: int) -> bool:
        if sums_up(index) or (not search.echo and is_heading(index)):
            return False
        place, first = first_cell(index)
        asked = {place: words[place][index] for place in picked}
        if values := {place: cell for place, cell in asked.items() if not is_gap(cell)}:
            return any(is_value(*value) for value in values.items())
        # Nothing was answered: a person with gaps, unless the first cell reads as a note.
        if any(cell.strip("-–—") for cell in asked.values()):  # dashes alone also stand for "no unit"
            return True
        return not first or (not is_gap(first) and is_value(place, first)) or bool(re.fullmatch(r"\S*\d", first))

    def may_end_data(index: int) -> bool:
        # An unseen level in a last row is to be refused, not skipped. A footnote fills only the first column.
        is_asked = search.echo and any(words[place][index] for place in picked if place)
        return is_data(index) or (is_asked and not sums_up(index))

    first = next(filter(is_data, range(count)), None)
    return (0, count - 1) if first is None else (first, next(filter(may_end_data, reversed(range(count)))))
