"""Multiple imputation by chained equations, with predictive mean matching for numbers and categories alike.

Each gap takes the value of a donor: an observed row whose predicted value is near its own. What is predicted is every
column that the variable has in the analysis, so a category or a spline is matched on several dimensions at once.
Each table reweights the sampling units by a Bayesian bootstrap, which draws its parameters and its donors anew.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial import KDTree

from linlog_report.blocks import in_parallel, sum_over_rows
from linlog_report.design.expressions import columns_in
from linlog_report.design.formula import factors_of
from linlog_report.design.layout import Layout, lay_out
from linlog_report.design.study_design import StudyDesign
from linlog_report.names import unique
from linlog_report.table import Array, constant_within_groups

_MOST_DIMENSIONS = 3
_RIDGE = 0.1  # in rows; it only keeps aliased predictors from mattering
_MODIFIER_DISTANCE = 0.3  # of one SD or one level of a modifier, in SDs of the variable being imputed
_DONORS_BESIDE_MODIFIERS = 3  # in several dimensions the tenth nearest is far off, which pulls effects towards zero
_TIE_BREAKER = 1e-9
_MANY_ROWS = 4_000

Values = Mapping[str, Array]


@dataclass(frozen=True, slots=True)
class _Block:
    """Some predictors of the imputation models. They serve for every variable but those that they are made from."""

    made_from: frozenset[str]
    build: Callable[[Values], Array]  # predictors × rows


def cycles_for(missing: Mapping[str, Array]) -> int:
    """Passes over the variables. One variable needs no chain, and large gaps are slow to forget their start."""
    if len(missing) == 1:
        return 1
    return 5 if max(gaps.mean() for gaps in missing.values()) <= 0.25 else 10


def nearest_donors(rows: int) -> int:
    """How many donors a gap chooses among: ten, as fewer make the tables too alike, unless the table is small."""
    return min(max(rows // 20, 3), 10)


def draw_donors(
    layout: Layout,
    values: Values,
    missing: Mapping[str, Array],
    outcome: Array,
    design: StudyDesign,
    tables: int,
    seed: int,
) -> list[dict[str, Array]]:
    """For each completed table, the row that lends its value to each gap of each variable.

    `layout` holds every term that will be fitted, and `outcome` (columns × rows) every form of the outcome.
    """
    blocks = _predictor_blocks(layout, missing, outcome, design)
    targets = [_Target(name, gaps, layout, values, design) for name, gaps in missing.items()]

    def draw(random: np.random.Generator) -> dict[str, Array]:
        equations = _Equations(blocks, values)
        units = np.arange(len(design.count)) if design.cluster is None else design.cluster
        weights = design.weights * random.exponential(size=units.max() + 1)[units]
        pools = {target.name: _resampled(target.observed, weights, random) for target in targets}
        donors = {target.name: random.choice(pools[target.name], len(target.gaps)) for target in targets}
        equations.start({name: filled(values[name], missing[name], donors[name]) for name in missing}, weights)
        for target in targets * cycles_for(missing):
            name = target.name
            donors[name] = target.match(equations.predict(target), equations.values, pools[name], random)
            equations.update(name, filled(values[name], missing[name], donors[name]))
        return donors

    return list(in_parallel(draw, np.random.default_rng(seed).spawn(tables), len(design.count) > _MANY_ROWS))


def filled(values: Array, gaps: Array, donors: Array) -> Array:
    completed = values.copy()
    completed[gaps] = values[donors]
    return completed


class _Target:
    """An incomplete variable: its columns in the analysis, made uncorrelated and of variance 1 where observed."""

    def __init__(self, name: str, missing: Array, layout: Layout, values: Values, design: StudyDesign) -> None:
        self.name, self.gaps, self.observed = name, np.flatnonzero(missing), np.flatnonzero(~missing)
        columns = _standardised(layout.matrix(values, len(missing), layout.own_columns(name))[:, self.observed])
        variances, directions = np.linalg.eigh(columns @ columns.T / len(self.observed))
        varies = variances > 1e-9
        self.columns = np.zeros((max(varies.sum(), 1), len(missing)))  # 0 in the gaps, so that sums skip them
        self.columns[: varies.sum(), self.observed] = (directions[:, varies] / np.sqrt(variances[varies])).T @ columns
        partners = columns_in(*factors_of(term for term in layout.terms.values() if name in columns_in(*term)))
        self._modifiers = [layout.variables[other] for other in partners if other != name][:_MOST_DIMENSIONS]
        groupings = [codes for codes in (design.strata, design.cluster, design.groups) if codes is not None]
        # A trait of a whole group, such as a person's schooling in a panel, gets one value a group.
        self._shared_by = next((codes for codes in groupings if _is_shared(values[name], codes, self.observed)), None)
        if self._shared_by is not None:  # only coarser groupings can tell more
            groupings = [codes for codes in groupings if codes.max() < self._shared_by.max()]
        self._groupings = list({codes.max(): codes for codes in groupings}.values())  # --within repeats the clusters

    def match(self, predicted: Array, values: Values, pool: Array, random: np.random.Generator) -> Array:
        """A donor for each gap, at random from the few in the pool whose predictions are nearest.

        Donors must also be alike in what the variable interacts with, since its spread about the prediction varies so.
        """
        for codes in self._groupings:
            residuals = (self.columns - predicted)[:, self.observed]
            predicted = predicted + _group_effects(residuals, codes[self.observed], codes.max() + 1, random)[:, codes]
        if len(predicted) > _MOST_DIMENSIONS:
            predicted = np.linalg.eigh(np.cov(predicted)).eigenvectors[:, -_MOST_DIMENSIONS:].T @ predicted
        for modifier in self._modifiers:
            unit = 1 if modifier.levels else modifier.sd or 1
            predicted = np.vstack([predicted, values[modifier.name] * (_MODIFIER_DISTANCE / unit)])
        offered, wanted = (predicted.take(rows, axis=1).T for rows in (pool, self.gaps))
        offered, wanted = (points + _TIE_BREAKER * random.random(points.shape) for points in (offered, wanted))
        nearest = min(_DONORS_BESIDE_MODIFIERS if self._modifiers else nearest_donors(predicted.shape[1]), len(pool))
        _, neighbours = KDTree(offered, leafsize=32, compact_nodes=False, balanced_tree=False).query(wanted, nearest)
        donors: Array = pool[neighbours[np.arange(len(wanted)), random.integers(nearest, size=len(wanted))]]
        if self._shared_by is None:
            return donors
        of_group = np.zeros(self._shared_by.max() + 1, dtype=np.intp)
        of_group[self._shared_by[self.gaps]] = donors
        of_group[self._shared_by[self.observed]] = self.observed
        return of_group[self._shared_by[self.gaps]]


class _Equations:
    """Every variable's weighted regression on the rest, from cross-products that are kept up to date."""

    def __init__(self, blocks: Sequence[_Block], values: Values) -> None:
        self._blocks, self.values = blocks, dict(values)
        built = [block.build(values) for block in blocks]
        self._block_of = np.repeat(np.arange(len(blocks)), [len(part) for part in built])
        self._matrix = np.concatenate(built)
        self._sd = self._matrix.std(axis=1, keepdims=True)
        self._mean = np.where(self._sd > 0, self._matrix.mean(axis=1, keepdims=True), 0)  # the intercept stays 1
        self._sd[self._sd == 0] = 1
        self._matrix -= self._mean
        self._matrix /= self._sd

    def start(self, values: Values, weights: Array) -> None:
        self.values |= values
        self._weights = weights / weights.mean()
        self._rebuild(set(values))
        (self._products,) = sum_over_rows(lambda rows: (self._cross_products(rows),), len(weights), len(self._matrix))

    def update(self, name: str, values: Array) -> None:
        self.values[name] = values
        changed = self._rebuild({name})
        self._products[changed] = (self._matrix[changed] * self._weights) @ self._matrix.T
        self._products[:, changed] = self._products[changed].T

    def predict(self, target: _Target) -> Array:
        """The target's columns in every row, from a fit to the rows where it is observed."""
        used = np.array([target.name not in block.made_from for block in self._blocks])[self._block_of]
        products = (self._products - self._cross_products(target.gaps))[np.ix_(used, used)]
        with_target = self._matrix @ (target.columns * self._weights).T
        coefficients = np.zeros_like(with_target)
        coefficients[used] = np.linalg.solve(products + _RIDGE * np.eye(len(products)), with_target[used])
        return np.asarray(coefficients.T @ self._matrix)

    def _cross_products(self, rows: Array | slice) -> Array:
        part = self._matrix[:, rows] * np.sqrt(self._weights[rows])
        return np.asarray(part @ part.T)

    def _rebuild(self, names: set[str]) -> Array:
        """Returns which predictors changed."""
        changed = np.zeros(len(self._matrix), dtype=bool)
        for position, block in enumerate(self._blocks):
            if names & block.made_from:
                own = self._block_of == position
                self._matrix[own] = (block.build(self.values) - self._mean[own]) / self._sd[own]
                changed |= own
        return changed


