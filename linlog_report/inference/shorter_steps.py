"""Shorter steps for the effects that a step near the SD would blow up past what a probability can move."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from linlog_report.design.steps import next_shorter
from linlog_report.inference.study import Study
from linlog_report.results.compared import Effect
from linlog_report.results.data import scale_limits
from linlog_report.results.questions import Bend

_LARGEST_EFFECT = 0.5  # of the shared scale; a limit of its interval may reach all of it


def shorten_steps(
    study: Study, effects: Sequence[Effect], bends: Sequence[Bend], fixed: Collection[str]
) -> tuple[Study, tuple[Effect, ...]]:
    """The study and effects with any new steps. Only what is printed changes; the user chose the `fixed` steps."""
    sample, (bottom, top) = study.sample, scale_limits(study.outcome)
    variables = dict(sample.layout.variables)
    along_curves = [effect for bend in bends for own in bend.effects for effect in own]
    for effect in (*effects, *along_curves):
        variable = variables[effect.variable.name]
        if variable.kind != "number" or variable.name in fixed or variable.bent:
            continue
        step, values = variable.step, sample.values[variable.name]
        while step * _steepness(study, effect) > top - bottom and (shorter := next_shorter(step, values)):
            step = shorter
        variables[variable.name] = replace(variable, step=step)
    if variables == sample.layout.variables:
        return study, tuple(effects)
    return (
        replace(study, sample=replace(sample, layout=replace(sample.layout, variables=variables))),
        tuple(replace(effect, variable=variables[effect.variable.name]) for effect in effects),
    )


def _steepness(study: Study, effect: Effect) -> float:
    """A number that separates the classes can have a slope of any size, except in a line fitted to those classes."""
    estimates = [one for one in (effect.linear, effect.logistic) if one]
    if study.separation and effect.variable.name in study.separation.variables:
        estimates = [effect.linear]
    sizes = [abs(size) for one in estimates for size in (one.estimate / _LARGEST_EFFECT, one.conf_low, one.conf_high)]
    return max(filter(math.isfinite, sizes), default=0)
