"""What a column holds: numbers, dates or levels. One set of rules serves every format."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linlog_report.errors import InputError, Notice
from linlog_report.names import folded, moment_text, quoted
from linlog_report.options import Spec, shell_word
from linlog_report.reading import codes, dates, levels, measures, numbers
from linlog_report.reading.bands import band_order
from linlog_report.reading.distinct import Distinct, distinct_values, lowered, matches
from linlog_report.reading.gaps import Gaps, gaps_by_column, refuse_comma_in_code
from linlog_report.reading.identifiers import has_identifier_name
from linlog_report.reading.raw_cells import HEAD_ROWS, Cells, RawColumn, is_nameless
from linlog_report.reading.request import ColumnUses
from linlog_report.reading.usable import HOLDS_DATES
from linlog_report.table import Array, Column, are_whole

_MOST_LEVELS_OF_ANY_TEXT = 20
_MOST_MIXED_UNITS = 3


@dataclass(frozen=True, slots=True)
class Context:
    """What the columns of one table share."""

    row_numbers: Array
    gaps: Mapping[str, Gaps]
    convention: numbers.Convention
    exact_levels: bool = False


@dataclass(frozen=True, slots=True)
class Typed:
    column: Column
    notices: list[Notice] = field(default_factory=list)
    mark: str | None = None  # the decimal mark, if its text shows one
    plain: bool = True  # an ordinary reader finds the same values
    unusable: str | None = None  # why it can only choose rows, and not predict


class UnusableError(InputError):
    """A column that cannot enter a model. It is set aside, unless the user named it. `reason` quotes no cell."""

    def __init__(self, name: str, reason: str, hint: str = "Choose another column.", example: str = "") -> None:
        super().__init__(f"Column {quoted(name)} cannot be used: {reason}{example}.", hint)
        self.reason = reason


def context_for(cells: Cells, spec: Spec, names: list[str] | None = None) -> Context:
    """`names` are the fitted columns, where these cells are a second table."""
    convention = numbers.Convention(spec.decimal, numbers.shown_mark(cells.head), cells.source.separator)
    if (convention.given or convention.shown) == ",":
        refuse_comma_in_code(spec)
    gaps = gaps_by_column(spec, names or cells.header, complete=names is None)
    return Context(cells.row_numbers, gaps, convention, spec.exact_levels)


def type_column(name: str, raw: RawColumn, context: Context, uses: ColumnUses, read_dates: bool) -> Typed:
    if is_nameless(name) and name not in uses.named:
        raise UnusableError(name, "it has no name in the header")
    as_levels = name in uses.as_levels
    as_typed = as_levels and raw.is_text and raw.stored is None  # 1.1 and 1.10 may be different codes
    ready = None if as_typed else ready_numbers(name, raw, context, as_levels)
    typed = ready or _from_text(name, raw, context, uses, read_dates)
    if typed.column.levels is None and typed.column.origin is None:
        typed = without_codes(typed, raw, context.gaps[name], guess=name not in uses.labels | uses.amounts)
        if name not in uses.amounts:
            typed = _as_categories(typed, raw, context.gaps[name], uses)
    if typed.column.missing.all():
        raise UnusableError(name, "it is empty")
    return replace(typed, column=replace(typed.column, label=raw.label))


def ready_numbers(name: str, raw: RawColumn, context: Context, as_levels: bool = False) -> Typed | None:
    """The quick way, for a column that is stored as numbers or is typed as a program would print them."""
    if not raw.is_text:
        values, plain = raw.cells.to_numpy().copy(), True  # Arrow's own is read-only
        if np.isinf(values).any():
            row = context.row_numbers[np.argmax(np.isinf(values))]
            raise InputError(
                f"Column {quoted(name)} holds an infinite value (inf) in row {row}.",
                hint="Correct it or make it missing. It often comes from dividing by zero, or the log of zero.",
            )
        if raw.unit:
            return _in_unit(Typed(Column(name, values)), raw.unit)
    else:
        if raw.categories is not None or (cast := _cast(raw)) is None:
            return None
        values, plain = cast
        if raw.stored is not None:
            values = np.where(np.isnan(raw.stored), values, raw.stored)
        # Digits past the fifteenth still tell identifiers apart.
        if np.isinf(values).any() or (as_levels and (np.abs(values) > 1e15).any()):
            return None
        convention = context.convention
        if (convention.given or convention.shown) != "." and pc.any(pc.match_substring(raw.cells, ".")).as_py():
            return None
    return Typed(Column(name, values), plain=plain)


def text_numbers(name: str, distinct: Distinct, found: numbers.Numbers, context: Context) -> Typed:
    """A column that must be numbers."""
    if not found.fits.all():
        raise _stray(name, distinct, found, context.row_numbers)
    found, notices = numbers.settle_mark(name, distinct, found, context.convention)
    notices += numbers.check_signs(name, distinct, found, context.row_numbers)
    typed_texts = distinct.texts.filter(np.isnan(distinct.stored))
    bare = pc.all(pc.match_substring_regex(typed_texts, f"^[-+0-9eE{found.mark}]+$"), min_count=0).as_py()
    mark = found.mark if pc.any(pc.match_substring(typed_texts, found.mark)).as_py() else None
    return Typed(Column(name, distinct.spread(found.values, np.nan)), notices, mark, bare and distinct.usual_gaps)


def without_codes(typed: Typed, raw: RawColumn, gaps: Gaps, guess: bool) -> Typed:
    """With gaps for what --missing names and, if we may `guess`, for what seems a code for no answer."""
    name, labels = typed.column.name, raw.value_labels
    values, notices = typed.column.values, list(typed.notices)
    if named := codes.named_codes(labels, gaps):
        values = np.where(np.isin(values, named), np.nan, values)
        notices += codes.doubted_codes(name, typed.column.values, values, labels, gaps)
    found = codes.missing_codes(name, values, labels, gaps) if guess else []
    if found:
        notices.append(codes.codes_notice(name, values, found, labels))
        values = np.where(np.isin(values, found), np.nan, values)
    return replace(typed, column=replace(typed.column, values=values, missing_codes=(*named, *found)), notices=notices)


def _stray(name: str, distinct: Distinct, found: numbers.Numbers, row_numbers: Array) -> InputError:
    count = int(distinct.counts[~found.fits].sum())
    others = {1: "", 2: " (nor is 1 other cell)"}.get(count, f" (nor are {count - 1:,} other cells)")
    stray = distinct.texts[distinct.index[np.argmax(distinct.spread(~found.fits, False))]].as_py().strip()
    what = "a number"
    if band_order([stray]):
        hint = (
            "It gives only a limit, and dropping such rows would lose exactly the extremes. Put a number in its "
            "place (for a limit of detection, often half of it), or recode the whole column into bands."
        )
    elif numbers.is_number(stray) and "e" not in folded(stray):
        what, hint = f"written with the rest's decimal {numbers.MARK_NAMES[found.mark]}", "Use one mark throughout."
    else:
        hint = f"Correct it or, if it means that there is no value, add --missing {shell_word(f'{name}={stray[:60]}')}."
    if len(found.values) <= _MOST_LEVELS_OF_ANY_TEXT:
        hint += f" If the values are categories, add --categorical {shell_word(name)}."
    first = distinct.first(~found.fits, row_numbers)
    return InputError(f"Column {quoted(name)} holds numbers, but {first} is not {what}{others}.", hint)


def _cast(raw: RawColumn) -> tuple[Array, bool] | None:
    """Arrow's exact conversion, and whether the text needed no trimming. The cheapest way is tried first."""

    def convert(cells: Any, gaps: bool, trim: bool) -> Any:
        cells = pc.utf8_trim_whitespace(cells) if trim else cells
        cells = pc.if_else(pc.is_in(cells, pa.array(["NA", ""])), None, cells) if gaps else cells
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)

    for gaps, trim in ((False, False), (True, False), (True, True)):
        try:
            convert(raw.cells.slice(0, HEAD_ROWS), gaps, trim)  # a failure on a whole chunk is slow
            return np.concatenate([convert(chunk, gaps, trim) for chunk in raw.cells.chunks]), not trim
        except pa.ArrowInvalid:
            continue
    return None


