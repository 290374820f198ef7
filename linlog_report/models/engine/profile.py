"""Likelihood-ratio tests and profile intervals, for ordinary and for Firth's likelihood."""

import math

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.models.engine.likelihood import Likelihood, Point
from linlog_report.models.engine.optimiser import maximise, move_onto
from linlog_report.models.estimates import critical_value
from linlog_report.models.fit import Fit
from linlog_report.models.logistic_families import LogisticFamily
from linlog_report.table import Array

_TOLERANCE, _LIMIT_TOLERANCE = 1e-9, 1e-6
_MOST_ROUNDS, _MOST_STEPS = 60, 100
# Within this distance of the limit, in standard errors, one more Newton step is exact to about its square.
_NEAR_ENOUGH = 1e-3
# A quadratic likelihood has one peak. Further than this from quadratic, Firth's may have another.
_LOPSIDED = 1.5
_RESTARTS = 12
_MOST_TO_RESTART = 2_000_000  # rows × coefficients³; past it, only a clear effect gets restarts
_NEAR_THE_PEAK = 0.7  # in log-odds; within it the information at the peak is a good guide


class Profile:
    def __init__(self, fit: Fit[LogisticFamily], sample: Sample) -> None:
        self._fit = fit
        self._likelihood = Likelihood(fit.family, sample, fit.firth)
        self._is_small = len(sample) * len(fit.params) ** 3 <= _MOST_TO_RESTART
        self._peak = self._likelihood(fit.params).value

    def deviance_without(self, held: Array) -> float:
        """Twice the log-likelihood that is lost by setting `held @ params` to zero."""
        value = self.best_without(held).value
        return max(2 * (self._peak - value), 0) if math.isfinite(value) else math.nan

    def best_without(self, held: Array) -> Point:
        held = np.linalg.qr(held.T)[0].T
        guess = move_onto(self._fit.params, self._fit.bread, held, 0)
        if np.linalg.norm(guess - self._fit.params) < _NEAR_THE_PEAK:
            best = maximise(self._likelihood, guess, covariance=self._fit.bread, held=held, tolerance=_TOLERANCE)
        else:
            null = self._likelihood.null
            start = max(guess, null - held.T @ (held @ null), key=lambda params: self._value(params))
            best = maximise(self._likelihood, start, held=held, tolerance=_TOLERANCE)
        return best

    def limit(self, gradient: Array, side: int, confidence: float, accepted: Array | None = None) -> float:
        """How far `gradient @ params` can go down (side -1) or up (1) before the likelihood rejects it.

        The search goes on from the `accepted` parameters, if given: a second peak that lies beyond the first limit.
        """
        params, bread = self._fit.params, self._fit.bread
        error = math.sqrt(gradient @ bread @ gradient)
        held, target = (side * gradient / error)[None], critical_value(confidence)
        centre = float(held[0] @ params)
        # Distances are in standard errors. The root of the deviance is nearly straight in them, so Newton is quick.
        inside, outside, distance = 0.0, math.inf, target
        path = [(0.0, params)]
        if accepted is not None:
            inside = float(held[0] @ accepted) - centre
            path, distance = [(inside, accepted)], inside + target / 10
        for _ in range(_MOST_ROUNDS):
            point = maximise(
                self._likelihood,
                self._start(path, distance, held, centre),
                covariance=bread if len(path) == 1 else None,
                held=held,
                tolerance=_LIMIT_TOLERANCE,
                most_steps=_MOST_STEPS,
            )
            root = math.sqrt(max(2 * (self._peak - point.value), 1e-12))
            slope = -float(point.gradient @ bread @ held[0]) / root
            move = (target - root) / slope if slope > 0 else math.inf
            if abs(move) < _NEAR_ENOUGH or outside - inside < 1e-5 * distance:
                lopsided = self._fit.firth and not 1 / _LOPSIDED < distance / target < _LOPSIDED
                worth_searching = lopsided and (self._is_small or abs(centre) > target)
                higher = self._higher_peak(point, held) if worth_searching else None
                if higher is None:
                    distance += move if abs(move) < _NEAR_ENOUGH else 0
                    return float(side * (centre + distance) * error)
                path, inside, outside = [(0.0, params), (distance, higher.params)], distance, math.inf
                continue
            if math.isfinite(point.value):
                path.append((distance, point.params))
            inside, outside = (max(inside, distance), outside) if root < target else (inside, min(outside, distance))
            distance = min(distance + move, 2 * distance)
            distance = (
                distance if inside < distance < outside else (inside + min(outside, 3 * inside)) / 2 or outside / 2
            )
        return math.nan

    def _value(self, params: Array) -> float:
        value = self._likelihood(params).value
        return value if math.isfinite(value) else -math.inf

    def _start(self, path: list[tuple[float, Array]], distance: float, held: Array, centre: float) -> Array:
        """On the straight line through the last two solutions, or at first where a quadratic would put it."""
        if len(path) == 1 or path[-1][0] == path[-2][0]:
            return move_onto(path[-1][1], self._fit.bread, held, centre + distance)
        (before, old), (last, new) = path[-2:]
        start: Array = new + (new - old) * (distance - last) / (last - before)
        return start

    def _higher_peak(self, point: Point, held: Array) -> Point | None:
        """Another, higher peak with the same held value, from seeded starts around this one."""
        covariance = point.covariance
        values, vectors = np.linalg.eigh(covariance)
        draws = np.random.default_rng(0).standard_normal((_RESTARTS // 2, len(values))) * np.sqrt(values) @ vectors.T
        starts = (move_onto(point.params + draw, covariance, held, held @ point.params) for draw in (*draws, *-draws))
        peaks = (
            maximise(self._likelihood, start, held=held, tolerance=1e-6, most_steps=_MOST_STEPS) for start in starts
        )
        return next((peak for peak in peaks if peak.value > point.value + 1e-3), None)
