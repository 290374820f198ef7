"""The outcome column as classes for the logistic model and numbers for the linear one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from linlog_report.design.column_options import Choices, match_level
from linlog_report.design.expressions import COMPARISONS
from linlog_report.design.limits import MOST_CLASSES
from linlog_report.design.outcome_words import event_level, numbered_order, scale_order
from linlog_report.design.rows import UsedRows
from linlog_report.design.sample import Completion, Sample
from linlog_report.design.variables import levels_in_use, recode
from linlog_report.design.weighted import averaged_quantiles
from linlog_report.errors import InputError, Notice
from linlog_report.formatting import compact
from linlog_report.names import entry_parts, find, folded, listing, number_text, quoted
from linlog_report.options import Cut, Kind, Spec, shell_word
from linlog_report.results.data import LOG_BASES, Outcome
from linlog_report.table import Array, Column, are_whole

_MOST_ORDINAL_NUMBERS = 7
_SIGN = {">=": "≥", ">": ">", "<=": "≤", "<": "<"}
_OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">="}
_APPLIES_TO = {"cut": "continuous", "order": "ordinal", "event": "binary"}


@dataclass(frozen=True, slots=True)
class _Coding:
    y: Array
    classes: Array
    names: Sequence[str]
    labels: Sequence[str]
    levels: Sequence[str] = ()
    cut: Cut | None = None
    scores: Sequence[float] = ()
    notices: list[Notice] = field(default_factory=list)
    event_guessed: bool = False
    is_amount: bool = False


def code_outcome(rows: UsedRows, spec: Spec, choices: Choices) -> tuple[Outcome, Array, Array, list[Notice]]:
    """The outcome, what the linear model fits, each row's class, and what was assumed."""
    column = rows.outcome
    if column.values.min() == column.values.max():
        value = column.levels[column.values[0]] if column.levels else number_text(column.values[0])
        raise InputError(
            f"The outcome {quoted(column.name)} is {quoted(value)} in every row used, so there is nothing to explain.",
            hint=rows.notices[0].message if rows.gaps else "Choose an outcome that varies.",
        )
    kind, notices = _kind(column, spec)
    _refuse_options_of_other_kinds(column, kind, spec, choices)
    if kind == "continuous":
        coding = _continuous(column, rows, spec, choices)
    else:
        column = _as_classes(column)
        coding = {"binary": _binary, "ordinal": _ordinal, "nominal": _nominal}[kind](column, spec, choices)
    outcome = Outcome(
        name=column.name,
        label=choices.label(column),
        kind=kind,
        classes=tuple(coding.names),
        class_labels=tuple(coding.labels),
        class_counts=tuple(np.bincount(coding.classes, rows.design.count).tolist()),
        class_shares=tuple((np.bincount(coding.classes, rows.design.weights) / rows.design.weights.sum()).tolist()),
        levels=tuple(coding.levels),
        cut=coding.cut,
        scores=tuple(coding.scores),
        event_guessed=coding.event_guessed,
        is_amount=coding.is_amount,
    )
    return outcome, coding.y, coding.classes, notices + coding.notices


def as_observed(outcome: Outcome, table: Sample | Completion) -> tuple[tuple[str, ...], Array]:
    """The outcome's levels and its codes; or no levels, and its numbers."""
    return ((), table.y) if outcome.cut else (outcome.class_labels, table.classes)


def beyond(values: Array, cut: Cut) -> Array:
    """Each value's class: 1 where it makes the event."""
    classes: Array = COMPARISONS[cut.operator](values, cut.value).astype(np.int8)
    return classes


def _kind(column: Column, spec: Spec) -> tuple[Kind, list[Notice]]:
    if spec.kind == "continuous" or (spec.cut and not spec.kind):
        return "continuous", []
    kind: Kind | None = spec.kind or ("ordinal" if spec.order else None)
    many_numbers = column.levels is None and len(np.unique(column.values[:1000])) > _MOST_ORDINAL_NUMBERS
    distinct = np.empty(0) if many_numbers and not kind else np.unique(column.values)
    if kind in ("ordinal", "nominal") and len(distinct) == 2 and not spec.order:
        message = f"{quoted(column.name)} has two levels, so it was treated as binary, which is the same model."
        return "binary", [Notice("kind_assumed", "info", message)]
    if kind:
        return kind, []
    has_few_values = 0 < len(distinct) <= _MOST_ORDINAL_NUMBERS
    if len(distinct) == 2 or (spec.event and (column.levels or has_few_values)):
        return "binary", []
    if column.levels is not None:
        if column.ordered or scale_order(levels_in_use(column)):
            return "ordinal", []
        message = f"The classes of {quoted(column.name)} were treated as having no order."
        hint = f"If the classes of {quoted(column.name)} have an order, list them with --order, lowest first."
        return "nominal", [Notice("kind_assumed", "info", message, hint)]
    if has_few_values and are_whole(distinct) and not (column.origin or column.unit):
        message = f"{quoted(column.name)} holds {len(distinct)} whole numbers, which were treated as ordered classes."
        hint = "Add --kind nominal if they are codes with no order, or --kind continuous if they are amounts."
        return "ordinal", [Notice("kind_assumed", "info", message, hint)]
    return "continuous", []


