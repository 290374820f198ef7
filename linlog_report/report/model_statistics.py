"""Statistics of a whole model: R², overall and joint tests, the analysis of variance, and correlations."""

import math
from itertools import chain, zip_longest

from linlog_report.formatting import ABSENT, count, fixed, percent, places, significant
from linlog_report.report.cells import (
    R_SQUARED,
    P,
    grouped,
    headings,
    number_column,
    p_cell,
    row,
    statistic_text,
    test_cell,
    text_column,
)
from linlog_report.report.document import Block, Cell, ReportTable, Text, emphasis
from linlog_report.report.phrases import (
    LINEAR,
    LOGISTIC,
    MODEL_NAMES,
    confidence,
    errors_name,
    fitted_models,
    style_of,
    units,
)
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.models import Correlations, LinearFit, Logistic, LogisticFit, TermTest

_MOST_CORRELATED = 12
_TEST_NAMES: dict[str, Text] = {"F": emphasis("F"), "likelihood-ratio": "Likelihood-ratio χ²", "wald": "Wald χ²"}


def r_squared_text(results: Results, value: float) -> str:
    """Only an exact fit prints as 1."""
    decimals = results.spec.digits or 3
    while value < 1 - 1e-14 and round(value, decimals) == 1:
        decimals += 1
    return style_of(results).bounded(0 if abs(value) < 1e-12 else value, decimals)


def explained(results: Results, fit: LinearFit) -> float:
    """R², or a panel's within R²: that of the regression with group means is not what a reader expects there."""
    return fit.within_r_squared if results.within else fit.r_squared


def overall_f(fit: LinearFit) -> TermTest:
    return TermTest("", fit.f_statistic, fit.f_df, fit.f_p_value, "F", fit.residual_df)


def overall_test(results: Results, fit: LinearFit | LogisticFit) -> TermTest | None:
    """The classical test of all the terms. It takes rows as independent, so clustered ones get none."""
    if isinstance(fit, LinearFit):
        test = overall_f(fit)
    else:
        test = TermTest("", fit.chi_square, fit.chi_square_df, fit.chi_square_p_value, "likelihood-ratio")
    return None if results.data.clusters or math.isnan(test.statistic) else test


def anova(results: Results) -> list[Block]:
    """The classical sums of squares, as a course's software prints them."""
    linear, fit = results.linear, results.linear.fit
    if linear.exact or math.isnan(fit.f_statistic):
        return []
    explained = fit.total_sum_of_squares - fit.sse
    needed = places(fit.sse / fit.residual_df, 3)
    decimals = needed if fit.total_sum_of_squares > 1e9 else results.spec.digits or max(needed, 0)

    def source(name: str, squares: float, df: float) -> tuple[str, ...]:
        return name, fixed(squares, decimals), count(df), fixed(squares / df, decimals)

    table = ReportTable(
        name="anova",
        title="Analysis of variance",
        caption="for the linear model.",
        columns=headings("Source", "Sum of squares", "df", "Mean square", emphasis("F"), P),
        rows=(
            row(
                *source("Regression", explained, fit.f_df),
                statistic_text(fit.f_statistic),
                p_cell(overall_f(fit), style_of(results)),
            ),
            row(*source("Residual", fit.sse, fit.residual_df)),
        ),
        foot=(row(*source("Total", fit.total_sum_of_squares, fit.f_df + fit.residual_df)[:3]),),
        note=("This ", emphasis("F"), " assumes equal spread and independent rows."),
    )
    return [table]


def correlation_table(results: Results, correlations: Correlations) -> ReportTable:
    labels, style = correlations.labels[:_MOST_CORRELATED], style_of(results)

    def cells(position: int) -> list[str]:
        return [style.bounded(round(value, 9), style.digits or 2) for value in correlations.matrix[position, :position]]

    left_out = len(correlations.labels) - len(labels)
    last = "predictor is" if left_out == 1 else f"{left_out} predictors are"
    return ReportTable(
        name="correlations",
        title="Pearson correlations",
        caption="among the outcome and the numeric and yes/no predictors.",
        columns=headings("Variable", *map(str, range(1, len(labels)))),
        rows=tuple(
            row(f"{position + 1}. {label}", *cells(position), *([] if position else [""]))
            for position, label in enumerate(labels)
        ),
        note=f"The last {last} left out for space." if left_out else "",
    )


