"""Climbing a likelihood: Newton's steps while they pay for their information matrix, and BFGS updates between."""

from dataclasses import replace

import numpy as np

from linlog_report.models.engine.likelihood import Likelihood, Point
from linlog_report.table import Array

_MOST_HALVINGS, _MOST_STALLED_STEPS = 25, 3
# A step's length is the typical change that it makes in a row's log-odds.
_LONGEST_FIRST_STEP = 5
_SURE_STEP = 1e-8  # needs no pass over the rows to confirm it
_FREE_INFORMATION = 6  # with so few parameters, it costs next to nothing beside the gradient


def maximise(
    likelihood: Likelihood,
    start: Array,
    *,
    covariance: Array | None = None,
    held: Array | None = None,
    tolerance: float = 1e-14,
    most_steps: int = 500,
) -> Point:
    """The peak nearest `start`, with `held @ params` kept as it is there.

    `covariance` is a guess at the inverse information, which saves computing it. The climb ends when the step left,
    in standard errors and squared, is under `tolerance`.
    """
    is_small = len(start) <= _FREE_INFORMATION and not likelihood.firth
    covariance = None if is_small else covariance
    point = likelihood(start, with_information=covariance is None)
    if not np.isfinite(point.value):
        return replace(point, value=-np.inf)
    metric = _within(point.covariance if covariance is None else covariance, held)
    last_gain, stalled = np.inf, 0
    for _ in range(most_steps):
        step = metric @ point.gradient
        gain = float(point.gradient @ step)
        if not gain > tolerance:
            break
        if np.linalg.norm(step) < _SURE_STEP:
            return replace(point, params=point.params + step)
        # The information is not the curvature of Firth's penalised likelihood, so near its peak BFGS does better.
        refresh = gain > 1 if likelihood.firth else is_small or gain > last_gain / 10 or gain > 1000
        moved = _line_search(likelihood, point, step, refresh)
        if moved is None:
            break
        stalled = stalled + 1 if moved.value - point.value < _rounding(likelihood, point) else 0
        if stalled > _MOST_STALLED_STEPS:
            break
        metric = _within(moved.covariance, held) if refresh else _bfgs(metric, point, moved)
        point, last_gain = moved, gain
    return point


def move_onto(params: Array, covariance: Array, held: Array, values: Array | float) -> Array:
    """Where a quadratic likelihood that peaks at `params` would peak if `held @ params` had to equal `values`."""
    pull = covariance @ held.T
    moved: Array = params + pull @ np.linalg.solve(held @ pull, values - held @ params)
    return moved


def _within(covariance: Array, held: Array | None) -> Array:
    if held is None:
        return covariance
    pull = covariance @ held.T
    free = covariance - pull @ np.linalg.solve(held @ pull, pull.T)
    # Projected once more, so that rounding cannot let the held values drift.
    across = np.linalg.qr(held.T)[0]
    free -= across @ (across.T @ free)
    free -= (free @ across) @ across.T
    projected: Array = free
    return projected


def _rounding(likelihood: Likelihood, point: Point) -> float:
    return 1e-13 * (1 + abs(point.value)) + 1e-15 * likelihood.sample.total_weight


def _line_search(likelihood: Likelihood, point: Point, step: Array, with_information: bool) -> Point | None:
    step = step * min(1, max(_LONGEST_FIRST_STEP, float(np.linalg.norm(point.params))) / float(np.linalg.norm(step)))
    if likelihood.firth:
        step = step * likelihood.safe_share(point.params, step)
    rounding = _rounding(likelihood, point)
    for _ in range(_MOST_HALVINGS):
        moved = likelihood(point.params + step, with_information)
        if moved.value >= point.value + 1e-4 * (point.gradient @ step) - rounding:
            return moved
        step = step / 2
    return None


def _bfgs(metric: Array, old: Point, new: Point) -> Array:
    step, change = new.params - old.params, old.gradient - new.gradient
    curvature = step @ change
    if curvature <= 0:
        return metric
    pulled = metric @ change
    half = np.outer(step, step * (1 + change @ pulled / curvature) / 2 - pulled) / curvature
    updated: Array = metric + half + half.T
    return updated
