"""One variable's effect at each value of another, and the test of whether it differs between them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from linlog_report.design.expressions import columns_in
from linlog_report.design.formula import Term
from linlog_report.design.layout import Layout, lay_out
from linlog_report.design.sample import Sample
from linlog_report.inference.comparison import Among, compare_effects
from linlog_report.inference.effects import plan_effects
from linlog_report.inference.model_summaries import linear_coefficients
from linlog_report.inference.questions.bends import set_to
from linlog_report.inference.questions.means import adjusted_means
from linlog_report.inference.study import Study, refit
from linlog_report.inference.term_tests import nested_tests
from linlog_report.models.fit import Fit
from linlog_report.models.least_squares import fit_linear
from linlog_report.models.linear_families import LinearFamily
from linlog_report.names import number_text, unique
from linlog_report.results.compared import Effect
from linlog_report.results.data import Expression, Variable
from linlog_report.results.models import Estimate
from linlog_report.results.questions import Interaction, Subgroup
from linlog_report.table import Array, constant_within_groups

_MOST_UNASKED, _MOST_LEVELS_UNASKED = 6, 12  # of a formula's interactions, and of the levels on either side of one
_FEWEST_IN_A_CELL = 2
_PLOTTED_CENTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


class _Setting(NamedTuple):
    at: str
    label: str
    value: float
    own_rows: bool  # else every row is set to the value


def interactions(study: Study, exposure: str | None, by: Mapping[str, Variable]) -> tuple[Interaction, ...]:
    """Those that --by asks for, then those in the formula: `a*b` gives `a` by `b`, unless `b` is the exposure."""
    layout = study.sample.layout
    pairs = [(exposure, name) for name in by] if exposure else []
    crossed = [columns_in(*term) for term in layout.terms.values() if len(term) == len(columns_in(*term)) == 2]
    for first, second in crossed:
        pair = (second, first) if second == exposure else (first, second)
        is_small = all(len(layout.variables[name].levels) <= _MOST_LEVELS_UNASKED for name in pair)
        is_fixed = any(layout.variables[name].minimum == layout.variables[name].maximum for name in pair)
        is_new = pair not in pairs and pair[::-1] not in pairs
        if is_small and not is_fixed and is_new and len(pairs) < len(by) + _MOST_UNASKED:
            pairs.append(pair)
    return tuple(_interaction(study, name, (dict(by) | dict(layout.variables))[other]) for name, other in pairs)


def mirrored(study: Study, found: Iterable[Interaction]) -> tuple[Interaction, ...]:
    """`b` by `a`, for each `a` by `b` in the formula: the average of `b` hides as much as that of `a`."""
    return tuple(_interaction(study, one.by.name, one.variable, plotted=False) for one in found if one.in_formula)


def _interaction(study: Study, name: str, by: Variable, plotted: bool = True) -> Interaction:
    sample, layout = study.sample, study.sample.layout
    variable, settings = layout.variables[name], _settings(sample, by)
    in_formula = any({name, by.name} <= set(columns_in(*term)) for term in layout.terms.values())
    linear = logistic = study
    if not in_formula:
        wide = sample.with_layout(_with_product(layout, name, by, len(sample)))
        linear = logistic = refit(study, wide)
        if linear.separation and not study.separation and (kept := _mixed_cells(wide, variable, by, settings)).any():
            # Maximum likelihood fits a cell with one outcome exactly, and the rest as if that cell were not there.
            logistic = refit(study, wide.take(np.flatnonzero(kept)).with_layout(wide.layout))
            logistic = logistic if logistic.logistic and not logistic.separation else linear
    tests = [nested_tests(one, _without_product(one, name, by.name), name) for one in dict.fromkeys([linear, logistic])]
    subgroups, slopes, means = [], [], []
    for setting in settings:
        among = lru_cache(2)(partial(_rows_at if setting.own_rows else set_to, by.name, setting.value))
        found = _subgroups(linear, logistic, variable, by, setting, among, slopes=False)
        subgroups += found
        slopes += _subgroups(linear, logistic, variable, by, setting, among, slopes=True) if variable.bent else found
        is_whole = all(math.isfinite(one.effect.linear.estimate) for one in found)
        own = adjusted_means(linear, name, among, _PLOTTED_CENTILES) if is_whole and plotted else ()
        if own and logistic is not linear:
            is_kept = all(one.effect.logistic and math.isfinite(one.effect.logistic.estimate) for one in found)
            others = (
                [one.logistic for one in adjusted_means(logistic, name, among, _PLOTTED_CENTILES)] if is_kept else []
            )
            is_alike = variable.levels and others
            own = tuple(replace(one, logistic=others[k] if is_alike else None) for k, one in enumerate(own))
        means.append(own)
    products = _products(linear, name, by.name) if study.spec.style == "apa" and not in_formula else ()
    return Interaction(
        variable=variable,
        by=by,
        in_formula=in_formula,
        columns=linear.sample.layout.columns,
        linear=tests[0][0],
        logistic=tests[-1][1],
        products=products,
        gain=_gain(linear, name, by.name) if products else math.nan,
        firth=bool(logistic.logistic and logistic.logistic.firth),
        subgroups=tuple(subgroups),
        slopes=tuple(slopes),
        means=tuple(means),
    )


def _products(study: Study, *names: str) -> tuple[Estimate, ...]:
    crossed = {one.name for one in study.sample.layout.columns if set(names) <= set(columns_in(*one.factors))}
    return tuple(one for one in linear_coefficients(study, study.linear_units) if one.term in crossed)


def _gain(study: Study, name: str, by: str) -> float:
    if study.imputations or study.sample.design.groups is not None:
        return math.nan
    fit = study.linear_units
    without = fit_linear(study.sample.with_layout(_without_product(study, name, by)), fit.family)
    return max(without.sse - fit.sse, 0) / fit.total_squares


def _settings(sample: Sample, by: Variable) -> list[_Setting]:
    if by.levels:
        return [_Setting(*names, code, True) for code, names in enumerate(zip(by.levels, by.level_labels, strict=True))]
    if np.isin(sample.values[by.name], [by.minimum, by.maximum]).all():
        return [_Setting(number_text(value), number_text(value), value, True) for value in (by.minimum, by.maximum)]
    steps = {"low": ("1 SD below the mean", -1), "mean": ("at the mean", 0), "high": ("1 SD above the mean", 1)}
    return [_Setting(at, label, by.mean + sds * by.sd, False) for at, (label, sds) in steps.items()]


def _rows_at(name: str, value: float, sample: Sample) -> Sample:
    return sample.take(np.flatnonzero(sample.values[name] == value))


def _with_product(layout: Layout, name: str, by: Variable, rows: int) -> Layout:
    products = [(*own, *layout.terms_for(by.name)[0]) for own in layout.terms_for(name)]
    terms = unique([*layout.terms.values(), *layout.terms_for(by.name), *products])
    return lay_out(terms, {by.name: by, **layout.variables}, rows)


def _without_product(study: Study, name: str, by: str) -> Layout:
    """Each term that holds both variables gives way to its parts."""
    layout = study.sample.layout
    terms: dict[frozenset[Expression], Term] = {}
    for term in layout.terms.values():
        parts = [term]
        if {name, by} <= set(columns_in(*term)):
            parts = [tuple(factor for factor in term if one not in columns_in(factor)) for one in (name, by)]
        terms |= {frozenset(part): part for part in parts if part and frozenset(part) not in terms}
    return lay_out(sorted(terms.values(), key=len), layout.variables, len(study.sample))


def _mixed_cells(sample: Sample, variable: Variable, by: Variable, settings: list[_Setting]) -> Array:
    """The rows whose cell, of subgroup by level of the variable, holds more than one class. No row, if all do."""
    if not settings[0].own_rows:
        return np.zeros(len(sample), dtype=bool)
    cells = np.unique(sample.values[by.name], return_inverse=True)[1]
    if variable.levels:
        cells = cells * len(variable.levels) + sample.values[variable.name].astype(np.intp)
    mixed: Array = ~constant_within_groups(sample.classes, cells)[cells]
    return mixed & ~mixed.all()


def _subgroups(
    linear: Study, logistic: Study, variable: Variable, by: Variable, setting: _Setting, among: Among, slopes: bool
) -> list[Subgroup]:
    """One for each of the variable's effects. `logistic` may lack the cells that would separate it."""
    rows, other_rows = among(linear.sample), among(logistic.sample)
    effects = compare_effects(linear, slopes, only=variable.name, among=among)
    others = effects
    if logistic is not linear:
        others = compare_effects(logistic, slopes, only=variable.name, among=among) if len(other_rows) else ()
    by_name = {(effect.term, effect.level): effect for effect in others}
    odds = {one.term: one for one in _log_odds_ratios(logistic, variable, by, other_rows)} if others else {}
    n = rows.n if setting.own_rows else math.nan
    events = float(rows.count @ rows.classes) if setting.own_rows and linear.outcome.two_classes else math.nan
    found = []
    for effect in effects:
        other = by_name.get((effect.term, effect.level))
        shared, units = (_as_far_as_known(one, effect, rows) for one in (effect.linear, effect.linear_units))
        chance = effect.logistic and _as_far_as_known((other and other.logistic) or effect.logistic, effect, other_rows)
        ends = other.logistic_ends if other and chance and math.isfinite(chance.estimate) else (math.nan, math.nan)
        ratio = odds.get(effect.term)
        shown = replace(effect, linear=shared, linear_units=units, logistic=chance, logistic_ends=ends)
        found.append(Subgroup(*setting[:3], n, events, shown, ratio and _as_far_as_known(ratio, effect, other_rows)))
    return found