def fit_table(results: Results) -> ReportTable:
    fit = results.linear.fit
    lists: dict[Text, list[tuple[Text, Cell | Text]]] = {
        LINEAR: [
            (f"Sum of squared errors{wording(results).summed_over}", significant(fit.sse, 4)),
            ("Residual standard deviation", significant(fit.sigma)),
            ("Residual degrees of freedom", count(fit.residual_df)),
            ("Lowest fitted value", significant(fit.lowest)),
            ("Highest fitted value", significant(fit.highest)),
        ]
    }
    if results.logistic:
        lists[LOGISTIC] = _logistic_statistics(results, results.logistic)
    known = [[pair for pair in pairs if pair[1] != ABSENT] for pairs in lists.values()]
    return ReportTable(
        name="fit-statistics",
        title="Fit statistics",
        caption=f"on the {units(results)} that were fitted.",
        columns=tuple(column for model in lists for column in (text_column(model), number_column("Value"))),
        rows=tuple(row(*chain(*pairs)) for pairs in zip_longest(*known, fillvalue=("", ""))),
        note=("Do not compare the two models by these: ", R_SQUARED, " and a pseudo-", R_SQUARED, " are unlike."),
    )


def _logistic_statistics(results: Results, logistic: Logistic) -> list[tuple[Text, Cell | Text]]:
    fit, style = logistic.fit, style_of(results)
    area, low, high = (style.bounded(value, 3) for value in (fit.auc, fit.auc_low, fit.auc_high))
    return [
        ("Weighted log-likelihood" if results.recipe.weights else "Log-likelihood", fixed(fit.log_likelihood, 1)),
        ("The same with no predictors", fixed(fit.null_log_likelihood, 1)),
        ("AIC", fixed(fit.aic, 1)),
        ("BIC", fixed(fit.bic, 1)),
        (("McFadden’s pseudo-", R_SQUARED), style.bounded(round(fit.mcfadden_r_squared, 12), 3)),
        (("Cox–Snell pseudo-", R_SQUARED), style.bounded(round(fit.cox_snell_r_squared, 12), 3)),
        (("Nagelkerke’s pseudo-", R_SQUARED), style.bounded(round(fit.nagelkerke_r_squared, 12), 3)),
        ("Log loss", fixed(fit.log_loss, 3)),
        (wording(results).squared_error, significant(fit.brier)),
        ("Classified correctly", percent(fit.accuracy, 1)),
        (
            f"AUC, with DeLong’s {confidence(results)} interval",
            area if area == ABSENT else Cell(area, style.interval(low, high)),
        ),
    ]


def term_test_table(results: Results) -> ReportTable:
    models = fitted_models(results)

    def cells(test: TermTest) -> tuple[Cell, str]:
        return test_cell(test), p_cell(test, style_of(results))

    columns = [text_column("Term")]
    for side, model in models.items():
        columns += grouped([MODEL_NAMES[side]], ((_TEST_NAMES[model.term_tests[0].test], " (df)"), P))
    return ReportTable(
        name="term-tests",
        title="Type II tests:",
        caption="are all of a term’s coefficients zero?",
        columns=tuple(columns),
        rows=tuple(
            row(results.recipe.term_labels[each[0].term], *(cell for test in each for cell in cells(test)))
            for each in zip(*(model.term_tests for model in models.values()), strict=True)
        ),
        note="Each term is tested with every other in the model, apart from interactions that contain it. "
        f"Linear tests use {errors_name(results, results.linear)} errors.",
    )
