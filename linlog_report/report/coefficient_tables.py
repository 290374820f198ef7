"""Each model's coefficients on its own scale, laid out as each style has them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from linlog_report.formatting import ABSENT, count, denoised, fixed
from linlog_report.names import at_level, listing, sentences
from linlog_report.report.cells import (
    R_SQUARED,
    P,
    estimate_cell,
    headings,
    limits_text,
    number_column,
    p_cell,
    ratio_cell,
    row,
    size_text,
    statistic_text,
    term_rows,
    test_text,
    text_column,
)
from linlog_report.report.document import Cell, ReportTable, Row, TableColumn, Text, emphasis
from linlog_report.report.model_statistics import explained, overall_test, r_squared_text
from linlog_report.report.phrases import (
    LINEAR,
    LOGISTIC,
    as_shown,
    by_key,
    confidence,
    errors_name,
    has_many_levels,
    is_yes_or_no,
    style_of,
    term_test,
)
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.conventions import MOST_LEVELS
from linlog_report.results.models import GROUP_MEANS, Estimate, Key, Logistic, LogisticFit, Model

B = emphasis("b")
SE = emphasis("SE")


def coefficient_tables(results: Results) -> list[ReportTable]:
    if results.spec.style == "apa":
        return [linear_table(results), *([_apa_logistic(results, results.logistic)] if results.logistic else [])]
    return [_aea(results) if results.spec.style == "aea" else both_models(results)]


def shown_by_key(results: Results, coefficients: Iterable[Estimate]) -> dict[Key, Estimate]:
    return by_key(as_shown(results, one) for one in coefficients)


def long_terms(results: Results) -> dict[str, int]:
    """The terms that are one row in the main tables, with how many coefficients each has."""
    sizes = Counter(column.term for column in results.recipe.columns)
    return {term: size for term, size in sizes.items() if size >= MOST_LEVELS or term == GROUP_MEANS}


def listed(results: Results, coefficients: Iterable[Estimate], long: bool = False) -> list[Estimate]:
    """Those of the main tables or, with `long`, those of the appendix."""
    terms = long_terms(results)
    hidden = {column.name for column in results.recipe.columns if column.term in terms}
    return [one for one in coefficients if (one.term in hidden) == long]


def fixed_effects_name(results: Results) -> str:
    return f"Fixed effects for {results.recipe.within} (as group means)"


def long_rows(results: Results, cells: Callable[[str], Sequence[Cell | Text]]) -> tuple[Row, ...]:
    """One row for each long term."""
    levels = {one.name: len(one.levels) for one in results.variables}

    def label(term: str, size: int) -> str:
        if term == GROUP_MEANS:
            return fixed_effects_name(results)
        name = results.recipe.term_labels[term]
        return f"{name} ({levels[term]} levels)" if term in levels else f"{name} ({size})"

    return tuple(row(label(term, size), *cells(term)) for term, size in long_terms(results).items())


def joint_cell(results: Results, model: Model | None, term: str, span: int) -> Cell:
    return Cell(test_text(term_test(model, term), style_of(results)) or "included", span=span)


def decimals_for(results: Results, coefficients: Iterable[Estimate]) -> Callable[[Estimate], int]:
    """One number of decimals for a column, except for a term whose unit is far larger or smaller than the others'."""
    style = style_of(results)
    slopes = [one for one in coefficients if one.term != results.recipe.columns[0].name]
    column = style.places(slopes)
    if style.name != "apa" and column < 4 and any(style.places([one]) > column for one in slopes):
        column += 1

    def decimals(estimate: Estimate) -> int:
        own = style.places([estimate])
        return column if column - 3 <= own <= column + 1 else own

    return decimals


def _linear_fit(results: Results) -> tuple[Text, Text]:
    """R², and the test of all the terms."""
    fit = results.linear.fit
    plain, adjusted = (r_squared_text(results, value) for value in (fit.r_squared, fit.adj_r_squared))
    test = "" if results.linear.exact else test_text(overall_test(results, fit), style_of(results))
    within = f", within groups {r_squared_text(results, fit.within_r_squared)}" if results.within else ""
    return (R_SQUARED, f"\u00a0=\u00a0{plain}, adjusted {adjusted}{within}"), test


def _logistic_fit(results: Results, fit: LogisticFit) -> tuple[Text, Text]:
    cox_snell, nagelkerke = (r_squared_text(results, x) for x in (fit.cox_snell_r_squared, fit.nagelkerke_r_squared))
    test = test_text(overall_test(results, fit), style_of(results))
    return f"Cox–Snell {cox_snell}, Nagelkerke {nagelkerke}", test


def logistic_inference(results: Results, logistic: Logistic) -> str:
    """How the logistic intervals and p-values were made."""
    if logistic.intervals == "profile":
        return f"profile intervals and {'penalised ' if results.firth else ''}likelihood-ratio tests"
    robust = "" if logistic.errors == "classical" else f" from {errors_name(results, logistic)} standard errors"
    return f"Wald intervals{robust}"


