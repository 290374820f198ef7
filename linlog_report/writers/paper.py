"""Fits a table to the width of the paper: by smaller type, then asides below their numbers, then in parts."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

from linlog_report.report.document import Cell, ReportTable, Row
from linlog_report.writers import tables
from linlog_report.writers.job import FIGURE_WIDTH
from linlog_report.writers.measure import BOLD, least_width, width

TEXT_WIDTH = 72 * FIGURE_WIDTH  # points, as are all lengths here unless they say ems
TALLEST_FIGURE = 600
TALLEST_FIRST_FIGURE = 440  # where figures cannot float, it must share a page with the finding
GAP = 9  # between columns
INDENT = 9

_SETTINGS = ((9.5, False), (9, False), (8.5, False), (8, False), (9, True), (8.5, True), (8, True))
_STACKED_SETTINGS = ((9.5, True), *(setting for setting in _SETTINGS if setting[1]))
_COMFORTABLE_TEXT, _LONGEST_WORD = 10, 17  # ems
_MOST_LINES_KEPT_TOGETHER = 18


@dataclass(frozen=True, slots=True)
class Sheet:
    """A table, or some of its columns, as it goes on paper."""

    table: ReportTable
    size: float
    stacked: bool  # a number's aside goes below it
    widths: tuple[float, ...]  # without the gaps
    continued: bool

    @property
    def short(self) -> bool:
        """Whether to keep it on one page. Rows of sentences are read one at a time, so they part sooner."""
        most = _MOST_LINES_KEPT_TOGETHER / 2 if tables.is_prose(self.table) else _MOST_LINES_KEPT_TOGETHER
        return sum(max(map(self._lines, row.cells)) for row in tables.placed_rows(self.table)) <= most

    def room(self, column: int, span: int = 1) -> float:
        """The width of some neighbouring columns, with the gaps between them."""
        return sum(self.widths[column : column + span]) + GAP * (span - 1)

    def _lines(self, cell: tables.PlacedCell) -> int:
        lines = math.ceil(self.size * width(cell.text) / self.room(cell.column, cell.span))
        return lines + 1 if self.stacked and cell.aside else lines


def sheets(table: ReportTable) -> list[Sheet]:
    """The whole table if it can fit; else parts that each repeat the first column, with the note under the last."""
    needs = _needs(table)
    settings = _STACKED_SETTINGS if table.stacked or _has_one_row_of_asides(table) else _SETTINGS
    # The least cramped setting among those that need the fewest parts.
    size, stacked, parts = min(
        ((size, stacked, _split(table, needs[stacked], size)) for size, stacked in settings),
        key=lambda setting: len(setting[2]),
    )
    return [
        Sheet(
            replace(_only(table, part), note=table.note if part is parts[-1] else ""),
            size,
            stacked,
            _share([needs[stacked][column] for column in part], size),
            continued=part is not parts[0],
        )
        for part in parts
    ]


def number_width(room: tables.Room, stacked: bool) -> float:
    """In ems."""
    number, aside = width(room.whole + room.fraction), 0.93 * width(room.aside)
    return max(number, aside) if stacked or not aside else number + (aside + 0.35)


def _has_one_row_of_asides(table: ReportTable) -> bool:
    """Room for those beside their numbers would push every other row's numbers from under their headings."""
    counts = [count for row in table.rows if (count := sum(bool(cell.aside) for cell in row.cells[1:]))]
    return len(counts) == 1 and counts[0] > 1 and len(table.rows) > 2


def _needs(table: ReportTable) -> dict[bool, list[tuple[float, float]]]:
    """Unstacked and stacked, for each column, in ems: its least width, and the width at which nothing wraps."""
    needs: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
    for index, (column, cells) in enumerate(zip(table.columns, tables.column_cells(table), strict=True)):
        heading, room = column.heading, tables.room_for(cells)
        texts = [(cell.text, " ", cell.aside) for cell in cells if not cell.number]
        indent = 1 if index == 0 and any(row.indent for row in table.rows) else 0
        line = max(map(width, texts), default=0) + indent
        word = max(map(least_width, texts), default=0) + indent
        word = max(word, BOLD * least_width(heading.text), 0.85 * least_width(heading.aside))
        for stacked, found in needs.items():
            least = max(min(word, _LONGEST_WORD), min(line, _COMFORTABLE_TEXT), number_width(room, stacked), 1)
            full = max(least, line, BOLD * width(heading.text), 0.85 * width(heading.aside))
            found.append((1.02 * least + 0.1, 1.04 * full + 0.2))
    return needs


def _split(table: ReportTable, needs: list[tuple[float, float]], size: float) -> list[list[int]]:
    def fits(columns: list[int]) -> bool:
        return sum(size * needs[column][0] + GAP for column in columns) - GAP <= TEXT_WIDTH

    parts = [[0]]
    for name, run in groupby(range(1, len(needs)), key=lambda column: table.columns[column].group):
        group = list(run)
        for columns in [group] if name and fits([0, *group]) else [[column] for column in group]:
            if len(parts[-1]) > 1 and not fits(parts[-1] + columns):
                parts.append([0])
            parts[-1] += columns
    return parts


def _only(table: ReportTable, columns: list[int]) -> ReportTable:
    def narrowed(row: tables.PlacedRow) -> Row:
        cells = (
            Cell(cell.text, cell.aside, span=sum(0 <= column - cell.column < cell.span for column in columns))
            for cell in row.cells
        )
        return Row(tuple(cell for cell in cells if cell.span), row.indent)

    rows, body = tuple(map(narrowed, tables.placed_rows(table))), len(table.rows)
    return replace(table, columns=tuple(table.columns[k] for k in columns), rows=rows[:body], foot=rows[body:])


def _share(needs: list[tuple[float, float]], size: float) -> tuple[float, ...]:
    """Spare room goes first to the columns that wrap, and then to all alike."""
    widths = [size * least for least, _ in needs]
    wants = [size * (full - least) for least, full in needs]
    spare = TEXT_WIDTH - GAP * (len(needs) - 1) - sum(widths)
    waiting = sorted(range(len(needs)), key=wants.__getitem__)
    for position, column in enumerate(waiting):
        claim = wants[column] ** 0.75 / sum(wants[other] ** 0.75 for other in waiting[position:])
        given = min(wants[column], max(spare, 0) * claim)
        widths[column] += given
        spare -= given
    return tuple(math.floor(100 * (room + spare / len(needs))) / 100 for room in widths)
