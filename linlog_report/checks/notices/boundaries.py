"""Notices for outcomes that the predictors give exactly, and for classes that no straight boundary splits."""

import math

import numpy as np

from linlog_report.checks.evidence import Evidence
from linlog_report.design.expressions import column
from linlog_report.errors import Notice
from linlog_report.formatting import class_name, compact, count, percent
from linlog_report.inference.better_term import square
from linlog_report.inference.study import Study
from linlog_report.models.separation import Divide, EmptyCell, Separation
from linlog_report.names import at_level, listing, plural
from linlog_report.results.conventions import EVENTS_PER_COEFFICIENT

_VAST_LOG_ODDS = 30
_BY_CHANCE, _UNLIKELY = 0.05, 0.2  # for any level of a predictor to have an empty cell; for one level
_FEWEST_IN_ORDER = 20  # distinct values, which no mere correlation would leave in order
_NEARLY_EXACT, _ONLY_ROUNDING = 1e-4, 1e-10  # shares of the outcome's variance


def perfect_fit(study: Study) -> Notice | None:
    fit, advice = study.linear_units, f"that {study.outcome.label} was not calculated from a predictor."
    if fit.exact:
        message = (
            f"The linear model fits every row exactly, so it has no standard errors, p-values or checks. Check {advice}"
        )
        return Notice("perfect_fit", "warning", message)
    if not study.outcome.cut or fit.sse > _NEARLY_EXACT * fit.total_squares:
        return None
    found = f"The linear model fits almost exactly, leaving under {percent(_NEARLY_EXACT, 2)} of the variance."
    if fit.sse < _ONLY_ROUNDING * fit.total_squares:
        return Notice(
            "nearly_exact", "warning", f"{found} That and the smaller effects may be only rounding. Check {advice}"
        )
    return Notice("nearly_exact", "info", f"{found} Unless these are very precise measurements, check {advice}")


def outcome_in_other_units(study: Study) -> Notice | None:
    """As `wage` is for its logarithm. Such a predictor is among those that separate the cut."""
    sample, causes = study.sample, study.separation.causes if study.separation and study.outcome.cut else ()
    if study.linear_units.exact or len(sample.layout.variables) < 2:
        return None
    for name in (cause.variable for cause in causes if isinstance(cause, Divide)):
        steps = np.sign(np.diff(sample.values[name][np.argsort(sample.y)]))
        if np.ptp(steps) < 2 and np.count_nonzero(steps) >= _FEWEST_IN_ORDER:
            message = (
                f"The {study.spec.unit}s rank exactly alike, or in reverse, on {sample.layout.variables[name].label} "
                f"and on {study.outcome.label}. Check that one was not calculated from the other."
            )
            return Notice("copies_outcome", "warning", message)
    return None


def separated(evidence: Evidence) -> Notice | None:
    study = evidence.study
    if (separation := study.separation) is None:
        return None
    labels = [study.sample.layout.variables[name].label for name in separation.variables]
    causes = sorted(separation.causes, key=lambda cause: _log_chance(study, cause))
    if causes:
        more = f" (and {plural(len(causes) - 1, 'more such case')})" if causes[1:] else ""
        found = _cause(study, causes[0]) + more
    else:
        tell = f"taken together, {listing(labels, 5)} tell" if labels[1:] else f"{labels[0]} tells"
        found = f"{tell} the classes apart in some or all rows without a mistake"
    if study.logistic is None:
        message = f"The data are separated: {found}. So the ordinal logistic model has no finite estimates."
        remedy = "--kind nominal in place of --order" if study.spec.order else "--kind nominal"
        return Notice("separation", "warning", message, f"For a logistic model with Firth’s correction, use {remedy}.")
    message = f"The data are separated: {found}. The ordinary odds ratio is infinite, so Firth’s correction is used."
    advice, suspects = ("", []) if study.linear_units.exact else _advice(study, separation)
    hint = ""
    if suspects:
        names = listing((study.sample.layout.variables[name].label for name in suspects), 5, "or")
        denial = f"none of {names} is" if suspects[2:] else f"{names} is not"
        advice = f"{advice} Check that {denial} a consequence or a copy of the outcome.".strip()
        if option := evidence.design.roles.without(suspects):
            hint = f"If {names} comes from the outcome, use {option}."
    return Notice("separation", "info" if study.has_default_cut else "warning", f"{message} {advice}".strip(), hint)


def no_logistic_model(study: Study) -> Notice | None:
    message = "The logistic model cannot be estimated on separated data, so its tables and comparisons are left out."
    return None if study.logistic else Notice("not_estimable", "info", message)


