"""Odds, log-odds and an odds ratio, for the row that was followed."""

from linlog_report.names import at_level
from linlog_report.report.document import Block, Heading, Paragraph
from linlog_report.report.maths import Brackets, Words
from linlog_report.report.phrases import carrier
from linlog_report.report.teaching.arithmetic import equation, given
from linlog_report.report.teaching.lessons import lesson
from linlog_report.report.teaching.links import Odds
from linlog_report.report.teaching.notation import say
from linlog_report.report.teaching.rounded import Rounded
from linlog_report.results import Results
from linlog_report.results.compared import Effect
from linlog_report.results.teaching import Worked

_ODDS = Words("odds")


def odds_blocks(results: Results, worked: Worked, row: Odds, fitted: Rounded) -> list[Block]:
    meaning, event, top, bottom = lesson(results).about_odds, row.event, row.top, row.bottom
    if top.value <= 0 or bottom.value <= 0:
        return [Heading("Odds and log-odds"), Paragraph(f"{meaning} The score is their logarithm.")]
    odds = (top / bottom).to_digits(4)
    return [
        Heading("Odds and log-odds"),
        Paragraph(f"{meaning} For row {worked.example.number}, the odds of {event} and their natural logarithm are"),
        equation(_ODDS, top / bottom, odds),
        equation((Words("ln"), Brackets(_ODDS)), odds.ln(), odds.ln().to_places(3)),
        Paragraph(
            f"Apart from rounding, this is {row.source}, {row.log_odds.text}. So the model’s equation gives log-odds. "
            "A probability stays between 0 and 1, and odds stay above 0, but log-odds can be any number, just as "
            "a sum of terms can."
        ),
        *_odds_ratio(results, worked, fitted, lesson(results).odds_ratio_of or event),
    ]


def _odds_ratio(results: Results, worked: Worked, fitted: Rounded, event: str) -> list[Block]:
    rule = say("Adding to the log-odds multiplies the odds, by {e} raised to the amount added. ").text
    alone = [effect for effect in results.contrast.effects if carrier(results, effect)]
    # The predictor whose slope was worked out, if it has one odds ratio.
    same = results.recipe.columns[worked.sums.column].name
    effect = min(alone, key=lambda one: one.term != same, default=None)
    if effect is None or (carried := carrier(results, effect)) is None:
        reason = "Here the formula bends or combines every predictor, so none has one odds ratio that holds everywhere."
        return [Paragraph((rule, reason))]
    position = [column.name for column in results.recipe.columns].index(carried[0])
    added = fitted.coefficients[position]
    if effect.variable.step != 1:
        added = added * given(effect.variable.step)
    moved = ""
    if effect.variable.factor:
        added = added * given(carried[1], 5)
        moved = f" That adds {given(carried[1], 5).text} to {results.recipe.columns[position].label}."
    ratio = added.exp().to_digits(4)
    fixed = ", with the other predictors held fixed" if len(results.variables) > 1 else ""
    return [
        Paragraph((rule, f"{_comparison(effect)}{fixed}.{moved} The ratio of their odds is")),
        equation(Words("odds ratio"), added.exp(), ratio),
        Paragraph(
            f"In the model, the odds of {event} are {ratio.text} times as high for the first as for the second. "
            "This is a ratio of odds, not of probabilities."
        ),
    ]


def _comparison(effect: Effect) -> str:
    variable = effect.variable
    if effect.category is not None:
        level, reference = (at_level(variable.label, variable.level_labels[code]) for code in (effect.category, 0))
        return f"Compare a row that has {level} with one that has {reference}"
    if variable.factor:
        return (
            f"Compare two rows, the first with {given(variable.factor).text} times the {variable.label} of the second"
        )
    step = given(variable.step).text
    if variable.origin is not None:
        return f"Compare two rows, the first {step} {'day' if step == '1' else 'days'} later in {variable.label}"
    return f"Compare two rows, the first higher in {variable.label} by {step}"
