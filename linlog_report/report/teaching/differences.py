"""How linear and logistic regression differ, in general and in this report."""

from linlog_report.report.cells import row, text_column
from linlog_report.report.document import Block, ReportTable
from linlog_report.report.teaching.lessons import lesson
from linlog_report.results import Results

_ROWS = (
    (
        "Definition",
        "The mean of the outcome is a weighted sum of the predictors, plus a constant.",
        "The log-odds of a class is a weighted sum of the predictors, plus a constant. So it too is a linear model.",
    ),
    (
        "Use",
        "An outcome that is a number. Fitted to a 0/1 outcome, it is called a linear probability model.",
        "An outcome that is a class. There may be two classes (binary), several without an order (multinomial) "
        "or several in order (ordinal).",
    ),
    (
        "Method",
        "Least squares. A formula gives the coefficients in one step.",
        "Maximum likelihood. In general no formula gives the coefficients, so a first guess is improved step by step.",
    ),
    (
        "Output",
        "A number in the outcome’s own units, with no upper or lower limit.",
        "A probability between 0 and 1, not a class. A rule, such as a threshold, then turns it into a class.",
    ),
    (
        "Shape",
        "A straight line, or a flat plane with more predictors. Added squares, logs or products can bend it.",
        "With two classes, an S-curve in probability but a straight line in log-odds. The boundary between "
        "predicted classes is straight, unless squares, logs or products are added.",
    ),
    (
        "Loss",
        "Squared error: the gap between the observed and the fitted value, squared.",
        "Log loss: minus the natural logarithm of the probability given to the class that was observed.",
    ),
    (
        "Examples",
        "The price of a flat from its floor area; an exam mark from hours of study.",
        "Pass or fail from hours of study; bus, bicycle or car from the length of a journey; "
        "a low, medium or high rating from price.",
    ),
)


def differences_blocks(results: Results) -> tuple[Block, ...]:
    rows = (*_ROWS, ("In this report", *_here(results)))
    table = ReportTable(
        name="differences",
        title="How the two models differ.",
        caption="Both weight the predictors and add them up. They differ in what that sum stands for.",
        columns=tuple(map(text_column, ("", "Linear regression", "Logistic regression"))),
        rows=tuple(row(*cells) for cells in rows),
    )
    return (table,)


def _here(results: Results) -> tuple[str, str]:
    linear, logistic = lesson(results).linear_model, lesson(results).logistic_model
    if results.logistic is None:
        return linear, f"{logistic} It could not be estimated from these data."
    if results.firth:
        return linear, f"{logistic} It was fitted by Firth’s method, which adds a penalty to the log loss."
    return linear, logistic