def _from_text(name: str, raw: RawColumn, context: Context, uses: ColumnUses, read_dates: bool) -> Typed:
    distinct = distinct_values(raw, context.gaps[name])
    if not len(distinct.texts):
        raise UnusableError(name, "it is empty")
    notices = []
    if raw.categories is None:
        found = numbers.read_numbers(distinct)
        if name in uses.as_levels:
            if found.fits.all() and np.abs(found.values).max() <= 1e15 and not _spellings_collide(distinct, found):
                return text_numbers(name, distinct, found, context)
        elif not context.convention.given and numbers.are_lists_of_answers(distinct):
            message = f"{quoted(name)} holds lists of ticked answers, such as 1,4, so each list is a category."
            notices.append(Notice("reading_assumed", "info", message, 'If they are decimals, add --decimal ",".'))
        elif not _are_bands(distinct, found) and (typed := _amounts(name, distinct, found, context, read_dates)):
            return typed
    reason = None
    if name not in uses.as_levels and _is_free_text(distinct):
        reason = f"it is text with {len(distinct.texts):,} different values"
    if reason and name not in uses.filters:
        raise UnusableError(
            name,
            reason,
            f"If they are numbers, write them all in one way. If categories, add --categorical {shell_word(name)}.",
            example=f", such as {distinct.first(np.ones(len(distinct.texts), bool), context.row_numbers)}",
        )
    column, merges = levels.text_levels(name, distinct, raw, context.exact_levels)
    as_typed = set(column.levels or ()) == set(distinct.texts.to_pylist())
    return Typed(column, notices + merges, plain=distinct.usual_gaps and as_typed, unusable=reason)


