"""The pattern of gaps, and the imputed values beside the observed ones."""

import numpy as np

from linlog_report.design.build import Design
from linlog_report.design.imputation import cycles_for, nearest_donors
from linlog_report.design.outcome import as_observed
from linlog_report.design.sample import Completion
from linlog_report.results.missing_values import GapPattern, Imputation, ImputedColumn
from linlog_report.table import Array

_CENTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_MOST_PATTERNS = 8


def describe_imputation(design: Design) -> Imputation | None:
    sample = design.sample
    if not sample.completions:
        return None
    names = sorted(sample.imputed, key=lambda name: -sample.imputed[name].sum())
    missing = np.array([sample.imputed[name] for name in names], dtype=bool).reshape(len(names), len(sample))
    return Imputation(
        m=len(sample.completions) + 1,
        cycles=None if design.spec.imputed else cycles_for(sample.imputed),
        donors=nearest_donors(len(sample)),
        is_exact=design.stack is None or design.stack.original is not None,
        incomplete_rows=int(missing.any(axis=0).sum()),
        columns=tuple(_imputed_column(design, name) for name in names),
        patterns=_patterns(names, missing) if names else (),
    )


def _imputed_column(design: Design, name: str) -> ImputedColumn:
    sample, outcome, gaps = design.sample, design.outcome, design.sample.imputed[name]
    tables = [Completion(sample.values, sample.y, sample.classes), *sample.completions]
    if name == outcome.name:
        label, (levels, _) = outcome.label, as_observed(outcome, sample)
        columns = [as_observed(outcome, table)[1] for table in tables]
    else:
        variable = design.by.get(name) or sample.layout.variables[name]
        label, levels = variable.label, variable.level_labels
        columns = [table.values[name] for table in tables]

    def summary(values: Array) -> tuple[float, ...]:
        if levels:
            return tuple((np.bincount(values.astype(np.intp), minlength=len(levels)) / len(values)).tolist())
        return tuple(np.quantile(values, _CENTILES).tolist()) if len(values) else (np.nan,) * len(_CENTILES)

    imputed = np.concatenate([column[gaps] for column in columns])
    return ImputedColumn(name, label, int(gaps.sum()), levels, summary(columns[0][~gaps]), summary(imputed))


def _patterns(names: list[str], missing: Array) -> tuple[GapPattern, ...]:
    packed = np.ascontiguousarray(np.packbits(missing, axis=0).T)
    _, examples, rows = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True, return_counts=True)
    return tuple(
        GapPattern(tuple(names[place] for place in np.flatnonzero(missing[:, examples[pattern]])), int(rows[pattern]))
        for pattern in np.argsort(-rows, kind="stable")[:_MOST_PATTERNS]
    )
