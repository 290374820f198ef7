"""Names: matching those that users type to the columns and levels that exist, and putting them in sentences."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TypeVar

from linlog_report.errors import InputError

Item = TypeVar("Item")

_MOST_CHOICES_LISTED = 30
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


def folded(name: str) -> str:
    return tidy(name).casefold()


def unique(items: Iterable[Item]) -> list[Item]:
    """Each item once, in the order in which they first occur."""
    return list(dict.fromkeys(items))


def quoted(name: str) -> str:
    return f"“{name}”"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def listing(items: Iterable[str], most: int = 8, last: str = "and") -> str:
    """`a, b and c`, cut short with a count after `most` items."""
    shown = list(items)
    if len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1:,} more"]
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def at_level(name: str, level: str) -> str:
    """`smoker = yes`; but `income >50K` and `ESR > 20`, where the level is itself a comparison."""
    rest = level.removeprefix(name).lstrip()
    return f"{name} {rest}" if rest.startswith(("<", ">", "≤", "≥")) else f"{name} = {level}"


def plural(count: float, noun: str, nouns: str = "") -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,.0f} {noun if count == 1 else nouns or noun + 's'}"


def number_text(value: float) -> str:
    """A number as the name of a level: `2`, not `2.0`."""
    return f"{value + 0.0:.15g}"


def exact_text(value: float) -> str:
    """A number that reads back as itself: `2`, `0.30000000000000004`."""
    return repr(float(value)).removesuffix(".0")


def raised(power: int) -> str:
    """`²`, `⁻⁵`."""
    return str(power).translate(_SUPERSCRIPTS)


def moment_text(moment: datetime) -> str:
    """To the second; at midnight, the date alone."""
    return moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")


def find(wanted: str, choices: Sequence[str]) -> str | None:
    """The choice that matches exactly or, failing that, the only one that does ignoring case and outer spaces."""
    if wanted in choices:
        return wanted
    for spelling in (tidy, folded):
        matches = [choice for choice in choices if spelling(choice) == spelling(wanted)]
        if len(matches) == 1:
            return matches[0]
    return None


def match(wanted: str, choices: Sequence[str], what: str = "column") -> str:
    """As `find`, but a miss is an error that suggests the nearest choice and lists them all."""
    if (found := find(wanted, choices)) is not None:
        return found
    by_folded = {folded(choice): choice for choice in choices}
    nearest = difflib.get_close_matches(folded(wanted), by_folded, n=1)
    suggestion = f"Did you mean {quoted(by_folded[nearest[0]])}? " if nearest else ""
    raise InputError(
        f"There is no {what} named {quoted(wanted)}.",
        hint=f"{suggestion}The choices are {listing(map(quoted, choices), _MOST_CHOICES_LISTED)}.",
    )


def entry_parts(entry: str, choices: Sequence[str]) -> list[str]:
    """One of the choices, even if it holds a comma; or else the names between commas."""
    return [entry] if find(entry, choices) is not None else [part.strip() for part in entry.split(",") if part.strip()]


def match_all(entries: Iterable[str], choices: Sequence[str]) -> list[str]:
    """Match entries that are each one name or several split by commas, without repeats."""
    return unique(match(part, choices) for entry in entries for part in entry_parts(entry, choices))
