"""How the rows were sampled: counts, sampling weights, clusters and strata."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from linlog_report.blocks import in_parallel, row_blocks, sum_over_rows
from linlog_report.table import Array

# Quantities × rows, for one case in each of a block of rows.
PerCase = Callable[[slice], Array]
_BY_ROW = ("count", "sampling_weights", "cluster", "strata", "groups")


@dataclass(frozen=True)
class StudyDesign:
    """A row stands for `count` cases. The independent units are the clusters or, without any, the cases."""

    count: Array
    sampling_weights: Array | None = None  # they average 1 a case
    cluster: Array | None = None  # coded from 0, as are the next two
    strata: Array | None = None
    groups: Array | None = None  # those of --within
    units_per_stratum: Array | None = None  # in the whole survey, of which these rows may be a subpopulation

    @cached_property
    def weights(self) -> Array:
        """What a row counts for in a fit."""
        return self.count if self.sampling_weights is None else self.count * self.sampling_weights

    @cached_property
    def n(self) -> float:
        return float(self.count.sum())

    @cached_property
    def clusters(self) -> int | None:
        return None if self.cluster is None else int(self._units[0].sum())

    @cached_property
    def clusters_by_size(self) -> list[tuple[Array, Array]]:
        """Clusters of about one size, and their rows as places × clusters, with −1 for an empty place."""
        assert self.cluster is not None
        order, sizes = np.argsort(self.cluster, kind="stable"), np.bincount(self.cluster)
        starts, bands = np.cumsum(sizes) - sizes, np.ceil(3 * np.log2(sizes + 0.5))
        found = []
        for band in np.unique(bands[sizes > 0]):
            codes = np.flatnonzero(bands == band)
            places = np.arange(sizes[codes].max())[:, None]
            rows = order.take(starts[codes] + places, mode="clip")
            found.append((codes, np.where(places < sizes[codes], rows, -1)))
        return found

    @property
    def units(self) -> float:
        return self.clusters or self.n

    @property
    def is_simple(self) -> bool:
        """Whether cases are independent and of equal weight, as a likelihood assumes."""
        return self.cluster is None and self.sampling_weights is None

    @cached_property
    def df(self) -> float:
        """The design's degrees of freedom: units less strata, of those that hold a row."""
        strata = 1 if self.strata is None else np.count_nonzero(np.bincount(self.strata, self.count))
        return float(max(self.units - strata, 1))

    def take(self, rows: Array | slice) -> "StudyDesign":
        parts = {name: values[rows] for name in _BY_ROW if (values := getattr(self, name)) is not None}
        return replace(self, **parts)

    def cluster_totals(self, per_case: PerCase, width: int) -> Array:
        """Clusters × quantities. `per_case` holds about `width` numbers a row on the way."""
        assert self.cluster is not None
        return _totals_by(self.cluster, self.count, per_case, width)

    def group_means(self, values: Array) -> Array:
        """For each row, the weighted mean of the values in its group of --within."""
        assert self.groups is not None
        means: Array = np.bincount(self.groups, values * self.weights) / self._group_weights
        return means.take(self.groups)

    def within_groups(self, values: Array) -> Array:
        """Less their group's mean, as a fixed-effects regression sees them. Without --within, as they are."""
        return values if self.groups is None else values - self.group_means(values)

    @cached_property
    def _group_weights(self) -> Array:
        assert self.groups is not None
        return np.maximum(np.bincount(self.groups, self.weights), 1e-300)

    def sum_over_units(
        self, per_case: PerCase, reduce: Callable[[Array, Array], Sequence[Any]], width: int
    ) -> list[Any]:
        """The sum of `reduce(values, count)` over cases or, if there are any, over cluster totals."""
        if self.cluster is None:
            return sum_over_rows(lambda rows: reduce(per_case(rows), self.count[rows]), len(self.count), width)
        return list(reduce(self.cluster_totals(per_case, width).T, self._units[0]))

    def covariance_of_total(self, influence: PerCase, width: int) -> Array:
        """The covariance of a statistic, from each case's weighted influence on it. The influences sum to 0.

        Units vary about their stratum's mean, with the factor m / (m − 1) for its m units, as in R's survey package.
        A stratum's only unit varies about the grand mean. Independent cases of equal weight get no factor.
        """
        return self._variation(influence, width, _outer_products)

    def variance_of_total(self, influence: PerCase, width: int) -> Array:
        """The diagonal of `covariance_of_total`."""
        return self._variation(influence, width, lambda values, factor: (values * values) @ factor)

    @cached_property
    def _units(self) -> tuple[Array, Array]:
        """How many units each row or cluster stands for, and its stratum."""
        strata = np.zeros(len(self.count), dtype=np.intp) if self.strata is None else self.strata
        if self.cluster is None:
            return self.count, strata
        is_present = np.bincount(self.cluster, self.count) > 0
        of_cluster = np.zeros(len(is_present), dtype=np.intp)
        of_cluster[self.cluster] = strata
        return is_present.astype(float), of_cluster

    def _variation(self, influence: PerCase, width: int, squares: Callable[[Array, Array], Array]) -> Array:
        count, strata = self._units
        totals = None if self.cluster is None else self.cluster_totals(influence, width).T
        values = influence if totals is None else lambda units: totals[:, units]
        sizes = np.bincount(strata, count)
        if self.units_per_stratum is not None:
            sizes = np.maximum(sizes, self.units_per_stratum[: len(sizes)])
        has_mean = (sizes > 1) & (not self.is_simple)
        factor = np.where(has_mean, sizes / np.maximum(sizes - 1, 1), 1)
        weights = count * factor[strata]
        total: Array = sum_over_rows(lambda units: (squares(values(units), weights[units]),), len(count), width)[0]
        if self.strata is None:
            return total
        by_stratum = _totals_by(strata, count, values, width).T
        centred: Array = total - squares(by_stratum, has_mean * factor / np.maximum(sizes, 1))
        return centred


def _outer_products(values: Array, weights: Array) -> Array:
    root = values * np.sqrt(weights)
    return np.asarray(root @ root.T)


def _totals_by(codes: Array, count: Array, per_case: PerCase, width: int) -> Array:
    def in_block(rows: slice) -> tuple[Array | slice, Array]:
        own = codes[rows]
        low, high = own.min(), own.max() + 1
        # Codes lie close together where there are few of them, or the rows are sorted by them.
        member, present = (own - low, slice(low, high)) if high - low <= len(own) else pd.factorize(own)
        members = sparse.csc_array((count[rows], member, np.arange(len(own) + 1)), (member.max() + 1, len(own)))
        return present, members @ per_case(rows).T

    totals = np.empty(0)
    for present, part in in_parallel(in_block, row_blocks(len(codes), width)):
        if not totals.size:
            totals = np.zeros((codes.max() + 1, part.shape[1]))
        totals[present] += part
    return totals
