"""Both fitted models scored on a second table: calibration curves, net benefit, and how the two tables differ."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from linlog_report.design.outcome import as_observed
from linlog_report.design.sample import Sample
from linlog_report.design.weighted import mean_and_sd
from linlog_report.errors import Notice
from linlog_report.formatting import class_name
from linlog_report.inference.cross_validation import Predicted
from linlog_report.inference.performance import measure, predictions_of
from linlog_report.inference.scoring import root_sum_of_squares
from linlog_report.inference.second_table import SecondTable
from linlog_report.inference.study import Study
from linlog_report.inference.views.binning import quantiles
from linlog_report.models.estimates import critical_value
from linlog_report.models.pairing import pair_for
from linlog_report.names import plural
from linlog_report.results.data import scale_limits
from linlog_report.results.models import Band, Side
from linlog_report.results.validated import CalibrationCurve, Decisions, TwoTables, Validation
from linlog_report.table import Array

_SPAN, _CURVE_POINTS, _FEW_PREDICTIONS, _MOST_SMOOTHED = 0.75, 40, 8, 50_000
_ROUND_THRESHOLDS = np.array([0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 50, 70, 80, 90, 95, 98, 99]) / 100
_FEWEST_FOR_VALIDATION = 100  # of the rarer class (Collins, Ogundimu and Altman 2016)


def validate(study: Study, second: SecondTable) -> tuple[Validation, list[Notice]]:
    outcome, new, confidence = study.outcome, second.sample, study.spec.confidence
    predicted, in_units = predictions_of(study, new.basis)
    observed = pair_for(outcome).logistic.scale[:, new.classes]
    limits = scale_limits(outcome)
    linear = predicted["linear"].unclipped
    can_decide = outcome.two_classes and np.ptp(new.classes) > 0
    curve_at, table_at = _thresholds(float(np.average(new.classes, weights=new.weights)), study.spec.threshold)
    validation = Validation(
        name=second.source.name,
        sha256=second.source.sha256,
        rows_read=second.rows_read,
        rows_used=len(np.unique(new.row_numbers)),
        left_out=second.left_out,
        n=new.n,
        class_counts=tuple(np.bincount(new.classes, new.count, minlength=len(outcome.classes)).tolist()),
        clusters=new.clusters,
        weighted=new.sampling_weights is not None,
        repeated=_repeated(study.sample, new),
        fitted=measure(study, study.sample, *predictions_of(study, study.sample.basis)),
        measures=measure(study, new, predicted, in_units, intervals=True),
        impossible=float(new.count @ ((linear < limits[0] - 1e-9) | (linear > limits[1] + 1e-9)).any(axis=0)),
        ruled_out=float(new.count @ (new.classes * (linear[0] < -1e-9))) if outcome.two_classes else 0,
        calibration={
            side: tuple(smooth(new, x, y, confidence, limits) for x, y in zip(one.unclipped, observed, strict=True))
            for side, one in predicted.items()
        },
        calibration_in_units=None if in_units is None else smooth(new, in_units, new.y, confidence),
        decision_curve=decisions(new, predicted, curve_at) if can_decide else None,
        thresholds=decisions(new, predicted, table_at) if can_decide else None,
        columns=_side_by_side(study, new),
    )
    return validation, [*second.notices, *_notices(study, validation)]


def smooth(
    sample: Sample, x: Array, y: Array, confidence: float, limits: tuple[float, float] = (-math.inf, math.inf)
) -> CalibrationCurve:
    """Cleveland's local linear regression with tricube weights; for a few distinct predictions, each one's mean."""
    rows = slice(None, None, math.ceil(len(x) / _MOST_SMOOTHED))
    sample, x, y = sample.take(rows), x[rows].round(12), y[rows]
    grid, span = np.unique(x), 0.0
    if len(grid) > _FEW_PREDICTIONS:
        low, high = quantiles(x, sample.weights, np.array([0.01, 0.99]))
        grid, span = np.linspace(low, high, _CURVE_POINTS), _SPAN
    means, errors = np.empty((2, len(grid)))
    for place, at in enumerate(grid):
        distance = np.abs(x - at)
        width = quantiles(distance, sample.weights, np.array(span)) if span else 0
        kernel = np.maximum(1 - (distance / (1.001 * width + 1e-300)) ** 3, 0) ** 3
        kernel /= kernel @ sample.weights
        offset = x - (kernel * x) @ sample.weights
        variance = (kernel * offset**2) @ sample.weights
        to_slope = kernel * offset / variance if variance > 1e-12 * width**2 > 0 else np.zeros(len(x))
        share = kernel + to_slope * (at - x[0] + offset[0])  # of each case in the value at this point
        means[place] = (share * y) @ sample.weights
        residuals = y - means[place] - (to_slope * y) @ sample.weights * (x - at)
        errors[place] = root_sum_of_squares(sample, share * residuals)
        if math.isfinite(limits[1]):  # n rows of one class have no residuals, yet leave a rate of 3/n possible
            errors[place] = max(errors[place], 1.5 * np.ptp(limits) * (kernel**2 @ sample.weights))
    reach = critical_value(confidence, sample.design.df if sample.clusters else math.inf) * errors
    return CalibrationCurve(grid, Band(*np.clip([means, means - reach, means + reach], *limits)))


def decisions(sample: Sample, predicted: Mapping[Side, Predicted], thresholds: Array) -> Decisions:
    """Net benefit is true positives, less false ones times the threshold's odds, per case (Vickers and Elkin 2006)."""
    shares = sample.weights / sample.total_weight
    rate, odds = float(shares @ sample.classes), thresholds / (1 - thresholds)

    def flagged(probability: Array, among: Array) -> Array:
        passed = np.searchsorted(thresholds, probability + 1e-12, "right")
        return np.cumsum(np.bincount(passed, shares * among, minlength=len(thresholds) + 1)[::-1])[::-1][1:]

    true = {side: flagged(one.mean[0], sample.classes == 1) for side, one in predicted.items()}
    false = {side: flagged(one.mean[0], sample.classes == 0) for side, one in predicted.items()}
    return Decisions(
        thresholds=thresholds,
        everyone=rate - (1 - rate) * odds,
        net_benefit={side: true[side] - false[side] * odds for side in true},
        sensitivity={side: true[side] / rate for side in true},
        specificity={side: 1 - false[side] / (1 - rate) for side in true},
        positive_predictive_value={side: true[side] / (true[side] + false[side]) for side in true},
    )


