"""Both models fitted to one sample: what every assessment starts from, and what a check refits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linlog_report.blocks import meanwhile
from linlog_report.design.sample import Sample
from linlog_report.errors import InputError
from linlog_report.inference.empty_cells import empty_cells
from linlog_report.inference.lone_levels import lone_levels
from linlog_report.inference.new_row_range import new_row_range
from linlog_report.inference.resampling import MOST_WORKING_CASES, one_row_each, thinned
from linlog_report.models.fit import Fit, inverse
from linlog_report.models.least_squares import fit_lines
from linlog_report.models.linear_families import LinearFamily
from linlog_report.models.logistic import fit_logistic, fit_unless_separated
from linlog_report.models.logistic_families import LogisticFamily, Multinomial
from linlog_report.models.pairing import pair_for
from linlog_report.models.pooling import pool_fits
from linlog_report.models.separation import Separation
from linlog_report.models.variance import with_errors
from linlog_report.options import Spec
from linlog_report.results.data import Combination, Outcome
from linlog_report.results.models import NewRowRange
from linlog_report.table import Array

_MOST_TO_PROFILE = 3_000_000  # rows × coefficients²
MOST_FIRTH_WORK = 1e9  # the same, of which each of Firth's many steps costs a multiple


class LinearFits(NamedTuple):
    shared: Fit[LinearFamily]  # on the shared scale: for a continuous outcome, least squares on its cut
    units: Fit[LinearFamily]  # in the outcome's own units; the same fit unless the outcome is continuous
    classical: Fit[LinearFamily]  # `units` with classical errors


@dataclass(frozen=True, eq=False)
class Study:
    spec: Spec
    outcome: Outcome
    sample: Sample
    linear_fits: Callable[[], LinearFits]  # waits for them: in a large table they are made while other work goes on
    logistic: Fit[LogisticFamily] | None  # None for a separated ordinal outcome
    separation: Separation | None
    imputations: tuple["Study", ...] = ()  # one for each completed table; the fits above are then their pool

    @property
    def linear(self) -> Fit[LinearFamily]:
        return self.linear_fits().shared

    @property
    def linear_units(self) -> Fit[LinearFamily]:
        return self.linear_fits().units

    @property
    def classical(self) -> Fit[LinearFamily]:
        return self.linear_fits().classical

    @property
    def tables(self) -> tuple["Study", ...]:
        return self.imputations or (self,)

    @cached_property
    def working(self) -> Sample:
        """The sample itself or, above 50,000 cases, a seeded part of it on the same basis."""
        return thinned(self.sample, self.spec.seed)

    @property
    def has_default_cut(self) -> bool:
        """Whether the logistic model's classes are only our own split of a number."""
        return self.outcome.cut is not None and self.spec.cut is None

    @property
    def is_sampled(self) -> bool:
        return self.working is not self.sample

    @cached_property
    def empty_cells(self) -> tuple[Combination, ...]:
        return empty_cells(self.sample)

    @cached_property
    def lone_levels(self) -> dict[str, set[int]]:
        return lone_levels(self.sample)

    def can_measure(self, name: str, code: int | None) -> bool:
        """Whether a level's contrast with the reference has a sound error: one cluster or an empty cell leaves none."""
        unsound = {level for cell in self.empty_cells for other, level in cell if other == name}
        return (unsound | self.lone_levels.get(name, set())).isdisjoint((0, code))

    @cached_property
    def new_row_range(self) -> NewRowRange | None:
        if self.outcome.cut is None:
            return None
        return new_row_range(self.linear_units, one_row_each(self.working), self.classical.df, self.spec.confidence)

    @cached_property
    def models_coincide(self) -> bool:
        """With as many coefficients as distinct rows, both models just give each group its observed rates."""
        if self.outcome.kind == "ordinal":
            return False
        sample = self.sample
        mixture = np.random.default_rng(0).standard_normal(sample.n_columns)

        def groups(rows: slice) -> int:
            return 1 + int(np.count_nonzero(np.diff(np.sort(mixture @ sample.basis[:, rows])) > 1e-9))

        return groups(slice(5_000)) <= sample.n_columns and groups(slice(None)) == sample.n_columns

    @property
    def trusts_likelihood(self) -> bool:
        return self.logistic is not None and self.logistic.errors == "classical" and not self.imputations

    @property
    def profiled(self) -> bool:
        """Whether the logistic coefficients get profile intervals."""
        if self.logistic is None or not self.trusts_likelihood:
            return False
        by_default = self.logistic.firth and self.outcome.two_classes and not self.too_slow_to_profile
        return self.spec.intervals == "profile" or (self.spec.intervals is None and by_default)

    @property
    def tests_by_likelihood(self) -> bool:
        """Whether terms get likelihood-ratio tests, which take a refit each, or their asymptotic equal."""
        if self.logistic is None or not self.trusts_likelihood:
            return False
        work = len(self.sample) * len(self.logistic.params) ** 2
        too_slow = self.too_slow_to_profile or (self.logistic.firth and not self.profiled and work > MOST_FIRTH_WORK)
        return len(self.sample) <= MOST_WORKING_CASES and not too_slow

    @cached_property
    def too_slow_to_profile(self) -> bool:
        """A large table in which nearly every row is predicted with certainty. Each limit would take a long search."""
        if self.logistic is None or not self.separation:
            return False
        size = len(self.logistic.params)
        # The intercept's information is the sum of p(1 − p) over the rows.
        return bool(len(self.sample) * size**2 > _MOST_TO_PROFILE and inverse(self.logistic.bread)[0, 0] < 5 * size)


