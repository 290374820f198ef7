"""Brant's test that each predictor has the same odds ratio at every split of an ordinal outcome."""

import itertools
import math
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag

from linlog_report.checks.departures import MOST_PARAMETERS, clearest_first, departure, signal_of
from linlog_report.checks.evidence import Evidence
from linlog_report.design.expressions import columns_in
from linlog_report.design.sample import Sample
from linlog_report.inference.study import MOST_FIRTH_WORK
from linlog_report.models.fit import Fit, FixedDf
from linlog_report.models.influence import scores
from linlog_report.models.logistic import fit_logistic, fit_unless_separated
from linlog_report.models.logistic_families import LogisticFamily, Logit, Multinomial
from linlog_report.results.checked import NO, Answer, Judgement, ProportionalOdds, Statistic
from linlog_report.table import Array


def proportional_odds(evidence: Evidence) -> ProportionalOdds | None:
    study = evidence.table
    if not study.outcome.scores or study.logistic is None:
        return None
    if study.is_sampled:
        # A sample of the rows may lack a rare level. It can clear the model, but only all the rows can accuse it.
        check = _tested_on(evidence, study.working.with_layout(study.sample.layout))
        if check.judgement == NO:
            return check
    return _tested_on(evidence, study.sample)


def _tested_on(evidence: Evidence, sample: Sample) -> ProportionalOdds:
    study = evidence.table
    assert study.logistic is not None
    remedy = "--kind nominal in place of --order" if study.spec.order else "--kind nominal"
    untested = ProportionalOdds(Judgement("unknown"))
    if (splits := fit_splits(sample, len(study.outcome.classes))) is None:
        return untested
    layout, everything = sample.layout, list(range(1, sample.n_columns))
    signal = signal_of(splits, splits.family.coefficient_map(sample, everything), sample)
    overall = departure(splits, _steps(splits, sample, everything), signal)
    if math.isnan(overall.p_value):
        return untested
    by_term = {term: departure(splits, _steps(splits, sample, layout.positions(term)), signal) for term in layout.terms}
    tests = [(None, overall), *by_term.items()]
    statistics = tuple(Statistic("logistic", "proportional_odds", *test[:2], term) for term, test in tests)
    check = ProportionalOdds(NO, overall, splits.firth, statistics=statistics)
    if overall.strength in ("none", "slight"):
        return check

    # The clearest term's least constant odds ratio, and whether a split contradicts the reported one.
    term = min(by_term, key=lambda term: clearest_first(by_term[term]))
    place = min(
        layout.positions(term), key=lambda one: clearest_first(departure(splits, _steps(splits, sample, [one])))
    )
    column, gradients = layout.columns[place], splits.family.coefficient_map(sample, [place])
    names = [(column.name, level) for level in study.outcome.class_labels[:-1]]
    by_split = splits.estimates(names, gradients @ splits.params, gradients, study.spec.confidence)
    common = study.logistic.family.coefficient_map(study.sample, [study.sample.layout.columns.index(column)])
    (reported,) = study.logistic.estimates(names[:1], common @ study.logistic.params, common, study.spec.confidence)
    answer: Answer = "yes" if any(split.direction not in (0, reported.direction) for split in by_split) else "size"
    is_clear = overall.strength == "clear" and evidence.concerns(*columns_in(*layout.terms[term]))
    judgement = Judgement(answer if is_clear else "probably_not", (layout.term_label(term),))
    step = layout.variables[term].step if term in layout.variables else 1
    return replace(check, judgement=judgement, column=column.label, step=step, by_split=by_split, remedy=remedy)


def fit_splits(sample: Sample, classes: int) -> Fit[LogisticFamily] | None:
    """One binary logit for being above each level but the last, as one fit with an index a split."""
    if (classes - 1) * sample.n_columns > MOST_PARAMETERS:
        return None
    parts = [replace(sample, classes=(sample.classes > level).astype(np.int8)) for level in range(classes - 1)]
    is_plain, fits = sample.design.is_simple, []
    for part in parts:
        fit = fit_unless_separated(part, Logit())
        if not isinstance(fit, Fit):
            # Separated rows have no residuals for a sandwich to measure.
            if not is_plain or len(parts) * len(sample) * sample.n_columns**2 > MOST_FIRTH_WORK:
                return None
            fit = fit_logistic(part, Logit(), firth=True)
        fits.append(fit)
    bread = block_diag(*(fit.bread for fit in fits))
    meat = _expected_products(fits, sample) if is_plain else _observed_products(fits, parts)
    params = np.concatenate([fit.params for fit in fits])
    df = FixedDf(sample.design.df if sample.clusters else math.inf)
    return Fit(Multinomial(classes), params, bread, bread @ meat @ bread, df, firth=any(fit.firth for fit in fits))


def _expected_products(fits: list[Fit[LogisticFamily]], sample: Sample) -> Array:
    """Brant's covariance of the splits' scores: a row above the higher split is above the lower one too."""
    chances = [fit.mean(sample.basis)[0] for fit in fits]
    blocks = np.empty((len(fits), sample.n_columns, len(fits), sample.n_columns))
    for low, high in itertools.combinations_with_replacement(range(len(fits)), 2):
        # Separate fits can cross, and the smaller chance then keeps the matrix a covariance.
        both = np.minimum(chances[low], chances[high]) - chances[low] * chances[high]
        blocks[low, :, high] = blocks[high, :, low] = (sample.basis * (both * sample.weights)) @ sample.basis.T
    return blocks.reshape(len(fits) * sample.n_columns, -1)


def _observed_products(fits: list[Fit[LogisticFamily]], parts: list[Sample]) -> Array:
    sample = parts[0]
    return sample.design.covariance_of_total(
        lambda rows: np.vstack([scores(fit, part, rows) for fit, part in zip(fits, parts, strict=True)]),
        2 * len(fits) * sample.n_columns,
    )


def _steps(splits: Fit[LogisticFamily], sample: Sample, columns: list[int]) -> Array:
    """The changes in these columns' coefficients from each split to the next."""
    by_split = splits.family.coefficient_map(sample, columns)
    steps: Array = by_split[len(columns) :] - by_split[: -len(columns)]
    return steps
