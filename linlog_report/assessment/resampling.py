"""Seeded samples and folds that do not depend on the order of the rows, their units, or which class is the event."""

from dataclasses import replace

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.table import Array

MOST_PEOPLE = 50_000
_USUAL_SAMPLE, _PEOPLE_A_COLUMN, _RAREST_CLASS = 10_000, 100, 500


def evenly(size: int, most: int = 200) -> Array:
    """At most `most` evenly spaced positions among `size`."""
    most = min(size, most)
    return ((np.arange(most) + 0.5) * size / most).astype(np.intp)


def thinned(sample: Sample, seed: int) -> Sample:
    """The sample itself, or a systematic sample of its people within each class.

    A class too rare for that is sampled more heavily, and weighted down to match.
    """
    if sample.people <= MOST_PEOPLE:
        return sample
    people = np.bincount(sample.classes, sample.count)
    needed = max(_USUAL_SAMPLE, _PEOPLE_A_COLUMN * sample.width, _RAREST_CLASS * sample.people / people.min())
    fair = people * min(needed, MOST_PEOPLE) / sample.people
    taken = np.maximum(fair, np.minimum(people, _RAREST_CLASS)).round().astype(np.intp)
    order, class_order = _canonical_order(sample)
    offset = np.random.default_rng(seed).random()
    starts = np.cumsum(people[class_order]) - people[class_order]
    marks = [
        start + (np.arange(taken[code]) + offset) * people[code] / taken[code]
        for code, start in zip(class_order, starts, strict=True)
    ]
    picks = order[np.searchsorted(np.cumsum(sample.count[order]), np.concatenate(marks), "right")]
    rows, count = np.unique(picks, return_counts=True)
    part = sample.take(rows).counted(count.astype(float))
    if (taken <= fair + 1).all():
        return part
    weight = (people / taken)[part.classes] * (1 if part.weight is None else part.weight)
    return replace(part, weight=weight / np.average(weight, weights=part.count))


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
    mixture = np.random.default_rng(0).standard_normal(sample.width + 2)
    key = mixture[:-2] @ sample.basis
    people = np.bincount(sample.classes, sample.count)
    class_order = np.lexsort(((np.bincount(sample.classes, key * sample.count) / people).round(9), people))
    rank = np.argsort(class_order)[sample.classes]
    # Within a class, the outcome varies only if it is continuous.
    key += mixture[-2] * (sample.y - sample.y.min()) / np.ptp(sample.y)
    if sample.weight is not None:
        key += mixture[-1] * sample.weight
    key += rank * (2 * np.ptp(key) + 1)
    return np.argsort(key), class_order