def _as_far_as_known(estimate: Estimate, effect: Effect, rows: Sample) -> Estimate:
    """NaN where these rows hold too few to compare; without its error where nothing in them could measure one."""
    values = rows.values[effect.variable.name]
    sides = [values == code for code in (0, effect.category)] if effect.category else [np.ones(len(rows), dtype=bool)]
    is_too_few = min(rows.count[side].sum() for side in sides) < _FEWEST_IN_A_CELL + (not effect.category)
    if is_too_few or values.min() == values.max():
        return replace(estimate.without_error(), estimate=math.nan)
    if rows.cluster is not None and any(np.ptp(rows.cluster[side]) == 0 for side in sides):
        return estimate.without_error()
    groups = np.zeros(len(rows), dtype=np.intp) if rows.design.groups is None else rows.design.groups
    # A panel's comparison rests on the groups in which the variable changes, if it changes in any.
    changing = ~constant_within_groups(values, groups)
    outcome_varies = (changing & ~constant_within_groups(rows.y, groups)).any()
    return estimate if outcome_varies or not changing.any() else estimate.without_error()


def _log_odds_ratios(study: Study, variable: Variable, by: Variable, rows: Sample) -> tuple[Estimate, ...]:
    """The effects on the log-odds, where they are the same in all these rows."""
    layout, fit = study.sample.layout, study.logistic
    partners = columns_in(
        *(factor for place in layout.using[variable.name] for factor in layout.columns[place].factors)
    )
    bends = layout.has_curve(variable.name) or (variable.bent and not variable.factor)
    if fit is None or fit.family.indices > 1 or bends or not set(partners) <= {variable.name, by.name}:
        return ()
    plan = plan_effects(study.sample, only=variable.name)
    index = slice(study.sample.n_columns)  # without the thresholds
    on_log_odds = Fit(LinearFamily(), fit.params[index], fit.bread[index, index], fit.covariance[index, index])
    values, gradients, _ = plan.average(on_log_odds, rows.take(slice(0, 1)))
    return fit.estimates(
        plan.names([None]), values, np.pad(gradients, ((0, 0), (0, fit.family.extras))), study.spec.confidence
    )
