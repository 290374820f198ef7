"""How closely the two models' effects agree: the one rule behind the Summary and the forest plot's title."""

from collections.abc import Sequence
from typing import Literal

from linlog_report.report.phrases import has_many_levels
from linlog_report.results import Results
from linlog_report.results.compared import Effect

SHARE_OF_THE_EFFECT, LEAST_GAP = 0.25, 0.02  # a smaller gap between the models is not worth a sentence


def gap(effect: Effect) -> float:
    """Between the two models, for the step shown."""
    return abs(effect.logistic.estimate - effect.linear.estimate) * effect.variable.step if effect.logistic else 0


def is_opposite(effect: Effect) -> bool:
    return effect.logistic is not None and effect.logistic.direction * effect.linear.direction < 0


def _is_wide(effect: Effect) -> bool:
    size = max(abs(one.estimate) for one in (effect.linear, effect.logistic) if one) * effect.variable.step
    return gap(effect) >= max(SHARE_OF_THE_EFFECT * size, LEAST_GAP)


def disagreements(effects: Sequence[Effect]) -> list[Effect]:
    """Clear effects of opposite sign, then wide gaps that are more than chance; the widest first."""
    found = [
        one for one in effects if is_opposite(one) or (_is_wide(one) and one.difference and one.difference.direction)
    ]
    return sorted(found, key=lambda one: (is_opposite(one), gap(one)), reverse=True)


def agreement(effects: Sequence[Effect]) -> Literal["same", "similar", "direction", "clear direction"] | None:
    """The strongest claim that holds for every effect."""
    pairs = [(one.linear, one.logistic) for one in effects if one.logistic]
    if not pairs:
        return None
    if all(abs(linear.estimate - logistic.estimate) <= 1e-6 * abs(linear.estimate) for linear, logistic in pairs):
        return "same"
    # Half a standard error is lost in the uncertainty, however it compares with a small effect.
    wide = [one for one in effects if _is_wide(one) and gap(one) > one.linear.std_error * one.variable.step / 2]
    if not wide and not disagreements(effects):
        return "similar"
    if all(linear.estimate * logistic.estimate > 0 for linear, logistic in pairs):
        return "direction"
    clear = [one.estimate * other.estimate > 0 for one, other in pairs if one.direction or other.direction]
    return "clear direction" if clear and all(clear) else None


def effects_in_question(results: Results) -> list[Effect]:
    """The exposure's effects; without one, all in the main table. One with no standard error cannot be judged."""
    exposure, effects = results.questions.exposure, results.contrast.effects
    chosen = exposure.own(effects) if exposure else [one for one in effects if not has_many_levels(one.variable)]
    return [one for one in chosen if one.linear.std_error > 0] or chosen or list(effects)
