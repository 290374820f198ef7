"""Both models' effects side by side, pooled over the completed tables."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linlog_report.blocks import in_parallel
from linlog_report.design.sample import Sample
from linlog_report.inference.difference import differences, reaching_outward
from linlog_report.inference.effects import AverageEffects, EffectPlan, plan_effects
from linlog_report.inference.study import Study
from linlog_report.models.estimates import Estimates, pool
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.results.compared import Effect
from linlog_report.table import Array

# The rows to average over, made from a completed table: a subgroup, or all of them with a variable set to one value.
Among = Callable[[Sample], Sample]


def compare_effects(
    study: Study, slopes: bool = True, only: str | None = None, among: Among | None = None, difference: bool = True
) -> tuple[Effect, ...]:
    """Of every variable, or `only` one. A bent number has its derivative if `slopes` is set, else its whole step."""
    layout, outputs = study.sample.layout, study.outcome.outputs
    plan = plan_effects(study.sample, slopes, only)
    if not plan.comparisons:
        return ()
    difference &= among is None and not study.models_coincide
    tables, ends = zip(*in_parallel(lambda one: _in_table(one, plan, among, difference), study.tables), strict=True)
    sides = [side for side in tables[0] if all(side in table for table in tables)]
    found = {side: pool([table[side] for table in tables]).summarise(study.spec.confidence) for side in sides}
    low, high = np.mean(ends, axis=0).T

    effects = []
    for position, (comparison, output) in enumerate((one, k) for one in plan.comparisons for k in range(len(outputs))):
        at = {side: estimates[position] for side, estimates in found.items()}
        if "difference" in at:
            has_errors = math.isfinite(at["linear"].std_error + at["logistic"].std_error)
            at["difference"] = reaching_outward(at["difference"]) if has_errors else at["difference"].without_error()
        effect = Effect(
            term=comparison.term,
            variable=comparison.variable,
            category=comparison.category,
            level=outputs[output],
            linear=at["linear"],
            logistic=at.get("logistic"),
            difference=at.get("difference"),
            linear_units=at.get("units", at["linear"]),
            logistic_ends=(low[position], high[position]),
            alone=layout.stands_alone(comparison.variable.name),
            further_terms=layout.further_terms(comparison.variable.name),
        )
        effects.append(effect)
    return tuple(effects)


def _in_table(
    study: Study, plan: EffectPlan, among: Among | None, difference: bool
) -> tuple[dict[str, Estimates], Array]:
    """Each side's effects, and the logistic model's mean at both ends of each."""
    sample, outputs = among(study.sample) if among else study.sample, study.outcome.outputs
    averages: dict[str, AverageEffects] = {}
    found: dict[str, Estimates] = {}

    def add(side: str, fit: Fit[Family]) -> None:
        averages[side] = plan.average(fit, sample)
        found[side] = plan.estimates(fit, sample, averages[side], outputs)

    if study.logistic:  # first, as the linear fits may not be ready
        add("logistic", study.logistic)
    add("linear", study.linear)
    if study.linear_units is not study.linear:
        add("units", study.linear_units)
    if study.logistic is None:
        return found, np.full_like(averages["linear"].ends, np.nan)
    if difference and not study.linear_units.exact:
        pair = (averages["linear"], averages["logistic"])
        found["difference"] = differences((study.linear, study.logistic), pair, sample, plan, outputs)
    return found, averages["logistic"].ends


def _without_rounding_error(study: Study, effect: Effect) -> Effect:
    """In an exact fit, that of a predictor which plays no part is zero."""
    size = effect.variable.sd if effect.category is None else 1
    if abs(effect.linear_units.estimate) * size > study.linear_units.rounding_error(study.sample.total_weight):
        return effect
    zero = replace(effect.linear_units, estimate=0.0)
    return replace(effect, linear_units=zero, linear=effect.linear if study.outcome.cut else zero)


def as_shown(study: Study, slopes: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """Bent numbers by whole steps, and without the errors that a lone case or cluster, or an empty cell, decides."""
    bent = dict.fromkeys(effect.variable.name for effect in slopes if effect.variable.bent)
    steps = {(one.term, one.level): one for name in bent for one in compare_effects(study, slopes=False, only=name)}
    shown = (steps.get((effect.term, effect.level), effect) for effect in slopes)
    shown = (_without_rounding_error(study, one) if study.linear_units.exact else one for one in shown)
    return tuple(one if _has_sound_errors(study, one) else one.without_errors() for one in shown)


def _has_sound_errors(study: Study, effect: Effect) -> bool:
    """At a level with one case, a logistic estimate is Firth's penalty alone, and may even have the wrong sign."""
    is_lone = effect.smaller_group == 1 and math.isnan(effect.linear.std_error)
    return not is_lone and study.can_measure(effect.variable.name, effect.category)
