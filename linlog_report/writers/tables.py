"""A table's cells lined up on their decimal points, and its headings grouped."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

from linlog_report.report.document import Cell, ReportTable, Row, Text, plain
from linlog_report.writers.measure import width

_INTERVAL = re.compile(r"(\S*[\d∞%])( to \S*[\d∞%])")
_NUMBER = re.compile(r"(–|−?∞|(?:[<>≤≥≈] ?)?[−+-]?(?=\.?\d)[\d,]*)((?:\.\d+)?(?:%|\*+|e[−+-]?\d+|\s×\s10\S+)?)")


@dataclass(frozen=True, slots=True)
class PlacedCell:
    """A cell, with where it goes and how it is set."""

    text: Text
    aside: Text
    column: int
    span: int
    centred: bool
    number: tuple[str, str] | None  # what comes before its decimal point, or an interval's "to", and the rest


@dataclass(frozen=True, slots=True)
class PlacedRow:
    cells: tuple[PlacedCell, ...]  # these cover every column
    indent: bool
    heading: bool  # of the rows below it
    ruled: bool  # the first row of the foot


@dataclass(frozen=True, slots=True)
class Room:
    """The widest whole part, fraction and aside in a column. Each number takes this much room, so all line up."""

    whole: str
    fraction: str
    aside: str


def placed_rows(table: ReportTable) -> list[PlacedRow]:
    """The body and then the foot."""
    rows = [_placed(table, row, place - len(table.rows)) for place, row in enumerate(table.rows + table.foot)]
    # Among numbers with intervals, a bare one such as a p-value is centred. Lined up, it would hang to the left.
    lead: Counter[int] = Counter()
    for cell in (cell for row in rows for cell in row.cells if cell.number):
        lead[cell.column] += 1 if cell.aside else -1

    def centred(cell: PlacedCell) -> PlacedCell:
        return replace(cell, number=None) if lead[cell.column] > 0 and not cell.aside else cell

    return [replace(row, cells=tuple(map(centred, row.cells))) for row in rows]


def _placed(table: ReportTable, row: Row, place_in_foot: int) -> PlacedRow:
    count, in_body = len(table.columns), place_in_foot < 0
    alone = len(row.cells) == 1 < count
    cells = (replace(row.cells[0], span=count),) if alone else row.cells
    cells += (Cell(),) * (count - sum(cell.span for cell in cells))
    placed, column = [], 0
    for cell in cells:
        centred = table.columns[column].align == "number"
        number = _split_number(cell.text) if centred and in_body and cell.span == 1 else None
        placed.append(PlacedCell(cell.text, cell.aside, column, cell.span, centred, number))
        column += cell.span
    return PlacedRow(tuple(placed), row.indent, heading=alone and in_body, ruled=place_in_foot == 0)


def _split_number(text: Text) -> tuple[str, str] | None:
    found = isinstance(text, str) and (_NUMBER.fullmatch(text) or _INTERVAL.fullmatch(text))
    return (found[1], found[2]) if found else None


def column_cells(table: ReportTable) -> list[list[PlacedCell]]:
    """For each column, the cells that lie in it alone."""
    cells = [cell for row in placed_rows(table) for cell in row.cells if cell.span == 1]
    return [[cell for cell in cells if cell.column == column] for column in range(len(table.columns))]


def rooms(table: ReportTable) -> list[Room]:
    return [room_for(cells) for cells in column_cells(table)]


def room_for(cells: list[PlacedCell]) -> Room:
    numbers = [(*cell.number, plain(cell.aside)) for cell in cells if cell.number]
    return Room(*(max((number[part] for number in numbers), key=width, default="") for part in range(3)))


def is_prose(table: ReportTable) -> bool:
    """Whether cells hold sentences, so that rows need a faint rule between them."""
    return any(width(cell.text) > 22 for row in table.rows for cell in row.cells[1:])


def groups(table: ReportTable) -> list[PlacedCell]:
    """The upper row of headings, or nothing where no column has one."""
    cells, column = [], 0
    for name, run in groupby(one.group for one in table.columns):
        cells.append(PlacedCell(name, "", column, len(list(run)), centred=True, number=None))
        column += cells[-1].span
    return cells if any(cell.text for cell in cells) else []
