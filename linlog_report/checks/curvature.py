"""Bends that the models miss: RESET, a test of each number's square, and a refit that lets the clearest one bend."""

import math
from dataclasses import replace

import numpy as np

from linlog_report.blocks import for_each_column
from linlog_report.checks.conclusions import judge_about, refit_with
from linlog_report.checks.departures import Widened, as_compared, clearest_first, standardised, widen, widen_linear
from linlog_report.checks.evidence import Evidence
from linlog_report.design.expressions import column, columns_in
from linlog_report.inference.better_term import square
from linlog_report.inference.study import Study
from linlog_report.models.linear_families import LinearFamily
from linlog_report.results.checked import NO, Answer, Curvature, Judgement, Statistic
from linlog_report.results.models import Side

_UNEXPLAINED: dict[str, Answer] = {"clear": "possibly", "signs": "probably_not"}


def curvature(evidence: Evidence) -> Curvature | None:
    study = evidence.table
    if evidence.contrast.coincide and not study.outcome.cut:
        return None
    resets = reset(study)
    tests = {level: wide.test() for level, wide in resets.items()}
    statistics = [Statistic("linear", "reset", one.statistic, one.p_value, level) for level, one in tests.items()]
    # A line is bound to miss the S-curve of classes, which the comparison of the models already shows.
    sides: list[Side] = ["linear", "logistic"] if study.outcome.cut else [evidence.sides[0]]
    is_suspected = bool(study.outcome.cut) and any(test.strength in _UNEXPLAINED for test in tests.values())
    found = [check for side in sides if (check := _squares(evidence, side, is_suspected and side == "linear"))]
    statistics += [statistic for check in found for statistic in check.statistics]
    found = [check for check in found if check.side in evidence.sides]
    if resets and (study.outcome.cut or not found):
        test = min((wide.test(looks=len(resets)) for wide in resets.values()), key=clearest_first)
        found.append(Curvature(Judgement(_UNEXPLAINED.get(test.strength, "no")), "linear", test, ()))
    if not found:
        return None
    check = next((check for check in found if check.test.strength in _UNEXPLAINED), found[0])
    if check.tested and check.test.strength in _UNEXPLAINED:
        check = _with_bend(evidence, check)
    return replace(check, statistics=tuple(statistics))


def reset(study: Study) -> dict[str | None, Widened]:
    """Ramsey's model, with the fitted values' square and cube added; for a nominal outcome, one for each class."""
    sample, fit = study.working, study.linear_units
    targets = fit.family.targets(sample, slice(None))
    found = {}
    for level, fitted, target in zip(study.outcome.outputs, fit.mean(sample.basis), targets, strict=True):
        if np.ptp(fitted) <= 1e-9 * np.ptp(target):
            continue
        scaled = standardised(fitted, sample)
        powers = as_compared(np.stack([scaled**2, scaled**3]), sample)
        wide = widen_linear(study, replace(sample, y=target), LinearFamily(), powers)
        if wide and not math.isnan(wide.test().p_value):
            found[level] = wide
    return found


def _squares(evidence: Evidence, side: Side, is_suspected: bool) -> Curvature | None:
    """The squares of the numbers that have a term of their own and that the formula does not already bend.

    Their joint test can miss one bend among several lines. So where RESET suspects one, the clearest is tried alone.
    """
    sample, layout = evidence.table.working, evidence.study.sample.layout
    terms = layout.terms.values()
    bent = columns_in(*(factor for term in terms for factor in term if factor[0] != "column"))
    names = [name for name, one in layout.variables.items() if one.kind == "number" and (column(name),) in terms]
    names = [name for name in names if name not in bent]
    squares = for_each_column(lambda name: standardised(sample.values[name], sample) ** 2, names, len(sample))
    wide = widen(evidence.table, side, np.array(squares))
    if wide is None or math.isnan((together := wide.test()).p_value):
        return None
    each = {names[place]: wide.test([place]) for place in wide.kept}
    tests = [(None, together), *each.items()]
    statistics = tuple(Statistic(side, "linearity", test.statistic, test.p_value, name) for name, test in tests)
    ranked = sorted(each, key=lambda name: clearest_first(each[name]))
    if is_suspected and together.strength == "none":
        alone = wide.test([names.index(ranked[0])], looks=len(each))
        together = alone if alone.strength in _UNEXPLAINED else together
    return Curvature(NO, side, together, tuple(layout.variables[name] for name in ranked), statistics=statistics)


def _with_bend(evidence: Evidence, check: Curvature) -> Curvature:
    variable = check.tested[0]
    sample = evidence.study.sample
    spline = sample.layout.spline_of(variable.name, sample.values, sample.count)
    terms = sample.layout.with_spline(spline) if spline else [*evidence.terms, square(variable.name)]
    judgement = judge_about(evidence, refit_with(evidence, terms), check.side, variable.name)
    if check.test.strength == "clear" and not judgement.matters and evidence.concerns(variable.name):
        judgement = Judgement("shape", (variable.label,), judgement.shift)
    return replace(check, judgement=judgement, remedy=evidence.option_for(terms))
