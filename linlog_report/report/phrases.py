"""The words for this analysis's rows, predictors and effects, so that every section uses the same ones."""

import math
import re
from collections.abc import Iterable
from datetime import timedelta

from linlog_report import formatting
from linlog_report.formatting import Style, class_name, compact, fixed, places, step_text
from linlog_report.names import at_level, folded, listing, moment_text, plural, quoted, unique
from linlog_report.report.document import Styled
from linlog_report.results import Results
from linlog_report.results.compared import Effect
from linlog_report.results.conventions import MOST_LEVELS
from linlog_report.results.data import LOG_BASES, Variable
from linlog_report.results.models import Estimate, Key, Model, Side, TermTest

LINEAR, LOGISTIC = Styled("Linear", "linear"), Styled("Logistic", "logistic")
MODEL_NAMES = {"linear": LINEAR, "logistic": LOGISTIC}

_DAYS_TOLD_BY_THE_CLOCK = 7
_ERRORS = {"classical": "classical", "cluster": "cluster-robust", "survey": "design-based (survey)"}
_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SIGNS = {"==": "=", "!=": "≠", ">=": "≥", "<=": "≤", "&": "and", "|": "or"}
_IN_CONDITION = re.compile(r"""(['"`])(.*?)\1|\s*([=!<>]=|[&|])[&|]?\s*""")
_YES, _NO = ("1", "yes", "true"), ("0", "no", "false")
_SINGULARS = {"inches": "inch"} | {
    f"{unit}s": unit
    for unit in ("year", "month", "week", "day", "hour", "minute", "second", "point", "dollar", "euro", "mile", "unit")
}
_UNITS = "|".join([*_SINGULARS, r"[km]?g|lb|oz|[kcm]?m|mmHg|°[CF]|[a-zµ]{1,4}/[A-Za-z²]{1,2}"])
_LABEL_WITH_UNIT = re.compile(rf"(.+?)(?:, (?:in )?({_UNITS})| \(({_UNITS})\))")

_UNIT_WITHIN = re.compile(rf", (?:in )?(?:{_UNITS})(?=, | [×(]|$)| \((?:{_UNITS})\)")


def style_of(results: Results) -> Style:
    return Style(results.spec.style, results.spec.digits)


def confidence(results: Results) -> str:
    """`95%`."""
    return formatting.level(results.spec.confidence)


def fitted_models(results: Results) -> dict[Side, Model]:
    """The linear model, and the logistic one where it could be estimated."""
    return {"linear": results.linear, "logistic": results.logistic} if results.logistic else {"linear": results.linear}


def is_clear(results: Results, test: TermTest | None) -> bool:
    return test is not None and test.p_value < 1 - results.spec.confidence


def term_test(model: Model | None, term: str) -> TermTest | None:
    return next((test for test in model.term_tests if test.term == term), None) if model else None


def straightness(results: Results, variable: Variable) -> tuple[TermTest | None, TermTest | None]:
    """The linear and the logistic test of a number's curve against its line."""
    shapes = (one for one in results.questions.shapes if one.variable.name == variable.name)
    return next(((one.linear, one.logistic) for one in shapes), (None, None))


def units(results: Results) -> str:
    """What was counted: rows, or the cases that counted rows stand for."""
    return f"{results.spec.unit}s"


def how_many(results: Results, count: float) -> str:
    return plural(count, results.spec.unit)


def condition_text(results: Results) -> str:
    """The condition of --where as a paper has it: `age ≥ 40 and sex = f`."""

    def in_words(found: re.Match[str]) -> str:
        return found[2] if found[1] else f" {_SIGNS[found[3]]} "

    return _IN_CONDITION.sub(in_words, results.spec.where or "")


def is_compared_within(results: Results, variable: Variable) -> bool:
    return results.within is not None and variable.name not in results.within.between


def crude_name(results: Results, exposure: Variable) -> str:
    """In a panel, the exposure alone is already compared within groups."""
    return "Within groups only" if is_compared_within(results, exposure) else "Crude"


