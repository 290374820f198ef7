"""What a reader must know about the fits before trusting them."""

import numpy as np

from linlog_report.assessment.study import Study
from linlog_report.errors import Notice
from linlog_report.formatting import compact, count
from linlog_report.models.influence import LEVERAGE_ONE, row_influence
from linlog_report.models.separation import Divide, EmptyCell, Separation
from linlog_report.names import listing, plural, quoted
from linlog_report.results.contrast import Contrast

ROWS_A_COEFFICIENT = 10
_FEW_CLUSTERS = 50
_SMALL_SAMPLE = 200


def fit_notices(study: Study, contrast: Contrast) -> list[Notice]:
    found = [
        _perfect_fit(study),
        _separation(study, study.separation) if study.separation else None,
        None if study.logistic else _no_logistic_model(),
        _few_events(study),
        _few_clusters(study),
        _leverage_one(study),
        _nonlinear_boundary(contrast),
    ]
    return [notice for notice in found if notice]


def _class_is(study: Study, codes: tuple[int, ...]) -> str:
    outcome = study.outcome
    labels = listing((outcome.class_labels[code] for code in codes), last="or")
    return labels if outcome.cut else f"{outcome.label} = {labels}"


def _cause(study: Study, cause: EmptyCell | Divide) -> str:
    variable = study.sample.layout.variables[cause.variable]
    if isinstance(cause, Divide):
        return (
            f"{variable.label} is at most {compact(cause.top)} in every row with {_class_is(study, cause.low)}, "
            f"and at least {compact(cause.bottom)} in every other row"
        )
    where = f"with {variable.label} = {variable.level_labels[cause.level]}"
    present = tuple(code for code in range(len(study.outcome.classes)) if code not in cause.absent)
    if len(present) > 1:
        return f"none of the {count(cause.people)} rows {where} has {_class_is(study, cause.absent)}"
    if cause.people == 1:
        return f"the only row {where} has {_class_is(study, present)}"
    rows = "both rows" if cause.people == 2 else f"all {count(cause.people)} rows"
    return f"{rows} {where} have {_class_is(study, present)}"


def _separation(study: Study, separation: Separation) -> Notice:
    labels = [study.sample.layout.variables[name].label for name in separation.variables]
    names, causes = listing(labels, 5), separation.causes
    if causes:
        more = f" (and {plural(len(causes) - 2, 'more such case')})" if len(causes) > 2 else ""
        found = "; ".join(_cause(study, cause) for cause in causes[:2]) + more
    elif len(labels) == 1:
        found = f"the terms made from {names} tell some of the classes apart without a single mistake"
    else:
        found = f"taken together, {names} tell the classes apart in some or all rows without a single mistake"
    if study.logistic is None:
        message = (
            f"The data are separated: {found}. The ordinal logistic model then has no finite estimates, so only the "
            f"linear model is reported. Merge rare levels, leave out {listing(labels, 5, 'or')}, or use "
            "--kind nominal, which has Firth’s correction."
        )
        return Notice("separation", "warning", message)
    if study.linear.exact:
        advice = "This follows from the exact fit."
    elif causes and all(isinstance(cause, EmptyCell) and cause.people < 5 for cause in causes):
        advice = "So few rows say little: consider merging rare levels."
    elif causes:
        advice = f"Check that {names} {'is' if len(labels) == 1 else 'are'} not a consequence or a copy of the outcome."
    elif study.outcome.rarer < ROWS_A_COEFFICIENT * (study.sample.width - 1):
        advice = "With few rows for each coefficient this can happen by chance, and fewer predictors may avoid it."
    else:
        advice = "Check that the outcome was not worked out from these predictors."
    message = (
        f"The data are separated: {found}. Ordinary logistic regression would give an infinite odds ratio, so Firth’s "
        f"correction is used instead; it keeps the estimates finite, but their size is barely known. {advice}"
    )
    return Notice("separation", "warning", message)


