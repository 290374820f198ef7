"""How well the models predict a second table, and what they would do at each threshold."""

import math
from collections.abc import Mapping
from dataclasses import astuple

from linlog_report.formatting import ABSENT, count, fixed, level, percent, places, significant
from linlog_report.names import at_level, listing, plural, sentences, unique
from linlog_report.report.cells import grouped, headings, number_column, row, text_column
from linlog_report.report.charts import new_rows
from linlog_report.report.document import Block, Cell, Figure, Paragraph, ReportTable, Row
from linlog_report.report.phrases import MODEL_NAMES, confidence, event_name, how_many, style_of, units
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.compared import Interval
from linlog_report.results.models import Side
from linlog_report.results.validated import Decisions, Measures, TwoTables, Validation

_AT_THRESHOLD = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "positive_predictive_value": "Positive predictive value",
    "negative_predictive_value": "Negative predictive value",
}
_CALIBRATION = {"calibration_intercept": "Calibration intercept (0)", "calibration_slope": "Calibration slope (1)"}
_OF_EVENTS = {
    "auc": "AUC (1)",
    "brier": "Brier score (0)",
    "observed_over_expected": "Observed ÷ expected (1)",
    **_CALIBRATION,
    **_AT_THRESHOLD,
}
_OF_NUMBER = {
    "rmse": "Root mean squared error (0)",
    "r_squared": "R² (1)",
    "calibration_intercept": "Observed − predicted (0)",
    "calibration_slope": "Slope of observed on predicted (1)",
}
_NOTABLE_SHIFT, _MOST_COMPARED = 0.25, 25  # in standard deviations; rows of the table
_NOTABLE_MISS = 0.1  # of a calibration slope or of observed over expected, from 1
_SETTLED = 1.5  # the same two are settled if their intervals lie within this factor of 1


def validation_lead(results: Results) -> str:
    """The Summary's first paragraph."""
    validation = results.validation
    if validation is None:
        return ""
    unit = results.spec.unit if validation.repeated else f"new {results.spec.unit}"
    where = f"On {plural(validation.n, unit)} from {_source(validation)}"
    if "rmse" in validation.measures["linear"]:
        return _lead_for_number(results, validation, where)
    if validation.decision_curve:
        return _lead_for_events(results, validation, where)
    *others, (side, found) = validation.measures.items()
    text = f"{where}, the {side} model classifies {_in_prose(results, 'accuracy', found['accuracy'])} correctly"
    text += "".join(f", and the {name} model {_estimate(results, 'accuracy', other)}" for name, other in others)
    if validation.weighted:
        return f"{text}."
    return f"{text}. The commonest class holds {percent(max(validation.class_counts) / validation.n)} of them."


def validation_figure(results: Results) -> Figure | None:
    """The main one."""
    validation = results.validation
    if validation is None:
        return None
    return new_rows.in_units(results, validation) or new_rows.on_shared_scale(results, validation)


def validation_blocks(results: Results) -> list[Block]:
    validation = results.validation
    if validation is None:
        return []
    blocks: list[Block] = [Paragraph(_account(results, validation)), _scores(results, validation)]
    if results.spec.cut:
        blocks.append(new_rows.on_shared_scale(results, validation))
    if validation.decision_curve and validation.thresholds and not wording(results).has_default_cut:
        text = sentences(new_rows.useful_range(validation.decision_curve), _impossible(results, validation))
        blocks += [Paragraph(text), _thresholds(results, validation.thresholds)]
    return [*blocks, _two_tables(results, validation)]


def validation_methods(results: Results) -> str:
    validation = results.validation
    if validation is None:
        return ""
    by = "accuracy, squared error and calibration curves"
    if "rmse" in validation.measures["linear"]:
        by = "root mean squared error, R² and calibration"
    elif validation.decision_curve:
        by = "AUC, Brier score, calibration and net benefit"
    lost = validation.rows_read - validation.rows_used
    return sentences(
        f"Without refitting, the models were scored on a second table of {how_many(results, validation.n)}, by {by}.",
        f"This left out {plural(lost, 'row')} of it that could not be scored." if lost else "",
    )


