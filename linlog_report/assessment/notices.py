"""What a reader must know about the fits before trusting them."""

import math

import numpy as np

from linlog_report.assessment.study import Study
from linlog_report.errors import Notice
from linlog_report.formatting import class_name, compact, count, percent, places, rarest_class
from linlog_report.models.influence import LEVERAGE_ONE, row_influence
from linlog_report.models.separation import Divide, EmptyCell, Separation
from linlog_report.names import listing, number_text, plural, quoted
from linlog_report.results import conventions
from linlog_report.results.contrast import Contrast
from linlog_report.results.data import Variable

ROWS_A_COEFFICIENT = 10
_FEW_CLUSTERS = 50
_SMALL_SAMPLE = 200
_VAST_LOG_ODDS = 30
_BY_CHANCE = 0.05
_MOST_CODES = 7
_LONG_TAIL = 3  # skewness
_MANY_TIES, _FEWEST_TIES = 0.05, 10  # a share of the rows, and a count


def fit_notices(study: Study, contrast: Contrast) -> list[Notice]:
    found = [
        _perfect_fit(study),
        _separation(study, study.separation) if study.separation else None,
        None if study.logistic else _no_logistic_model(),
        _wald_under_separation(study),
        _nearly_separated(study),
        _few_events(study),
        _few_clusters(study),
        _leverage_one(study),
        _nonlinear_boundary(contrast),
        _ties_at_cut(study, contrast),
        _numbers_or_codes(study),
        _long_tails(study),
    ]
    return [notice for notice in found if notice]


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
    where = f"with {variable.label} = {variable.level_labels[cause.level]}"
    present = tuple(code for code in range(len(study.outcome.classes)) if code not in cause.absent)
    if len(present) > 1:
        return f"none of the {count(cause.people)} rows {where} has {class_name(study.outcome, *cause.absent)}"
    if cause.people == 1:
        return f"the only row {where} has {class_name(study.outcome, *present)}"
    rows = "both rows" if cause.people == 2 else f"all {count(cause.people)} rows"
    return f"{rows} {where} have {class_name(study.outcome, *present)}"


def _separation(study: Study, separation: Separation) -> Notice:
    labels = [study.sample.layout.variables[name].label for name in separation.variables]
    names, causes = listing(labels, 5), separation.causes
    if causes:
        more = f" (and {plural(len(causes) - 2, 'more such case')})" if len(causes) > 2 else ""
        found = "; ".join(_cause(study, cause) for cause in causes[:2]) + more
    elif len(labels) == 1:
        found = f"{names} tells the classes apart in some or all rows without a single mistake"
    else:
        found = f"taken together, {names} tell the classes apart in some or all rows without a single mistake"
    if study.logistic is None:
        merge = "Merge rare levels, leave" if any(isinstance(cause, EmptyCell) for cause in causes) else "Leave"
        message = (
            f"The data are separated: {found}. The ordinal logistic model then has no finite estimates, so only the "
            f"linear model is reported. {merge} out {listing(labels, 5, 'or')}, or use "
            "--kind nominal, which has Firth’s correction."
        )
        return Notice("separation", "warning", message)
    if study.linear.exact:
        message = f"The exact fit also separates the classes, so the logistic model uses Firth’s correction: {found}."
        return Notice("separation", "warning", message)
    message = (
        f"The data are separated: {found}. Ordinary logistic regression would give an infinite odds ratio, so Firth’s "
        f"correction is used instead; it keeps that ratio finite, but its size is barely known. "
        f"{_separation_advice(study, separation, labels)}"
    )
    return Notice("separation", "warning", message)


def _separation_advice(study: Study, separation: Separation, labels: list[str]) -> str:
    outcome, causes = study.outcome, separation.causes

    def by_chance(cause: EmptyCell | Divide) -> bool:
        if isinstance(cause, Divide):
            return False
        expected = cause.people * sum(outcome.class_shares[code] for code in cause.absent)
        # A cell is empty with a chance of about exp(−expected), and every level gets a try.
        return len(study.sample.layout.variables[cause.variable].levels) * math.exp(-expected) > _BY_CHANCE

    levels = sum(len(study.sample.layout.variables[name].levels) for name in separation.variables)
    if causes and len(causes) <= levels / 2 and all(map(by_chance, causes)):
        return "With a small group or a rare class this can happen by chance; merging levels may avoid it."
    if outcome.cut:
        harmless = "This is common when a number is cut in two, and it does not affect the linear model."
        cleanly = {one.variable for one in causes if isinstance(one, Divide) and one.top < one.bottom}
        suspects = [label for name, label in zip(separation.variables, labels, strict=True) if name in cleanly]
        if suspects and len(study.sample.layout.variables) > 1:
            return f"{harmless} But if {listing(suspects, 5, 'or')} was worked out from {outcome.label}, leave it out."
        return harmless
    if causes:
        return f"If {listing(labels, 5, 'or')} is a consequence or a copy of the outcome, leave it out with --exclude."
    if outcome.rarer < ROWS_A_COEFFICIENT * (study.sample.width - 1):
        return "With few rows for each coefficient this can happen by chance, and fewer predictors may avoid it."
    return "Check that the outcome was not worked out from these predictors."


def _no_logistic_model() -> Notice:
    message = "The logistic model cannot be estimated on separated data, so its tables and comparisons are left out."
    return Notice("not_estimable", "info", message)