def fit_study(
    sample: Sample, outcome: Outcome, spec: Spec, start: Array | None = None, reported: bool = False
) -> Study:
    """Both models on each completed table, pooled.

    `start` warms up the logistic fit. statsmodels fits a `reported` model, and our engine the quicker refits.
    """
    if not sample.completions:
        return _fit_table(sample, outcome, spec, start, reported)
    tables: list[Study] = []
    linear_fits = []
    for table in sample.completed():
        tables.append(_fit_table(table, outcome, spec, start, reported))
        linear_fits.append(tables[-1].linear_fits())
        start = tables[0].logistic.params if tables[0].logistic and not tables[0].separation else None
    separation = next((table.separation for table in tables if table.separation), None)
    if separation:  # every table must have the same estimator
        family = pair_for(outcome).logistic
        tables = [
            replace(one, logistic=one.logistic if one.separation else _firth(one.sample, family, spec))
            for one in tables
        ]
    logistic = [table.logistic for table in tables if table.logistic]
    linear = LinearFits(*map(pool_fits, zip(*linear_fits, strict=True)))
    pooled = pool_fits(logistic) if logistic else None
    return Study(spec, outcome, sample, lambda: linear, pooled, separation, tuple(tables))


def refit(study: Study, sample: Sample) -> Study:
    """The same analysis of other terms or rows."""
    return fit_study(sample, study.outcome, study.spec)


def _fit_table(sample: Sample, outcome: Outcome, spec: Spec, start: Array | None, reported: bool) -> Study:
    linear, logistic = pair_for(outcome)

    def linear_fits() -> LinearFits:
        classical = fit_lines(sample, [linear, LinearFamily()] if outcome.cut else [linear], reported=reported)
        robust = [with_errors(fit, sample, spec.se) for fit in classical]
        shared, units = robust[0], robust[-1]
        if shared is not units and not (shared.exact or units.exact):
            shared = replace(shared, degrees=units.degrees)  # they depend on the design alone
        return LinearFits(shared, units, classical[-1])

    waiting = meanwhile(linear_fits, sample.basis.size * logistic.indices)
    return Study(spec, outcome, sample, waiting, *fit_logistic_side(sample, logistic, spec, start, reported))


def fit_logistic_side(
    sample: Sample, family: LogisticFamily, spec: Spec, start: Array | None = None, reported: bool = False
) -> tuple[Fit[LogisticFamily] | None, Separation | None]:
    """Maximum likelihood or, under separation or on request, Firth's estimator where the family has one."""
    if spec.firth and not isinstance(family, Multinomial):
        raise InputError(
            "--firth is for binary and nominal outcomes, and this one is ordinal.",
            hint="Leave it out, or use --kind nominal without --order.",
        )
    fit = fit_unless_separated(sample, family, start, reported and not spec.firth)
    if isinstance(fit, Separation):
        return _firth(sample, family, spec), fit
    return _firth(sample, family, spec, fit.params) if spec.firth else with_errors(fit, sample, spec.se), None


def _firth(
    sample: Sample, family: LogisticFamily, spec: Spec, start: Array | None = None
) -> Fit[LogisticFamily] | None:
    if not isinstance(family, Multinomial):
        return None
    return with_errors(fit_logistic(sample, family, firth=True, start=start), sample, spec.se)