def classifying_table(results: Results) -> ReportTable | None:
    """Cross-validated calibration and predictive values, for two classes."""
    held_out = results.held_out_measures
    if "sensitivity" not in held_out.get("linear", {}):
        return None
    names = {name: _OF_EVENTS[name] for name in ("observed_over_expected", *_CALIBRATION, *_AT_THRESHOLD)}
    return ReportTable(
        name="held-out-classifying",
        title=f"Calibration and predictive values on held-out {units(results)},",
        caption=f"for {event_name(results)}.",
        columns=headings("Measure (ideal)", *(MODEL_NAMES[side] for side in held_out)),
        rows=tuple(
            row(label, *(_estimate(results, name, _for_events(side, held_out[side])) for side in held_out))
            for name, label in names.items()
        ),
        note=_events_note(results),
    )


def _source(validation: Validation) -> str:
    return "the second table" if validation.name == "DataFrame" else validation.name


def _lead_for_number(results: Results, validation: Validation, where: str) -> str:
    found, fitted = validation.measures["linear"], validation.fitted["linear"]
    error, before = _in_prose(results, "rmse", found["rmse"]), _text(results, "rmse", fitted["rmse"].estimate)
    text = (
        f"{where}, the linear model predicts {results.outcome.label} with a root mean squared error of {error}, "
        f"against {before} on the fitted {units(results)}."
    )
    if not math.isnan(found["r_squared"].estimate):
        text += f" On the second table, R² is {_estimate(results, 'r_squared', found)}."
    bias = found["calibration_intercept"]
    if bias.low * bias.high > 0 and abs(bias.estimate) > _NOTABLE_MISS * found["rmse"].estimate:
        size = _text(results, "rmse", abs(bias.estimate))
        text += f" On average its predictions are {size} too {'low' if bias.estimate > 0 else 'high'}."
    return sentences(text, _slope_fault(results, found["calibration_slope"]))


def _lead_for_events(results: Results, validation: Validation, where: str) -> str:
    found, linear = validation.measures["logistic"], validation.measures["linear"]
    ratio, slope = found["observed_over_expected"], found["calibration_slope"]
    text = (
        f"{where}, the logistic model predicts {event_name(results)} with an AUC of "
        f"{_in_prose(results, 'auc', found['auc'])}, where 0.5 is guessing and 1 is perfect. It had "
        f"{_estimate(results, 'auc', validation.fitted['logistic'])} on the fitted {units(results)}, and the linear "
        f"model gets {_estimate(results, 'auc', linear)} on the new ones."
    )
    faults = [_slope_fault(results, slope)]
    if _misses_one(ratio):
        way = "low" if ratio.estimate > 1 else "high"
        size = _in_prose(results, "observed_over_expected", ratio)
        faults.insert(0, f"Its risks are too {way}: there were {size} times the expected events.")
    if any(faults) or math.isnan(slope.estimate):
        return sentences(text, *faults)
    is_settled = all(1 / _SETTLED < limit < _SETTLED for one in (slope, ratio) for limit in (one.low, one.high))
    verdict = "Its risks are close to the observed ones" if is_settled else "Whether its risks are right is not settled"
    return (
        f"{text} {verdict}: the calibration slope is "
        f"{_in_prose(results, 'calibration_slope', slope)}, and there were "
        f"{_estimate(results, 'observed_over_expected', found)} times the expected events."
    )


def _misses_one(measure: Interval) -> bool:
    return (measure.low > 1 or measure.high < 1) and abs(measure.estimate - 1) >= _NOTABLE_MISS


def _slope_fault(results: Results, slope: Interval) -> str:
    if not _misses_one(slope):
        return ""
    fault = "too cautious" if slope.estimate > 1 else "too extreme"
    if slope.high < 0:
        fault = "in the wrong order"
    return f"Its predictions are {fault}: the calibration slope is {_in_prose(results, 'calibration_slope', slope)}."


