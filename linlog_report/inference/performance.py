"""A model's discrimination, calibration and error on some rows, with intervals under their weights and clusters."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.special import logit

from linlog_report.design.sample import Sample
from linlog_report.inference.cross_validation import HeldOut, Predicted
from linlog_report.inference.scoring import auc_with_error, root_sum_of_squares
from linlog_report.inference.study import Study
from linlog_report.models.engine.likelihood import Likelihood
from linlog_report.models.engine.optimiser import maximise
from linlog_report.models.estimates import critical_value
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.logistic_families import Logit, sigmoid
from linlog_report.models.pairing import pair_for
from linlog_report.results.compared import Interval
from linlog_report.results.models import Side
from linlog_report.results.validated import Measures
from linlog_report.table import Array

UNKNOWN = Interval(math.nan, math.nan, math.nan)


def predictions_of(study: Study, basis: Array) -> tuple[dict[Side, Predicted], Array | None]:
    """Each model's on the shared scale and, for a numeric outcome, the linear one's in its own units."""
    fits: dict[Side, Fit[Family] | None] = {"linear": study.linear, "logistic": study.logistic}
    predicted = {}
    for side, fit in fits.items():
        if fit:
            at = fit.family.at(fit.params, basis)
            mean = fit.family.mean(*at)
            predicted[side] = Predicted(fit.family.bounded(mean), mean, fit.family.classify(*at, study.spec.threshold))
    return predicted, study.linear_units.mean(basis)[0] if study.outcome.cut else None


def measure(
    study: Study, sample: Sample, predicted: Mapping[Side, Predicted], in_units: Array | None, intervals: bool = False
) -> dict[Side, Measures]:
    """The measures that suit the outcome. A numeric outcome's linear calibration is in its own units."""
    scorer, outcome = _Scorer(sample, study.spec.confidence if intervals else math.nan), study.outcome
    observed = pair_for(outcome).logistic.scale[:, sample.classes]
    found: dict[Side, Measures] = {}
    for side, one in predicted.items():
        measures = scorer.of_classes(one, observed)
        if outcome.two_classes:
            measures |= scorer.of_events(one)
        if outcome.two_classes and side == "logistic":
            measures |= scorer.of_log_odds(one.mean[0])
        if in_units is not None and side == "linear":
            measures |= scorer.of_number(in_units)
        found[side] = measures
    return found


def measure_held_out(study: Study, held_out: HeldOut) -> dict[Side, Measures]:
    """Averaged over the repeats of the folds."""
    sides: list[Side] = ["linear", "logistic"] if study.logistic else ["linear"]
    each = [
        measure(
            study,
            held_out.sample,
            {side: Predicted(*(part[repeat] for part in held_out.predictions[side])) for side in sides},
            None if held_out.in_units is None else held_out.in_units[repeat],
        )
        for repeat in range(len(held_out.folds))
    ]

    def average(side: Side, name: str) -> Interval:
        return Interval(float(np.mean([one[side][name].estimate for one in each])), math.nan, math.nan)

    return {side: {name: average(side, name) for name in each[0][side]} for side in sides}


