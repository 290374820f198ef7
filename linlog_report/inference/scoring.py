"""Measures of how well predictions match what happened. Each row counts for its `weights`."""

import math

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.table import Array


def _ranks(event: Array, prediction: Array, weights: Array) -> tuple[Array, Array, Array]:
    """Each row's tie group, lowest prediction first, and the weights of events and of others in each group."""
    _, group = np.unique(prediction.round(12), return_inverse=True)
    return group, np.bincount(group, weights * event), np.bincount(group, weights * (1 - event))


def roc_curve(event: Array, prediction: Array, weights: Array) -> tuple[Array, Array]:
    """The shares of other rows and of events that are flagged, as the threshold falls."""
    _, events, others = _ranks(event, prediction, weights)
    flagged = np.cumsum([[0, *others[::-1]], [0, *events[::-1]]], axis=1)
    return flagged[0] / flagged[0, -1], flagged[1] / flagged[1, -1]


def placements(event: Array, prediction: Array, weights: Array) -> Array:
    """For each row, the share of the other class that it is ranked rightly against; ties count half."""
    group, events, others = _ranks(event, prediction, weights)
    others_below = (np.cumsum(others) - others / 2) / others.sum()
    events_above = 1 - (np.cumsum(events) - events / 2) / events.sum()
    placed: Array = np.where(event == 1, others_below[group], events_above[group])
    return placed


def auc(event: Array, prediction: Array, weights: Array) -> float:
    """The chance that a random event has a higher prediction than a random other row."""
    return float(np.average(placements(event, prediction, weights), weights=weights * event))


def auc_with_error(sample: Sample, prediction: Array) -> tuple[float, float]:
    """With DeLong's standard error, weighted and summed within clusters where those apply."""
    event = sample.classes
    placed = placements(event, prediction, sample.weights)
    area = float(np.average(placed, weights=sample.weights * event))
    cases, totals = np.bincount(event, sample.count), np.bincount(event, sample.weights)
    if cases.min() < 2:
        return area, math.nan
    return area, root_sum_of_squares(sample, (placed - area) * (np.sqrt(cases / (cases - 1)) / totals)[event])


def mean_with_error(sample: Sample, values: Array) -> tuple[float, float]:
    """The mean of a value a case, and its standard error under the sample's weights and clusters."""
    mean = float(values @ sample.weights) / sample.total_weight
    correction = sample.n / (sample.n - 1) if sample.design.is_simple else 1
    return mean, root_sum_of_squares(sample, (values - mean) / sample.total_weight) * math.sqrt(correction)


def root_sum_of_squares(sample: Sample, influence: Array) -> float:
    """The standard error of a statistic, from each case's influence on it before weighting."""
    weighted = influence if sample.sampling_weights is None else influence * sample.sampling_weights
    return math.sqrt(max(sample.design.variance_of_total(lambda rows: weighted[None, rows], 1)[0], 0))


def confusion(observed: Array, predicted: Array, weights: Array, classes: int) -> Array:
    """Observed class by predicted class."""
    cells = observed.astype(np.intp) * classes + predicted
    return np.bincount(cells, weights, minlength=classes**2).reshape(classes, classes)
