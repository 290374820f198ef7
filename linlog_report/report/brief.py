"""What the three pages of `--brief` have room for."""

import math
from collections import Counter

from linlog_report.report.phrases import has_many_levels
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.compared import Effect

_TABLE_ROWS = 56  # beside the Summary and Methods
_FOR_COEFFICIENTS = 6  # that table's headings, foot and note
_FOR_THE_QUESTION = 28  # the tables of an exposure


def _table_rows(results: Results) -> dict[str, int]:
    """For each predictor, clearest first: its rows in the data table and the table of effects."""
    leading, exposure = wording(results).leading, results.questions.exposure

    def clarity(effect: Effect) -> float:
        estimate = leading.of(effect)
        return abs(estimate.statistic) if estimate and estimate.std_error > 0 else 0

    effects, rows = Counter(one.variable.name for one in results.contrast.effects), {}
    for effect in sorted(results.contrast.effects, key=clarity, reverse=True):
        variable = effect.variable
        is_one_row = has_many_levels(variable) or len(variable.levels) <= 2
        described = 1 if is_one_row else 1 + len(variable.levels)
        estimated = 1 if has_many_levels(variable) else max(effects[variable.name], described)
        rows[variable.name] = described if exposure else described + estimated
    return rows


def _spare_rows(results: Results) -> float:
    return _TABLE_ROWS - sum(_table_rows(results).values()) if results.spec.brief else math.inf


def _varying_rows(results: Results) -> int:
    """Of the tables of effects by group and along a curve. Each few rows have a heading."""
    questions = results.questions
    sizes = [len(one.subgroups) for one in (*questions.interactions, *questions.mirrored)]
    sizes += [sum(map(len, one.effects)) for one in questions.bends]
    return sum(sizes) * 3 // 2 + (_FOR_COEFFICIENTS if sizes else 0)


def has_room_for_varying_effects(results: Results) -> bool:
    """An exposure's are what was asked for."""
    return bool(results.questions.exposure) or _varying_rows(results) <= max(_spare_rows(results), 0)


def has_room_for_coefficients(results: Results) -> bool:
    long = {one.name for one in results.variables if has_many_levels(one)}
    coefficients = sum(column.term not in long for column in results.recipe.columns) * len(results.outcome.outputs)
    return coefficients + _FOR_COEFFICIENTS + _varying_rows(results) <= _spare_rows(results)


def left_out(results: Results) -> list[str]:
    """The least clear predictors, where the tables cannot hold them all."""
    exposure, names = results.questions.exposure, []
    room = _TABLE_ROWS - (_FOR_THE_QUESTION if exposure else 0)
    for position, (name, rows) in enumerate(_table_rows(results).items() if results.spec.brief else ()):
        room -= rows
        if room < 0 and position and not (exposure and name == exposure.variable.name):
            names.append(name)
    return names


def left_out_note(results: Results) -> str:
    count = len(left_out(results))
    if not count:
        return ""
    predictors = "predictor" if count == 1 else f"{count} predictors"
    return f"For space, this table omits the model’s least clear {predictors}."
