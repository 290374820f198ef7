"""Which columns a run wants, before and after the header is known."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from linlog_report.errors import InputError
from linlog_report.names import folded, match, match_all, quoted


@dataclass(frozen=True, slots=True)
class Request:
    """Column names as the user typed them. An entry of `lists`, `exclude` or `categorical` may hold several."""

    names: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()
    everything: bool = False  # also read every column that is not excluded
    exclude: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()  # numbers to be made levels
    labels: tuple[str, ...] = ()  # cluster columns: levels, however many


class Roles(NamedTuple):
    """A request in the file's spelling."""

    wanted: set[str]
    named: set[str]
    as_levels: set[str]


@dataclass(frozen=True, slots=True)
class Search:
    """What each format's reader needs to know to find the table and take its columns."""

    terms: frozenset[str]  # folded names, which mark the header row
    pick: Callable[[Sequence[str]], list[int]]  # from the header to the positions of the wanted columns
    echo: bool = False  # rows to predict for: keep the other columns too
    known: frozenset[str] = frozenset()  # folded levels, which mark a row as data even if they occur once


def roles(request: Request, header: Sequence[str]) -> Roles:
    choices = list(dict.fromkeys(header))
    labels = {match(name, choices) for name in request.labels}
    named = {*(match(name, choices) for name in request.names), *match_all(request.lists, choices), *labels}
    categorical = set(match_all(request.categorical, choices))
    excluded = set(match_all(request.exclude, choices))
    named |= categorical - excluded
    return Roles(named | (set(choices) - excluded if request.everything else set()), named, categorical | labels)


def search_for(request: Request) -> Search:
    entries = [*request.lists, *request.exclude, *request.categorical]
    terms = [*request.names, *request.labels, *entries, *(part for entry in entries for part in entry.split(","))]
    return Search(frozenset(map(folded, terms)) - {""}, lambda header: positions(roles(request, header).wanted, header))


def positions(names: Collection[str], header: Sequence[str]) -> list[int]:
    """Where the named columns are. A name that two columns share cannot say which is meant."""
    for name, count in Counter(header).items():
        if count > 1 and name in names:
            raise InputError(
                f"{count} columns are named {quoted(name)}.",
                hint="Give each its own name in the header, or leave them out with --exclude or -x.",
            )
    return [position for position, name in enumerate(header) if name in names]
