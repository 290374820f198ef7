"""The rows as the models see them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from linlog_report.design.basis import cross_products, orthonormalise
from linlog_report.design.formula import Term
from linlog_report.design.group_means import aliased_within_groups, with_group_means
from linlog_report.design.layout import Layout, lay_out
from linlog_report.design.study_design import StudyDesign
from linlog_report.names import unique
from linlog_report.table import Array


class Completion(NamedTuple):
    """The same rows with their gaps filled in another way."""

    values: Mapping[str, Array]
    y: Array
    classes: Array

    def take(self, rows: Array | slice) -> "Completion":
        return Completion(
            {name: values[rows] for name, values in self.values.items()}, self.y[rows], self.classes[rows]
        )


@dataclass(frozen=True, eq=False)
class Sample:
    """Arrays have the rows on their last axis. Under imputation this is the first completed table."""

    layout: Layout
    values: Mapping[str, Array]  # each variable: numbers, or level codes
    basis: Array  # columns × rows; `to_basis @` the design
    to_basis: Array
    y: Array  # the outcome in its own units: the event as 0/1, the number, or the score. Nominal: the class
    classes: Array  # what the logistic model fits, coded from 0
    design: StudyDesign
    row_numbers: Array
    completions: tuple[Completion, ...] = ()  # the other completed tables
    imputed: Mapping[str, Array] = field(default_factory=dict)  # for a variable or the outcome, the rows with a gap

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def n_columns(self) -> int:
        return len(self.basis)

    @property
    def count(self) -> Array:
        return self.design.count

    @property
    def sampling_weights(self) -> Array | None:
        return self.design.sampling_weights

    @property
    def weights(self) -> Array:
        return self.design.weights

    @property
    def cluster(self) -> Array | None:
        return self.design.cluster

    @property
    def clusters(self) -> int | None:
        return self.design.clusters

    @property
    def n(self) -> float:
        return self.design.n

    @cached_property
    def total_weight(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def gram(self) -> Array:
        """X′WX on the basis. Only for the rows that the basis was made for is it a multiple of I."""
        return cross_products(self.basis, self.weights)

    @cached_property
    def to_design(self) -> Array:
        """Each design column as a mixture of the basis columns."""
        return np.asarray(solve_triangular(self.to_basis, np.eye(self.n_columns), lower=True))

    @cached_property
    def column_sds(self) -> Array:
        """Of the design columns, which mix basis columns of mean 0 and mean square 1. Not for a part of a sample."""
        sds: Array = np.hypot.reduce(self.to_design[:, 1:], axis=1, initial=0) * np.sqrt(self.n / (self.n - 1))
        return sds

    def values_in(self, rows: Array | slice) -> dict[str, Array]:
        return {name: values[rows] for name, values in self.values.items()}

    def basis_in(self, rows: Array | slice) -> Array:
        return self.basis[:, rows] if isinstance(rows, slice) else self.basis.take(rows, axis=1)

    def take(self, rows: Array | slice) -> "Sample":
        """Some rows, on the same basis, so that parameters carry over."""
        return replace(
            self,
            values=self.values_in(rows),
            basis=self.basis_in(rows),
            y=self.y[rows],
            classes=self.classes[rows],
            design=self.design.take(rows),
            row_numbers=self.row_numbers[rows],
            completions=tuple(table.take(rows) for table in self.completions),
            imputed={name: gaps[rows] for name, gaps in self.imputed.items()},
        )

    def complete_rows(self) -> "Sample":
        """Those in which nothing was imputed."""
        has_gap = np.any([np.zeros(len(self), dtype=bool), *self.imputed.values()], axis=0)
        return replace(self, completions=()).take(np.flatnonzero(~has_gap))

    def counted(self, count: Array) -> "Sample":
        """The same rows with other counts. A count of 0 leaves a row out without copying the basis."""
        return replace(self, design=replace(self.design, count=count))

    def weighted(self, sampling_weights: Array | None) -> "Sample":
        return replace(self, design=replace(self.design, sampling_weights=sampling_weights))

    def with_values(self, values: Mapping[str, Array]) -> "Sample":
        """The same rows with other values of some variables, on the same basis, so that parameters carry over."""
        values = {**self.values, **values}
        return replace(self, values=values, basis=self.design_rows(values, len(self)))

    def completed(self) -> list["Sample"]:
        """Each completed table as a sample of its own, on this basis. Without imputation there is one."""
        first = replace(self, completions=())
        tables = [first]
        for values, y, classes in self.completions:
            if self.design.groups is not None:
                _, values = with_group_means(self.layout, values, self.design)
            tables.append(replace(first.with_values(values), y=y, classes=classes))
        return tables

    def with_layout(self, layout: Layout) -> "Sample":
        """The same rows under another design, on that design's own basis and without its aliased columns."""
        values = self.values
        if self.design.groups is not None:
            layout, values = with_group_means(layout, values, self.design)
        kept, basis, to_basis = orthonormalise(layout.matrix(values, len(self)), self.weights)
        if self.design.groups is not None and len(kept) < len(layout.columns):
            repeats = aliased_within_groups(layout.matrix(values, len(self)), self.design)
            if repeats:
                return self.with_layout(layout.keeping([k for k in range(len(layout.columns)) if k not in repeats]))
        return replace(self, layout=layout.keeping(kept), values=values, basis=basis, to_basis=to_basis)

    def with_terms(self, terms: Sequence[Term]) -> "Sample":
        return self.with_layout(lay_out(terms, self.layout.variables, len(self)))

    def adding(self, *terms: Term) -> "Sample":
        """More terms after the present ones, whose basis columns stay as they are."""
        return self.with_terms(unique([*self.layout.terms.values(), *terms]))

    def design_rows(self, values: Mapping[str, Array], rows: int) -> Array:
        """New rows on this sample's basis."""
        basis: Array = self.to_basis @ self.layout.matrix(values, rows)
        return basis
