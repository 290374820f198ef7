"""Predictors that carry much the same information, by Fox and Monette's generalised variance inflation factors."""

import math
from collections.abc import Mapping

import numpy as np
from scipy.linalg import solve_triangular

from linlog_report.checks.conclusions import judge, refit_with
from linlog_report.checks.evidence import Evidence
from linlog_report.design.expressions import columns_in
from linlog_report.design.sample import Sample
from linlog_report.results.checked import NO, Collinearity, Statistic
from linlog_report.results.conventions import HIGH_INFLATION
from linlog_report.table import Array


def collinearity(evidence: Evidence) -> Collinearity | None:
    sample, layout = evidence.study.sample, evidence.study.sample.layout
    if len(layout.terms) < 2:
        return None
    by_term = inflation(sample, {term: layout.positions(term) for term in layout.terms})
    statistics = tuple(Statistic("linear", "vif", factor, term=term) for term, factor in by_term.items())

    # A power or product overlaps with its own variables by construction, which harms no average effect.
    own: dict[str, list[int]] = {}
    for name, term in layout.terms.items():
        if len(variables := columns_in(*term)) == 1:
            own.setdefault(variables[0], layout.positions(name))
    if len(own) < 2:
        return Collinearity(NO, None, math.nan, statistics=statistics)
    factors = {name: factor ** (1 / len(own[name])) for name, factor in inflation(sample, own).items()}
    ranked = sorted(factors, key=lambda name: -round(math.log(factors[name]), 6))
    worst = layout.variables[ranked[0]], factors[ranked[0]]
    unsettled = {
        effect.variable.name
        for effect in evidence.contrast.effects
        if any(not estimate.direction for estimate in (effect.linear_units, effect.logistic) if estimate)
    }
    spare = next((name for name in ranked if name in unsettled and factors[name] >= HIGH_INFLATION), None)
    if spare is None:
        return Collinearity(NO, *worst, statistics=statistics)
    shifts = refit_with(evidence, [term for term in layout.terms.values() if spare not in columns_in(*term)])
    return Collinearity(judge(evidence, shifts), *worst, layout.variables[spare], statistics=statistics)


def inflation(sample: Sample, groups: Mapping[str, list[int]]) -> dict[str, float]:
    """Each group of design columns against the other groups: det(its covariance) × det(its part of the inverse)."""
    positions = [position for group in groups.values() for position in group]
    # The basis is orthonormal and starts with the intercept, so these rows hold the centred columns' geometry.
    centred = sample.to_design[positions, 1:]
    factor = _triangle((centred / np.hypot.reduce(centred, axis=1)[:, None]).T)
    inverse = solve_triangular(factor, np.eye(len(factor))).T
    found, start = {}, 0
    for name, group in groups.items():
        chosen, start = slice(start, start + len(group)), start + len(group)
        volumes = [np.abs(np.diag(_triangle(matrix[:, chosen]))) for matrix in (factor, inverse)]
        found[name] = float(np.exp(2 * np.log(volumes).sum()))
    return found


def _triangle(matrix: Array) -> Array:
    return np.asarray(np.linalg.qr(matrix, mode="r"))
