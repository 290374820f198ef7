"""The results as plain dictionaries. Numbers are unrounded; one that does not exist is None."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from linlog_report.report.checks import answer_text, worded
from linlog_report.report.verdict import verdict_text
from linlog_report.results import Results
from linlog_report.results.compared import Effect
from linlog_report.results.models import Band, Estimate, Key, LinearFit, Model, Predictions, Side
from linlog_report.results.questions import Exposure, NestedModel, Questions
from linlog_report.results.validated import Decisions, Measures, Validation
from linlog_report.table import Array
from linlog_report.writers.as_frames import shown_values

_LEFT_OUT_IF_NONE = ("level", "term", "delta_std_error")
_BY_THRESHOLD = ("net_benefit", "sensitivity", "specificity", "positive_predictive_value")
_FACTS = ("name", "sha256", "rows_read", "rows_used", "left_out", "class_counts", "clusters", "repeated", "columns")
_OF_THE_DIFFERENCE = ("p_value", "conf_low", "conf_high", "df")


def to_dict(results: Results) -> dict[str, Any]:
    outcome, data, source, on_cut = results.outcome, results.data, results.source, results.linear_on_cut
    whole = {
        "data": {
            **_fields(data, "rows_read", "rows_used"),
            "n": round(data.n),
            **_fields(data, "clusters", "strata", "left_out", "gaps"),
            "dropped_against_kept": data.dropped,
        },
        "outcome": {
            "name": outcome.name,
            "kind": outcome.kind,
            "event": outcome.classes[1] if outcome.two_classes else None,
            "events": round(outcome.class_counts[1]) if outcome.two_classes else None,
            "levels": outcome.levels or outcome.classes,
            "classes": outcome.classes,
            "class_counts": [round(count) for count in outcome.class_counts],
            "cut": outcome.cut._asdict() if outcome.cut else None,
            "scores": outcome.scores or None,
        },
        "linear": _linear(results),
        "linear_on_cut": on_cut and {"coefficients": on_cut.coefficients, "fit": _linear_fit(on_cut.fit)},
        "logistic": _logistic(results),
        "contrast": _contrast(results),
        **_questions(results.questions),
        "within": results.within,
        "imputation": _imputation(results),
        **_validation(results.validation),
        "notices": [_fields(one, "code", "severity", "message", "hint") for one in results.notices],
        "provenance": {
            "file": source.name,
            "sha256": source.sha256,
            "reading": _fields(source, "format", "encoding", "separator", "decimal", "sheet"),
            "formula": results.recipe.formula,
            "options": results.spec.options(),
            "versions": results.versions,
        },
    }
    strict: dict[str, Any] = _plain(whole)
    return strict | {"predictions": _predictions(results, results.predictions) if results.predictions else []}


def effect_rows(effects: Iterable[Effect]) -> list[dict[str, Any]]:
    return [
        {
            "term": effect.term,
            "level": effect.level,
            "linear": effect.linear.estimate,
            "logistic": effect.logistic.estimate if effect.logistic else math.nan,
            "difference": effect.logistic.estimate - effect.linear.estimate if effect.logistic else math.nan,
            "std_error": getattr(effect.difference, "delta_std_error", None) or math.nan,
            **{name: getattr(effect.difference, name, math.nan) for name in _OF_THE_DIFFERENCE},
            "adjusted_std_error": getattr(effect.difference, "std_error", math.nan),
        }
        for effect in effects
    ]


def _model(results: Results, side: Side, model: Model, effects: Iterable[Estimate | None]) -> dict[str, Any]:
    checks = [
        _fields(row, "code", "term", "statistic", "p_value") | {"hint": words.hint}
        for check, words in worded(results)
        for row in check.statistics
        if row.side == side
    ]
    shapes = [
        {"code": shape.code} | _fields(test, "term", "statistic", "df", "p_value")
        for shape in results.questions.shapes
        if (test := getattr(shape, side))
    ]
    return {
        **_fields(model, "coefficients", "errors", "df", "fitted_by", "classical"),
        "marginal_effects": list(effects),
        "term_tests": model.term_tests,
        "confusion": model.confusion.tolist(),
        "checks": checks + shapes,
    }


def _linear(results: Results) -> dict[str, Any]:
    linear = results.linear
    return _model(results, "linear", linear, (effect.linear_units for effect in results.contrast.slopes)) | {
        "fit": _linear_fit(linear.fit),
        "standardised": [
            {"term": term, "level": level, "estimate": value} for (term, level), value in linear.standardised.items()
        ],
    }


def _linear_fit(fit: LinearFit) -> dict[str, Any]:
    counts = _fields(fit, "below", "above", "outside_unit_interval")
    return dict(_plain(fit)) | {name: None if math.isnan(n) else round(n) for name, n in counts.items()}


def _logistic(results: Results) -> dict[str, Any] | None:
    logistic = results.logistic
    if logistic is None:
        return None
    return _model(results, "logistic", logistic, (effect.logistic for effect in results.contrast.slopes)) | _fields(
        logistic, "fit", "method", "intervals", "thresholds", "unadjusted"
    )


def _contrast(results: Results) -> dict[str, Any]:
    contrast, folds = results.contrast, results.contrast.cross_validation
    held_out = {str(side): _estimates(measures) for side, measures in results.held_out_measures.items()}
    return {
        "effects": effect_rows(contrast.slopes),
        "whole_steps": [_whole_step(effect) for effect in contrast.effects if effect.variable.bent],
        "cross_validation": [
            held_out.get(score.model, {})
            | _plain(score)
            | {"skill": score.skill.estimate, "skill_low": score.skill.low, "skill_high": score.skill.high}
            for score in (folds.scores.values() if folds else ())
        ],
        "folds": {"folds": folds.folds, "repeats": folds.repeats, "n": folds.n} if folds else None,
        **{name: getattr(folds, name, None) for name in ("gain", "tree_gain", "better_term")},
        "error_ratio": contrast.evidence_ratio,
        "verdict": {"code": contrast.verdict, "text": verdict_text(results)},
        "checks": [
            {
                "name": words.name,
                "finding": words.finding,
                "answer": answer_text(check.judgement),
                "matters": check.judgement.matters,
                "hint": words.hint,
            }
            for check, words in worded(results)
        ],
        "other_cuts": results.other_cuts,
    }


def _whole_step(effect: Effect) -> dict[str, Any]:
    variable = effect.variable
    step = {"times": variable.factor} if variable.factor else {"plus": variable.step}
    sides = _fields(effect, "linear", "linear_units", "logistic", "difference")
    return {"term": effect.term, "level": effect.level, **step, **sides}


def _questions(questions: Questions) -> dict[str, Any]:
    return {
        "exposure": questions.exposure and _exposure(questions.exposure),
        "models": [_nested(model) for model in questions.models],
        "subgroups": [
            {"term": one.effect.term, "level": one.effect.level, "by": interaction.by.name, "at": one.at}
            | {"n": one.n, "linear": one.effect.linear_units, "logistic": one.effect.logistic}
            | {"log_odds_ratio": one.log_odds_ratio}
            for interaction in questions.interactions
            for one in interaction.slopes
        ],
        "interactions": [
            {"term": one.variable.name, "by": one.by.name, "linear": one.linear, "logistic": one.logistic}
            for one in questions.interactions
        ],
    }


def _exposure(exposure: Exposure) -> dict[str, Any]:
    return {
        "name": exposure.variable.name,
        "means": [_fields(mean, "at", "level", "linear", "logistic") for mean in exposure.means],
        "risk_ratios": [_ratio(one) for one in exposure.risk_ratios],
        "crude": _nested(exposure.crude),
    }


def _ratio(log: Estimate) -> dict[str, Any]:
    logs = _fields(log, "estimate", "conf_low", "conf_high")
    ratios = {name: math.exp(value) if value < 700 else math.nan for name, value in logs.items()}
    return {"term": log.term, "level": log.level, **ratios, "p_value": log.p_value}


def _nested(model: NestedModel) -> dict[str, Any]:
    linear = {
        "coefficients": model.linear,
        "marginal_effects": [effect.linear_units for effect in model.slopes],
        "fit": model.linear_fit,
        "change": model.linear_change,
        "classical_change": model.classical_change,
    }
    logistic = {
        "coefficients": model.logistic,
        "marginal_effects": [effect.logistic for effect in model.slopes],
        "risk_ratios": [_ratio(one) for one in model.risk_ratios],
        "fit": model.logistic_fit,
        "change": model.logistic_change,
    }
    return {"model": model.model, "linear": linear, "logistic": logistic if model.logistic else None}


def _imputation(results: Results) -> dict[str, Any] | None:
    imputation, pooled = results.data.imputation, results.pooled
    if imputation is None or pooled is None:
        return None
    method = "supplied" if imputation.cycles is None else "predictive-mean-matching"
    complete = pooled.complete_rows
    return {
        **_fields(imputation, "m", "cycles", "incomplete_rows"),
        "columns": [{"column": one.column, "gaps": one.gaps, "method": method} for one in imputation.columns],
        "patterns": imputation.patterns,
        "missing_information": {
            "linear": _fractions(pooled.linear_missing_information),
            "logistic": _fractions(pooled.logistic_missing_information),
        },
        "complete_rows": complete and {"n": round(complete.n), **_fields(complete, "linear", "logistic")},
    }


def _fractions(shares: Mapping[Key, float]) -> list[dict[str, Any]]:
    return [{"term": term, "level": level, "fraction": share} for (term, level), share in shares.items()]


def _estimates(measures: Measures) -> dict[str, float]:
    return {name: value.estimate for name, value in measures.items()}


def _validation(validation: Validation | None) -> dict[str, Any]:
    if validation is None:
        return {"validation": [], "validation_table": None}
    rows = [
        {"model": side, "n": round(validation.n)}
        | _estimates(measures)
        | {f"{name}_{end}": getattr(value, end) for name, value in measures.items() for end in ("low", "high")}
        for side, measures in validation.measures.items()
    ]
    table = _fields(validation, *_FACTS) | {
        "fitted": [{"model": side} | _estimates(measures) for side, measures in validation.fitted.items()],
        "thresholds": _decisions(validation.thresholds),
        "decision_curve": _decisions(validation.decision_curve),
    }
    return {"validation": rows, "validation_table": table}


def _decisions(decisions: Decisions | None) -> list[dict[str, Any]]:
    if decisions is None:
        return []
    return [
        {"threshold": threshold, "everyone": decisions.everyone[place]}
        | {
            side: {name: getattr(decisions, name)[side][place] for name in _BY_THRESHOLD}
            for side in decisions.net_benefit
        }
        for place, threshold in enumerate(decisions.thresholds)
    ]


def _predictions(results: Results, predictions: Predictions) -> list[dict[str, Any]]:
    """Built column by column, as there may be a million rows."""
    outcome, linear, logistic = results.outcome, predictions.linear, predictions.logistic
    names = [variable.name for variable in results.variables]

    def side(mean: Band, classes: Array, by_class: Band | None, **more: Array) -> list[dict[str, Any]]:
        # A nominal outcome's estimate is that of its predicted class.
        chosen = (np.maximum(classes, 0) if len(mean.estimate) > 1 else 0, np.arange(len(classes)))
        columns = {name: _column(array) for name, array in (_limits(mean, chosen) | more).items()}
        columns["class"] = np.array([*outcome.classes, None])[classes].tolist()
        if by_class and not outcome.two_classes:
            each = [
                _rows({"level": [level] * len(classes)} | {k: _column(v) for k, v in _limits(by_class, code).items()})
                for code, level in enumerate(outcome.classes)
            ]
            columns["classes"] = list(map(list, zip(*each, strict=True)))
        return _rows(columns)

    absent = np.full(len(predictions), np.nan)
    more = {"pred_low": absent, "pred_high": absent}
    if linear.individual:
        more = {"pred_low": linear.individual.low[0], "pred_high": linear.individual.high[0]}
    if linear.chance is not None:
        more["probability"] = linear.chance
    values = {
        variable.name: _column(shown_values(variable, predictions.values[variable.name]))
        for variable in results.variables
    }
    patterns, pattern = np.unique([predictions.assumed[name] for name in names], axis=1, return_inverse=True)
    assumed = [[name for name, taken in zip(names, column, strict=True) if taken] for column in patterns.T]
    return _rows(
        {
            "values": _rows(values),
            "assumed": [list(assumed[code]) for code in pattern.ravel()],
            "linear": side(linear.mean, linear.classes, linear.mean if outcome.kind == "nominal" else None, **more),
            "logistic": side(logistic.mean, logistic.classes, logistic.probabilities) if logistic else _column(absent),
        }
    )


def _limits(band: Band, chosen: Any) -> dict[str, Array]:
    return {"estimate": band.estimate[chosen], "conf_low": band.low[chosen], "conf_high": band.high[chosen]}


def _column(array: Array) -> list[Any]:
    known = np.isfinite(array) if array.dtype == float else True
    return list(np.where(known, array, np.array(None)).tolist())


def _rows(columns: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _fields(result: object, *names: str) -> dict[str, Any]:
    """Those that the JSON holds under their own names."""
    return {name: getattr(result, name) for name in names}


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None or key not in _LEFT_OUT_IF_NONE}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value