def _refuse_options_of_other_kinds(column: Column, kind: Kind, spec: Spec, choices: Choices) -> None:
    for option, only in _APPLIES_TO.items():
        if getattr(spec, option) and kind != only:
            hint = "Leave it out, or change --kind or --order."
            if (option, kind) == ("event", "continuous"):
                hint = "For a number, --cut makes the event."
            raise InputError(
                f"--{option} applies only to {only} outcomes, and {quoted(column.name)} is being treated as {kind}.",
                hint,
            )
    if column.name in choices.references and kind in ("continuous", "ordinal"):
        raise InputError(
            f"{quoted(column.name)} is {kind}, so it has no reference level.",
            hint="Leave out that --reference, or add --kind nominal.",
        )
    if spec.threshold != Spec().threshold and kind in ("ordinal", "nominal"):
        raise InputError(
            f"--threshold applies only to two classes, and {quoted(column.name)} is being treated as {kind}.",
            hint="Leave it out. To set one class against the others, use --event without --kind or --order.",
        )


def _as_classes(column: Column) -> Column:
    if (size := len(np.unique(column.values))) <= MOST_CLASSES:
        return column if column.levels else replace(column.as_levels(), ordered=True)
    raise InputError(
        f"The outcome {quoted(column.name)} has {size:,} classes, and the limit is {MOST_CLASSES}.",
        hint="Merge the rare ones, or choose another outcome. Numbers can be modelled with --kind continuous.",
    )


def _binary(column: Column, spec: Spec, choices: Choices) -> _Coding:
    levels = levels_in_use(column)
    if len(levels) > 2 and not spec.event:
        raise InputError(
            f"A binary outcome has two values, but {quoted(column.name)} has {len(levels)}: "
            f"{listing(map(quoted, levels))}.",
            hint="Name one with --event to set it against all the others, or mark stray values with --missing.",
        )
    referred = choices.reference_first(column, levels) if column.name in choices.references else None
    if spec.event:
        event, is_guess = match_level(spec.event, levels, column), False
    elif referred:
        event, is_guess = referred[1], False
    else:
        event, is_guess = event_level(levels, _numbers_behind(column, levels))
    if referred and len(levels) > 2:
        raise InputError(
            f"--event sets {quoted(event)} against all the other classes, so none of them is the reference.",
            hint="Leave out --event or that --reference.",
        )
    if referred and referred[0] == event:
        raise InputError(f"{quoted(event)} cannot be both the event and the reference.", "Leave out --reference.")
    labels = dict(zip(levels, choices.labelled(column, levels), strict=True))
    if spec.trials and column.name not in choices.level_labels:
        labels = {"0": "no", "1": "yes"}  # the column itself holds counts
    other = next(level for level in levels if level != event) if len(levels) == 2 else f"not {event}"
    classes = (column.values == (column.levels or ()).index(event)).astype(np.int8)
    shown, notices = [labels.get(other, f"not {labels[event]}"), labels[event]], []
    if is_guess:
        message = (
            f"Nothing in {quoted(column.name)} says which value is the event, so {quoted(labels[event])} was taken."
        )
        hint = f"If the other value is the event, add --event {shell_word(other)}, which reverses every effect."
        notices.append(Notice("event_assumed", "info", message, hint))
    y = classes.astype(float)
    return _Coding(y, classes, [other, event], shown, levels, notices=notices, event_guessed=is_guess)


def _numbers_behind(column: Column, levels: Sequence[str]) -> list[float]:
    numbers = dict(zip(column.levels or (), column.level_numbers or (), strict=False))
    return [numbers[level] for level in levels] if numbers else []


def _nominal(column: Column, spec: Spec, choices: Choices) -> _Coding:
    levels = choices.reference_first(column, levels_in_use(column))
    classes = recode(column.values, column.levels or (), levels)
    return _Coding(classes.astype(float), classes, levels, choices.labelled(column, levels), levels)