def _thresholds(rate: float, chosen: float) -> tuple[Array, Array]:
    """For the curve, and for the table: the five round values nearest the event rate, and the one in use."""
    nearest = _ROUND_THRESHOLDS[np.argsort(np.abs(logit(_ROUND_THRESHOLDS) - logit(rate)))[:5]]
    highest = min(max(float(expit(logit(rate) + 2.2)), nearest.max()), 0.99)
    return np.linspace(highest / 100, highest, 100), np.union1d(nearest, [chosen])


def _repeated(first: Sample, second: Sample) -> float:
    """Cases of the second table that match one of the first in every column, if chance cannot explain so many."""

    def tally(sample: Sample) -> "pd.Series":
        rows = pd.DataFrame(dict(enumerate([*map(sample.values.get, sample.layout.variables), sample.y])), dtype=float)
        return pd.Series(sample.count).groupby(pd.util.hash_pandas_object(rows, index=False).to_numpy()).sum()

    old, new = tally(first), tally(second)
    if old.equals(new):
        return second.n
    shared = float(new[new.index.isin(old.index)].sum())
    # Good and Turing: a fresh case matches a known one about as often as the known ones match each other.
    chance = 1 - (old == 1).sum() / first.n
    margin = 0.05 + 4 * math.sqrt(chance * (1 - chance) * (1 / first.n + 1 / second.n))
    return shared if shared / second.n > chance + margin else 0


def _side_by_side(study: Study, new: Sample) -> tuple[TwoTables, ...]:
    old, outcome = study.sample, study.outcome

    def compared(name: str, label: str, level: str | None, first: Array, second: Array) -> TwoTables:
        (mean, sd), (new_mean, new_sd) = mean_and_sd(first, old.weights), mean_and_sd(second, new.weights)
        spread = math.sqrt((sd**2 + new_sd**2) / 2)
        beyond = float(new.count @ ((second < first.min()) | (second > first.max())))
        difference = (new_mean - mean) / spread if spread else math.nan
        return TwoTables(name, label, level, (mean, new_mean), (sd, new_sd), difference, beyond)

    def by_level(name: str, label: str, levels: tuple[str, ...], first: Array, second: Array) -> list[TwoTables]:
        if not levels:
            return [compared(name, label, None, first, second)]
        codes = [1] if len(levels) == 2 else range(len(levels))
        return [compared(name, label, levels[code], 1.0 * (first == code), 1.0 * (second == code)) for code in codes]

    rows = by_level(outcome.name, outcome.label, *as_observed(outcome, old), as_observed(outcome, new)[1])
    for name, variable in old.layout.variables.items():
        rows += by_level(name, variable.label, variable.level_labels, old.values[name], new.values[name])
    return tuple(rows)


def _notices(study: Study, validation: Validation) -> list[Notice]:
    outcome, unit, notices = study.outcome, study.spec.unit, []
    if validation.repeated:
        if validation.repeated == validation.n == study.sample.n:
            found = "The validation table is the training table again"
        else:
            found = (
                f"{validation.repeated:,.0f} of {plural(validation.n, f'validation {unit}')} are also training {unit}s"
            )
        message = f"{found}, so the scores flatter the models and are no test on new data."
        hint = "Validate on rows that played no part in the fit."
        notices.append(Notice("validation_not_new", "warning", message, hint))
    present = [code for code, cases in enumerate(validation.class_counts) if cases]
    if len(present) == 1:
        message = (
            f"Every validation {unit} has {class_name(outcome, *present)}, so the table cannot show how well the "
            "models tell the classes apart."
        )
        notices.append(Notice("validation_one_class", "info" if outcome.cut else "warning", message))
    elif outcome.kind == "binary" and (rarer := min(validation.class_counts)) < _FEWEST_FOR_VALIDATION:
        message = (
            f"The validation table has {plural(rarer, unit)} with the rarer outcome; about {_FEWEST_FOR_VALIDATION} "
            "are needed to judge calibration."
        )
        notices.append(Notice("validation_small", "info", message))
    return notices
