"""The variables as the models hold them, and the terms with their knots and centres: both learnt from the rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from linlog_report.blocks import for_each_column
from linlog_report.design.column_options import Choices
from linlog_report.design.expressions import as_term, columns_in, learn
from linlog_report.design.formula import Term, factors_of
from linlog_report.design.layout import Layout, lay_out
from linlog_report.design.roles import Roles
from linlog_report.design.rows import UsedRows, require_numbers
from linlog_report.design.variables import describe_in_groups, describe_variable
from linlog_report.errors import Notice
from linlog_report.names import quoted
from linlog_report.results.data import Variable
from linlog_report.table import Array, Column


@dataclass(frozen=True, slots=True)
class Encoded:
    roles: Roles
    variables: Mapping[str, Variable]
    values: Mapping[str, Array]
    rows: int
    notices: tuple[Notice, ...]

    def layout(self, terms: Sequence[Term], names: Iterable[str]) -> Layout:
        return lay_out(terms, {name: self.variables[name] for name in names}, self.rows)


def encode(rows: UsedRows, roles: Roles, choices: Choices) -> Encoded:
    formula, count, weights = roles.formula, rows.design.count, rows.design.weights
    factors = factors_of(formula.terms)
    for factor in factors:
        if factor[0] != "column":
            require_numbers(as_term(factor), columns_in(factor), rows.variables, roles)
    require_numbers("quantiles()", formula.grouped, rows.variables, roles)
    require_numbers("--per", choices.steps, rows.variables, roles)

    def describe(column: Column) -> tuple[Variable, Array]:
        if column.name in formula.grouped:
            return describe_in_groups(column, formula.grouped[column.name], count, weights, choices)
        return describe_variable(column, count, weights, choices, factors)

    described = for_each_column(describe, list(rows.variables.values()), len(count))
    variables = {variable.name: variable for variable, _ in described}
    values = {variable.name: coded for variable, coded in described}
    learnt = {factor: learn(factor, values, count) for factor in factors}

    def with_knots(terms: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(tuple(learnt[factor] for factor in term) for term in terms)

    formula = replace(formula, terms=with_knots(formula.terms))
    roles = replace(roles, formula=formula, blocks=tuple(map(with_knots, roles.blocks)))
    notices = (
        Notice("groups_merged", "info", f"Tied values leave {quoted(name)} with {made} groups in place of {asked}.")
        for name, asked in formula.grouped.items()
        if (made := len(variables[name].levels)) < asked
    )
    return Encoded(roles, variables, values, len(count), tuple(notices))
