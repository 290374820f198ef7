"""A conclusion is an effect's direction and significance in one model. These compare them before and after a refit."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from linlog_report.checks.evidence import Evidence
from linlog_report.design.formula import Term
from linlog_report.design.sample import Sample
from linlog_report.errors import InputError
from linlog_report.inference.cross_validation import is_costly_to_refit
from linlog_report.inference.effects import plan_effects
from linlog_report.inference.study import Study, fit_logistic_side
from linlog_report.models.estimates import Estimates, pool
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.least_squares import fit_linear
from linlog_report.models.logistic import fit_logistic
from linlog_report.models.variance import with_errors
from linlog_report.options import Spec
from linlog_report.results.checked import Answer, Judgement, Shift
from linlog_report.results.compared import Effect
from linlog_report.results.conventions import MOST_LEVELS
from linlog_report.results.models import Estimate, Side
from linlog_report.table import Array

# Times the significance level, either way. At 0.05: from 0.033 to 0.075, and from 0.025 to 0.1.
_ON_THE_LINE, _NEAR_THE_LINE = 1.5, 2
_FRAGILE_MOVE, _FRAGILE_SHARE = 0.5, 0.1  # of the effect's standard error, and of the effect


class Refit(NamedTuple):
    shifts: list[Shift]
    exact: bool = False
    separated: bool = False


def refit(evidence: Evidence, sample: Sample, sides: Sequence[Side] = (), spec: Spec | None = None) -> Refit:
    """The reported effects beside those of other rows, terms or options, pooled over any completed tables."""
    study, plan = evidence.study, plan_effects(sample)
    spec, sides, exact, separated = spec or study.spec, sides or evidence.sides, False, False
    sides = [side for side in sides if side == "linear" or not is_costly_to_refit(study)]
    found: dict[Side, list[Estimates]] = {side: [] for side in sides}
    for table in sample.completed():
        fits: dict[Side, Fit[Family]] = {}
        if "linear" in sides:
            fits["linear"] = with_errors(fit_linear(table, study.linear_units.family), table, spec.se)
            exact |= fits["linear"].exact
        if "logistic" in sides and study.logistic and (study.logistic.firth or spec.firth):
            corrected = fit_logistic(table, study.logistic.family, firth=True, start=_start(study, table))
            fits["logistic"] = with_errors(corrected, table, spec.se)
        elif "logistic" in sides and study.logistic:
            fit, separation = fit_logistic_side(table, study.logistic.family, spec, _start(study, table))
            fits |= {"logistic": fit} if fit else {}
            separated |= separation is not None
        for side, one in fits.items():
            found[side].append(plan.estimates(one, table, plan.average(one, table), study.outcome.outputs))
    pooled = {side: pool(tables).summarise(spec.confidence) for side, tables in found.items() if tables}
    return Refit([shift for side in pooled for shift in _shifts(evidence, side, pooled[side])], exact, separated)


def refit_with(evidence: Evidence, terms: Sequence[Term]) -> list[Shift]:
    """Nothing where the terms would pass the limits on a design's size."""
    try:
        return refit(evidence, evidence.study.sample.with_terms(terms)).shifts
    except InputError:
        return []


def _start(study: Study, sample: Sample) -> Array | None:
    """The present logistic fit, as nearly as another basis can give it."""
    if study.logistic is None:
        return None
    if sample.to_basis is study.sample.to_basis:
        return study.logistic.params
    if sample.row_numbers is not study.sample.row_numbers:
        return None
    index, extras = study.logistic.family.at(study.logistic.params, study.sample.basis)
    return np.append((index * sample.weights) @ sample.basis.T / sample.total_weight, extras)


def _shifts(evidence: Evidence, side: Side, estimates: Iterable[Estimate]) -> Iterable[Shift]:
    """Effects that lack an error, before or after, hold no conclusion to compare."""
    refitted = {(estimate.term, estimate.level): estimate for estimate in estimates}
    for effect in evidence.contrast.effects:
        before = effect.linear_units if side == "linear" else effect.logistic
        after = refitted.get((effect.term, effect.level))
        is_comparable = side == "linear" or not _rests_on_profile(evidence, effect)
        if before and after and before.std_error > 0 and after.std_error > 0 and is_comparable:
            yield Shift(effect, side, before, after)


