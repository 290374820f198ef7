"""Where gaps cost over a tenth of the rows: what a few imputations would change."""

import math

from linlog_report.checks.conclusions import judge_other_rows, refit
from linlog_report.checks.evidence import Evidence
from linlog_report.design.build import trial_imputation
from linlog_report.results.checked import Judgement, LostRows, Shift

_LARGE_MOVE = 2  # standard errors
_UNLIKELY = 2.5  # SDs
# Each incomplete column is imputed 25 times or more, and the check must not double a run.
_MOST_ROWS, _MOST_CELLS, _MOST_INCOMPLETE = 5_000, 100_000, 100


def lost_rows(evidence: Evidence) -> LostRows | None:
    study, incomplete = evidence.study, max(len(evidence.design.rows.gaps), 1)
    if incomplete > _MOST_INCOMPLETE:
        return None
    rows = max(min(_MOST_ROWS, _MOST_CELLS // incomplete), 20 * study.sample.n_columns)
    trial = trial_imputation(evidence.design, most_rows=rows)
    if trial is None or trial.outcome.classes != study.outcome.classes:
        return None
    sample, sides = trial.sample, evidence.sides[:1]
    shifts = [
        shift
        for shift in refit(evidence, sample, sides).shifts
        if shift.effect.variable.levels[:1] == sample.layout.variables[shift.effect.variable.name].levels[:1]
    ]
    complete = sample.complete_rows()
    is_sampled = len(complete) < len(study.sample)
    if is_sampled:  # a sample differs from the whole by chance too, so it is set against its own complete rows
        own = complete.with_layout(sample.layout)
        before = {(one.after.term, one.after.level): one.after for one in refit(evidence, own, sides).shifts}
        shifts = [
            one._replace(before=before[key]) for one in shifts if (key := (one.after.term, one.after.level)) in before
        ]

    def move(shift: Shift) -> float:
        return abs(shift.after.estimate - shift.before.estimate) / shift.before.std_error

    # Losing a share of the rows at random moves an estimate with this SD, in standard errors of the whole table.
    share = evidence.design.rows.lost_share
    judgement = judge_other_rows(evidence, shifts, _UNLIKELY * math.sqrt(share / (1 - share)))
    if shifts and (is_sampled or not judgement.matters):
        largest = max(shifts, key=move)
        if move(largest) >= _LARGE_MOVE:
            judgement = Judgement("size", (largest.effect.variable.label,), largest)
        elif is_sampled:  # whether an effect is significant in the sample says nothing of the whole
            judgement = Judgement("probably_not")
    tables = 1 + len(sample.completions)
    return LostRows(judgement, share, tables, len(sample) if is_sampled else None, remedy="--impute 20")