def _amounts(name: str, distinct: Distinct, found: numbers.Numbers, context: Context, read_dates: bool) -> Typed | None:
    """Text as numbers, dates, lengths of time or numbers in one unit; or none of these."""
    if found.fits.all():
        return text_numbers(name, distinct, found, context)
    if distinct.are_most(dates.look_like_dates(distinct)):
        if not read_dates:
            raise UnusableError(name, HOLDS_DATES)
        days, origin = dates.read_dates(name, distinct, context.row_numbers, None)
        message = f"{quoted(name)} holds dates, which were counted as days since {moment_text(origin)}."
        column = Column(name, distinct.spread(days, np.nan), origin=origin)
        return Typed(column, [Notice("reading_assumed", "info", message)], plain=False)
    if _are_numbers(name, distinct, found.fits):
        return text_numbers(name, distinct, found, context)
    if not distinct.are_most(matches(distinct.texts, r"\d")):
        return None
    bare, units = measures.split_units(distinct)
    found = numbers.read_numbers(bare)
    has_units = bool(units) and _are_numbers(name, bare, found.fits)
    if has_units and len(units) == 2 and "" in units and _lack_only_the_unit(bare, found.values, units[""]):
        del units[""]
    if has_units and len(units) == 1:
        return _in_unit(text_numbers(name, bare, found, context), *units)
    if hours := measures.as_hours(distinct):
        return _in_unit(text_numbers(name, hours, numbers.read_numbers(hours), context), measures.TIME)
    if has_units and len(units) <= _MOST_MIXED_UNITS and len(distinct.texts) > measures.FEW_VALUES:
        first, second = (distinct.first(among, context.row_numbers) for among in list(units.values())[:2])
        raise UnusableError(name, "it mixes units", "Put them all in one unit.", f", as in {first} and {second}")
    return None


