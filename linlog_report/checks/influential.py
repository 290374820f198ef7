"""The rows that weigh most on each model, by Cook's distance, and a refit without them."""

import math
from dataclasses import replace

import numpy as np

from linlog_report.checks.conclusions import judge_other_rows, refit
from linlog_report.checks.evidence import Evidence
from linlog_report.design.sample import Sample
from linlog_report.inference.resampling import MOST_WORKING_CASES
from linlog_report.inference.views.diagnostics import influences, shortlist
from linlog_report.results.checked import NO, InfluentialRows, Judgement, Statistic
from linlog_report.results.conventions import LARGE_DISTANCE
from linlog_report.results.models import Side
from linlog_report.table import Array

_MOST_LEFT_OUT = 5
# In standard errors: a row that can move no estimate this far is not worth a refit.
_SLIGHT_MOVE, _SLIGHT_MOVE_IN_LARGE_DATA = 0.1, 0.25


def influential_rows(evidence: Evidence) -> InfluentialRows:
    study, sample = evidence.table, evidence.study.sample
    rows = shortlist(study) if len(sample) > MOST_WORKING_CASES else np.arange(len(sample))
    measured = influences(study, study.sample.take(rows) if len(rows) < len(sample) else study.sample)
    distances = {side: np.nan_to_num(influence.cooks_distance) for side, influence in measured.items()}
    statistics = tuple(Statistic(side, "cooks_distance", float(one.max())) for side, one in distances.items())
    distances = {side: one for side, one in distances.items() if side in evidence.sides}

    # Cook's distance is the squared move in standard errors, over the number of parameters.
    sizes = {"linear": sample.n_columns, "logistic": len(study.logistic.params) if study.logistic else 0}
    reach = max(math.sqrt(one.max() * sizes[side]) for side, one in distances.items())
    check = InfluentialRows(NO, max(one.max() for one in distances.values()), reach, statistics=statistics)
    if reach < (_SLIGHT_MOVE_IN_LARGE_DATA if study.is_sampled else _SLIGHT_MOVE):
        return check
    if not (left_out := _to_leave_out(sample, rows, distances)):
        return replace(check, judgement=Judgement("possibly"))

    count = sample.count - np.bincount(left_out, minlength=len(sample))
    rest = sample.counted(count).take(np.flatnonzero(count))
    # A row that is left out must leave its group's means too, or the slopes are not the fixed-effects ones.
    without = refit(evidence, rest if sample.design.groups is None else rest.with_layout(sample.layout))
    check = replace(check, left_out=tuple(np.sort(sample.row_numbers[left_out]).tolist()))
    if without.exact:
        return replace(check, judgement=Judgement("yes"), refit="exact")
    judgement = judge_other_rows(evidence, without.shifts)
    return replace(check, judgement=judgement, refit="separated" if without.separated else "plain")


def _to_leave_out(sample: Sample, rows: Array, distances: dict[Side, Array]) -> list[int]:
    """A row for each case: the most influential in each model, and any others with a large distance."""
    worst = np.max(list(distances.values()), axis=0)
    ranked = np.argsort(-worst, kind="stable")[:_MOST_LEFT_OUT]
    large = ranked[worst[ranked] >= LARGE_DISTANCE]
    wanted = np.repeat(large, np.minimum(sample.count[rows[large]], _MOST_LEFT_OUT).astype(np.intp)).tolist()
    leaders = dict.fromkeys(int(distance.round(12).argmax()) for distance in distances.values())
    wanted += [leader for leader in leaders if leader not in wanted]
    chosen: list[int] = []
    for row in rows[wanted[:_MOST_LEFT_OUT]].tolist():
        if _can_spare(sample, [*chosen, row]):
            chosen.append(row)
    return chosen


def _can_spare(sample: Sample, cases: list[int]) -> bool:
    """Whether every class, every coefficient and some scatter would survive without these cases."""
    in_class = np.bincount(sample.classes, sample.count)
    basis = sample.basis[:, cases] * np.sqrt((sample.weights / sample.count)[cases] / sample.total_weight)
    return bool(
        (in_class > np.bincount(sample.classes[cases], minlength=len(in_class))).all()
        and sample.n - len(cases) > sample.n_columns + 1
        and np.linalg.norm(basis, 2) ** 2 < 1 - 1e-8
    )
