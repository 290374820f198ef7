"""Whether the logistic model's predictions match what happened, in groups from its lowest to its highest."""

import math

import numpy as np

from linlog_report.checks.departures import widen
from linlog_report.checks.evidence import Evidence
from linlog_report.inference.views.binning import Grouping, equal_count_edges
from linlog_report.results.checked import Answer, Calibration, Judgement, Statistic
from linlog_report.table import Array

_FEWEST_GROUPS, _MOST_GROUPS, _ROWS_A_GROUP = 3, 10, 10  # rows of the rarer class
_FEWEST_EXPECTED = 5
_SLIGHT_GAP = 0.02  # of an ordinal scale's length
_ANSWERS: dict[str, Answer] = {"clear": "predictions", "signs": "probably_not"}


def calibration(evidence: Evidence) -> Calibration | None:
    """Tsiatis's score test of one indicator a group. Unlike Hosmer and Lemeshow's, it allows for the design."""
    study = evidence.table
    sample, outcome, fit = study.working, study.outcome, study.logistic
    groups = int(min(outcome.rarer // _ROWS_A_GROUP, _MOST_GROUPS))
    # Under separation Firth's predictions are pulled in from 0 and 1 on purpose.
    if fit is None or evidence.study.separation or evidence.contrast.coincide or groups < _FEWEST_GROUPS:
        return None
    output = int(np.argmax(outcome.class_counts)) if outcome.kind == "nominal" else 0
    predicted, observed = fit.mean(sample.basis)[output], fit.family.scale[output, sample.classes]
    member = np.searchsorted(equal_count_edges(predicted, sample.weights, groups), predicted)
    tested = member if outcome.scores else _pooled(member, predicted, sample.count)
    wide = widen(study, "logistic", np.equal(tested, np.unique(tested)[1:, None]).astype(float), as_given=True)
    if wide is None or math.isnan((test := wide.test()).p_value):
        return None
    grouping = Grouping(member, sample.count, sample.sampling_weights)
    sizes = np.bincount(member, sample.weights)[grouping.present]
    gap = float(np.average(np.abs(grouping.mean(observed - predicted)), weights=sizes))
    if outcome.scores and test.strength != "none" and gap < _SLIGHT_GAP * np.ptp(outcome.scores):
        test = test._replace(strength="slight")
    statistics = (Statistic("logistic", "calibration", test.statistic, test.p_value),)
    return Calibration(
        Judgement(_ANSWERS.get(test.strength, "no")), test, len(sizes), gap, output, statistics=statistics
    )


def _pooled(member: Array, predicted: Array, count: Array) -> Array:
    """Groups joined to their neighbours until each expects enough of both results for a chi-square test."""
    expected = np.column_stack([np.bincount(member, count * p) for p in (predicted, 1 - predicted)])
    joined, waiting, current = np.empty(len(expected), dtype=np.intp), np.zeros(2), 0
    for group, counts in enumerate(expected):
        joined[group], waiting = current, waiting + counts
        if waiting.min() >= _FEWEST_EXPECTED:
            current, waiting = current + 1, np.zeros(2)
    pooled: Array = np.minimum(joined, max(current - 1, 0))[member]
    return pooled