class _Scorer:
    """Measures on one set of rows. Their errors come from each case's influence, and take the model as given.

    With a confidence of NaN, no errors are worked out.
    """

    def __init__(self, sample: Sample, confidence: float) -> None:
        self._sample = sample
        self._is_plain = sample.design.is_simple
        self._critical = critical_value(confidence, sample.design.df if sample.clusters else math.inf)

    def of_classes(self, predicted: Predicted, observed: Array) -> dict[str, Interval]:
        """For any outcome. `observed` is on the shared scale."""
        sample = self._sample
        return {
            "brier": self._ratio(((predicted.mean - observed) ** 2).sum(axis=0), np.ones(len(sample))),
            "accuracy": self._share(predicted.classes == sample.classes, np.ones(len(sample), dtype=bool)),
        }

    def of_events(self, predicted: Predicted) -> dict[str, Interval]:
        """For two classes."""
        event, flagged = self._sample.classes == 1, predicted.classes == 1
        return {
            "auc": self._auc(predicted.unclipped[0]),
            "observed_over_expected": self._ratio(event.astype(float), predicted.mean[0]),
            "sensitivity": self._share(flagged, event),
            "specificity": self._share(~flagged, ~event),
            "positive_predictive_value": self._share(event, flagged),
            "negative_predictive_value": self._share(~event, ~flagged),
        }

    def of_log_odds(self, probability: Array) -> dict[str, Interval]:
        """Cox's (1958) logistic regression of the event on the predicted log-odds: its slope, and the intercept
        with that slope held at 1."""
        sample = self._sample
        log_odds, event = logit(np.clip(probability, 1e-15, 1 - 1e-15)), sample.classes == 1
        if event.all() or not event.any():
            return {"calibration_intercept": UNKNOWN, "calibration_slope": UNKNOWN}
        centre = self._mean(log_odds)
        basis = np.stack([np.ones(len(sample)), log_odds - centre])
        likelihood, as_predicted = Likelihood(Logit(), replace(sample, basis=basis)), np.array([centre, 1])
        shifted = maximise(likelihood, as_predicted, held=np.array([[0.0, 1.0]])).params
        intercept = self._coefficient(shifted[0] - centre, basis[:1], sigmoid(shifted @ basis))
        # Where the predictions separate the classes, or are all alike, there is no finite slope.
        overlap = min(log_odds[event].max() - log_odds[~event].min(), log_odds[~event].max() - log_odds[event].min())
        if overlap < 1e-9:
            return {"calibration_intercept": intercept, "calibration_slope": UNKNOWN}
        line = maximise(likelihood, shifted).params
        slope = self._coefficient(line[1], basis, sigmoid(line @ basis))
        return {"calibration_intercept": intercept, "calibration_slope": slope}

    def of_number(self, predicted: Array) -> dict[str, Interval]:
        """In the outcome's units. R² is against these rows' own mean, so it can be negative."""
        y, ones = self._sample.y, np.ones(len(predicted))
        errors, spread, along = y - predicted, y - self._mean(y), predicted - self._mean(predicted)
        errors[np.abs(errors) < 1e-7 * np.abs(spread).max()] = 0  # an exact fit leaves only rounding error
        squared, unexplained = self._ratio(errors**2, ones), self._ratio(errors**2, spread**2)
        bias, bias_error = self._quotient(errors, ones)
        varies = np.ptp(predicted) > 1e-12 * np.abs(predicted).max() and np.ptp(y) > 0
        return {
            "rmse": Interval(*np.sqrt([squared.estimate, squared.low, squared.high]).tolist()),
            "r_squared": Interval(1 - unexplained.estimate, 1 - unexplained.high, 1 - unexplained.low)
            if np.ptp(y) > 0
            else UNKNOWN,
            "calibration_intercept": self._wald(bias if bias**2 > 1e-14 * squared.estimate else 0, bias_error),
            "calibration_slope": self._wald(*self._quotient(along * spread, along**2)) if varies else UNKNOWN,
        }

    def _mean(self, values: Array) -> float:
        return float(values @ self._sample.weights) / self._sample.total_weight

    def _error(self, influence: Array) -> float:
        return math.nan if math.isnan(self._critical) else root_sum_of_squares(self._sample, influence)

    def _wald(self, estimate: float, error: float) -> Interval:
        reach = self._critical * error if error > 0 else math.nan
        return Interval(float(estimate), estimate - reach, estimate + reach)

    def _quotient(self, top: Array, bottom: Array) -> tuple[float, float]:
        """The ratio of two totals, and its linearised standard error."""
        total = float(bottom @ self._sample.weights)
        if not total:
            return math.nan, math.nan
        ratio = float(top @ self._sample.weights) / total
        return ratio, self._error((top - ratio * bottom) / total)

    def _ratio(self, top: Array, bottom: Array) -> Interval:
        """Of two positive totals, with the interval made on the log scale."""
        ratio, error = self._quotient(top, bottom)
        stretch = float(np.exp(self._critical * error / ratio)) if error > 0 else math.nan
        return Interval(ratio, ratio / stretch, ratio * stretch)

    def _share(self, hit: Array, among: Array) -> Interval:
        """With Wilson's interval, on the number of independent cases that would be as precise."""
        sample = self._sample
        if not among.any():
            return UNKNOWN
        share, error = self._quotient((hit & among).astype(float), among.astype(float))
        weights = sample.weights[among]
        n = float(weights.sum() ** 2 / (weights**2 / sample.count[among]).sum())
        if not self._is_plain and error > 0:
            n = min(n, share * (1 - share) / error**2)
        shrink = self._critical**2 / n
        reach = math.sqrt(shrink * max(share * (1 - share), 0) + shrink**2 / 4)
        return Interval(share, (share + shrink / 2 - reach) / (1 + shrink), (share + shrink / 2 + reach) / (1 + shrink))

    def _auc(self, prediction: Array) -> Interval:
        if np.ptp(self._sample.classes) == 0:
            return UNKNOWN
        area = self._wald(*auc_with_error(self._sample, prediction))
        return Interval(area.estimate, *np.clip([area.low, area.high], 0, 1).tolist())

    def _coefficient(self, estimate: float, basis: Array, probability: Array) -> Interval:
        """The last column's, in a logistic fit."""
        sample = self._sample
        covariance = np.linalg.pinv((basis * (probability * (1 - probability) * sample.weights)) @ basis.T)
        if self._is_plain:
            return self._wald(estimate, math.sqrt(covariance[-1, -1]))
        influence = covariance[-1] @ basis * (sample.classes - probability)
        return self._wald(estimate, self._error(influence))
