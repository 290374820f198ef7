"""Notices for a column that may suit another treatment than the one it got."""

from itertools import chain
from typing import Literal

import numpy as np

from linlog_report.checks.evidence import Evidence
from linlog_report.design.expressions import column
from linlog_report.design.formula import Term
from linlog_report.errors import Notice
from linlog_report.formatting import percent
from linlog_report.inference.better_term import square
from linlog_report.inference.resampling import evenly
from linlog_report.inference.study import Study
from linlog_report.names import at_level, listing, quoted
from linlog_report.table import Array

_LONG_TAIL, _FAR = 3, 4  # skewness; times the mean
_PROPORTIONAL = 1 - 1e-9  # a cosine


def empty_combinations(study: Study) -> Notice | None:
    if not study.empty_cells:
        return None
    variables = study.sample.layout.variables
    cells = (
        " with ".join(at_level(variables[name].label, variables[name].level_labels[code]) for name, code in cell)
        for cell in study.empty_cells
    )
    message = (
        f"No row has {listing(cells, 4, 'or')}. An average effect that needs such a combination is arbitrary, so it is "
        "given no interval, and should not be reported."
    )
    return Notice("empty_combination", "warning", message)


def mostly_imputed(study: Study) -> Notice | None:
    sample = study.sample
    shares = {name: float(sample.count @ gaps) / sample.n for name, gaps in sample.imputed.items()}
    told = [
        f"{variable.label} ({percent(shares[name])})"
        for name, variable in sample.layout.variables.items()
        if shares.get(name, 0) > 0.5 and sample.layout.using[name]
    ]
    if not told:
        return None
    message = (
        f"Most values of {listing(told, 4)} are imputed, so the results rest on their being missing at random. "
        "That fails for a column that only applies to some rows."
    )
    return Notice("mostly_imputed", "warning", message)


def squares_as_columns(evidence: Evidence) -> Notice | None:
    """Tables from textbooks often hold `exper` and `expersq`."""
    sample = evidence.study.sample
    layout, few = sample.layout, evenly(len(sample), 30)
    names = [name for name, one in layout.variables.items() if one.kind == "number" and layout.stands_alone(name)]
    if len(names) < 2:
        return None
    some = np.array([sample.values[name][few] for name in names], dtype=float)
    cosines = _unit_rows(some**2) @ _unit_rows(some).T
    pairs = [
        (names[root], names[squared])
        for root, squared in np.argwhere(cosines > _PROPORTIONAL).tolist()
        if root != squared and _is_square(sample.values[names[squared]], sample.values[names[root]])
    ]
    if not pairs:
        return None
    told = listing((f"{quoted(squared)} is the square of {quoted(root)}" for root, squared in pairs), 3)
    message = (
        f"Apart from any scaling, {told}. One cannot change while the other is held fixed, so do not read their "
        "effects one by one."
    )
    powers: dict[Term, Term] = {(column(squared),): square(root) for root, squared in pairs}
    option = evidence.option_for(powers.get(term, term) for term in evidence.terms)
    severity: Literal["info", "warning"] = "warning" if evidence.concerns(*chain(*pairs)) else "info"
    return Notice("square_column", severity, message, f"For one effect along the curve, use {option}.")


def _unit_rows(matrix: Array) -> Array:
    return np.asarray(matrix / np.linalg.norm(matrix, axis=1, keepdims=True))


def _is_square(values: Array, root: Array) -> bool:
    """Or a multiple of it, to within what single precision keeps. Two values are proportional to anything."""
    squares, own = _unit_rows(np.array([root.astype(float) ** 2, values]))
    centred = np.linalg.norm(own - own.mean())
    return bool(np.linalg.norm(squares - own) < 1e-5 * centred and len(np.unique(root)) > 2)


def long_tails(evidence: Evidence) -> Notice | None:
    sample, logged = evidence.study.working, dict[Term, Term]()
    for name, one in sample.layout.variables.items():
        # A rare 2 or 3 among 1s is skewed too, but it is not far from the rest.
        is_amount = one.kind == "number" and not one.origin and one.minimum >= 0 and one.maximum > _FAR * one.mean
        if is_amount and sample.layout.stands_alone(name):
            standard = (sample.values[name] - one.mean) / one.sd
            if np.average(standard * standard * standard, weights=sample.weights) > _LONG_TAIL:
                logged[(column(name),)] = (("call", "log" if one.minimum > 0 else "log1p", column(name)),)
    if not logged or evidence.study.linear_units.exact:
        return None
    message = (
        f"A few values of {listing(quoted(term[0][1]) for term in logged)} are far larger than the rest, so the slope "
        "rests heavily on those rows, and its interval is only approximate. A logarithm often suits such amounts."
    )
    option = evidence.option_for(logged.get(term, term) for term in evidence.terms)
    return Notice("long_tail", "info", message, f"To take logarithms of long-tailed predictors, use {option}.")
