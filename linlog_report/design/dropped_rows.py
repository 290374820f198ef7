"""Which rows missing values cost, and which columns are to blame."""

import math
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from linlog_report.design.expressions import columns_in
from linlog_report.design.roles import Roles
from linlog_report.design.units import cases_per_row
from linlog_report.errors import InputError, Notice
from linlog_report.formatting import percent
from linlog_report.names import listing, quoted, sentences
from linlog_report.results.data import LeftOut
from linlog_report.table import Array

_SERIOUS_LOSS, _REFUSED_LOSS = 0.2, 0.5
_MOST_BLAMED = 5


class GapAccount(NamedTuple):
    kept: Array  # for each row of the table
    by_column: dict[str, int]  # rows inside --where with no value, the emptiest column first
    left_out: LeftOut
    lost_share: float  # of the cases that have an outcome and a design, those dropped for a predictor's gap
    notices: list[Notice]


def account_for_gaps(roles: Roles) -> GapAccount:
    """A row needs its outcome and its design and, unless they are to be imputed, its predictors."""
    columns, inside = roles.table.columns, roles.inside
    missing = {name: gaps for name in roles.columns if (gaps := columns[name].missing & inside).any()}
    missing = dict(sorted(missing.items(), key=lambda item: -item[1].sum()))
    by_column = {name: int(gaps.sum()) for name, gaps in missing.items()}

    with_outcome = _having(columns_in(roles.formula.outcome), missing, inside)
    eligible = _having(roles.design.values(), missing, with_outcome)
    kept = eligible if roles.spec.impute else _having(missing, missing, eligible)
    if not eligible.any():
        raise InputError(
            f"No row has a value in every column that the models need. {_gap_counts(by_column)}",
            hint="Choose an outcome, weights and clusters that the same rows have.",
        )
    cases = cases_per_row(roles.table, roles.design, eligible)
    lost_share = float(cases[~kept].sum() / cases.sum()) if cases.sum() > 0 else 0.0
    if not kept.any() or (lost_share > _REFUSED_LOSS and roles.spec.impute is None):
        raise _heavy_loss(roles, missing, eligible, kept)

    selected, answered, used = (int(rows.sum()) for rows in (inside, with_outcome, kept))
    left_out = LeftOut(len(inside) - selected, no_outcome=selected - answered, gaps=answered - used)
    notices = []
    if used < selected:
        share = (selected - used) / selected
        causes = {name: rows for name, rows in by_column.items() if not (roles.spec.impute and name in roles.variables)}
        message = (
            f"Both models leave out {selected - used:,} of {selected:,} rows ({percent(share)}) for missing values."
        )
        severity: Literal["info", "warning"] = "warning" if share >= _SERIOUS_LOSS else "info"
        hint = _ways_to_regain(roles, missing, eligible, kept)
        notices.append(Notice("rows_dropped", severity, sentences(message, _gap_counts(causes or by_column)), hint))
    return GapAccount(kept, by_column, left_out, lost_share, notices)


def _having(names: Iterable[str], missing: Mapping[str, Array], among: Array) -> Array:
    """Which of these rows have a value in all those columns."""
    rows = among.copy()
    for name in missing.keys() & names:
        rows &= ~missing[name]
    return rows


def _gap_counts(gaps: Mapping[str, int]) -> str:
    return f"Gaps: {listing(f'{rows:,} in {quoted(name)}' for name, rows in gaps.items())}."


def _heavy_loss(roles: Roles, missing: Mapping[str, Array], eligible: Array, kept: Array) -> InputError:
    total, lost = int(eligible.sum()), int(eligible.sum() - kept.sum())
    gaps = {name: rows for name, gaps in missing.items() if (rows := int((gaps & eligible).sum()))}
    cause = f"Missing values would cost {lost:,} of {total:,} rows ({percent(lost / total)})."
    if not kept.any():
        cause = "No row has a value in every column that the models need."
    outcome = [*columns_in(roles.formula.outcome), *filter(None, [roles.design.get("trials")])]
    outcome_varies = any(len(np.unique(roles.table.columns[name].values[kept])) > 1 for name in outcome)
    complete_rows = "To use only the complete rows, add --impute 0." if outcome_varies else ""
    if kept.sum() > 1 and not outcome_varies:
        cause += " The outcome is the same in all the rest, so some of these columns may only apply to that outcome."
    hint = sentences(_ways_to_regain(roles, missing, eligible, kept), complete_rows)
    return InputError(f"{cause} {_gap_counts(gaps)}", hint or "Choose predictors that the same rows have.")


def _ways_to_regain(roles: Roles, missing: Mapping[str, Array], eligible: Array, kept: Array) -> str:
    """Names the fewest of the emptiest predictors that cost most of what a few of them cost together."""
    worthwhile = min(max(2, math.ceil(0.05 * eligible.sum())), eligible.sum())
    if eligible.sum() - kept.sum() < worthwhile:
        return ""
    emptiest: list[str] = []
    for name in missing:
        if len(emptiest) < _MOST_BLAMED and name in roles.formula.predictors and roles.without([*emptiest, name]):
            emptiest.append(name)
    regained = [
        int(_having(missing.keys() - emptiest[:size], missing, eligible).sum() - kept.sum())
        for size in range(len(emptiest) + 1)
    ]
    size = next(size for size, rows in enumerate(regained) if 2 * rows >= regained[-1])
    ways = []
    if regained[size] >= worthwhile:
        blamed = listing(map(quoted, emptiest[:size]))
        ways.append(f"Leaving out {blamed} would bring back {regained[size]:,}: use {roles.without(emptiest[:size])}.")
    if roles.can_impute and roles.spec.intervals != "profile":
        ways.append("To fill in the gaps, add --impute 20.")
    return sentences(*ways)
