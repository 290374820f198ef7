"""Seeded samples and folds that do not depend on the order of the rows, their units, or which class is the event."""

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.design.weighted import mean_and_sd
from linlog_report.results.data import Variable
from linlog_report.table import Array

MOST_WORKING_CASES = 50_000
_USUAL_SAMPLE, _CASES_A_COLUMN, _RAREST_CLASS = 10_000, 100, 500
_FAR, _MOST_EXTREME = 14, 1_000  # SDs, whose square is 2% of the usual sample's; cases


def evenly(size: int, most: int = 200) -> Array:
    """At most `most` evenly spaced positions among `size`."""
    most = min(size, most)
    return ((np.arange(most) + 0.5) * size / most).astype(np.intp)


def thinned(sample: Sample, seed: int) -> Sample:
    """The sample itself, or a systematic sample of its cases within each class.

    A class too rare for that is sampled more heavily, and every extreme row is taken; both are weighted down to match.
    """
    if sample.n <= MOST_WORKING_CASES:
        return sample
    extreme, ordinary = _extreme_rows(sample), sample.count.copy()
    ordinary[extreme] = 0
    cases = np.bincount(sample.classes, ordinary)
    if not cases.all():
        extreme, ordinary, cases = extreme[:0], sample.count, np.bincount(sample.classes, sample.count)
    needed = max(_USUAL_SAMPLE, _CASES_A_COLUMN * sample.n_columns, _RAREST_CLASS * sample.n / cases.min())
    fair = cases * min(needed, MOST_WORKING_CASES) / sample.n
    taken = np.maximum(fair, np.minimum(cases, _RAREST_CLASS)).round().astype(np.intp)
    order, class_order = _canonical_order(sample)
    offset = np.random.default_rng(seed).random()
    starts = np.cumsum(cases[class_order]) - cases[class_order]
    marks = [
        start + (np.arange(taken[code]) + offset) * cases[code] / taken[code]
        for code, start in zip(class_order, starts, strict=True)
    ]
    picks = order[np.searchsorted(np.cumsum(ordinary[order]), np.concatenate(marks), "right")]
    rows, count = np.unique(picks, return_counts=True)
    part = sample.take(np.append(rows, extreme)).counted(np.append(count, sample.count[extreme]).astype(float))
    if (taken <= fair + 1).all() and not len(extreme):
        return part
    stands_for = np.append((cases / taken)[sample.classes[rows]], np.ones(len(extreme)))
    weight = stands_for * (1 if part.sampling_weights is None else part.sampling_weights)
    return part.weighted(weight / np.average(weight, weights=part.count))


def _extreme_rows(sample: Sample) -> Array:
    """Those with a number so far out that drawing them, or not, would sway a sample's whole sum of squares."""
    distance = np.zeros(len(sample))
    spreads = [
        (sample.values[name], one.mean, one.sd) for name, one in sample.layout.variables.items() if _reaches_far(one)
    ]
    if len(np.unique(sample.y[:1000])) > sample.classes.max() + 1:  # a number, not classes
        spreads.append((sample.y, *mean_and_sd(sample.y, sample.weights)))
    for values, mean, sd in spreads:
        distance = np.fmax(distance, np.abs(values - mean) / sd)
    far = np.flatnonzero(distance > _FAR)
    far = far[np.argsort(-distance[far], kind="stable")]
    return far[np.cumsum(sample.count[far]) <= _MOST_EXTREME]


def _reaches_far(variable: Variable) -> bool:
    reach = max(variable.maximum - variable.mean, variable.mean - variable.minimum)
    return variable.kind == "number" and reach > _FAR * variable.sd


def one_row_each(sample: Sample) -> Sample:
    """Counted rows repeated, in an order that depends only on what they hold."""
    order, _ = _canonical_order(sample)
    rows = np.repeat(order, sample.count[order].astype(np.intp))
    return sample.take(rows).counted(np.ones(len(rows)))


def deal_folds(sample: Sample, folds: int, repeats: int, seed: int) -> Array:
    """Each row's fold (repeats × rows), stratified by class, with clusters whole. Give it `one_row_each`."""
    stratum = np.concatenate([[0], np.cumsum(np.diff(sample.classes) != 0)])
    unit = np.arange(len(sample))
    if sample.cluster is not None:
        # Clusters are numbered by first appearance, not by name.
        _, first, member = np.unique(sample.cluster, return_index=True, return_inverse=True)
        unit = np.argsort(np.argsort(first))[member]
    mix = np.bincount(unit, stratum) / np.bincount(unit)
    random = np.random.default_rng(seed)
    dealt = np.empty((repeats, len(mix)), dtype=np.intp)
    for hand in dealt:
        hand[np.lexsort((random.random(len(mix)), mix))] = np.arange(len(mix)) % folds
    return dealt[:, unit]


def _canonical_order(sample: Sample) -> tuple[Array, Array]:
    """Rows by class, the rarest first, then by a fixed mixture of all that they hold; and the order of the classes."""
    mixture = np.random.default_rng(0).standard_normal(sample.n_columns + 2)
    key = mixture[:-2] @ sample.basis
    cases = np.bincount(sample.classes, sample.count)
    class_order = np.lexsort(((np.bincount(sample.classes, key * sample.count) / cases).round(9), cases))
    rank = np.argsort(class_order)[sample.classes]
    # Within a class, the outcome varies only if it is continuous.
    key += mixture[-2] * (sample.y - sample.y.min()) / np.ptp(sample.y)
    if sample.sampling_weights is not None:
        key += mixture[-1] * sample.sampling_weights
    key += rank * (2 * np.ptp(key) + 1)
    return np.argsort(key), class_order
