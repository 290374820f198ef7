"""From a table and its options to a Sample, refusing what cannot be fitted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linlog_report.design.column_options import Choices
from linlog_report.design.completing import Donors, filled_columns, imputed_tables, supplied_tables, with_gaps_filled
from linlog_report.design.encoding import encode
from linlog_report.design.layout import Layout
from linlog_report.design.limits import limit_coefficients
from linlog_report.design.outcome import code_outcome
from linlog_report.design.roles import Roles, assign_roles
from linlog_report.design.rows import UsedRows, choose_rows, require_finite_columns
from linlog_report.design.sample import Sample
from linlog_report.design.stacked import Stack, unstack
from linlog_report.design.units import surveyed_rows
from linlog_report.errors import InputError, Notice
from linlog_report.names import listing, plural, quoted
from linlog_report.options import Spec
from linlog_report.results.data import DesignColumn, Outcome, Variable
from linlog_report.table import Array, Table

_CHECKED_LOSS = 0.1


@dataclass(frozen=True, slots=True)
class Design:
    """Everything that is settled before a model is fitted."""

    roles: Roles  # its formula and blocks know their knots and centres
    rows: UsedRows  # under imputation, the first completed table
    choices: Choices
    outcome: Outcome
    sample: Sample  # its values include those of the --by columns, in the model or not
    by: Mapping[str, Variable]
    stack: Stack | None  # a file of imputed tables
    donors: Sequence[Donors]  # of each table that --impute drew
    notices: tuple[Notice, ...]

    @property
    def spec(self) -> Spec:
        """With whatever was inferred filled in, so that it repeats the run."""
        return self.roles.spec

    @property
    def table(self) -> Table:
        return self.roles.table

    def used_tables(self) -> Iterator[Table]:
        """The rows used and the columns that play a part, as they were read: one table, or each completed one."""
        positions = np.unique(self.rows.positions)
        used = self.table.select(self.roles.columns).take(positions)
        if self.stack is not None:
            for copy in self.stack.copies:
                completed = self.stack.file.select(self.roles.modelled).take(copy[positions])
                yield replace(used, columns={**used.columns, **completed.columns})
        for donors in self.donors:
            yield replace(used, columns=filled_columns(used.columns, self.sample.imputed, donors))
        if not self.sample.completions:
            yield used

    def unused_survey_rows(self) -> Table | None:
        """Under sampling weights, the design columns of the other rows, which count towards the errors."""
        if "weights" not in self.roles.design:
            return None
        surveyed = np.flatnonzero(surveyed_rows(self.table, self.roles.design))
        unused = np.setdiff1d(surveyed, self.rows.positions)
        return self.table.select(self.roles.design.values()).take(unused) if len(unused) else None


def build_design(table: Table, spec: Spec) -> Design:
    stack = unstack(table, spec)
    if stack is not None:
        table, spec = stack.first(), replace(spec, imputed=stack.name)
    return _design(assign_roles(table, spec), stack)


def trial_imputation(design: Design, tables: int = 5, most_rows: int = 5_000) -> Design | None:
    """A few imputations of a seeded sample, to check an analysis that lost over a tenth of its rows; otherwise None.

    Compare it with its own complete rows, since a sample differs from the whole by chance too.
    """
    roles, outcome = design.roles, design.outcome
    if design.rows.lost_share <= _CHECKED_LOSS or design.spec.impute is not None or not roles.can_impute:
        return None
    inside = roles.inside
    if (share := most_rows / inside.sum()) < 1:
        units = np.arange(len(inside))
        if "cluster" in roles.design:
            clusters, codes = np.unique(roles.table.columns[roles.design["cluster"]].values, return_inverse=True)
            units = codes if share * len(clusters) >= 50 else units  # whole clusters, if that leaves enough of them
        inside = inside & (np.random.default_rng([design.spec.seed, 1]).random(len(inside)) < share)[units]
    spec = replace(design.spec, impute=tables, kind=outcome.kind, cut=outcome.cut, intervals="wald")
    try:
        return _design(replace(roles, spec=spec, inside=inside), None)
    except InputError:  # such as a sample with one class; the analysis itself stands
        return None


def _design(roles: Roles, stack: Stack | None) -> Design:
    spec, table, rows = roles.spec, roles.table, choose_rows(roles)
    choices = Choices.of(spec, rows.outcome.name, roles.variables, table.header)
    choices = choices.naming(roles.formula.outcome, table.columns)
    outcome, y, classes, outcome_notices = code_outcome(rows, spec, choices)
    imputed = {name: gaps for name, column in rows.variables.items() if spec.impute and (gaps := column.missing).any()}
    donors: Sequence[Donors] = ()
    if imputed:
        rows, donors = with_gaps_filled(rows, imputed, roles, choices, y, classes)

    encoded = encode(rows, roles, choices)
    layout = encoded.layout(encoded.roles.formula.terms, roles.formula.predictors)
    limit_coefficients(len(outcome.outputs), len(layout.columns), outcome.name)
    _require_more_cases_than_columns(layout, rows)
    sample = _sample(rows, layout, encoded.values, y, classes)
    _require_answerable(encoded.roles, sample.layout)
    if stack is not None:
        sample = supplied_tables(sample, stack, rows, roles, encoded.variables, outcome)
    elif imputed:
        sample = imputed_tables(sample, imputed, donors[1:])

    aliased = [column for column in layout.columns if column not in sample.layout.columns]
    notices = [_aliased_notice(aliased, roles)] if aliased else []
    notices += [*rows.notices, *outcome_notices, *encoded.notices, *roles.notices, *(stack.notices if stack else ())]
    by = {name: encoded.variables[name] for name in roles.by}
    return Design(encoded.roles, rows, choices, outcome, sample, by, stack, donors, tuple(notices))


def _sample(rows: UsedRows, layout: Layout, values: Mapping[str, Array], y: Array, classes: Array) -> Sample:
    require_finite_columns(layout, values, rows.numbers)
    no_basis = np.empty((0, len(y)))
    sample = Sample(layout, values, no_basis, no_basis, y, classes, rows.design, rows.numbers).with_layout(layout)
    if sample.n_columns == 1:
        raise InputError(
            f"No predictor varies in the rows used: {listing(map(quoted, layout.terms))} never changes.",
            hint="Choose other predictors.",
        )
    return sample


def _require_more_cases_than_columns(layout: Layout, rows: UsedRows) -> None:
    if rows.design.n <= len(layout.columns):
        gaps = f"{rows.dropped.sum():,} with gaps, most of them in {listing(map(quoted, list(rows.gaps)[:3]))}"
        dropped = f", after dropping {gaps}" if rows.dropped.any() else ""
        raise InputError(
            f"The model has {len(layout.columns):,} coefficients, counting the intercept, "
            f"but only {plural(rows.design.n, 'row')} to estimate them from{dropped}.",
            hint="It needs more rows than coefficients: choose fewer predictors, or merge rare levels.",
        )


def _require_answerable(roles: Roles, kept: Layout) -> None:
    """Other aliased columns are only left out, but not those that the question is about."""
    cause = "is constant in the rows used, or can be worked out exactly from the other predictors"
    if roles.exposure is not None and not kept.using[roles.exposure]:
        raise InputError(
            f"The exposure {quoted(roles.exposure)} {cause}, so it has no effect of its own to estimate.",
            hint="Leave out the predictor that repeats it.",
        )
    for block in roles.blocks:
        if set(block).isdisjoint(kept.terms.values()):
            raise InputError(f"The block {quoted(roles.formula.spelt(block))} {cause}.", "Leave that block out.")


def _aliased_notice(aliased: list[DesignColumn], roles: Roles) -> Notice:
    names = listing(quoted(column.name) for column in aliased)
    it = "it" if len(aliased) == 1 else "each"
    group = "its group and " if "within" in roles.design else ""
    return Notice(
        "aliased",
        "warning",
        f"Both models leave out {names}: in these rows {it} is constant or can be worked out exactly from "
        f"{group}the predictors before it, so it adds nothing that they do not already say.",
        hint=f"To keep {names}, list {it} earlier or leave out another predictor.",
    )
