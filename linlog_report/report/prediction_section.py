"""The predictions that were asked for, and the calculator."""

import math

from linlog_report.formatting import ABSENT, Style, percent, places
from linlog_report.names import capital, listing, sentences
from linlog_report.report.cells import grouped, interval_cell, number_column, row, text_column
from linlog_report.report.document import Block, Cell, ReportTable, Row, Text
from linlog_report.report.phrases import LINEAR, LOGISTIC, confidence, probability_of, style_of, value_text
from linlog_report.report.teaching import calculator_block
from linlog_report.report.validation import validation_blocks
from linlog_report.report.wording import SCORES, wording
from linlog_report.results import Results
from linlog_report.results.models import Band, LinearPredictions, LogisticPredictions, NewRowRange, Predictions

_MOST_SHOWN = 20
_IMPOSSIBLE = "‡"


def prediction(results: Results) -> list[Block]:
    blocks: list[Block] = [] if results.predictions is None else [prediction_table(results, results.predictions)]
    blocks += validation_blocks(results)
    return blocks if results.spec.brief else [*blocks, calculator_block(results)]


def prediction_table(results: Results, predictions: Predictions) -> ReportTable:
    outcome, words, shown = results.outcome, wording(results), range(min(len(predictions), _MOST_SHOWN))
    columns, about = [number_column(LINEAR), number_column(LOGISTIC)], words.subject
    if predictions.linear.individual:
        columns = [
            number_column(LINEAR, words.subject.split()[0], words.title),
            number_column(LINEAR, "range for one row", words.title),
            *grouped([capital(probability_of(results))], (LINEAR, LOGISTIC)),
        ]
        about = words.title
    if outcome.two_classes:
        columns.append(text_column("Class"))
        rows = tuple(_one_row(results, predictions, position) for position in shown)
        classifying = words.classifying.replace("its probability", "its logistic probability")
    else:
        rows = tuple(one for position in shown for one in _row_for_each_class(results, predictions, position))
        classifying = ""
    is_marked = any(_IMPOSSIBLE in str(cell.text) for one in rows for cell in one.cells[1:])
    return ReportTable(
        name="predictions",
        title=f"Predictions of {about},",
        caption=f"with {confidence(results)} intervals"
        + (f": the first {len(shown)} of {len(predictions):,}." if len(predictions) > len(shown) else "."),
        columns=(text_column("For"), *columns),
        rows=rows,
        note=sentences(
            classifying,
            _range_note(results.new_row_range) if results.new_row_range else "",
            "A typical value is a geometric mean." if words.leading.scale.log_base else "",
            f"{_IMPOSSIBLE} Impossible: a straight line has no floor or ceiling." if is_marked else "",
            _assumed(results, predictions, shown),
        ),
    )


def _range_note(spread: NewRowRange) -> str:
    width = "is wider where the residuals are larger" if spread.follows_spread else "assumes an equal spread"
    shape = "follows the residuals’ own shape" if spread.follows_shape else "assumes normal residuals"
    return f"The range for one row {width}, and {shape}."


def _described(results: Results, predictions: Predictions, position: int) -> str:
    given = [
        f"{one.label} = {value_text(one, predictions.values[one.name][position])}"
        for one in results.variables
        if not predictions.assumed[one.name][position]
    ]
    return ", ".join(given) or "Typical values"


def _assumed(results: Results, predictions: Predictions, shown: range) -> str:
    typical = [
        f"{one.label} = {value_text(one, one.typical, max(3, places(one.sd) - places(one.mean, 1) + 1))}"
        for one in results.variables
        if predictions.assumed[one.name][: len(shown)].any()
    ]
    return f"Where not given, a predictor takes its mean or commonest level: {listing(typical, 50)}." if typical else ""


def _values(band: Band, output: int, position: int) -> list[float]:
    return [float(values[output, position]) for values in (band.estimate, band.low, band.high)]


def _percent(share: float, style: Style) -> str:
    text = percent(share, 1 if style.digits is None else style.digits)
    return text + _IMPOSSIBLE if share < -1e-9 or share > 1 + 1e-9 else text


def _probability(band: Band | None, output: int, position: int, style: Style) -> Cell:
    if band is None:
        return Cell(ABSENT)
    estimate, low, high = _values(band, output, position)
    if 0 <= low <= high <= 1:  # exactly 0 or 1 is only rounding
        estimate, low, high = (min(max(value, 1e-9), 1 - 1e-9) for value in (estimate, low, high))
    limits = (_percent(limit, style).removesuffix(_IMPOSSIBLE) for limit in (low, high))
    return Cell(_percent(estimate, style), style.interval(*limits))


def _amount(results: Results, band: Band | None, position: int) -> Cell:
    """In the outcome's own units, with any logarithm undone."""
    if band is None:
        return Cell(ABSENT)
    style, words = style_of(results), wording(results)
    estimate, low, high = map(words.leading.scale.average, _values(band, 0, position))
    decimals = places((high - low) / 4) if math.isfinite(high - low) else places(estimate, 5)
    cell = interval_cell(estimate, low, high, decimals if style.digits is None else style.digits, style)
    lowest, highest = words.bounds
    is_impossible = estimate < lowest - 1e-9 or estimate > highest + 1e-9
    return Cell(f"{cell.text}{_IMPOSSIBLE}", cell.aside) if is_impossible else cell


def _class(results: Results, side: LinearPredictions | LogisticPredictions | None, position: int) -> str:
    return results.outcome.class_labels[side.classes[position]] if side and side.classes[position] >= 0 else ABSENT


def _one_row(results: Results, predictions: Predictions, position: int) -> Row:
    style, linear, logistic = style_of(results), predictions.linear, predictions.logistic
    cells: list[Cell | Text] = [_probability(linear.mean, 0, position, style)]
    if linear.individual and linear.chance is not None:
        spread = str(_amount(results, linear.individual, position).aside).strip("()") or ABSENT
        cells = [_amount(results, linear.mean, position), spread, _percent(linear.chance[position], style)]
    cells += [
        _probability(logistic.mean if logistic else None, 0, position, style),
        _class(results, logistic, position),
    ]
    return row(_described(results, predictions, position), *cells)


def _row_for_each_class(results: Results, predictions: Predictions, position: int) -> list[Row]:
    style, sides = style_of(results), (predictions.linear, predictions.logistic)
    means = [side.mean if side else None for side in sides]
    bands = [means[0], predictions.logistic.probabilities if predictions.logistic else None]
    rows = [row(_described(results, predictions, position))]
    if wording(results).shared is SCORES:
        rows.append(row("Average score", *(_amount(results, band, position) for band in means), indent=True))
        bands[0] = None
    rows += [
        row(f"Probability of {label}", *(_probability(band, code, position, style) for band in bands), indent=True)
        for code, label in enumerate(results.outcome.class_labels)
    ]
    return [*rows, row("Predicted class", *(_class(results, side, position) for side in sides), indent=True)]
