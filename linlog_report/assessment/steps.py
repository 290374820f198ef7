"""Shorter steps for the effects that a step near the SD would blow up past what a probability can move."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from linlog_report.assessment.study import Study
from linlog_report.assessment.views.binning import scale_limits
from linlog_report.design.variables import are_whole
from linlog_report.results.contrast import Effect

_LARGEST_EFFECT = 0.5  # of the shared scale; a limit of its interval may reach all of it


def shorten_steps(study: Study, effects: Sequence[Effect], fixed: Collection[str]) -> tuple[Study, tuple[Effect, ...]]:
    """Both again, with any new steps. Only what is printed changes; `fixed` names the steps that the user chose."""
    sample, (bottom, top) = study.sample, scale_limits(study.outcome)
    variables = dict(sample.layout.variables)
    for effect in effects:
        variable = variables[effect.variable.name]
        if variable.kind != "number" or variable.name in fixed or not effect.alone:
            continue
        step, values = variable.step, sample.values[variable.name]
        while step * _steepness(study, effect) > top - bottom and (step > 1 or not are_whole(values)):
            step = _next_shorter(step)
        variables[variable.name] = replace(variable, step=step)
    if variables == sample.layout.variables:
        return study, tuple(effects)
    return (
        replace(study, sample=replace(sample, layout=replace(sample.layout, variables=variables))),
        tuple(replace(effect, variable=variables[effect.variable.name]) for effect in effects),
    )


def _steepness(study: Study, effect: Effect) -> float:
    """A separated logistic fit has no say: its slopes are rough, and can be of any size."""
    estimates = [effect.linear, *([effect.logistic] if effect.logistic and not study.separation else [])]
    sizes = [abs(size) for one in estimates for size in (one.estimate / _LARGEST_EFFECT, one.conf_low, one.conf_high)]
    return max(filter(math.isfinite, sizes), default=0)


def _next_shorter(step: float) -> float:
    """Down the series 10, 5, 1, 0.5."""
    digit, power = f"{step:.0e}".split("e")
    return float(f"5e{int(power) - 1}" if digit == "1" else f"1e{power}")
