"""Columns, levels and expressions as Python or R source code."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from linlog_report.names import exact_text, number_text
from linlog_report.results import Results
from linlog_report.results.data import Expression, Recipe, Variable
from linlog_report.writers.to_csv import inert


@dataclass(frozen=True, slots=True)
class Language:
    template: str
    quote: Callable[[str], str]  # the only way that a user's text enters a script
    column: str
    call: str
    power: str
    negation: str


def _python_string(text: str) -> str:
    written = repr(text)
    return written if '"' in text else f'"{written[1:-1]}"'


def _r_string(text: str) -> str:
    """In ASCII, which reads the same in every locale."""
    escapes = {"\\": r"\\", '"': r"\"", "\0": ""}
    return '"' + "".join(escapes.get(c, c if " " <= c <= "~" else f"\\U{{{ord(c):x}}}") for c in text) + '"'


PYTHON = Language("reproduce.py.txt", _python_string, "data[{}]", "np.{}({})", " ** ", "~")
R = Language("reproduce.R.txt", _r_string, "data[[{}]]", "{}({})", "^", "!")


class Speller:
    """For the file that the script reads: the user's own, or the cleaned rows of --include-data."""

    def __init__(self, results: Results, language: Language) -> None:
        self.language, self.included = language, results.spec.include_data
        self.codes = {} if self.included else results.source.level_codes
        variables = [*results.variables, *(one.by for one in results.questions.interactions)]
        self.variables = {variable.name: variable for variable in variables}
        self.levels = {one.name: one.levels for one in variables if not one.groups}
        self.levels[results.outcome.name] = results.outcome.levels
        for _, (_, name), *levels in parts_of(results.recipe.where, "among"):
            self.levels[name] = (*self.levels.get(name, ()), *levels)
        self.splines = dict(self._r_splines(results.recipe)) if language is R else {}

    def _r_splines(self, recipe: Recipe) -> Iterator[tuple[Expression, str]]:
        """The columns of ns(x, df) as R's own function gives them, which is shorter than their arithmetic."""
        for one in recipe.columns:
            curve = recipe.curves.get(one.term)
            if curve and one.term.startswith(f"ns({curve.variable},"):
                first, *inner, last = map(exact_text, curve.knots)
                knots = f"knots = c({', '.join(inner)}), Boundary.knots = c({first}, {last})"
                place = one.name.removeprefix(one.term)
                yield one.factors[0], f"splines::ns({self.column(curve.variable)}, {knots})[, {place}]"

    def holds_numbers(self, name: str) -> bool:
        """Levels that are numbers are compared as numbers, since a file may spell 2 as 2.0."""
        return name in self.codes or all(map(_is_number, self.levels.get(name, ())))

    def stored(self, text: str) -> str:
        return self.language.quote(inert(text) if self.included else text)

    def column(self, name: str) -> str:
        return self.language.column.format(self.stored(name))

    def level(self, name: str, level: str) -> str:
        if level in self.codes.get(name, ()):
            return exact_text(self.codes[name][level])
        return level if self.holds_numbers(name) and level in self.levels[name] else self.stored(level)

    def setting(self, variable: Variable, code: int) -> str:
        """A value that puts a row at this level."""
        if variable.groups:
            return exact_text(variable.groups[code].median)
        return self.level(variable.name, variable.levels[code])

    def product(self, factors: Sequence[Expression]) -> str:
        return " * ".join(self.value(factor, len(factors) > 1) for factor in factors) or "1"

    def value(self, expression: Expression, enclosed: bool = False) -> str:
        if expression in self.splines:
            return self.splines[expression]
        match expression:
            case ("column", name):
                return self.column(name)
            case ("mean", key, _):
                return self.language.column.format(self.language.quote(f"mean({key[1:]})"))
            case ("call", function, inner):
                return self.language.call.format(function, self.value(inner))
            case ("number", number):
                text, enclosed = exact_text(number), enclosed and number < 0
            case ("level", name, code) if groups := self.variables[name].groups:
                ends = ((">", groups[code].above), ("<=", groups[code].up_to))
                tests = [(sign, ("column", name), ("number", end)) for sign, end in ends if math.isfinite(end)]
                text = self._joined(" & ", tests)
            case ("level", name, code):
                text = f"{self.column(name)} == {self.setting(self.variables[name], code)}"
            case ("among", (_, name), *levels):
                text = " | ".join(f"({self.column(name)} == {self.level(name, level)})" for level in levels)
            case ("negate" | "not" as sign, inner):
                text = f"{self.language.negation if sign == 'not' else '-'}{self.value(inner, True)}"
            case ("+" | "-" as sign, left, right):  # a long sum needs no nest of brackets
                text = f"{self.value(left)} {sign} {self.value(right, right[0] not in '*/^')}"
            case _:
                sign, *parts = expression
                text = self._joined({"^": self.language.power, "and": " & ", "or": " | "}.get(sign, f" {sign} "), parts)
        return f"({text})" if enclosed else text

    def _joined(self, sign: str, parts: Iterable[Expression]) -> str:
        return sign.join(self.value(part, True) for part in parts)


def parts_of(expression: Expression | None, kind: str) -> list[Expression]:
    """The parts of an expression that are of one kind."""
    if expression is None:
        return []
    if expression[0] == kind:
        return [expression]
    return [found for part in expression if isinstance(part, tuple) for found in parts_of(part, kind)]


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text)) and number_text(float(text)) == text
    except ValueError:
        return False
