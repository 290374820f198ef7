"""Which cells mean that there is no value."""

from collections.abc import Iterable
from typing import NamedTuple

from linlog_report.names import folded

MISSING_WORDS = frozenset(["", "na", "n/a", "#n/a", "<na>", "null", "nan", ".", "?", "-", "–", "—"])


class Gaps(NamedTuple):
    words: frozenset[str]  # folded
    numbers: tuple[float, ...]  # so that -99 also finds -99.0


def gaps_for(entries: Iterable[str]) -> Gaps:
    """The usual words, and those of --missing, whose entries are each one value or several split by commas."""
    words = {folded(part) for entry in entries for part in (entry, *entry.split(","))}
    numbers = []
    for word in words:
        try:
            numbers.append(float(word.replace("−", "-")))
        except ValueError:
            continue
    return Gaps(MISSING_WORDS | words, tuple(numbers))