def _linear_note(results: Results, start: str = "Linear: least squares") -> str:
    if results.linear.exact:
        return "An exact fit has no standard errors."
    is_withheld = any(
        math.isnan(as_shown(results, one).std_error) for one in listed(results, results.linear.coefficients)
    )
    dashes = "; a dash marks one that the data cannot give" if is_withheld else ""
    return f"{start}, with {errors_name(results, results.linear)} standard errors{dashes}."


def _logistic_note(results: Results, start: str = "Logistic:") -> str:
    if (logistic := results.logistic) is None:
        return ""
    method = "Firth’s penalised likelihood" if results.firth else "maximum likelihood"
    return f"{start} {method}, with {logistic_inference(results, logistic)}."


def references_note(results: Results) -> str:
    categories = [one for one in results.variables if one.kind == "category" and not has_many_levels(one)]
    levels = listing((at_level(one.label, one.level_labels[0]) for one in categories if not is_yes_or_no(one)), 12)
    return f"Reference: {levels}." if levels else ""


def _threshold_rows(results: Results, cells: Callable[[Estimate], Sequence[Cell | Text]]) -> tuple[Row, ...]:
    labels, thresholds = results.outcome.class_labels, results.logistic.thresholds if results.logistic else ()
    rows = [
        row(f"{labels[code]} | {labels[code + 1]}", *cells(one), indent=True) for code, one in enumerate(thresholds)
    ]
    return (row("Thresholds (θ)"), *rows) if rows else ()


def both_models(results: Results, long: bool = False) -> ReportTable:
    """With `long`, the coefficients that the main table gives as one row a term."""
    linear, logistic, style, words = results.linear, results.logistic, style_of(results), wording(results)
    shown = listed(results, linear.coefficients, long)
    others = listed(results, logistic.coefficients, long) if logistic else []
    linear_decimals, logistic_decimals = decimals_for(results, shown), decimals_for(results, others)
    classical, on_log_odds = shown_by_key(results, linear.classical), shown_by_key(results, others)
    with_classical = bool(linear.classical) and not linear.exact
    with_f = " and F" if overall_test(results, linear.fit) and not long else ""
    style = replace(style, name=None) if style.name == "aea" else style  # the errors have a column of their own

    def tested(estimate: Estimate | None, decimals: Callable[[Estimate], int]) -> tuple[Cell | Text, ...]:
        if estimate is None:
            return "", "", ""
        places = decimals(estimate)
        return estimate_cell(estimate, style, places), fixed(estimate.std_error, places), p_cell(estimate, style)

    def cells(estimate: Estimate) -> list[Cell | Text]:
        found = list(tested(estimate, linear_decimals))
        if with_classical:
            found += tested(classical.get(estimate.key), lambda _: linear_decimals(estimate))[1:]
        return [*found, *tested(on_log_odds.get(estimate.key), logistic_decimals)] if logistic else found

    def columns(group: Text) -> list[TableColumn]:
        coefficient = number_column("Coefficient", f"{confidence(results)} CI", group)
        return [coefficient, number_column("SE", group=group), number_column(P, group=group)]

    left = columns(LINEAR) + [number_column(name, "classical", LINEAR) for name in ("SE", P) if with_classical]
    sides: list[tuple[Model, int, tuple[Text, Text]]] = [(linear, len(left), _linear_fit(results))]
    caption = f"Change in {words.linear_target}"
    if logistic:
        sides.append((logistic, 3, _logistic_fit(results, logistic.fit)))
        caption += f" (linear), or in the log-odds {words.odds_of} (logistic)"
    rows, foot = term_rows(results, shown, cells), []
    if not long:
        rows += long_rows(results, lambda term: [joint_cell(results, model, term, span) for model, span, _ in sides])
        rows += _threshold_rows(results, lambda one: [*[""] * len(left), *tested(one, logistic_decimals)])
        for line, name in enumerate(("Fit", "All terms")):
            if any(fit[line] for _, _, fit in sides):
                foot.append(row(name, *(Cell(fit[line], span=span) for _, span, fit in sides)))
    return ReportTable(
        name="levels" if long else "coefficients",
        title="The remaining coefficients." if long else "Coefficients.",
        caption=f"{caption}, for one unit of each term.",
        columns=(text_column("Term"), *left, *(columns(LOGISTIC) if logistic else ())),
        rows=rows,
        foot=tuple(foot),
        note=sentences(
            _linear_note(results),
            f"The classical columns{with_f} assume equal spread and independent rows." if with_classical else "",
            _logistic_note(results),
            "The two scales cannot be compared." if logistic else "",
            "" if long else references_note(results),
        ),
    )


def _apa_cells(results: Results, estimate: Estimate, decimals: int) -> tuple[str, str, str, str, str]:
    """b, SE, t or z, p, and the interval."""
    style, value = style_of(results), denoised(estimate)
    statistic = statistic_text(estimate.statistic if value else 0 * estimate.statistic)
    b, error = size_text(estimate, decimals), fixed(estimate.std_error, decimals)
    return b, error, statistic, p_cell(estimate, style), limits_text(estimate, style, decimals)


def beta_text(results: Results, value: float | None) -> str:
    return "" if value is None else style_of(results).bounded(round(value, 9), results.spec.digits or 2)


