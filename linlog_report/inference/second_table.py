"""The rows of --validate, coded as the fitted rows are."""

from dataclasses import dataclass, replace

import numpy as np

from linlog_report.design.build import Design
from linlog_report.design.conditions import rows_where
from linlog_report.design.expressions import columns_in
from linlog_report.design.layout import values_of
from linlog_report.design.outcome import beyond
from linlog_report.design.roles import AMOUNTS
from linlog_report.design.rows import UsedRows, choose_rows
from linlog_report.design.sample import Sample
from linlog_report.design.study_design import StudyDesign
from linlog_report.design.units import FEWEST_CLUSTERS, clusters_in_strata
from linlog_report.design.variables import recode
from linlog_report.errors import InputError, Notice
from linlog_report.inference.empty_cells import empty_cells
from linlog_report.names import listing, plural, quoted
from linlog_report.reading import read_second_table
from linlog_report.results.data import Outcome
from linlog_report.results.models import GROUP_MEANS
from linlog_report.table import Array, Column, Source, Table

_WITHOUT = {
    "frequency": "each of its rows counts once",
    "weights": "its rows count equally",
    "cluster": "its rows are taken as independent",
    "strata": "it is taken as one stratum",
}


@dataclass(frozen=True, slots=True)
class SecondTable:
    source: Source
    sample: Sample  # on the fitted sample's basis
    rows_read: int
    left_out: dict[str, int]  # rows, by reason
    notices: list[Notice]


def second_table(design: Design) -> SecondTable:
    try:
        table = _read(design)
        return _coded(design, table, _choose_rows(design, table))
    except InputError as error:
        raise InputError(f"The table to validate on cannot be used. {error.cause}", error.hint) from error


def _read(design: Design) -> Table:
    roles, first = design.roles, design.table.columns
    like = {name: Column(name, np.empty(0), levels=()) for name in roles.design.values()}  # its groups are its own
    like |= {name: first[name] for role, name in roles.design.items() if role in AMOUNTS}
    needed = [*columns_in(roles.formula.outcome), *roles.formula.predictors, *columns_in(*filter(None, [roles.where]))]
    like |= {name: roles.variable(name) for name in needed}
    if design.outcome.cut:
        like |= {name: replace(like[name], levels=None) for name in columns_in(roles.formula.outcome)}
    needed += [name for role, name in roles.design.items() if role not in _WITHOUT]
    return read_second_table(design.spec.validate, list(like.values()), like.keys() - set(needed), design.spec)


def _choose_rows(design: Design, table: Table) -> UsedRows:
    """The complete ones that --where selects. Its units are coded later, as a fit's limits do not bind them."""
    roles = design.roles
    inside = rows_where(roles.where, table) if roles.where else np.ones(len(table.row_numbers), dtype=bool)
    for name in [*columns_in(roles.formula.outcome), *roles.formula.predictors]:
        if (table.columns[name].missing | ~inside).all():
            raise InputError(f"No row has a value of {quoted(name)}.", "It needs the outcome and every predictor.")
    amounts = {role: name for role, name in roles.design.items() if role in AMOUNTS and name in table.columns}
    formula, spec = replace(roles.formula, outcome=design.rows.outcome_expression), replace(design.spec, impute=0)
    try:
        return choose_rows(
            replace(roles, spec=spec, table=table, formula=formula, exposure=None, by=(), inside=inside, design=amounts)
        )
    except InputError as error:  # its advice is about fitting
        raise InputError(error.cause) from error