def event_name(results: Results) -> str:
    """`passed = yes`, or `“Passed the exam”`."""
    return quoted(results.outcome.label) if names_event(results) else class_name(results.outcome, 1)


def is_labelled(results: Results, column: str) -> bool:
    """Whether the column has words for readers, even if they are only its name."""
    given = any(entry.startswith(f"{column}=") for entry in results.spec.label)
    return given or results.data.labels.get(column, column) != column


def names_event(results: Results) -> bool:
    """Whether the outcome's label is itself the event, as `Passed the exam` is."""
    outcome = results.outcome
    return bool(results.recipe.trials) or (
        is_labelled(results, outcome.name) and folded(outcome.class_labels[1]) in _YES
    )


def probability_of(results: Results) -> str:
    """`probability that passed = yes`, or `probability of “Passed the exam”`."""
    if names_event(results):
        return f"probability of {quoted(results.outcome.label)}"
    return f"probability that {class_name(results.outcome, 1)}"


def row_numbering(results: Results) -> str:
    """Without this, a reader meets row 51 in a table of 50 rows."""
    header = results.source.header_row
    return f"Rows are numbered as in a spreadsheet, where the headings are row {header}." if header else ""


def predictors_used(results: Results) -> list[Variable]:
    """Without those that were left out as copies of others."""
    return unique(effect.variable for effect in results.contrast.effects)


def adjusted_for(results: Results, is_within: bool, named: int = 1) -> str:
    """`, adjusted for five other predictors`, in a sentence that has `named` some."""
    others = len(predictors_used(results)) - named
    within = f", within groups of {results.recipe.within}" if is_within else ""
    if others < 1:
        return within
    number = _NUMBER_WORDS[others] if others < len(_NUMBER_WORDS) else f"{others:,}"
    start = f"{within} and" if within else ","
    return f"{start} adjusted for {number} other {'predictor' if others == 1 else 'predictors'}"


def is_yes_or_no(variable: Variable) -> bool:
    labels = [folded(label) for label in variable.level_labels]
    return len(labels) == 2 and labels[0] in _NO and labels[1] in _YES


def has_many_levels(variable: Variable) -> bool:
    return len(variable.levels) > MOST_LEVELS


def straight(results: Results) -> bool:
    """Whether each numeric predictor enters only as itself, so that the linear model is a line or a plane."""
    factors = [column.factors for column in results.recipe.columns[1:]]
    return all(len(parts) == 1 and parts[0][0] in ("column", "level") for parts in factors)


def errors_name(results: Results, model: Model) -> str:
    if results.recipe.weights:
        return _ERRORS["survey"]
    if model.errors == "cr2":
        return "cluster-robust (CR2)" if results.data.clusters else "robust (HC2)"
    return _ERRORS.get(model.errors, f"robust ({model.errors.upper()})")


def value_text(variable: Variable, value: float, digits: int = 6) -> str:
    if variable.levels and value in range(len(variable.levels)):
        return variable.level_labels[int(value)]
    if variable.kind == "category" or value != value:
        return formatting.ABSENT
    if variable.origin:
        try:
            moment = variable.origin + timedelta(seconds=round(86_400 * value))
        except OverflowError:
            return formatting.ABSENT
        within_days = variable.maximum - variable.minimum < _DAYS_TOLD_BY_THE_CLOCK
        return moment_text(moment) if within_days else moment.date().isoformat()
    return compact(value, digits)


def subgroup_value(variable: Variable, value: float) -> str:
    """A mean, or one SD from it: all three have the same decimals."""
    return value_text(variable, value) if variable.origin else fixed(value, max(places(variable.sd), 0))


def name_and_unit(label: str) -> tuple[str, str]:
    """`Age, years` and `Age (years)` are `Age` and `years`. Most labels have no unit."""
    found = _LABEL_WITH_UNIT.fullmatch(label)
    return (found[1], found[2] or found[3]) if found else (label, "")


def without_unit(label: str) -> str:
    return name_and_unit(label)[0]