def _account(results: Results, validation: Validation) -> str:
    used = f"all {count(validation.rows_read)}"
    if validation.rows_used < validation.rows_read:
        used = f"{count(validation.rows_used)} of the {count(validation.rows_read)}"
    text = f"Both models were applied, as fitted, to {used} rows of {_source(validation)}"
    if validation.n != validation.rows_used:
        text += f", which stand for {how_many(results, validation.n)}"
    if "auc" in validation.measures["linear"] and "logistic" in wording(results).sides:
        text += f"; {count(validation.class_counts[1])} have {event_name(results)}"
    return f"{text}. Models tend to score better on the {units(results)} that they were fitted to than on others."


def _impossible(results: Results, validation: Validation) -> str:
    if not validation.impossible:
        return ""
    text = f"The linear model gives {how_many(results, validation.impossible)} a risk below 0% or above 100%."
    if not validation.ruled_out:
        return text
    return f"{text} Of those below 0%, {count(validation.ruled_out)} had the event, which no threshold would catch."


def _for_events(side: Side, measures: Measures) -> Measures:
    """Without the linear calibration, which is that of a numeric outcome itself."""
    return {name: value for name, value in measures.items() if side == "logistic" or name not in _CALIBRATION}


def _scores(results: Results, validation: Validation) -> ReportTable:
    words, sides, measured = wording(results), list(validation.measures), validation.measures["linear"]
    sources = {
        "Fitted": validation.fitted,
        "Held\u00a0out": results.held_out_measures,
        "Validation": validation.measures,
    }
    sources = {heading: source for heading, source in sources.items() if source}

    def rows(names: Mapping[str, str], of_number: bool = False) -> list[Row]:
        def cell(name: str, side: Side, source: Mapping[Side, Measures]) -> Cell:
            measures = source[side] if of_number else _for_events(side, source[side])
            if name not in measures or (of_number and side == "logistic"):
                return Cell(ABSENT)
            estimate, low, high = (_text(results, name, value, of_number) for value in astuple(measures[name]))
            return Cell(estimate, style_of(results).interval(low, high) if source is validation.measures else "")

        return [
            row(label, *(cell(name, side, source) for side in sides for source in sources.values()))
            for name, label in names.items()
        ]

    if "rmse" in measured:
        of_cut = {name: _OF_EVENTS[name] for name in ("auc", "brier")} if words.has_default_cut else _OF_EVENTS
        body = [row(results.outcome.label), *rows(_OF_NUMBER, of_number=True), row(event_name(results)), *rows(of_cut)]
        body = [Row(one.cells, indent=len(one.cells) > 1) for one in body]
    elif "auc" in measured:
        body = rows(_OF_EVENTS)
    else:
        body = rows({"accuracy": "Classified correctly", "brier": f"{words.validation_error} (0)"})
    design = {"weights": validation.weighted, "clusters": validation.clusters}
    allowed = listing(name for name, applies in design.items() if applies)
    return ReportTable(
        name="validation",
        title=f"Accuracy on the fitted, held-out and validation {units(results)},",
        caption=f"with {confidence(results)} intervals{f' that allow for the {allowed}' if allowed else ''}.",
        columns=(text_column("Measure (ideal)"), *grouped((MODEL_NAMES[side] for side in sides), sources)),
        rows=tuple(body),
        note=_events_note(results) if "auc" in measured and not words.has_default_cut else "",
    )


def _events_note(results: Results) -> str:
    return (
        f"An event is predicted where its probability is at least {level(results.spec.threshold)}. The calibration "
        "intercept and slope are on the log-odds scale, which a linear model lacks; a slope under 1 means predictions "
        "that are too extreme. Linear predictions are clipped to 0–100%, except for the AUC."
    )