def _coded(design: Design, table: Table, rows: UsedRows) -> SecondTable:
    fitted, outcome = design.sample, design.outcome
    y, classes = _outcome(rows.outcome, outcome)
    values, unseen = {}, {outcome.name: classes < 0}
    for name, variable in fitted.layout.variables.items():
        column = rows.variables[name]
        values[name] = variable.coded(column.values)
        if variable.levels and not variable.groups:
            values[name] = _level_codes(column, variable.levels)
        if variable.levels:
            unseen[name] = values[name] < 0
    is_unseen = np.any(list(unseen.values()), axis=0)
    is_undefined = ~np.isfinite(fitted.layout.matrix(values, len(y))).all(axis=0)
    for cell in empty_cells(fitted):
        is_undefined |= np.all([values[name] == code for name, code in cell], axis=0)
    unknown = listing((quoted(name) for name, where in unseen.items() if where.any()), 4, "or")
    lost = {
        "gaps": (rows.dropped.sum(), f"a gap in {listing(map(quoted, rows.gaps), 4, 'or')}"),
        "unseen_level": (len(set(rows.numbers[is_unseen])), f"a level of {unknown} that the models have not seen"),
        "no_prediction": (len(set(rows.numbers[is_undefined & ~is_unseen])), "values that the models cannot take"),
    }
    account = listing(f"{plural(size, 'row')} with {reason}" for size, reason in lost.values() if size)
    kept = np.flatnonzero(~is_unseen & ~is_undefined)
    if rows.design.count[kept].sum() < 2:
        raise InputError(
            f"Fewer than two of its rows can be scored{f': it has {account}' if account else ''}.",
            hint="It needs complete rows, with levels spelt as in the first table.",
        )

    units, notices = _units(design, table, rows, kept)
    values = {name: column[kept] for name, column in values.items()}
    values |= _group_means(fitted, values, units)
    basis = fitted.design_rows(values, len(kept))
    sample = Sample(fitted.layout, values, basis, fitted.to_basis, y[kept], classes[kept], units, rows.numbers[kept])
    left_out = {reason: int(size) for reason, (size, _) in lost.items()}
    if account:
        is_serious = sum(left_out.values()) > len(kept) / 10
        message = f"Of {plural(len(table.row_numbers), 'validation row')}, the scores leave out {account}."
        notices.append(Notice("validation_rows_dropped", "warning" if is_serious else "info", message))
    notices += [replace(one, message=f"In the validation table: {one.message}") for one in table.notices]
    return SecondTable(table.source, sample, len(table.row_numbers), left_out, notices)


def _outcome(column: Column, outcome: Outcome) -> tuple[Array, Array]:
    """What the linear model predicts, and each row's class: -1 for a level that the fitted rows lack."""
    if outcome.cut:
        return column.values, beyond(column.values, outcome.cut)
    classes = _level_codes(column, outcome.levels)
    if outcome.two_classes:
        classes = np.where(classes < 0, -1, classes == outcome.levels.index(outcome.classes[1]))
    return np.array(outcome.scores or range(len(outcome.classes)), dtype=float)[classes], classes


def _level_codes(column: Column, levels: tuple[str, ...]) -> Array:
    column = column.as_levels() if column.levels is None else column
    return recode(column.values, column.levels or (), levels)


def _units(design: Design, table: Table, rows: UsedRows, kept: Array) -> tuple[StudyDesign, list[Notice]]:
    named = design.roles.design
    codes = {
        role: np.unique(table.columns[name].values[rows.positions[kept]], return_inverse=True)[1]
        for role, name in named.items()
        if role not in AMOUNTS and name in table.columns
    }
    lacking = {role: "no column" for role, name in named.items() if name not in table.columns}
    cluster, strata = codes.get("cluster"), codes.get("strata")
    if cluster is not None and strata is not None:
        cluster = clusters_in_strata(cluster, strata)
    if cluster is not None and cluster.max() + 1 < FEWEST_CLUSTERS:
        cluster, lacking["cluster"] = None, "too few clusters in"
    notices = [
        Notice(
            "validation_design", "info", f"The validation table has {lack} {quoted(named[role])}, so {_WITHOUT[role]}."
        )
        for role, lack in lacking.items()
    ]
    count, weights = rows.design.count[kept], rows.design.sampling_weights
    weights = None if weights is None else weights[kept] / np.average(weights[kept], weights=count)
    return StudyDesign(count, weights, cluster, strata, codes.get("within")), notices


def _group_means(fitted: Sample, values: dict[str, Array], units: StudyDesign) -> dict[str, Array]:
    """Under --within, the means of the second table's own predictors, which need none of its outcomes."""
    if units.groups is None:
        return {}
    keys = {column.name: column.factors[0][1] for column in fitted.layout.columns if column.term == GROUP_MEANS}
    return {
        keys[name]: units.group_means(values_of(column, values))
        for column in fitted.layout.columns
        if (name := f"mean({column.name})") in keys
    }
