"""A typed table: what reading hands to the analysis."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linlog_report.errors import Notice

Array = NDArray[Any]


def are_whole(values: Array) -> bool:
    return bool((values == np.rint(values)).all())


@dataclass(frozen=True, slots=True)
class Column:
    """Numbers (finite float64, NaN where missing) or categories (signed integer codes, -1 where missing)."""

    name: str
    values: Array
    levels: tuple[str, ...] | None = None  # None for numbers; else in sorted order, or in the column's own
    ordered: bool = False  # an ordered Categorical: its levels form a scale
    level_numbers: tuple[float, ...] | None = None  # the number behind each level, for coded or labelled columns
    label: str | None = None  # the variable label of an SPSS, Stata or SAS file
    origin: datetime | None = None  # for dates, which are held as days since this one

    @property
    def missing(self) -> Array:
        gaps: Array = self.values != self.values if self.levels is None else self.values < 0
        return gaps


@dataclass(frozen=True, slots=True)
class Source:
    """Where the table came from and how it was read."""

    name: str  # the file's name, never its folder; or "DataFrame", "standard input"
    sha256: str
    format: str  # text, workbook, spss, stata, sas, parquet, json or frame
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # counted from 1, as a spreadsheet shows it
    plain: bool = True  # an ordinary CSV or file reader, told the above, finds the same rows and values


@dataclass(frozen=True, slots=True)
class Table:
    source: Source
    header: tuple[str, ...]  # every column's name, whether or not it was requested
    columns: Mapping[str, Column]  # the requested columns, in the file's order
    row_numbers: Array  # as a spreadsheet shows them; from 1 where the format has no header row
    unusable: Mapping[str, str] = field(default_factory=dict)  # unnamed columns that cannot be typed, and why
    notices: tuple[Notice, ...] = ()