def _lack_only_the_unit(distinct: Distinct, values: Array, bare: Array) -> bool:
    """As 61 does among 60 kg and 75 kg. 500 among 5k and 12k does not."""
    low, high = np.nanmin(values[~bare]), np.nanmax(values[~bare])
    return not distinct.are_most(bare) and bool((np.abs(values[bare] - (low + high) / 2) <= high - low).all())


def _in_unit(typed: Typed, unit: str) -> Typed:
    message = f"{quoted(typed.column.name)} was read as numbers, in {unit}."
    if unit == measures.TIME:
        message = f"{quoted(typed.column.name)} holds times, which were read as hours: 1:30:00 or 1:30 is 1.5."
    notices = [*typed.notices, Notice("reading_assumed", "info", message)]
    return Typed(replace(typed.column, unit=unit), notices, typed.mark, plain=False)


def _as_categories(typed: Typed, raw: RawColumn, gaps: Gaps, uses: ColumnUses) -> Typed:
    """Numbers become levels if the user, the file's labels, the column's name or its leading zeros say so."""
    column, labels = typed.column, raw.value_labels
    name, values = column.name, column.values
    asked = name in uses.as_levels
    if not asked and (gaps.keeps_all or column.unit):
        return typed
    padded = levels.padded_spellings(raw, values)
    if asked or (labels and codes.has_word_labels(np.unique(values[~column.missing]), labels)):
        why = None
    elif padded:
        why = "some have leading zeros"
    elif codes.are_named_codes(name, values):
        why = "the column’s name suggests"
    else:
        return typed
    column = levels.number_levels(column, labels or padded, raw.ordered)
    if why is None:
        return replace(typed, column=column)
    hint = f"If the numbers in {quoted(name)} are amounts, add --keep {shell_word(name)}."
    if _too_many(len(column.levels or ()), int((~column.missing).sum())):
        reason = f"its numbers look like codes, as {why}, and few of them repeat"
        if name not in uses.filters:
            raise UnusableError(name, reason, hint)
        return replace(typed, column=column, unusable=reason)
    message = f"The numbers in {quoted(name)} were read as codes for categories, as {why}."
    notices = [*typed.notices, Notice("reading_assumed", "info", message, hint)]
    return replace(typed, column=column, notices=notices)


def _spellings_collide(distinct: Distinct, found: numbers.Numbers) -> bool:
    """As 1.1 does with 1.10. It does not matter for 2 beside 2.0."""
    fractions = found.values % 1 != 0
    return len(pc.unique(pc.utf8_trim_whitespace(distinct.texts).filter(fractions))) > len(set(found.values[fractions]))


def _are_bands(distinct: Distinct, found: numbers.Numbers) -> bool:
    """Such as 0, 1, 2 and 3+. Measurements beside a limit of detection, such as <5, are not."""
    if found.fits.all() or len(distinct.texts) > _MOST_LEVELS_OF_ANY_TEXT:
        return False
    bare = np.unique(found.values[found.fits])
    are_counts = are_whole(bare) and (len(bare) == 0 or np.ptp(bare) <= _MOST_LEVELS_OF_ANY_TEXT)
    return are_counts and band_order([text.strip() for text in distinct.texts.to_pylist()]) is not None


def _are_numbers(name: str, distinct: Distinct, fits: Array) -> bool:
    words = int((~fits).sum())
    if words and _is_free_text(distinct) and (words > _MOST_LEVELS_OF_ANY_TEXT or has_identifier_name(name)):
        return False  # codes such as ticket numbers, only some of which have letters
    # Many different numbers beside a few words are measurements, however often the words occur.
    return distinct.are_most(fits) or (words <= 3 and fits.sum() > _MOST_LEVELS_OF_ANY_TEXT / 2)


def _is_free_text(distinct: Distinct) -> bool:
    return _too_many(len(pc.unique(lowered(distinct.texts))), distinct.counts.sum())


def _too_many(levels: int, rows: int) -> bool:
    return bool(levels > _MOST_LEVELS_OF_ANY_TEXT and 2 * levels > rows)
