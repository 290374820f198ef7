"""The section that `--explain` adds, read top to bottom."""

from linlog_report.names import listing
from linlog_report.report.document import Block, Heading, Paragraph
from linlog_report.report.phrases import row_numbering
from linlog_report.report.teaching.classifying import classifying_blocks
from linlog_report.report.teaching.cutting import cutting_blocks
from linlog_report.report.teaching.line import line_blocks, work_out_line
from linlog_report.report.teaching.linearity import boundary_blocks, linear_model_blocks, regression_blocks
from linlog_report.report.teaching.loss import loss_blocks
from linlog_report.report.teaching.odds import odds_blocks
from linlog_report.report.teaching.predicting import predicting_blocks
from linlog_report.report.teaching.significance import hosmer_lemeshow_blocks, slope_test_blocks
from linlog_report.report.teaching.squares import no_other_line_blocks, residual_blocks
from linlog_report.results import Results
from linlog_report.results.teaching import Worked

_SYMBOLS = frozenset("abcdenpqrstuwxyzEO")


def working_blocks(results: Results) -> tuple[Block, ...]:
    worked = results.teaching.worked
    if worked is None:
        return (Paragraph("No predictor is left in the model, so there is no working to show."),)
    sides = *_linear_side(results, worked), *_logistic_side(results, worked)
    return (_introduction(results, worked), *sides, *predicting_blocks(results, worked))


def _introduction(results: Results, worked: Worked) -> Paragraph:
    rows = row_numbering(results) or "Rows are numbered from 1."
    # A column called y need not be the outcome, nor one called z the score.
    symbols = _SYMBOLS - {"x"} if results.recipe.columns[worked.sums.column].label == "x" else _SYMBOLS
    clashes = [one.label for one in results.variables if one.label in symbols]
    letters = f" Italic letters are symbols, not to be confused with your {listing(clashes)}." if clashes else ""
    if results.teaching.imputed:
        rows += (
            " This working is for the first completed table alone, so some of its values are imputed, and its "
            "coefficients are not the report’s, which pool all the tables."
        )
    return Paragraph(
        "The computer supplies what needs all the rows. Every step after that uses only the numbers printed, so you "
        "can check it on a calculator. They are rounded, so last digits may differ from the rest of the report. "
        f"{rows}{letters}",
    )


def _linear_side(results: Results, worked: Worked) -> list[Block]:
    line = work_out_line(results, worked)
    residuals, sse = residual_blocks(results, worked, line)
    return [
        *line_blocks(results, line),
        *residuals,
        *no_other_line_blocks(results, worked, sse),
        *slope_test_blocks(results, worked, line, sse),
        *cutting_blocks(results, worked),
    ]


def _logistic_side(results: Results, worked: Worked) -> list[Block]:
    logistic, model = results.logistic, worked.logistic
    general = [*regression_blocks(results), *linear_model_blocks()]
    if logistic is None or model is None:
        absent = (
            "Logistic regression adds up its terms into a score, which sets the log-odds, and an S-curve turns those "
            "into probabilities. It chooses the coefficients that give the smallest log loss: the mean of minus the "
            "natural logarithm of the probability given to each row’s observed class. In these data the predictors "
            "separate the classes, so the loss keeps falling as the coefficients grow without limit. There is no best "
            "fit, and so there are no numbers to work through."
        )
        return [Heading("Why there is no logistic working"), Paragraph(absent), *general]
    steps, linked, fitted = classifying_blocks(results, worked, model)
    return [
        *steps,
        *loss_blocks(results, worked, logistic, linked.chances),
        *odds_blocks(results, worked, linked.odds, fitted),
        *(hosmer_lemeshow_blocks(results, worked.hosmer_lemeshow) if worked.hosmer_lemeshow else []),
        *general,
        *boundary_blocks(results, fitted, linked.threshold),
    ]
