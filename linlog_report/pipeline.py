"""The steps from a table and its options to the results, top to bottom."""

import platform
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from linlog_report.blocks import meanwhile
from linlog_report.checks import Evidence, run_checks
from linlog_report.checks.notices import fit_notices
from linlog_report.design.build import Design, build_design
from linlog_report.inference import requests, teaching, views
from linlog_report.inference.coefficients import unadjusted
from linlog_report.inference.comparison import compare_effects
from linlog_report.inference.complete_rows import describe_pooling
from linlog_report.inference.contrast import contrast_models
from linlog_report.inference.cross_validation import hold_out
from linlog_report.inference.description import describe_data
from linlog_report.inference.lone_levels import unmeasured_columns
from linlog_report.inference.model_summaries import summarise_linear, summarise_linear_on_cut, summarise_logistic
from linlog_report.inference.other_cuts import other_cuts
from linlog_report.inference.panel import describe_panel
from linlog_report.inference.performance import measure_held_out
from linlog_report.inference.questions import answer_questions
from linlog_report.inference.questions.bends import bends, with_spline
from linlog_report.inference.second_table import second_table
from linlog_report.inference.shorter_steps import shorten_steps
from linlog_report.inference.study import Study, fit_study
from linlog_report.inference.validate import validate
from linlog_report.numerics import numerics
from linlog_report.options import Spec
from linlog_report.results import Results
from linlog_report.results.data import Recipe
from linlog_report.results.models import GROUP_MEANS
from linlog_report.table import Column, Table

_LIBRARIES = {"linlog-report": "linlog_report"} | {name: name for name in ("statsmodels", "numpy", "scipy", "pandas")}


@dataclass(frozen=True, slots=True)
class Analysis:
    """The results, and what it takes to predict more rows."""

    results: Results
    study: Study
    design: Design
    coding: Mapping[str, Column]  # each predictor, for reading new values
    echo: Any  # the rows of --predict-file as they were typed


@numerics()
def run(
    table: Table, spec: Spec, progress: Callable[[str], None], before_checks: Callable[[Results], object] | None = None
) -> Analysis:
    """`before_checks` is shown the results without checks or crude odds ratios, so that drawing can start."""
    progress("Building the design")
    design = build_design(table, spec)
    spec, table, roles, sample, outcome = design.spec, design.table, design.roles, design.sample, design.outcome

    # Read before fitting, so that a typing mistake does not wait for the models.
    variables = sample.layout.variables
    coding = {name: requests.like(design.rows.variables[name], variable) for name, variable in variables.items()}
    asked = [requests.typed_rows(coding, variables, spec, table.source.decimal)] if spec.predict else []
    if spec.predict_file is not None:
        asked.append(requests.file_rows(spec.predict_file, coding, variables, spec))
    second = None if spec.validate is None else second_table(design)

    progress("Fitting both models")
    fitted = fit_study(sample, outcome, spec, reported=True)
    # What needs no linear fit comes first, as statsmodels may still be at work on that.
    progress("Predicting held-out rows")
    held_out, data = hold_out(fitted), describe_data(fitted, design)
    progress("Comparing their effects")
    along_curves = bends(fitted)
    study, slopes = shorten_steps(fitted, compare_effects(fitted), along_curves, fixed=design.choices.steps)
    along_curves = along_curves if study is fitted else bends(study)
    # The later stages mostly run on one core, so the crude fits, which none of them needs, go on beside them.
    cells = sample.basis.size * len(outcome.outputs) * len(fitted.tables)
    crude = meanwhile(lambda: unadjusted(fitted, fitted.logistic) if fitted.logistic else (), cells)
    # Of two stages that overlap, only one asks any one fit for degrees of freedom, whose last digits depend on order.
    linear_summary = meanwhile(lambda: summarise_linear(study), cells)
    splined, logistic = with_spline(study, roles.exposure), summarise_logistic(study)
    linear = linear_summary()
    contrast = contrast_models(study, slopes, held_out, roles.formula)
    seen = meanwhile(lambda: views.summarise(study, held_out, contrast, splined), cells)
    evidence = Evidence(study, design, linear, logistic, contrast, held_out)
    predictions, prediction_notices = requests.predict_requested(study, asked) if asked else (None, [])

    validation, validation_notices = validate(study, second) if second else (None, [])
    notices = [*validation_notices, *fit_notices(evidence), *design.notices]
    results = Results(
        spec=spec,
        source=table.source,
        versions=_versions(),
        data=data,
        outcome=outcome,
        variables=tuple(study.sample.layout.variables.values()),
        recipe=_recipe(design, study),
        linear=linear,
        linear_on_cut=summarise_linear_on_cut(study),
        new_row_range=study.new_row_range,
        logistic=logistic,
        separated_by=study.separation.variables if study.separation else (),
        contrast=contrast,
        checks=(),
        other_cuts=other_cuts(study),
        sampled=int(study.working.n) if study.is_sampled else None,
        predictions=predictions,
        held_out_measures=measure_held_out(study, held_out) if held_out else {},
        validation=validation,
        views=seen(),
        teaching=teaching.prepare(study, predictions),
        within=describe_panel(study),
        pooled=describe_pooling(study),
        questions=answer_questions(study, contrast, roles.exposure, roles.blocks, design.by, splined, along_curves),
        notices=(*notices, *table.notices, *prediction_notices),
    )
    if before_checks:
        before_checks(results)
    progress("Checking the conclusions")
    checks = run_checks(evidence)
    results = replace(results, checks=checks, logistic=logistic and replace(logistic, unadjusted=crude()))
    return Analysis(results, study, design, coding, asked[-1].echo if asked else None)


def _recipe(design: Design, study: Study) -> Recipe:
    layout, roles = study.sample.layout, design.roles
    group_means = {GROUP_MEANS: GROUP_MEANS} if layout.positions(GROUP_MEANS) else {}
    return Recipe(
        formula=str(roles.formula),
        outcome=design.rows.outcome_expression,
        columns=layout.columns,
        term_labels={term: layout.term_label(term) for term in layout.terms} | group_means,
        curves=layout.curves,
        empty_cells=study.empty_cells,
        unmeasured=unmeasured_columns(study.sample, study.lone_levels),
        where=roles.where,
        cluster=roles.design.get("cluster"),
        strata=roles.design.get("strata"),
        within=roles.design.get("within"),
        imputed=design.spec.imputed,
        frequency=roles.design.get("frequency"),
        trials=roles.design.get("trials"),
        weights=roles.design.get("weights"),
    )


def _versions() -> dict[str, str]:
    loaded = {name: sys.modules[module].__version__ for name, module in _LIBRARIES.items()}
    return loaded | {"python": platform.python_version()}
