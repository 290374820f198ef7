"""A sample's completed tables: drawn here for --impute, or taken from the file for --imputed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from linlog_report.design.column_options import Choices
from linlog_report.design.encoding import encode
from linlog_report.design.expressions import column, columns_in, evaluate
from linlog_report.design.formula import Term, distinct_terms, main_effects
from linlog_report.design.imputation import draw_donors, filled
from linlog_report.design.outcome import beyond
from linlog_report.design.roles import Roles
from linlog_report.design.rows import UsedRows, require_finite, require_finite_columns
from linlog_report.design.sample import Completion, Sample
from linlog_report.design.stacked import Stack
from linlog_report.design.variables import recode
from linlog_report.errors import InputError
from linlog_report.names import plural, quoted
from linlog_report.results.data import Outcome, Variable
from linlog_report.table import Array, Column

_FEWEST_OBSERVED = 10

Donors = Mapping[str, Array]  # for each variable, the row that lends its value to each gap


def with_gaps_filled(
    rows: UsedRows, missing: Mapping[str, Array], roles: Roles, choices: Choices, y: Array, classes: Array
) -> tuple[UsedRows, list[dict[str, Array]]]:
    """The first completed table, and the donors of every table."""
    for name, gaps in missing.items():
        if (observed := (~gaps).sum()) < _FEWEST_OBSERVED:
            without = roles.without([name])
            raise InputError(
                f"{quoted(name)} has {plural(observed, 'value')} in the rows used, too few to impute the rest from.",
                hint=f"Leave it out with {without}." if without else "Leave out --impute.",
            )
    spec = roles.spec
    # Any observed values will do to find the levels and knots of the imputation models.
    random = np.random.default_rng([spec.seed, 2])
    start = {name: random.choice(np.flatnonzero(~gaps), gaps.sum()) for name, gaps in missing.items()}
    encoded = encode(_filled_rows(rows, missing, start), roles, choices)
    layout = encoded.layout(_every_term(encoded.roles), roles.variables)
    require_finite_columns(layout, encoded.values, rows.numbers)
    outcome = np.array([y, *(classes == code for code in range(1, classes.max() + 1))])
    donors = draw_donors(layout, encoded.values, missing, outcome, rows.design, spec.impute or 0, spec.seed)
    return _filled_rows(rows, missing, donors[0]), donors


def imputed_tables(sample: Sample, missing: Mapping[str, Array], later: Sequence[Donors]) -> Sample:
    completions = []
    for donors in later:
        values = {name: filled(sample.values[name], gaps, donors[name]) for name, gaps in missing.items()}
        completions.append(Completion({**sample.values, **values}, sample.y, sample.classes))
    return replace(sample, completions=tuple(completions), imputed=missing)


def supplied_tables(
    sample: Sample, stack: Stack, rows: UsedRows, roles: Roles, variables: Mapping[str, Variable], outcome: Outcome
) -> Sample:
    """The file's later tables, in the first one's coding."""
    of_outcome = columns_in(rows.outcome_expression)
    stack.require_fixed([name for name in roles.design.values() if name in stack.file.columns], "describe the design")
    stack.require_fixed(columns_in(roles.where) if roles.where else (), "select rows in --where")
    stack.require_fixed(of_outcome if "trials" in roles.design else (), "count events")
    imputed = {name: stack.imputed(name, rows.positions) for name in variables}
    imputed[outcome.name] = np.any([stack.imputed(name, rows.positions) for name in of_outcome], axis=0)
    imputed = {name: gaps for name, gaps in imputed.items() if gaps.any()}

    in_file = replace(roles, table=stack.file)
    completions = []
    for copy in stack.copies[1:]:
        places = copy[rows.positions]
        values = {
            name: _coded(in_file.variable(name), places, one) for name, one in variables.items() if name in imputed
        }
        y, classes = sample.y, sample.classes
        if outcome.name in imputed:
            typed = {name: stack.file.columns[name].values[places] for name in of_outcome}
            y, classes = _coded_outcome(evaluate(rows.outcome_expression, typed), rows.outcome, sample, outcome)
            require_finite(outcome.name, y, stack.file.row_numbers[places])
        completions.append(Completion({**sample.values, **values}, y, classes))
        require_finite_columns(sample.layout, completions[-1].values, stack.file.row_numbers[places])
    return replace(sample, completions=tuple(completions), imputed=imputed)


def filled_columns(columns: Mapping[str, Column], missing: Mapping[str, Array], donors: Donors) -> dict[str, Column]:
    completed = dict(columns)
    for name, gaps in missing.items():
        completed[name] = replace(columns[name], values=filled(columns[name].values, gaps, donors[name]))
    return completed


def _filled_rows(rows: UsedRows, missing: Mapping[str, Array], donors: Donors) -> UsedRows:
    return replace(rows, variables=filled_columns(rows.variables, missing, donors))


def _every_term(roles: Roles) -> list[Term]:
    """Those of the model and of the refits for --by, and one of its own for each variable."""
    terms = roles.formula.terms
    with_own = {names[0] for term in terms if len(names := columns_in(*term)) == 1}
    alone = main_effects([name for name in roles.variables if name not in with_own])
    of_exposure = [term for term in (*alone, *terms) if columns_in(*term) == [roles.exposure]]
    products = [(*term, column(name)) for term in of_exposure for name in roles.by]
    return distinct_terms([*alone, *terms, *products])


def _coded(whole: Column, places: Array, variable: Variable) -> Array:
    values = whole.values[places]
    if whole.levels is not None:
        values = recode(values, whole.levels, variable.levels)
    elif variable.kind == "number" or variable.groups:
        return variable.coded(values)
    else:  # two numbers that were made a flag or a category
        values = np.select([values == float(level) for level in variable.levels], range(len(variable.levels)), -1)
    if (values < 0).any():
        raise _new_level(variable.name)
    return values


def _coded_outcome(typed: Array, first: Column, sample: Sample, outcome: Outcome) -> tuple[Array, Array]:
    if outcome.cut is not None:
        y = typed if first.level_numbers is None else np.array(first.level_numbers)[typed]
        return y, beyond(y, outcome.cut)
    known, examples = np.unique(first.values, return_index=True)
    if not np.isin(typed, known).all():
        raise _new_level(outcome.name)
    alike = examples[np.searchsorted(known, typed)]
    return sample.y[alike], sample.classes[alike]


def _new_level(name: str) -> InputError:
    return InputError(
        f"A later imputed table gives {quoted(name)} a value that the first table never has.",
        hint="Impute a category as a category, so that every table has the same levels.",
    )