def names_listed(labels: Iterable[str], most: int = 8) -> str:
    """Without their units; and with semicolons, where a label has a comma of its own."""
    names = [_UNIT_WITHIN.sub("", label) for label in labels]
    return "; ".join(names) if len(names) <= most and any(", " in name for name in names) else listing(names, most)


def singular(unit: str) -> str:
    """`inch`, `percentage point`. A symbol such as `m/s` has no plural to lose."""
    return " ".join(_SINGULARS.get(word, word) for word in unit.split(" "))


def _step_with_unit(variable: Variable) -> str:
    """`10 years`, `1 unit`."""
    unit = "days" if variable.origin else name_and_unit(variable.label)[1] or "units"
    return f"{compact(variable.step)} {singular(unit) if variable.step == 1 else unit}"


def extra(variable: Variable) -> str:
    """The step that a number's effect is for: `extra 10 years`, `extra unit`, `doubling`."""
    if variable.factor:
        return step_text(variable) if variable.factor == 2 else f"extra {step_text(variable)}"
    return f"extra {_step_with_unit(variable).removeprefix('1 ')}"


def group_name(results: Results, variable: Variable, code: int) -> str:
    """`smoker = yes`; or just `Smokers`, where the user has given every level a label that can stand alone."""
    labels = variable.level_labels
    is_named = any(entry.startswith(f"{variable.name}[") for entry in results.spec.label)
    if is_named and not set(map(folded, labels)) & {*_YES, *_NO, *variable.levels}:
        return labels[code]
    return at_level(variable.label, labels[code])


def comparing(results: Results, effect: Effect) -> str:
    """`with each extra 10 units`, or `for smoker = yes against smoker = no`."""
    if effect.category is None:
        return f"with each {extra(effect.variable)}"
    level, reference = (group_name(results, effect.variable, code) for code in (effect.category, 0))
    return f"for {level} against {reference}"


def row_label(variable: Variable) -> str:
    """A number or a flag, with the change that its effect is for."""
    if variable.kind == "number":
        name, unit = name_and_unit(variable.label)
        if unit and not variable.factor:
            return f"{name}, +{_step_with_unit(variable)}"
        return f"{variable.label}, {'doubled' if variable.factor == 2 else '+' + step_text(variable)}"
    if variable.level_labels == variable.levels:
        return variable.label
    return f"{variable.label}: {variable.level_labels[1]} vs {variable.level_labels[0]}"


def effect_label(effect: Effect) -> str:
    variable = effect.variable
    return f"{effect.label} vs {variable.level_labels[0]}" if variable.kind == "category" else row_label(variable)


def carrier(results: Results, effect: Effect) -> tuple[str, float] | None:
    """The one design column that carries the effect, and how far it moves with a unit or with the variable's factor."""
    variable = effect.variable
    if effect.alone:
        return effect.term, 1
    for column in results.recipe.columns if variable.factor and not effect.further_terms else ():
        match column.factors:
            case (("call", function, ("column", name)),) if name == variable.name:
                return column.name, math.log(variable.factor or 1, LOG_BASES[function])
    return None


def by_key(estimates: Iterable[Estimate]) -> dict[Key, Estimate]:
    return {one.key: one for one in estimates}


def carried(results: Results, effects: Iterable[Effect], coefficients: Iterable[Estimate]) -> dict[Key, Estimate]:
    """The coefficient of each effect that has just one, by the effect's term and level."""
    rows, found = by_key(coefficients), {}
    for effect in effects:
        if (column := carrier(results, effect)) and (row := rows.get((column[0], effect.level))):
            found[effect.key] = as_shown(results, row).times(column[1])
    return found


def log_odds_ratios(results: Results, effects: Iterable[Effect]) -> dict[Key, Estimate]:
    return carried(results, effects, results.logistic.coefficients if results.logistic else ())


def as_shown(results: Results, coefficient: Estimate) -> Estimate:
    return coefficient.without_error() if coefficient.term in results.recipe.unmeasured else coefficient