def _text(results: Results, name: str, value: float, in_units: bool = False) -> str:
    style, digits = style_of(results), results.spec.digits
    if name in _AT_THRESHOLD or name == "accuracy":
        return percent(value)
    if name == "rmse" or (in_units and name == "calibration_intercept"):
        assert results.validation is not None
        scale = results.validation.measures["linear"]["rmse"].estimate
        return fixed(value, max(places(scale, 3), 0) if digits is None else digits)
    if name == "brier":
        return significant(value) if digits is None else fixed(value, digits)
    decimals = 2 if digits is None else digits
    value = round(value, 9)
    if name in ("auc", "r_squared"):
        return style.bounded(value, decimals + 1 if 0.995 <= value < 1 else decimals)
    return fixed(value, decimals)


def _estimate(results: Results, name: str, measures: Measures) -> str:
    return _text(results, name, measures[name].estimate) if name in measures else ABSENT


def _in_prose(results: Results, name: str, value: Interval) -> str:
    """`0.87 (95% CI 0.83 to 0.91)`."""
    estimate, low, high = (_text(results, name, one) for one in astuple(value))
    return estimate if ABSENT in (low, high) else f"{estimate} ({confidence(results)} CI {low} to {high})"


def _thresholds(results: Results, decisions: Decisions) -> ReportTable:
    decimals = max(places(100 * float(decisions.everyone.max())), 1)

    def cells(side: Side, place: int) -> list[str]:
        shares = (decisions.sensitivity, decisions.specificity, decisions.positive_predictive_value)
        benefit = round(100 * decisions.net_benefit[side][place], 9)
        return [*(percent(round(share[side][place], 12)) for share in shares), fixed(benefit, decimals)]

    sides = list(decisions.net_benefit)
    return ReportTable(
        name="thresholds",
        title="What each threshold would do",
        caption="in the validation table.",
        columns=(
            text_column("Threshold"),
            *grouped((MODEL_NAMES[side] for side in sides), ("Sens.", "Spec.", "PPV", "Net benefit")),
            number_column("Net benefit", group="Act on all"),
        ),
        rows=tuple(
            row(
                level(threshold),
                *(cell for side in sides for cell in cells(side, place)),
                fixed(round(100 * decisions.everyone[place], 9), decimals),
            )
            for place, threshold in enumerate(decisions.thresholds)
        ),
        note="Sens.: sensitivity. Spec.: specificity. PPV: positive predictive value. Net benefit is the events caught "
        f"per 100 {units(results)}, less the false alarms times the threshold’s odds; acting on no one scores 0. "
        "Choose a threshold from the costs of the two mistakes, not from these results.",
    )


def _two_tables(results: Results, validation: Validation) -> ReportTable:
    def name(one: TwoTables) -> str:
        return one.label if one.level is None else at_level(one.label, one.level)

    def cell(one: TwoTables, table: int) -> Cell:
        if one.level is not None:
            return Cell(percent(one.means[table]))
        decimals = max(places(one.sds[0]), 0)
        return Cell(fixed(one.means[table], decimals), f"({fixed(one.sds[table], decimals)})")

    def shift(one: TwoTables) -> float:
        return 0 if math.isnan(one.standardised_difference) else abs(one.standardised_difference)

    largest = sorted(validation.columns, key=shift, reverse=True)
    shown = [one for one in validation.columns if one in largest[:_MOST_COMPARED]]
    differing = listing(unique(one.label for one in largest if shift(one) >= _NOTABLE_SHIFT), 4)
    notes = [f"They differ by {_NOTABLE_SHIFT} SD or more in {differing}."] if differing else []
    if len(shown) < len(largest):
        notes.append(f"These are the {len(shown)} largest differences of {len(largest)}.")
    return ReportTable(
        name="two-tables",
        title="The fitted and validation tables compared:",
        caption="means (SD), or shares.",
        columns=(
            text_column("Variable"),
            number_column("Fitted", f"n = {count(results.data.n)}"),
            number_column("Validation", f"n = {count(validation.n)}"),
            number_column("Difference", "in SDs"),
            number_column("Outside the", "fitted range"),
        ),
        rows=tuple(
            row(
                name(one),
                cell(one, 0),
                cell(one, 1),
                fixed(round(one.standardised_difference, 9), 2),
                count(one.beyond_range) if one.level is None else "",
            )
            for one in shown
        ),
        note=sentences(*notes),
    )
