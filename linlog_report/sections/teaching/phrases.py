"""Names, symbols and table parts that several teaching parts share."""

from collections.abc import Sequence
from datetime import timedelta

from linlog_report.document import Cell, InlineMath, Row, TableColumn, Text
from linlog_report.maths import Accent, Node, Number, Operator, Subscript, Symbol
from linlog_report.names import listing, quoted
from linlog_report.results import Results
from linlog_report.results.data import Outcome, Variable
from linlog_report.results.teaching import Worked
from linlog_report.sections.teaching.arithmetic import datum

X, Y, Z, P, N, W, E = map(Symbol, "xyzpnwe")
X_BAR, Y_BAR, Y_HAT = Accent(X, "bar"), Accent(Y, "bar"), Accent(Y, "hat")
B0, B1 = (Subscript(Symbol("b"), Number(index)) for index in "01")
SIGMA, TWO = Operator("∑"), Number("2")


def inline(*nodes: Node) -> InlineMath:
    return InlineMath(nodes)


def class_names(outcome: Outcome) -> tuple[str, ...]:
    """Each class so that it reads alone: `passed = 1`, `prog = general`, `bwt < 2500`."""
    if outcome.cut:
        return outcome.class_labels
    names = [f"{outcome.label}\u00a0=\u00a0{label}" for label in outcome.class_labels]
    if outcome.kind == "binary" and len(outcome.levels) > 2:
        names[0] = f"{outcome.label}\u00a0≠\u00a0{outcome.class_labels[1]}"
    return tuple(names)


def quoted_classes(outcome: Outcome) -> tuple[str, ...]:
    """For the middle of a sentence, where a bare `passed = pass` is hard to parse."""
    return tuple(map(quoted, class_names(outcome)))


def mass_name(results: Results) -> str | None:
    """What to call the number of times that a row counts; `None` where each counts once."""
    recipe = results.recipe
    return "Weight" if recipe.weights else "Count" if recipe.frequency or recipe.trials else None


def example_phrase(results: Results, worked: Worked) -> str:
    """`row 5, where hours = 2.5 and group = b`."""
    values = [
        f"{one.label}\u00a0=\u00a0{value_text(one, worked.example_values[one.name])}" for one in results.variables
    ]
    return f"row {worked.example.number}" + (f", where {listing(values, 12)}" if len(values) <= 12 else "")


def value_text(variable: Variable, value: float) -> str:
    if variable.levels:
        return variable.level_labels[int(value)]
    if variable.origin is not None:
        return str((variable.origin + timedelta(days=value)).replace(microsecond=0)).removesuffix(" 00:00:00")
    return datum(value, 6).text


def headings(*names: Text | Cell) -> tuple[TableColumn, ...]:
    """A column of text, then columns of numbers."""
    cells = [name if isinstance(name, Cell) else Cell(name) for name in names]
    return tuple(TableColumn(cell, "number" if place else "text") for place, cell in enumerate(cells))


def row_of(cells: Sequence[Text]) -> Row:
    return Row(tuple(map(Cell, cells)))