def _nearly_separated(study: Study) -> Notice | None:
    """Finite log-odds in the hundreds, whose overall size a Wald test cannot even tell from zero."""
    fit = study.logistic
    if fit is None or fit.firth or np.linalg.norm(fit.params) < _VAST_LOG_ODDS or study.profiled:
        return None
    if fit.params @ np.linalg.solve(fit.bread, fit.params) > 2 * len(fit.params):
        return None
    remedy = "--intervals profile or fewer predictors" if study.outcome.scores else "--firth"
    message = (
        "The predictors almost separate the classes: only a few rows keep the logistic coefficients finite. They are "
        f"very large, and their Wald intervals and p-values understate the evidence. Use {remedy}."
    )
    return Notice("nearly_separated", "warning", message)


def _wald_under_separation(study: Study) -> Notice | None:
    if not (study.too_slow_to_profile and study.outcome.two_classes and study.spec.intervals is None):
        return None
    message = (
        "The logistic intervals are Wald intervals, which are only rough under separation. With so many rows predicted "
        "perfectly, profile intervals take minutes; --intervals profile computes them."
    )
    return Notice("separation", "info", message)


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
    if study.logistic is None or study.linear.exact:
        return None
    if outcome.rarer < ROWS_A_COEFFICIENT * slopes:
        have = (
            f"The most even split of the classes leaves only {plural(outcome.rarer, 'row')} on one side"
            if outcome.kind == "ordinal"
            else f"Only {plural(outcome.rarer, 'row has', 'rows have')} {rarest_class(outcome)}"
        )
        # Firth's estimator removes the bias away from zero.
        estimates = "are rough" if study.logistic.firth else "may be too far from zero"
        message = (
            f"{have}, for {plural(slopes, 'coefficient')} besides the intercept; {ROWS_A_COEFFICIENT} for each is the "
            f"usual minimum. Logistic estimates {estimates}, and their intervals are only approximate."
        )
        # The findings for a number come from the linear model, which this does not touch.
        serious = outcome.rarer < conventions.ROWS_A_COEFFICIENT * slopes and not outcome.cut
        return Notice("few_events", "warning" if serious else "info", message)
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
    remedy = "Consider merging rare levels." if levels else "Check the data there for a mistyped or unique value."
    return Notice("leverage_one", "warning", f"{which}{why}. {effect} {remedy}")


def _ties_at_cut(study: Study, contrast: Contrast) -> Notice | None:
    """A normal curve splits the rows that sit on the cut, so the linear probabilities are off by about half of them."""
    cut, sample, y = study.outcome.cut, study.sample, study.sample.y
    if cut is None or study.linear.exact:
        return None
    on_the_cut = y == cut.value
    share = float(sample.mass[on_the_cut].sum()) / sample.total_mass
    if share < _MANY_TIES or sample.count[on_the_cut].sum() < _FEWEST_TIES:
        return None
    neighbour = y[y > cut.value].min() if cut.operator in (">", "<=") else y[y < cut.value].max()
    between = round((cut.value + neighbour) / 2, places(abs(neighbour - cut.value) / 2, 1))
    message = (
        f"{percent(share)} of the rows lie exactly on the cut, {compact(cut.value)}. That handicaps the linear model, "
        f'whose probabilities put about half of them on the wrong side. --cut "{cut.operator}'
        f'{number_text(between)}" makes the same two classes, and compares the models more fairly.'
    )
    return Notice("ties_at_cut", "warning" if contrast.verdict == "logistic_better" else "info", message)


def _plain_numbers(study: Study) -> list[Variable]:
    """Those that enter as a straight line. A formula that does more with one shows that the user has thought of it."""
    layout = study.sample.layout
    return [
        variable
        for variable in layout.variables.values()
        if variable.kind == "number" and not variable.origin and layout.stands_alone(variable.name)
    ]


def _long_tails(study: Study) -> Notice | None:
    sample = study.working

    def skewness(variable: Variable) -> float:
        standard = (sample.values[variable.name] - variable.mean) / variable.sd
        return float(np.average(standard * standard * standard, weights=sample.mass))

    names = [one.name for one in _plain_numbers(study) if one.minimum >= 0 and skewness(one) > _LONG_TAIL]
    if not names:
        return None
    form = "log" if all(sample.layout.variables[name].minimum > 0 for name in names) else "log1p"
    message = (
        f"A few values of {listing(map(quoted, names))} are far larger than the rest, and they weigh heavily on the "
        "slope, so the linear intervals may be too narrow. A logarithm often suits such amounts: write "
        f"{form}(…) around the name in --formula."
    )
    return Notice("long_tail", "info", message)


def _numbers_or_codes(study: Study) -> Notice | None:
    """Nothing in a file tells diet 1, 2, 3 from 1, 2, 3 children."""
    names = [
        variable.name
        for variable in _plain_numbers(study)
        if variable.minimum in (0, 1)
        and variable.maximum - variable.minimum < _MOST_CODES
        and not (study.sample.values[variable.name] % 1).any()
    ]
    if not names:
        return None
    holds, was = ("holds", "was used as an amount") if len(names) == 1 else ("each hold", "were used as amounts")
    message = (
        f"{listing(map(quoted, names))} {holds} a few whole numbers, and {was}, with the same effect for every step. "
        "If the numbers are codes for groups, use --categorical."
    )
    return Notice("numbers_or_codes", "info", message)


def _nonlinear_boundary(contrast: Contrast) -> Notice | None:
    folds = contrast.cross_validation
    if contrast.verdict != "nonlinear" or folds is None:
        return None
    remedy = f" Adding {folds.better_term.term} to the formula helps most." if folds.better_term else ""
    message = (
        f"A small decision tree predicts clearly better than both models, so they miss part of the pattern.{remedy}"
    )
    return Notice("nonlinear_boundary", "info", message)