def beta_note(results: Results) -> str:
    if all(len(column.factors) < 2 for column in results.recipe.columns):
        return ""
    return (
        "For a predictor in a product, β is its slope at the other’s mean, and b its slope where the other is 0 or at "
        "its reference level, so their signs can differ."
    )


def linear_table(results: Results, textbook: bool = False) -> ReportTable:
    """As APA style has it. With `textbook`, as other software prints it: with classical errors."""
    linear = results.linear
    shown = listed(results, (textbook and linear.classical) or linear.coefficients)
    decimals = decimals_for(results, shown)

    def cells(estimate: Estimate) -> tuple[str, ...]:
        b, error, *rest = _apa_cells(results, estimate, decimals(estimate))
        return b, error, beta_text(results, linear.standardised.get(estimate.key)), *rest

    fit, test = _linear_fit(results)
    note = (
        "These errors assume equal spread and independent rows." if textbook else _linear_note(results, "Least squares")
    )
    note += " F is classical." if test and linear.classical and not textbook else ""
    title = "Linear regression with classical errors" if textbook else f"Linear regression of {results.outcome.label}"
    target = wording(results).linear_target
    return ReportTable(
        name="textbook" if textbook else "linear-coefficients",
        title=f"{title}.",
        caption=(B, f" is the change in {target} for one unit; β is from standardised variables."),
        columns=headings("Term", B, SE, "β", emphasis("t"), P, f"{confidence(results)} CI"),
        rows=term_rows(results, shown, cells)
        + (() if textbook else long_rows(results, lambda term: [joint_cell(results, linear, term, 6)])),
        foot=(row((fit, ("; ", test) if test else "")),),
        note=sentences(note, beta_note(results), references_note(results)),
    )


def _apa_logistic(results: Results, logistic: Logistic) -> ReportTable:
    words, style, shown = wording(results), style_of(results), listed(results, logistic.coefficients)
    decimals = decimals_for(results, shown)

    def cells(estimate: Estimate) -> tuple[Text, ...]:
        ratio = ratio_cell(estimate, style)
        odds = () if estimate.term == results.recipe.columns[0].name else (ratio.text, ratio.aside)
        return *_apa_cells(results, estimate, decimals(estimate))[:4], *odds

    statistic = emphasis("z" if all(math.isinf(one.df) for one in shown) else "t")
    fit, test = _logistic_fit(results, logistic.fit)
    return ReportTable(
        name="logistic-coefficients",
        title=f"Logistic regression of {words.modelled('logistic')}.",
        caption=(B, f" is the change in the log-odds {words.odds_of} for one unit; ", emphasis("OR"), " = odds ratio."),
        columns=headings("Term", B, SE, statistic, P, emphasis("OR"), f"{confidence(results)} CI"),
        rows=term_rows(results, shown, cells)
        + long_rows(results, lambda term: [joint_cell(results, logistic, term, 6)])
        + _threshold_rows(results, lambda one: _apa_cells(results, one, decimals(one))[:4]),
        foot=(row((("Pseudo-", R_SQUARED, ": "), fit, ("; ", test) if test else "")),),
        note=sentences(_logistic_note(results, "Fitted by"), references_note(results)),
    )


def sample_rows(results: Results, columns: int) -> list[Row]:
    """The foot of a table in AEA style."""
    sizes = {"Observations": results.data.n, "Clusters": results.data.clusters}
    return [row(name, *[count(size)] * columns) for name, size in sizes.items() if size]


def _aea(results: Results) -> ReportTable:
    """One column a model, standard errors in parentheses, no stars."""
    linear, logistic, style, words = results.linear, results.logistic, style_of(results), wording(results)
    shown, others = listed(results, linear.coefficients), listed(results, logistic.coefficients if logistic else ())
    on_log_odds, decimals = shown_by_key(results, others), [decimals_for(results, one) for one in (shown, others)]

    def cells(*estimates: Estimate | None) -> list[Cell | Text]:
        pairs = zip(estimates, decimals, strict=True)
        return [estimate_cell(one, style, places(one)) if one else "" for one, places in pairs]

    share = explained(results, linear.fit)
    return ReportTable(
        name="coefficients",
        title="Coefficients.",
        caption=f"(1) Change in {words.linear_target}. (2) Change in the log-odds {words.odds_of}.",
        columns=(text_column(""), number_column(LINEAR, "(1)"), number_column(LOGISTIC, "(2)")),
        rows=term_rows(results, shown, lambda one: cells(one, on_log_odds.get(one.key)))
        + long_rows(results, lambda term: ("Yes", "Yes"))
        + _threshold_rows(results, lambda one: cells(None, one)),
        foot=(
            *sample_rows(results, 2),
            row(("Within " if results.within else "", R_SQUARED), r_squared_text(results, share), ""),
            row("Log-likelihood", "", fixed(logistic.fit.log_likelihood, 1) if logistic else ABSENT),
        ),
        note=sentences(
            "Standard errors in parentheses.", _linear_note(results), _logistic_note(results), references_note(results)
        ),
    )