def nearly_separated(study: Study) -> Notice | None:
    """Finite log-odds in the hundreds, whose overall size a Wald test cannot even tell from zero."""
    fit = study.logistic
    if fit is None or fit.firth or np.linalg.norm(fit.params) < _VAST_LOG_ODDS or study.profiled:
        return None
    if fit.params @ np.linalg.solve(fit.bread, fit.params) > 2 * len(fit.params):
        return None
    message = (
        "The predictors almost separate the classes, so the logistic coefficients are very large, and their Wald "
        "intervals and p-values understate the evidence."
    )
    hint = "" if study.outcome.scores else "For steadier logistic estimates, use --firth."
    if study.outcome.scores and study.trusts_likelihood:
        hint = "For sounder logistic intervals, use --intervals profile."
    return Notice("nearly_separated", "info" if study.has_default_cut else "warning", message, hint)


def wald_under_separation(study: Study) -> Notice | None:
    if not (study.too_slow_to_profile and study.outcome.two_classes and study.spec.intervals is None):
        return None
    message = "The logistic intervals are Wald intervals, which are only rough under separation."
    hint = "For profile intervals, which take minutes here, use --intervals profile." if study.trusts_likelihood else ""
    return Notice("separation", "info", message, hint)


def nonlinear_boundary(evidence: Evidence) -> Notice | None:
    folds = evidence.contrast.cross_validation
    if evidence.contrast.verdict != "nonlinear" or folds is None:
        return None
    message = "A small decision tree predicts clearly better than both models, so they miss part of the pattern."
    if (better := folds.better_term) is None:
        return Notice("nonlinear_boundary", "info", message)
    term = tuple(map(column, better.variables)) if better.variables[1:] else square(*better.variables)
    hint = f"To add {better.term}, use {evidence.option_for([*evidence.terms, term])}."
    return Notice("nonlinear_boundary", "info", f"{message} Adding {better.term} helps most.", hint)


def _divide(study: Study, cause: Divide) -> str:
    variable = study.sample.layout.variables[cause.variable]
    low, high = (class_name(study.outcome, *codes) for codes in (cause.low, cause.high))
    name, top, bottom = variable.label, compact(cause.top), compact(cause.bottom)
    if cause.top == variable.minimum:
        return f"{name} is {top} in every row with {low}"
    if cause.bottom == variable.maximum:
        return f"{name} is {bottom} in every row with {high}"
    if cause.top == cause.bottom:
        return f"every row with {name} below {top} has {low}, and none with {name} above {top} does"
    return f"{name} is at most {top} in every row with {low}, and at least {bottom} in every other row"


def _cause(study: Study, cause: EmptyCell | Divide) -> str:
    if isinstance(cause, Divide):
        return _divide(study, cause)
    variable = study.sample.layout.variables[cause.variable]
    where = f"with {at_level(variable.label, variable.level_labels[cause.level])}"
    present = tuple(code for code in range(len(study.outcome.classes)) if code not in cause.absent)
    unit = study.spec.unit
    if len(present) > 1 and cause.n > 1:
        none = "neither" if cause.n == 2 else "none"
        return f"{none} of the {count(cause.n)} {unit}s {where} has {class_name(study.outcome, *cause.absent)}"
    if cause.n == 1:
        return f"the only {unit} {where} has {class_name(study.outcome, *present)}"
    rows = f"both {unit}s" if cause.n == 2 else f"all {count(cause.n)} {unit}s"
    return f"{rows} {where} have {class_name(study.outcome, *present)}"


def _log_chance(study: Study, cause: EmptyCell | Divide) -> float:
    """Of an empty cell, if the predictor made no difference. A number that divides the classes is never chance."""
    if isinstance(cause, Divide):
        return -math.inf
    shares = study.outcome.class_shares
    return cause.n * math.log(sum(share for code, share in enumerate(shares) if code not in cause.absent))


def _advice(study: Study, separation: Separation) -> tuple[str, list[str]]:
    """The likeliest explanation, and the predictors that may have been made from the outcome."""
    outcome, causes, variables = study.outcome, separation.causes, study.sample.layout.variables

    def by_chance(cause: EmptyCell | Divide) -> bool:
        return len(variables[cause.variable].levels) * math.exp(_log_chance(study, cause)) > _BY_CHANCE

    levels = sum(len(variables[name].levels) for name in separation.variables)
    unlikely = sum(_log_chance(study, cause) < math.log(_UNLIKELY) for cause in causes)
    if causes and unlikely <= levels / 2 and all(map(by_chance, causes)):
        return "With a small group or a rare class this can happen by chance.", []
    if outcome.cut:
        cleanly = [one.variable for one in causes if isinstance(one, Divide) and one.top < one.bottom]
        harmless = "This is common when a number is cut in two, and it does not affect the linear model."
        return harmless, cleanly if len(variables) > 1 else []
    if causes:
        telling = {cause.variable for cause in causes if not by_chance(cause)} or set(separation.variables)
        return "", [name for name in separation.variables if name in telling]
    if outcome.rarer < EVENTS_PER_COEFFICIENT * (study.sample.n_columns - 1):
        return "With few rows for each coefficient this can happen by chance.", []
    return "Check that the outcome was not worked out from these predictors.", []
