"""The clearest findings, one a predictor, in plain sentences."""

import math
from dataclasses import dataclass

from linlog_report.document import Text, strong
from linlog_report.formatting import estimate_places, fixed, percent, ratios
from linlog_report.results import Results
from linlog_report.results.contrast import Effect
from linlog_report.results.models import Estimate
from linlog_report.sections.phrases import (
    confidence,
    how_many,
    level_label,
    log_odds_ratios,
    probability_of,
    shared_scale,
    step_text,
)

_FEW_AT_A_LEVEL = 15


@dataclass(frozen=True, slots=True)
class _Finding:
    effect: Effect
    estimate: Estimate
    scale: float
    log_odds: Estimate | None
    by_odds: bool  # under separation the profile interval of the odds ratio is the one to trust

    @property
    def basis(self) -> Estimate:
        return self.log_odds if self.by_odds and self.log_odds else self.estimate

    @property
    def clarity(self) -> tuple[bool, float]:
        return self.basis.direction != 0, abs(self.basis.statistic)


def uses_linear(results: Results) -> bool:
    """Findings about a continuous outcome are in its own units."""
    return results.logistic is None or results.outcome.kind == "continuous"


def lead_in(results: Results) -> str:
    held = (
        ", with the other predictors held fixed" if len({e.variable.name for e in results.contrast.effects}) > 1 else ""
    )
    outcome = results.outcome
    if uses_linear(results):
        return f"What the linear model finds for {outcome.label}{held}:"
    about = f"the {probability_of(results)}" if outcome.two_classes else outcome.label
    return f"What the logistic model finds for {about}{held}:"


def findings(results: Results, most: int = 3) -> tuple[Text, ...]:
    odds = {} if uses_linear(results) else log_odds_ratios(results)
    profiled = results.logistic is not None and results.logistic.intervals == "profile"
    candidates = []
    for effect in results.contrast.effects:
        linear = uses_linear(results) or effect.logistic is None
        estimate = effect.linear_units if linear or effect.logistic is None else effect.logistic
        scale = effect.variable.step if linear else shared_scale(results, effect)
        log_odds = odds.get((effect.term, effect.level))
        by_odds = (
            profiled
            and log_odds is not None
            and (effect.variable.name in results.separated_by or log_odds.direction != estimate.direction)
        )
        finding = _Finding(effect, estimate, scale, log_odds, by_odds)
        if math.isfinite(finding.basis.conf_low + finding.basis.conf_high):
            candidates.append(finding)
    clearest: dict[str, _Finding] = {}
    for finding in sorted(candidates, key=lambda finding: finding.clarity, reverse=True):
        clearest.setdefault(finding.effect.variable.name, finding)
    return tuple(_sentence(results, finding) for finding in list(clearest.values())[:most])


def _sentence(results: Results, finding: _Finding) -> Text:
    if finding.by_odds:
        return _by_odds(results, finding)
    return _settled(results, finding) if finding.estimate.direction else _unsettled(results, finding)


def _change(effect: Effect, start: bool = False) -> Text:
    """`an increase of 10 in age`; `smoker = yes, rather than no,`."""
    variable = effect.variable
    if effect.category is None:
        return (f"{'An' if start else 'an'} increase of {step_text(variable)} in ", strong(variable.label))
    labels = variable.level_labels
    return (
        "Having " if start else "having ",
        strong(f"{variable.label} = {labels[effect.category]}"),
        f", rather than {labels[0]},",
    )


def _quantity(results: Results, effect: Effect) -> tuple[str, str]:
    """What goes up or down, and its unit."""
    outcome = results.outcome
    if outcome.kind == "ordinal":
        return "an average score", ""
    if uses_linear(results):
        return f"an average {outcome.label}", ""
    if effect.level is not None:
        return f"a probability of {level_label(outcome, effect.level)}", " percentage points"
    return "a probability", " percentage points"


def _higher_or_lower(value: float, decimals: int, unit: str = "") -> str:
    return f"{fixed(abs(value), decimals)}{unit} {'lower' if value < 0 else 'higher'}"


def _settled(results: Results, finding: _Finding) -> Text:
    effect, estimate, scale = finding.effect, finding.estimate, finding.scale
    decimals, (quantity, unit) = estimate_places(estimate, scale), _quantity(results, effect)
    low, high = sorted(abs(limit * scale) for limit in (estimate.conf_low, estimate.conf_high))
    detail = f"{confidence(results)} CI {fixed(low, decimals)} to {fixed(high, decimals)}"
    if finding.log_odds and results.outcome.kind != "nominal":
        detail += f"; odds ratio {ratios(finding.log_odds, effect.variable.step)[0]}"
    after = ""
    if effect.category is not None and unit:
        before, then = effect.logistic_ends
        places = int(abs(then - before) < 0.03 or min(before, then) < 0.03)
        after = f": {percent(then, places)} against {percent(before, places)}"
    elif not effect.alone:
        after = "; this is an average, as the model lets the size vary from row to row"
    fewest = min(effect.variable.level_counts[code] for code in (0, effect.category)) if effect.category else math.inf
    if fewest < _FEW_AT_A_LEVEL <= results.data.n / 4:
        after += f", though one of these groups has only {how_many(results, fewest)}"
    average = ", on average" if effect.category is None and effect.alone and unit else ""
    size = _higher_or_lower(estimate.estimate * scale, decimals, unit)
    return (_change(effect, start=True), f" goes with {quantity} that is {size}{average} ({detail}){after}.")


def _unsettled(results: Results, finding: _Finding) -> Text:
    effect, estimate, scale = finding.effect, finding.estimate, finding.scale
    decimals, (quantity, unit) = estimate_places(estimate, scale), _quantity(results, effect)
    low, high = (fixed(abs(limit * scale), decimals) for limit in (estimate.conf_low, estimate.conf_high))
    middle = "no change" if abs(estimate.statistic) < 1e-9 else _higher_or_lower(estimate.estimate * scale, decimals)
    return (
        "Not settled: " if effect.alone else "Not settled on average: ",
        _change(effect),
        f" goes with {quantity} anywhere from {low}{unit} lower to {high} higher (estimate: {middle}).",
    )


def _by_odds(results: Results, finding: _Finding) -> Text:
    effect, log_odds = finding.effect, finding.basis
    middle, low, high = ratios(log_odds, effect.variable.step)
    detail = f"odds ratio {middle}, {confidence(results)} profile interval {low} to {high}"
    odds = "odds" if effect.level is None else f"odds of {level_label(results.outcome, effect.level)}"
    if not log_odds.direction:
        return ("Not settled: ", _change(effect), f" could go with lower or higher {odds} ({detail}).")
    vague = (
        ", but by how much is barely known"
        if (log_odds.conf_high - log_odds.conf_low) * effect.variable.step > 3
        else ""
    )
    return (
        _change(effect, start=True),
        f" goes with {'higher' if log_odds.direction > 0 else 'lower'} {odds}{vague} ({detail}).",
    )
