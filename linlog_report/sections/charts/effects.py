"""The forest plot: both models' average effects on the scale that they share."""

import math
from collections.abc import Sequence

import numpy as np

from linlog_report.chart import Axis, Chart, Mark, Panel, Rows, Rule
from linlog_report.document import Figure
from linlog_report.results import Results
from linlog_report.results.contrast import Effect
from linlog_report.sections import phrases
from linlog_report.sections.charts import parts

_MOST_LINES = 42  # of names, so that the figure fits a page
_LETTERS_A_LINE = 48
_CLASSES_ACROSS = 4
_APART = 0.19  # of a row, from its middle to each model’s mark


def figure(results: Results) -> Figure | None:
    outcome, outputs = results.outcome, len(results.outcome.outputs)
    effects = results.contrast.effects
    every = [effects[start : start + outputs] for start in range(0, len(effects), outputs)]
    if not every:
        return None
    across = min(outputs, _CLASSES_ACROSS if outputs not in (5, 6, 9) else 3)
    tiers = math.ceil(outputs / across)
    shown = _largest(every, _MOST_LINES // tiers - (3 if tiers > 1 else 0))
    rows = Rows(tuple(phrases.effect_label(row[0]) for row in shown), pitch=20 if len(shown) * tiers <= 16 else 13)
    # Each is effects × classes × (estimate, low, high).
    values = {
        side: np.array([[_as_printed(results, effect, side) for effect in row] for row in shown])
        for side in parts.sides(results)
    }
    everything = np.nan_to_num(np.array(list(values.values())))
    unit = "Change in mean score" if outcome.scores else "Change in probability (percentage points)"
    axis = Axis("Percentage points" if outputs > 1 else unit, include=(0, everything.min(), everything.max()))

    panels = []
    for output in range(outputs):
        marks: list[Mark] = [Rule(x=0)]
        for side, found in values.items():
            y = np.arange(len(shown)) + (len(values) - 1) * (-_APART if side == "linear" else _APART)
            estimate, low, high = found[:, output].T
            marks += parts.across(y, estimate, low, high, side, parts.NAMES[side])
        panels.append(Panel(axis, rows, tuple(marks), title=outcome.class_labels[output] if outputs > 1 else ""))

    title = _title(effects)
    caption = parts.sentences(
        f"Average change in the {parts.quantity(results)}, with {phrases.confidence(results)} intervals.",
        f"The largest {len(shown)} of {len(every)} effects are shown." if len(shown) < len(every) else "",
        "A mark with no line has no standard error." if any(np.isnan(v).any() for v in values.values()) else "",
    )
    largest = phrases.effect_label(max(every, key=_size)[0])
    alt = f"A forest plot of the effects on the {parts.quantity(results)}. {title}. The largest is {largest}."
    return Figure("effects", title, caption, alt, Chart(tuple(panels), across, shared_y=True))


def _as_printed(results: Results, effect: Effect, side: str) -> list[float]:
    found = effect.logistic if side == "logistic" and effect.logistic else effect.linear
    return [
        phrases.shared_scale(results, effect) * value for value in (found.estimate, found.conf_low, found.conf_high)
    ]


def _size(row: Sequence[Effect]) -> float:
    return max(abs((effect.logistic or effect.linear).estimate) * effect.variable.step for effect in row)


def _largest(rows: Sequence[Sequence[Effect]], lines: int) -> list[Sequence[Effect]]:
    """The largest effects whose names fit in this many lines, in their own order."""
    kept: list[int] = []
    room = float(lines)
    for position in sorted(range(len(rows)), key=lambda position: -_size(rows[position])):
        room -= 1 if len(phrases.effect_label(rows[position][0])) <= _LETTERS_A_LINE else 1.75
        if room < 0 and kept:
            break
        kept.append(position)
    return [rows[position] for position in sorted(kept)]


def _title(effects: Sequence[Effect]) -> str:
    pairs = [(effect.linear, effect.logistic) for effect in effects if effect.logistic]
    if not pairs:
        return "The linear model’s effects"
    gaps = [abs(linear.estimate - logistic.estimate) for linear, logistic in pairs]
    noun = "effect" if len(pairs) == 1 else "effects"
    if all(gap <= 1e-6 * abs(linear.estimate) for gap, (linear, _) in zip(gaps, pairs, strict=True)):
        return f"Both models find the same {noun}"
    # Near both beside the uncertainty and beside the largest effect, so that wide intervals alone cannot earn it.
    largest = max(_size([effect]) for effect in effects)
    if all(
        gap * effect.variable.step <= 0.15 * largest and (gap <= linear.std_error or gap <= 0.1 * abs(linear.estimate))
        for gap, effect, (linear, _) in zip(gaps, effects, pairs, strict=True)
    ):
        return f"Both models find nearly the same {noun}"
    if all(linear.estimate * logistic.estimate > 0 for linear, logistic in pairs):
        return f"The models agree on the direction of {'the' if len(pairs) == 1 else 'every'} effect"
    return "Both models’ effects, on one scale"