def _rests_on_profile(evidence: Evidence, effect: Effect) -> bool:
    """Whether the report's conclusion comes from a profile interval that the effect's own interval cannot stand for."""
    separation, logistic = evidence.study.separation, evidence.logistic
    if logistic is None or logistic.intervals != "profile" or effect.logistic is None:
        return False
    if separation and effect.variable.name in separation.variables:
        return True
    own = [row for row in logistic.coefficients if (row.term, row.level) == (effect.term, effect.level)]
    return effect.alone and any(row.direction != effect.logistic.direction for row in own)


def judge(evidence: Evidence, shifts: Sequence[Shift]) -> Judgement:
    """Whether a conclusion changes. Crossing the line from just one side of it to just the other is only borderline."""
    spec = evidence.study.spec
    shifts = [shift for shift in shifts if evidence.concerns(shift.effect.variable.name)]
    # Among the many levels of a long category, some p-value crosses the line with any change at all.
    shifts = [shift for shift in shifts if len(shift.effect.variable.levels) <= MOST_LEVELS] or shifts
    if not shifts:
        return Judgement("unknown")

    def stays_within(shift: Shift, times: float) -> bool:
        near = all(1 / times <= one.p_value / (1 - spec.confidence) <= times for one in (shift.before, shift.after))
        return near and shift.before.estimate * shift.after.estimate > 0

    def about(answer: Answer, found: list[Shift]) -> Judgement:
        return Judgement(answer, tuple(dict.fromkeys(shift.effect.variable.label for shift in found)), found[0])

    changed = [shift for shift in shifts if shift.changed]
    changed.sort(key=lambda shift: -round(abs(shift.after.statistic - shift.before.statistic), 6))
    # The model that the findings come from is first, and in it a finding that is lost.
    changed.sort(key=lambda shift: (shift.side != evidence.sides[0], not shift.before.direction))
    if firm := [shift for shift in changed if not stays_within(shift, _ON_THE_LINE)]:
        return about("narrowly" if all(stays_within(shift, _NEAR_THE_LINE) for shift in firm) else "yes", firm)
    if changed:
        return about("borderline", changed)
    fragile = list(filter(_is_fragile, shifts))
    return Judgement("fragile" if fragile else "no", shift=max(fragile or shifts, key=_move))


def judge_about(evidence: Evidence, shifts: Sequence[Shift], side: Side, *names: str) -> Judgement:
    """With no conclusion at stake, the reader wants to see these predictors' own effects move."""
    judgement = judge(evidence, shifts)
    if judgement.shift and judgement.shift.changed:
        return judgement
    own = [shift for shift in shifts if shift.side == side and shift.effect.variable.name in names]
    return judgement._replace(shift=judge(evidence, own).shift or judgement.shift)


def judge_other_rows(evidence: Evidence, shifts: Sequence[Shift], errors: float = 1) -> Judgement:
    """Other rows move every estimate, so some p-value will cross the line by chance.

    It is an alarm only with a move of this many standard errors. One is the usual limit for DFBETAS.
    """
    beyond_chance = [one for one in shifts if _move(one) >= errors]
    if (firm := judge(evidence, beyond_chance)).matters:
        return firm
    judgement = judge(evidence, shifts)
    return judgement._replace(answer="within_error") if judgement.matters else judgement


def _move(shift: Shift) -> float:
    """In standard errors; the smaller one, as an outlier inflates the error that it is judged by."""
    before, after = shift.before, shift.after
    return round(abs(after.estimate - before.estimate) / min(before.std_error, after.std_error), 6)


def _is_fragile(shift: Shift) -> bool:
    """A significant effect whose size moves notably."""
    is_large = abs(shift.after.estimate - shift.before.estimate) >= _FRAGILE_SHARE * abs(shift.before.estimate)
    return shift.before.direction != 0 and is_large and _move(shift) >= _FRAGILE_MOVE