def _no_logistic_model() -> Notice:
    message = "The logistic model cannot be estimated on separated data, so its tables and comparisons are left out."
    return Notice("not_estimable", "info", message)


def _perfect_fit(study: Study) -> Notice | None:
    if not study.linear.exact:
        return None
    message = (
        f"The linear model fits every row exactly: {study.outcome.label} can be worked out from the predictors with no "
        "error. With no scatter to measure, it has no standard errors, p-values or checks. Real measurements rarely do "
        "this, so check that the outcome was not calculated or copied from a predictor."
    )
    return Notice("perfect_fit", "warning", message)


def _few_events(study: Study) -> Notice | None:
    outcome, slopes, people = study.outcome, study.sample.width - 1, study.sample.people
    if outcome.rarer < ROWS_A_COEFFICIENT * slopes:
        rarest = _class_is(study, (int(np.argmin(outcome.class_counts)),))
        have = (
            f"The most even split of the classes leaves only {plural(outcome.rarer, 'row')} on one side"
            if outcome.kind == "ordinal"
            else f"Only {plural(outcome.rarer, 'row has', 'rows have')} {rarest}"
        )
        message = (
            f"{have}, for {plural(slopes, 'coefficient')} besides the intercept; {ROWS_A_COEFFICIENT} for each is the "
            "usual minimum. Logistic estimates may be too far from zero, and intervals are only approximate."
        )
        return Notice("few_events", "warning" if outcome.rarer < 5 * slopes else "info", message)
    if people < _SMALL_SAMPLE:
        message = (
            f"With {plural(people, 'row')}, intervals for logistic effects and for differences between the models are "
            "approximate: they can miss the truth more often than stated."
        )
        return Notice("small_sample", "info", message)
    return None


def _few_clusters(study: Study) -> Notice | None:
    clusters = study.sample.clusters
    if clusters is None or clusters >= _FEW_CLUSTERS:
        return None
    message = (
        f"There are only {clusters} clusters. With fewer than about {_FEW_CLUSTERS}, clustered intervals tend to be "
        "too narrow and p-values too small, most of all for predictors that are the same throughout a cluster."
    )
    return Notice("few_clusters", "warning", message)


def _leverage_one(study: Study) -> Notice | None:
    sample, fit = study.sample, study.linear_units
    has_lone_level = any(1 in variable.level_counts for variable in sample.layout.variables.values())
    if fit.exact or not (fit.blind is not None or has_lone_level or study.working is sample):
        return None
    alone = np.flatnonzero(row_influence(fit, sample).leverage > LEVERAGE_ONE)
    if not len(alone):
        return None
    levels = [
        quoted(f"{variable.label} = {label}")
        for variable in sample.layout.variables.values()
        for label, people in zip(variable.level_labels, variable.level_counts, strict=True)
        if people == 1
    ]
    rows = listing(map(str, sample.row_numbers[alone]), 5)
    which = (
        f"Row {rows} decides a coefficient by itself" if len(alone) == 1 else f"Rows {rows} each decide a coefficient"
    )
    why = f", as no other row has {listing(levels, 4, 'or')}" if levels else ""
    effect = (
        "Robust standard errors cannot be found for such a coefficient, so they are left blank; the others are sound."
        if fit.blind is not None
        else "Such a coefficient rests on that one row, so do not read much into it."
    )
    return Notice("leverage_one", "warning", f"{which}{why}. {effect} Consider merging rare levels.")


def _nonlinear_boundary(contrast: Contrast) -> Notice | None:
    folds = contrast.cross_validation
    if contrast.verdict != "nonlinear" or folds is None:
        return None
    remedy = f" Adding {folds.better_term.term} to the formula helps most." if folds.better_term else ""
    message = (
        f"A small decision tree predicts clearly better than both models, so they miss part of the pattern.{remedy}"
    )
    return Notice("nonlinear_boundary", "info", message)