def _predictor_blocks(
    layout: Layout, missing: Mapping[str, Array], outcome: Array, design: StudyDesign
) -> list[_Block]:
    size, outcome = len(design.count), _standardised(outcome)
    blocks = [_Block(frozenset(), lambda values: outcome)]
    for label, term in layout.terms.items():
        build = partial(layout.matrix, rows=size, which=layout.positions(label))
        blocks.append(_Block(frozenset(columns_in(*term)), build))
    finest = next((codes for codes in (design.groups, design.cluster, design.strata) if codes is not None), None)
    if finest is not None:
        blocks += [_Block(block.made_from, partial(_group_means, block, finest)) for block in blocks]
    # Where x's effect depends on z, so does what the outcome says about x (Tilling and others 2016).
    modifiers = (
        tuple(factor for factor in term if name not in columns_in(factor))
        for term in layout.terms.values()
        for name in columns_in(*term)
        if name in missing
    )
    for modifier in filter(None, unique(modifiers)):
        own_layout = lay_out([modifier], layout.variables, size)
        blocks.append(_Block(frozenset(columns_in(*modifier)), partial(_modified_outcome, own_layout, outcome)))
    constants = [np.ones(size)] if design.sampling_weights is None else [np.ones(size), np.log(design.sampling_weights)]
    return [*blocks, _Block(frozenset(), lambda values: np.array(constants))]


