"""Tables as CSV that a spreadsheet opens without running anything. The `.csv` output holds the predictions."""

import codecs
import csv
import re
from collections.abc import Iterable
from io import StringIO
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from pandas import DataFrame

from linlog_report.report.document import ReportTable, plain
from linlog_report.writers import tables
from linlog_report.writers.job import WritingJob

# A cell that starts like a formula, unless it is only a signed number. Both Python's and Arrow's engines read these.
_FORMULA = r"^(?:[\t\r\n]| *[=+\-@])"
_SIGNED_NUMBER = r"^[+\-][0-9.,]*(?:[eE][+\-]?[0-9]+)?%?$"


def write(job: WritingJob, path: Path) -> None:
    # Without the byte-order mark, Excel garbles accents.
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)
        write_frame(job.content.prediction_table(), file)


def write_frame(frame: DataFrame, file: IO[bytes]) -> None:
    columns = [_column(frame.iloc[:, position]) for position in range(frame.shape[1])]
    pyarrow.csv.write_csv(pa.table(columns, names=[inert(str(name)) for name in frame.columns]), file)


def table_text(table: ReportTable) -> str:
    """A table as printed, with each aside in a column of its own and minus signs that programs read."""
    with_aside = [any(cell.aside for cell in cells) for cells in tables.column_cells(table)]

    def line(pairs: Iterable[tuple[str, str]]) -> list[str]:
        kept = [text for pair, both in zip(pairs, with_aside, strict=True) for text in (pair if both else pair[:1])]
        return [inert(text.replace("−", "-").replace("\u00a0", " ")) for text in kept]

    headings = [
        ": ".join(filter(None, (plain(column.group), plain(column.heading.text), plain(column.heading.aside))))
        for column in table.columns
    ]
    lines = [line((heading, f"{heading} (detail)") for heading in headings)]
    for row in tables.placed_rows(table):
        pairs = [("", "")] * len(table.columns)
        for cell in row.cells:
            text, aside = plain(cell.text), plain(cell.aside)
            pairs[cell.column] = (text, aside) if cell.span == 1 else (f"{text} {aside}".strip(), "")
        lines.append(line(pairs))
    csv.writer(file := StringIO()).writerows(lines)
    return "\ufeff" + file.getvalue()


def inert(text: str) -> str:
    """A leading apostrophe tells a spreadsheet that the rest is text."""
    return f"'{text}" if re.match(_FORMULA, text) and not re.match(_SIGNED_NUMBER, text) else text


def _column(values: Any) -> Any:
    try:
        column = pa.array(values, from_pandas=True)
    except pa.ArrowException:  # objects of mixed types
        column = pa.array(values.astype("string"), from_pandas=True)
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return column
    risky = pc.and_not(pc.match_substring_regex(column, _FORMULA), pc.match_substring_regex(column, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(column, 0, 0, "'"), column)
