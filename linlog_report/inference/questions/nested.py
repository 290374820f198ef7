"""Nested models on the report's rows, each tested against the one before it."""

from collections.abc import Sequence
from dataclasses import replace

from linlog_report.design.formula import Term
from linlog_report.design.layout import Layout
from linlog_report.inference.coefficients import logistic_coefficients
from linlog_report.inference.comparison import as_shown, compare_effects
from linlog_report.inference.model_summaries import linear_coefficients, linear_fit, logistic_fit
from linlog_report.inference.questions.means import risk_ratios
from linlog_report.inference.standardised import standardised_coefficients
from linlog_report.inference.study import Study, refit
from linlog_report.inference.term_tests import nested_tests
from linlog_report.results.compared import Contrast, Effect
from linlog_report.results.questions import NestedModel


def nested_models(
    study: Study, contrast: Contrast, blocks: Sequence[Sequence[Term]], exposure: str | None
) -> tuple[NestedModel, ...]:
    """`blocks` holds the terms that each model adds. The last model is the study itself."""
    terms: list[Term] = []
    models, before = [], None
    for number, block in enumerate(blocks, 1):
        terms += block
        if number == len(blocks):
            current, slopes, effects = study, contrast.slopes, contrast.effects
        else:
            current = refit(study, study.sample.with_terms(terms))
            slopes = compare_effects(current, difference=False)
            effects = as_shown(current, slopes)
        models.append(_summarise(str(number), current, before, slopes, effects, exposure))
        before = current.sample.layout
    return tuple(models)


def crude_model(study: Study, exposure: str) -> NestedModel:
    """The exposure alone, in the form that the report gives it."""
    crude = refit(study, study.sample.with_terms(study.sample.layout.terms_for(exposure)))
    slopes = compare_effects(crude, difference=False)
    return _summarise("crude", crude, None, slopes, as_shown(crude, slopes), exposure)


def _summarise(
    name: str,
    study: Study,
    before: Layout | None,
    slopes: tuple[Effect, ...],
    effects: tuple[Effect, ...],
    exposure: str | None,
) -> NestedModel:
    layout, linear, logistic = study.sample.layout, study.linear_units, study.logistic
    linear_change, logistic_change = nested_tests(study, before) if before else (None, None)
    classical_change = None
    if before and linear.errors != "classical" and study.sample.sampling_weights is None:
        classical = study.linear_fits()._replace(units=study.classical)
        classical_change, _ = nested_tests(replace(study, linear_fits=lambda: classical, logistic=None), before)
    return NestedModel(
        model=name,
        added=tuple(layout.term_label(term) for term in layout.terms if before is None or term not in before.terms),
        linear=linear_coefficients(study, linear),
        logistic=logistic_coefficients(study, logistic, study.sample) if logistic else (),
        linear_fit=linear_fit(study, linear),
        logistic_fit=logistic_fit(study, logistic)[0] if logistic else None,
        linear_change=linear_change,
        logistic_change=logistic_change,
        classical_change=classical_change,
        effects=effects,
        slopes=slopes,
        risk_ratios=risk_ratios(study, exposure) if exposure else (),
        standardised=standardised_coefficients(study),
        firth=bool(logistic and logistic.firth),
    )
