"""Why logistic regression is a regression, why it is linear, and what a straight boundary cannot do."""

from linlog_report import formatting
from linlog_report.report.cells import headings, row
from linlog_report.report.document import Block, Cell, Heading, Paragraph, ReportTable, Text, code
from linlog_report.report.maths import Power, Words
from linlog_report.report.phrases import straight, value_text
from linlog_report.report.teaching.arithmetic import ONE, Amount, equation, given
from linlog_report.report.teaching.lessons import lesson
from linlog_report.report.teaching.links import sigmoid
from linlog_report.report.teaching.notation import E, P, Z, inline, quoted_classes
from linlog_report.report.teaching.rounded import Rounded
from linlog_report.results import Results
from linlog_report.results.compared import CrossValidation


def regression_blocks(results: Results) -> list[Block]:
    coded = lesson(results).ones_and_zeros
    return [
        Heading("Why it is called regression"),
        Paragraph(
            f"A regression estimates the mean of an outcome from the predictors. {coded}: the mean of those 1s and 0s "
            "is the share of rows in that class, which is a probability. Logistic regression estimates that number. "
            "It becomes a classifier only when a rule is added afterwards, and the rule can be changed without "
            "fitting the model again."
        ),
    ]


def linear_model_blocks() -> list[Block]:
    scores = [given(score) for score in range(-1, 4)]
    ladder = ReportTable(
        name="working-sigmoid",
        title="Equal steps in log-odds are unequal steps in probability.",
        caption="For two classes, each step of 1 multiplies the odds by about 2.718. This holds for any data.",
        columns=headings(
            Cell("Log-odds", inline(Z)), Cell("Odds", inline(Power(E, Z))), Cell("Probability", inline(P))
        ),
        rows=tuple(row(z.text, z.exp().to_places(3).text, sigmoid(z).to_places(3).text) for z in scores),
    )
    return [
        Heading("Why it is a linear model, although its curve bends"),
        Paragraph(
            "A model is called linear when each coefficient just multiplies a term and the results are added up. "
            "The log-odds are made in exactly that way: one more unit of a term always adds the same amount to them. "
            "The bend comes only in the last step, from log-odds to probability, which flattens near 0 and 1."
        ),
        ladder,
    ]


def boundary_blocks(results: Results, fitted: Rounded, threshold: Amount | None) -> list[Block]:
    blocks: list[Block] = [Heading("The straight boundary")]
    if threshold:
        log_odds = (threshold / (ONE - threshold)).ln()
        score = log_odds.to_digits(5)
        blocks += [
            Paragraph(
                f"The predicted class changes where the probability equals the threshold, {threshold.text}. "
                "That is where the score is"
            ),
            equation(Z, log_odds, score),
            *(_crossing(results, fitted, score) or [Paragraph(_shape(results))]),
        ]
    else:
        where = lesson(results).class_changes
        blocks.append(Paragraph(f"The predicted class can change only where {where}. {_shape(results)}"))
    validation = results.contrast.cross_validation
    # With one 0/1 term there is no pattern that a straight boundary could miss.
    if validation and "logistic" in validation.scores and not results.contrast.coincide:
        blocks.append(Paragraph(_tree_lesson(results, validation)))
    return blocks


def _crossing(results: Results, fitted: Rounded, score: Amount) -> list[Block]:
    """The one value at which the class changes, where the model is a single number."""
    variable, (intercept, slope) = results.variables[0], fitted.coefficients[:2]
    if len(results.variables) > 1 or variable.kind != "number" or not straight(results) or not slope.value:
        return []
    crossing = (score - intercept) / slope
    shown = crossing.to_places(max(formatting.places(size, 4) for size in (variable.sd, float(crossing))))
    other, event = quoted_classes(results.outcome)
    above, below = (event, other) if slope.value > 0 else (other, event)
    inside = variable.minimum <= float(shown) <= variable.maximum
    reading = f"Above it the model predicts {above}, and below it {below}."
    if not inside:
        reading += " The point lies outside the data, so every row gets the same class."
    elif variable.origin:
        reading += f" That many days on is {value_text(variable, float(shown))}."
    return [
        Paragraph(
            "With one predictor, the boundary is a single point. Set the score’s equation to this value and solve:"
        ),
        equation(Words(variable.label), crossing, shown),
        Paragraph(f"{reading} With two predictors the boundary would be a straight line, and with three a flat plane."),
    ]


def _shape(results: Results) -> str:
    numbers = [variable.label for variable in results.variables if variable.kind == "number"]
    if not straight(results):
        return (
            "A score is a plain sum of the model’s terms, so a boundary is straight when it is drawn against those "
            "terms. This model has terms made from its predictors, such as products, powers or logs, so against the "
            "predictors themselves it can bend. The model is still linear in its coefficients."
        )
    if not numbers:
        return (
            "Here every predictor is a category or a 0/1 number, so there is no line to draw. “Straight” then means "
            "that each level adds a fixed amount to a score, whatever else is true of the row."
        )
    if len(numbers) == 1:
        held = ", once the other predictors are fixed" if len(results.variables) > 1 else ""
        return (
            f"A score is a plain sum, so along {numbers[0]} such a boundary is a single point{held}. "
            "With two numeric predictors it would be a straight line, never a curve."
        )
    held = ", with the other predictors held fixed," if len(results.variables) > 2 else ""
    return (
        f"A score is a plain sum, so on a plot of {numbers[1]} against {numbers[0]}{held} such a boundary is a "
        "straight line, never a curve. The S-curve only sets how fast the probability changes on either side of it."
    )


def _tree_lesson(results: Results, validation: CrossValidation) -> Text:
    tree, logistic = (formatting.percent(validation.scores[name].accuracy) for name in ("tree", "logistic"))
    start = (
        "A decision tree asks a series of yes/no questions, so its boundary can turn corners. On rows held out from "
        f"the fitting, a small tree classifies {tree} correctly and logistic regression {logistic}. "
    )
    if results.contrast.verdict == "too_little_data":
        return start + "With so few rows for this model, that says little about whether the boundary should bend."
    if not validation.tree_wins:
        start += "Judged by squared error, as in the ranking, the tree "
        if validation.tree_gain.estimate > 0:
            return start + "is not far enough ahead of the two regressions to show that the boundary should bend."
        return start + "does not beat the better regression, so it gives no sign that the boundary should bend."
    start += (
        "The tree’s squared error is clearly lower, so these data hold a pattern that this model’s terms cannot draw."
    )
    if (better := validation.better_term) is None:
        return start
    return (
        (start, " With the term ", code(better.term), " added, logistic regression classifies "),
        f"{formatting.percent(better.accuracy)} correctly. The new term lets the boundary bend, yet the model stays "
        "linear: it has one more term to multiply and add.",
    )
