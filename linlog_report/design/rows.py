"""The rows that both models use, and how many cases each stands for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from linlog_report.design.dropped_rows import account_for_gaps
from linlog_report.design.expressions import as_term, column, columns_in, evaluate, learn, written_out
from linlog_report.design.formula import factors_of
from linlog_report.design.layout import Layout, values_of
from linlog_report.design.limits import LARGEST_VALUE
from linlog_report.design.roles import AMOUNTS, Roles
from linlog_report.design.study_design import StudyDesign
from linlog_report.design.units import study_design
from linlog_report.errors import InputError, Notice
from linlog_report.names import number_text, plural, quoted
from linlog_report.options import shell_word
from linlog_report.results.data import Expression, LeftOut
from linlog_report.table import Array, Column, Table

_MOST_CASES = 1e12


@dataclass(frozen=True, slots=True)
class UsedRows:
    """With --trials, a row of the table is here twice: once for its events and once for the rest."""

    outcome: Column
    outcome_expression: Expression  # as plain arithmetic
    variables: Mapping[str, Column]  # the predictors and --by; they have gaps only where these are to be imputed
    positions: Array  # in the table
    numbers: Array  # in the file
    design: StudyDesign
    dropped: Array  # for each row of the table: is it inside --where, but lost to a gap?
    used: int  # rows of the table
    left_out: LeftOut
    lost_share: float  # as in `GapAccount`
    gaps: Mapping[str, int]
    notices: tuple[Notice, ...]


def choose_rows(roles: Roles) -> UsedRows:
    table = roles.table
    account = account_for_gaps(roles)
    notices, wanted = list(account.notices), account.kept.copy()
    amounts = {
        option: _amounts(table, roles.design[option], option, wanted) for option in AMOUNTS if option in roles.design
    }
    for option, amount in amounts.items():
        if zeros := int(np.count_nonzero(wanted & (amount == 0))):
            message = (
                f"Left out {plural(zeros, 'row')} where {quoted(roles.design[option])} is 0, which stands for nobody."
            )
            notices.append(Notice("rows_dropped", "info", message))
        wanted &= amount > 0
    if not wanted.any():
        raise InputError("Every row has a count or weight of 0.", "Check --frequency, --trials and --weights.")

    positions = np.flatnonzero(wanted)
    chosen: Array | slice = slice(None) if wanted.all() else positions  # a slice copies nothing
    count = amounts["frequency"][chosen] if "frequency" in amounts else np.ones(len(positions))
    outcome, expression = _outcome_column(roles, chosen, count)
    if "trials" in amounts:
        trials = amounts["trials"][chosen]
        _require_events_out_of(trials, outcome, table.row_numbers[chosen])
        count = np.column_stack([count * outcome.values, count * (trials - outcome.values)]).ravel()
        occurs = count > 0
        outcome = replace(outcome, values=np.tile([1.0, 0.0], len(trials))[occurs])
        chosen = positions = np.repeat(positions, 2)[occurs]
        count = count[occurs]
    if count.sum() > _MOST_CASES:
        raise InputError("The counts add up to over a million million cases.", "Check --frequency and --trials.")

    are_named = roles.spec.predictors or roles.spec.formula or roles.spec.block
    named = roles.columns if are_named else roles.design.values()
    unused = [name for name in table.header if name not in named]
    design, design_notices = study_design(table, roles.design, chosen, count, unused)
    variables = {name: _variable_column(roles, name, chosen) for name in roles.variables}
    if roles.spec.impute:
        incomplete = np.any([one.missing for one in variables.values()], axis=0).sum()
        if incomplete:
            message = f"Missing predictors were imputed in {incomplete:,} of the {len(count):,} rows used."
            notices.append(Notice("imputed", "info", message))
        else:
            notices.append(Notice("nothing_imputed", "info", "No predictor had a gap to impute."))
    return UsedRows(
        outcome=outcome,
        outcome_expression=expression,
        variables=variables,
        positions=positions,
        numbers=table.row_numbers[chosen],
        design=design,
        dropped=roles.inside & ~account.kept,
        used=int(wanted.sum()),
        left_out=replace(account.left_out, zero_weight=int(account.kept.sum() - wanted.sum())),
        lost_share=account.lost_share,
        gaps=account.by_column,
        notices=(*notices, *design_notices),
    )


def require_numbers(user: str, names: Iterable[str], columns: Mapping[str, Column], roles: Roles) -> None:
    """`user` is the function or option that needs them."""
    for name in names:
        if columns[name].levels is not None:
            is_inferred = roles.variable(name).level_numbers and name not in roles.categorical
            raise InputError(
                f"{user} needs numbers, but {quoted(name)} holds categories.",
                hint=f"Add --keep {shell_word(name)} to use its numbers as amounts."
                if is_inferred
                else "Use it as a category, by its name alone.",
            )


def require_finite(name: str, values: Array, row_numbers: Array) -> None:
    size = max(values.max(), -values.min())
    if size == 0 or 1 / LARGEST_VALUE < size < LARGEST_VALUE:
        return
    bad = ~np.isfinite(values)
    if not bad.any():
        extreme = "large" if size > 1 else "small"
        raise InputError(f"{quoted(name)} has values too {extreme} to work with.", "Rescale it by a power of ten.")
    raise InputError(
        f"{name} has no value in {plural(bad.sum(), 'row')}, starting at row {row_numbers[bad][0]}.",
        hint="A logarithm needs values above 0, a square root needs 0 or more, and nothing can be divided by 0. "
        "Use another form, such as log(x + 1), or mark those values with --missing.",
    )


def require_finite_columns(layout: Layout, values: Mapping[str, Array], row_numbers: Array) -> None:
    for one in layout.columns:
        if any(factor[0] != "level" for factor in one.factors):
            require_finite(one.term, values_of(one, values), row_numbers)


def _variable_column(roles: Roles, name: str, chosen: Array | slice) -> Column:
    """An exposure, or a --by column outside the model, is a category if it has two values. 0 and 1 stay a flag."""
    found = roles.variable(name).take(chosen)
    if name not in (roles.exposure, *roles.by) or found.missing.all():
        return found
    known = found.observed
    ends = known.min(), known.max()
    if ends[0] == ends[1]:
        option = "--exposure" if name == roles.exposure else "--by"
        raise InputError(f"{quoted(name)} has one value in all the rows used.", f"Choose another column for {option}.")
    if found.levels is not None or found.origin or name in roles.formula.grouped:
        return found
    uses = {factor for factor in factors_of(roles.formula.terms) if name in columns_in(factor)}
    is_free = not uses or (name == roles.exposure and uses == {column(name)})  # no term needs it as a number
    if is_free and ends != (0, 1) and np.isin(known, ends).all():
        return found.as_levels()
    return found


def _amounts(table: Table, name: str, option: str, complete: Array) -> Array:
    values = table.columns[name].values
    if table.columns[name].levels is not None:
        raise InputError(f"--{option} needs numbers, but {quoted(name)} holds categories.", "Name another column.")
    whole = option != "weights"
    wrong = complete & ((values < 0) | (whole & (values % 1 != 0)))
    if wrong.any():
        raise InputError(
            f"--{option} needs {'whole numbers' if whole else 'numbers'}, 0 or more, but {quoted(name)} has "
            f"{number_text(values[wrong][0])} in row {table.row_numbers[wrong][0]}.",
            hint="Correct it, or use --weights for sampling weights." if whole else "Correct that value.",
        )
    return values


def _outcome_column(roles: Roles, chosen: Array | slice, count: Array) -> tuple[Column, Expression]:
    table, expression = roles.table, roles.formula.outcome
    if expression[0] == "column":
        outcome = table.columns[expression[1]].take(chosen)
    else:
        require_numbers(as_term(expression), columns_in(expression), table.columns, roles)
        values = {name: table.columns[name].values[chosen] for name in columns_in(expression)}
        name, expression = as_term(expression), written_out(learn(expression, values, count))
        outcome = Column(name, evaluate(expression, values))
    require_finite(outcome.name, outcome.values, table.row_numbers[chosen])
    if 0 < np.ptp(outcome.values) < 1e-9 * abs(outcome.values[0]):
        raise InputError(
            f"The outcome {quoted(outcome.name)} varies only after its first nine digits, where rounding would rule.",
            hint=f"Subtract a constant such as {number_text(outcome.values.min())} from it.",
        )
    return outcome, expression


def _require_events_out_of(trials: Array, outcome: Column, row_numbers: Array) -> None:
    hint = "With --trials, the outcome is the number of events in the row: a whole number, not a share."
    if outcome.levels is not None:
        raise InputError(f"{quoted(outcome.name)} holds categories.", hint)
    wrong = (outcome.values < 0) | (outcome.values > trials) | (outcome.values % 1 != 0)
    if wrong.any():
        raise InputError(
            f"Row {row_numbers[wrong][0]} has {number_text(outcome.values[wrong][0])} events in "
            f"{quoted(outcome.name)} out of {plural(trials[wrong][0], 'trial')}.",
            hint,
        )