def _ordinal(column: Column, spec: Spec, choices: Choices) -> _Coding:
    used, notices = levels_in_use(column), []
    if spec.order:
        levels = _typed_order(column, used, spec.order)
    else:
        levels = used if column.ordered else _likely_order(column, used)
    # SPSS may call a labelled column ordinal unasked.
    is_labelled = column.level_numbers and column.levels != tuple(map(number_text, column.level_numbers))
    if not spec.order and (is_labelled or not column.ordered):
        message = f"{quoted(column.name)} was treated as ordered classes: {' < '.join(levels)}."
        hint = "For another order of the classes, list them with --order; for none, add --kind nominal."
        notices.append(Notice("kind_assumed", "info", message, hint))
    scores = _numbers_behind(column, levels)
    if not scores or scores != sorted(scores):
        scores = [float(rank) for rank in range(1, len(levels) + 1)]
    classes = recode(column.values, column.levels or (), levels)
    labels = choices.labelled(column, levels)
    return _Coding(np.array(scores)[classes], classes, levels, labels, levels, scores=scores, notices=notices)


def _likely_order(column: Column, used: list[str]) -> list[str]:
    """That of a known scale, of the codes behind the words, or of the file. The alphabet's says nothing."""
    if order := scale_order(used) or (used if column.level_numbers else numbered_order(used)):
        return order
    if used != sorted(used, key=folded):
        return used
    raise InputError(
        f"Nothing shows the order of the classes of {quoted(column.name)}: {listing(map(quoted, used), MOST_CLASSES)}.",
        hint="List them with --order, lowest first and split by commas.",
    )


def _typed_order(column: Column, used: list[str], entries: Sequence[str]) -> list[str]:
    known = column.levels or ()
    typed = [part for entry in entries for part in entry_parts(entry, known)]
    # A scale may list a step that nobody chose, as long as no level in the data is left without a place.
    placed = [find(part, known) for part in typed]
    if not set(used) <= set(placed):
        placed = [match_level(part, known, column) for part in typed]
    levels = [level for level in placed if level in used]
    if unplaced := [level for level in used if levels.count(level) != 1]:
        raise InputError(
            f"--order must list each level of {quoted(column.name)} once, but not so {listing(map(quoted, unplaced))}.",
            hint="List them all, lowest first, or mark those that are not on the scale with --missing.",
        )
    if len(levels) == 2:
        raise InputError(f"{quoted(column.name)} has only two levels, so it is binary.", "Use --event, not --order.")
    return [str(level) for level in levels]


def _continuous(column: Column, rows: UsedRows, spec: Spec, choices: Choices) -> _Coding:
    if column.levels is not None and column.level_numbers is None:
        raise InputError(
            f"A continuous outcome needs numbers, but {quoted(column.name)} holds text such as "
            f"{quoted(column.levels[0])}.",
            hint="Leave out --cut and --kind, or use --event to choose a level.",
        )
    y = column.values if column.level_numbers is None else np.array(column.level_numbers)[column.values]
    cut, notices = spec.cut, []
    if cut is None:
        (median,) = averaged_quantiles(y, rows.design.weights, [0.5])
        cut = Cut(">" if median < y.max() else ">=", median)
        message = (
            f"Logistic regression needs two classes, so {quoted(column.name)} was cut at its median, {compact(median)}."
        )
        hint = "If another value than the median matters in your field, give it with --cut."
        notices.append(Notice("default_cut", "info", message, hint))
    classes = beyond(y, cut)
    if classes.min() == classes.max():
        raise InputError(
            f"The cut {cut} puts all {len(y):,} rows on one side: {quoted(column.name)} runs from "
            f"{number_text(y.min())} to {number_text(y.max())}.",
            hint="Choose a cut inside that range, or leave it out to split at the median.",
        )
    signs = (_SIGN[_OPPOSITE[cut.operator]], _SIGN[cut.operator])
    names = [f"{column.name} {sign} {number_text(cut.value)}" for sign in signs]
    label, value, expression = choices.label(column), cut.value, rows.outcome_expression
    is_amount = bool(y.min() >= 0) and not (expression[0] == "call" and expression[1] in LOG_BASES)
    match expression:
        case ("call", function, ("column", name)) if function in LOG_BASES:  # readers think in the column's own units
            label, value = choices.labels[name], LOG_BASES[function] ** value
    labels = [f"{label} {sign} {compact(value)}" for sign in signs]
    return _Coding(y, classes, names, labels, cut=cut, notices=notices, is_amount=is_amount)
