"""A table in the working, whose printed rows must add up to its printed total."""

from collections.abc import Sequence
from dataclasses import dataclass

from linlog_report.report import cells
from linlog_report.report.document import Cell, ReportTable
from linlog_report.report.maths import Node
from linlog_report.report.teaching.arithmetic import TIMES, Amount, datum, given, total
from linlog_report.report.teaching.notation import W, inline, weight_name
from linlog_report.results import Results
from linlog_report.results.teaching import Worked


@dataclass(frozen=True, slots=True)
class Summand:
    """What each row adds to a total, before its weight."""

    name: str
    formula: Node
    amounts: Sequence[Amount]  # of the rows shown
    total: float  # of all the rows
    decimals: int


def totalled_table(
    results: Results, worked: Worked, name: str, title: str, steps: dict[Cell, list[str]], summand: Summand
) -> tuple[ReportTable, Amount]:
    """The table, with a column for each step on the way to the summand; and its total."""
    weights = [datum(row.weight, 5) for row in worked.rows]
    shown = [(w * amount).to_places(summand.decimals) for w, amount in zip(weights, summand.amounts, strict=True)]
    columns = {Cell("Row"): [str(row.number) for row in worked.rows], **steps}
    heading = Cell(summand.name.capitalize(), inline(summand.formula))
    if weight := weight_name(results):
        columns[Cell(weight, inline(W))] = [amount.text for amount in weights]
        heading = Cell(f"{weight} × {summand.name}", inline(W, TIMES, summand.formula))
    blanks = [""] * (len(columns) - 1)
    rows = [cells.row(*line) for line in zip(*columns.values(), (amount.text for amount in shown), strict=True)]
    if not worked.complete:
        shown.append(given(max(summand.total - float(total(shown)), 0)).to_places(summand.decimals))
        rows.append(cells.row("All other rows", *blanks, shown[-1].text))
    whole = total(shown).to_places(summand.decimals)
    rows.append(cells.row("Total", *blanks, whole.text))
    caption = "Every row of the data." if worked.complete else "A few rows, and the total of the rest."
    return ReportTable(name, title, caption, cells.headings(*columns, heading), tuple(rows)), whole