def _modified_outcome(modifier: Layout, outcome: Array, values: Values) -> Array:
    """The outcome times each of the modifier's columns, and their squares."""
    columns = modifier.matrix(values, outcome.shape[1])[1:]
    return np.concatenate([*(outcome * column for column in columns), columns**2])


def _group_means(block: _Block, codes: Array, values: Values) -> Array:
    sizes = np.maximum(np.bincount(codes), 1)
    return np.array([(np.bincount(codes, column) / sizes)[codes] for column in block.build(values)])


def _group_effects(residuals: Array, codes: Array, groups: int, random: np.random.Generator) -> Array:
    """A draw of each group's random intercept given its observed rows, with variances by one-way ANOVA."""
    sizes = np.bincount(codes, minlength=groups)
    rows, present = len(codes), np.count_nonzero(sizes)
    if not 1 < present < rows:
        return np.zeros((len(residuals), groups))
    residuals = residuals - residuals.mean(axis=1, keepdims=True)
    means = np.array([np.bincount(codes, row, groups) for row in residuals]) / np.maximum(sizes, 1)
    within = ((residuals - means[:, codes]) ** 2).sum(axis=1, keepdims=True) / (rows - present)
    excess = (means**2 * sizes).sum(axis=1, keepdims=True) - (present - 1) * within
    between = np.maximum(excess / (rows - sizes @ sizes / rows), 0)
    reliability = sizes * between / np.maximum(sizes * between + within, 1e-12)
    return np.asarray(reliability * means + np.sqrt(between * (1 - reliability)) * random.normal(size=means.shape))


def _is_shared(values: Array, codes: Array, observed: Array) -> bool:
    """Whether some groups have several observed values, and no group has two that differ."""
    values, codes = values[observed], codes[observed]
    return len(np.unique(codes)) < len(codes) and bool(constant_within_groups(values, codes).all())


def _resampled(observed: Array, weights: Array, random: np.random.Generator) -> Array:
    """As many rows again, each about as often as its weight says (systematic resampling)."""
    ends = np.cumsum(weights[observed])
    marks = (np.arange(len(observed)) + random.random()) * (ends[-1] / len(observed))
    return np.asarray(observed[np.searchsorted(ends[:-1], marks)])


def _standardised(columns: Array) -> Array:
    sds = columns.std(axis=1, keepdims=True)
    return np.asarray((columns - columns.mean(axis=1, keepdims=True)) / np.where(sds > 0, sds, 1))
