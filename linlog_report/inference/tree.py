"""The small decision tree that shows whether a straight boundary is enough: CART with Gini's index, on binned columns.

Histograms make it several times as quick as a tree that sorts each node's rows, and it is grown once a fold.
"""

from typing import NamedTuple

import numpy as np

from linlog_report.blocks import for_each_column, sum_over_rows
from linlog_report.design.sample import Sample
from linlog_report.results.conventions import TREE_DEPTH
from linlog_report.table import Array

_SMALLEST_LEAF, _LEAF_SHARE = 5, 0.01
_MOST_BINS = 128


class Tree(NamedTuple):
    """Node 1 is the root. A row goes from node i to 2i + 1 if its bin is above the threshold, and else to 2i."""

    features: Array
    thresholds: Array
    shares: Array  # classes × nodes
    importance: Array  # for each feature, how far its splits lower Gini's index


def tree_features(sample: Sample, design: Array | None = None) -> Array:
    """Rows × the design's columns but the intercept, for the sample or for other `design` rows, as bins by rank."""

    def binned(position: int) -> Array:
        (values,) = sample.layout.matrix(sample.values, len(sample), [position])
        distinct, repeats = np.unique(values, return_counts=True)
        ends = np.arange(len(distinct) - 1)
        if len(distinct) > _MOST_BINS:
            ends = np.flatnonzero(np.diff((np.cumsum(repeats) - repeats) * _MOST_BINS // len(values)))
        if len(values) - repeats.max() < _smallest_leaf(sample):  # as for a rare level: no split could use it
            ends = ends[:0]
        edges = (distinct[ends] + distinct[ends + 1]) / 2
        return np.asarray(np.searchsorted(edges, values if design is None else design[position]), dtype=np.uint8)

    positions = range(1, len(sample.layout.columns))
    return np.array(for_each_column(binned, positions, len(sample))).T.copy()


def _smallest_leaf(sample: Sample) -> int:
    return max(_SMALLEST_LEAF, int(_LEAF_SHARE * len(sample)))


def fit_tree(features: Array, sample: Sample) -> Tree:
    """On a sample with one row a case; rows counted 0 times take no part."""
    leaf, n_classes = _smallest_leaf(sample), int(sample.classes.max()) + 1
    bins = features.max(axis=0).astype(np.intp) + 1
    importance = np.zeros(len(bins))
    searched = np.union1d(0, np.flatnonzero(bins > 1))  # those that vary, and never none
    bins, searched_features = bins[searched], features if len(searched) == len(bins) else features[:, searched]
    starts, feature_of = np.cumsum(bins) - bins, np.repeat(np.arange(len(bins)), bins)
    used = np.flatnonzero(sample.count)
    classes, weights = sample.classes[used].astype(np.intp), sample.weights[used]
    size = 2**TREE_DEPTH
    chosen, thresholds = np.zeros(size, dtype=np.intp), np.full(size, _MOST_BINS)

    def left_of_each_split(members: Array, slot: Array, n_nodes: int) -> Array:
        """Of these rows, those at or below each bin of each feature: counts (and weights) × nodes × classes × bins."""
        offsets, cells = (slot * n_classes + classes[members]) * len(feature_of), n_nodes * n_classes * len(feature_of)

        def histograms(rows: slice) -> list[Array]:
            own = searched_features[used[members[rows]]] + starts
            own += offsets[rows, None]
            amounts = [None] if sample.sampling_weights is None else [None, weights[members[rows]].repeat(len(bins))]
            return [np.bincount(own.ravel(), amount, cells) for amount in amounts]

        counts = np.array(sum_over_rows(histograms, len(members), len(bins)))
        running = counts.reshape(len(counts), n_nodes, n_classes, -1).cumsum(axis=3)
        left: Array = running - running[..., bins[0] - 1, None] * feature_of
        return left

    node, nodes = np.ones(len(used), dtype=np.intp), np.array([1])
    tallies = left_of_each_split(np.arange(len(used)), node - 1, 1)
    for depth in range(1, TREE_DEPTH + 1):
        rows, left = tallies[0].sum(axis=1), tallies[-1]
        whole = left[:, :, -1:]
        gain = (_purity(left) + _purity(whole - left) - _purity(whole)) / sample.total_weight
        is_allowed = (rows >= leaf) & (rows[:, -1:] - rows >= leaf) & ((whole > 1e-9).sum(axis=1) > 1)
        best = np.where(is_allowed, gain.round(12), -1).argmax(axis=1)
        split = np.flatnonzero(is_allowed.any(axis=1))
        best, feature = best[split], feature_of[best[split]]
        # Bins that the node's rows leave empty are shared between its two sides.
        empty = ((rows[split] == rows[split, best][:, None]) & (feature_of == feature[:, None])).sum(axis=1) - 1
        chosen[nodes[split]], thresholds[nodes[split]] = searched[feature], best - starts[feature] + empty // 2
        np.add.at(importance, searched[feature], gain[split, best])
        node = 2 * node + (features[used, chosen[node]] > thresholds[node])
        if depth < TREE_DEPTH and len(split):
            # Only the smaller child is counted, and its sibling has the rest of their parent's rows.
            smaller = 2 * nodes[split] + (2 * rows[split, best] > rows[split, -1])
            slot = np.full(2 * size, -1)
            slot[smaller] = np.arange(len(smaller))
            members = np.flatnonzero(slot[node] >= 0)
            counted = left_of_each_split(members, slot[node[members]], len(smaller))
            nodes, tallies = np.append(smaller, smaller ^ 1), np.hstack([counted, tallies[:, split] - counted])
    totals = np.bincount(classes * 2 * size + node, weights, n_classes * 2 * size).reshape(n_classes, -1)
    return Tree(chosen, thresholds, totals / np.maximum(totals.sum(axis=0), 1e-300), importance)


def _purity(by_class: Array) -> Array:
    """A node's weight times one less Gini's index. Classes are on the middle axis."""
    purity: Array = np.einsum("nks,nks->ns", by_class, by_class) / np.maximum(by_class.sum(axis=1), 1e-9)
    return purity


def tree_probabilities(tree: Tree, features: Array, classes: int) -> Array:
    """Classes × rows."""
    node, rows = np.ones(len(features), dtype=np.intp), np.arange(len(features))
    for _ in range(TREE_DEPTH):
        node = 2 * node + (features[rows, tree.features[node]] > tree.thresholds[node])
    probabilities = np.zeros((classes, len(features)))
    probabilities[: len(tree.shares)] = tree.shares[:, node]
    return probabilities
