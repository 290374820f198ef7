"""What splits the fields of a text file."""

import csv
import re
from collections.abc import Sequence

import numpy as np

from linlog_report.names import folded
from linlog_report.reading.raw_cells import HEAD_ROWS, column_name

_SEPARATORS = "\t;|, "  # the least likely inside a name comes first
_SNIFFED_CHARACTERS = 2**14
_SNIFFED_PER_CELL = 1000  # characters; the rest of a longer one would only slow the search


def choose_separator(lines: Sequence[str], terms: frozenset[str]) -> str:
    lines = [re.sub('"[^"]*"', lambda cell: cell[0][:-1][:_SNIFFED_PER_CELL] + '"', line) for line in lines[:HEAD_ROWS]]
    sizes = np.cumsum([len(line) for line in lines])
    sample = lines[: max(10, int(np.searchsorted(sizes, _SNIFFED_CHARACTERS)))]
    choices = _beside_names(sample, terms)
    if len(choices) == 1:
        return choices[0]
    import clevercsv  # loading it takes a tenth of a small run

    dialect = clevercsv.Detector().detect("".join(sample), delimiters=choices or list(_SEPARATORS))
    return str(dialect.delimiter) if dialect and dialect.delimiter else (choices or [","])[0]


def _beside_names(lines: Sequence[str], terms: frozenset[str]) -> list[str]:
    """The separators that set off the most requested names. Rows such as `1 234,50;7,5` could be split three ways."""
    held = dict.fromkeys(_SEPARATORS, 0)
    for line in lines:
        line = re.sub(r"([,;|])\t+", r"\1", line.strip())  # there a tab only pads
        unquoted = re.sub('"[^"]*"', "", line)
        if separator := next((each for each in _SEPARATORS if each in unquoted), None):
            cells = csv.reader([line], delimiter=separator, skipinitialspace=True)
            names = {folded(column_name(cell, 0)) for cell in next(cells)}
            held[separator] = max(held[separator], len(names & terms))
    best = [separator for separator, count in held.items() if count == max(held.values()) > 0]
    return [] if best == [" "] else best  # a title, too, has its words split by spaces
