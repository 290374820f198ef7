"""What this run did, as a paragraph to paste into a paper, and how to run it again."""

from linlog_report.formatting import compact
from linlog_report.names import listing, plural, sentences, unique
from linlog_report.options import Spec
from linlog_report.report.accuracy import fold_design
from linlog_report.report.checks import worded
from linlog_report.report.coefficient_tables import logistic_inference
from linlog_report.report.document import Block, Command, Paragraph, code
from linlog_report.report.imputation_section import imputation_methods
from linlog_report.report.phrases import (
    condition_text,
    confidence,
    errors_name,
    fitted_models,
    names_listed,
    predictors_used,
    without_unit,
)
from linlog_report.report.references import cited_in, citing
from linlog_report.report.validation import validation_methods
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.models import GROUP_MEANS

_MOST_TERMS_NAMED, _MOST_LETTERS_NAMED = 8, 160


def methods(results: Results) -> list[Block]:
    """A brief report has no appendix, so the works that it cites follow at once."""
    text = method_paragraph(results)
    return [Paragraph(text), *([Paragraph(" ".join(cited_in(text)), "note")] if results.spec.brief else [])]


def to_repeat(results: Results) -> list[Block]:
    source = results.source
    read = [source.name, source.sheet and f"sheet {source.sheet}", source.encoding and f"read as {source.encoding}"]
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    return [
        Command(invocation(results, results.spec)),
        Paragraph((", ".join(filter(None, read)), "; SHA-256 ", code(source.sha256), f". {versions}."), "note"),
    ]


def invocation(results: Results, spec: Spec, path: str | None = None) -> str:
    """The command, or for a DataFrame the Python call. Only the terminal is given the file's `path`."""
    if results.source.format == "frame":
        return f"analyze(data, {', '.join(f'{name}={value!r}' for name, value in spec.options().items())})"
    return spec.command("-" if results.source.name == "standard input" else path or results.source.name)


def method_paragraph(results: Results) -> str:
    folds = results.contrast.cross_validation
    checked = unique(check.method for _, check in worded(results) if check.method)
    sample = ", on the same sample" if results.sampled else ""
    return sentences(
        _subject(results),
        *_curves(results),
        _rows_left_out(results),
        imputation_methods(results),
        *_design(results),
        _models(results),
        _effects(results),
        *_questions(results),
        f"Predictions were compared by their squared error in {fold_design(results, folds)}." if folds else "",
        validation_methods(results),
        f"We checked {listing(checked, 20)}{sample}." if checked else "",
        f"Intervals are {confidence(results)}, without adjustment for multiple comparisons.",
        _software(results),
    )


def _subject(results: Results) -> str:
    exposure = results.questions.exposure
    terms = [label for term, label in results.recipe.term_labels.items() if term != GROUP_MEANS]
    is_short = len(terms) <= _MOST_TERMS_NAMED and sum(map(len, terms)) <= _MOST_LETTERS_NAMED
    on = names_listed(terms) if is_short else plural(len(terms), "term")
    if exposure and (others := [one.label for one in predictors_used(results) if one.name != exposure.variable.name]):
        on = f"{names_listed([exposure.variable.label])}, adjusted for {names_listed(others, 16)}"
    return f"We modelled {wording(results).described} on {on}."


def _curves(results: Results) -> list[str]:
    labels, found = {one.name: without_unit(one.label) for one in results.variables}, []
    for curve in results.recipe.curves.values():
        if curve.shape == "spline":
            kind = "restricted" if curve.function == "rcs" else "natural"
            knots = listing((compact(knot, 3) for knot in curve.knots), 12)
            found.append(f"A {kind} cubic spline, with knots at {knots}, was used for {labels[curve.variable]}.")
    trends = [one.variable.label for one in results.questions.shapes if one.code == "trend"]
    return [*found, f"The trend across groups of {listing(trends)} was tested on their medians." if trends else ""]


def _rows_left_out(results: Results) -> str:
    left_out, where = results.data.left_out, condition_text(results)
    chosen = (
        f"We used the rows with {where}{', as a subpopulation of the whole design' if results.recipe.weights else ''}."
    )
    reasons = {
        "with missing values" if left_out.gaps else "with no outcome": left_out.gaps + left_out.no_outcome,
        "with a count or weight of 0": left_out.zero_weight,
    }
    why = listing(f"{plural(rows, 'row')} {reason}" for reason, rows in reasons.items() if rows)
    return sentences(chosen if where else "", f"We left out {why}." if why else "")


def _design(results: Results) -> list[str]:
    recipe, data = results.recipe, results.data
    counts = " times ".join(filter(None, (recipe.frequency, recipe.trials)))
    linearised = ", by Taylor linearisation," if recipe.weights else ""
    allowed = [
        f"{plural(data.clusters, 'cluster')} of {recipe.cluster}" if data.clusters else "",
        f"{plural(data.strata, 'stratum', 'strata')} of {recipe.strata}" if data.strata else "",
    ]
    return [
        f"Each row stood for the number of cases given by {counts}." if counts else "",
        f"Estimates were weighted by {recipe.weights}, as sampling weights." if recipe.weights else "",
        f"Both models included each term’s mean within {recipe.within} {citing('Mundlak')}, so the linear slopes are "
        "the fixed-effects ones."
        if recipe.within
        else "",
        f"Standard errors{linearised} allowed for {' within '.join(filter(None, allowed))}." if any(allowed) else "",
    ]


def _models(results: Results) -> str:
    linear, logistic, (linear_name, logistic_name) = results.linear, results.logistic, wording(results).model_names
    errors = f"with {errors_name(results, linear)} standard errors"
    if linear.errors == "cr2":
        sources = citing("Bell", "Pustejovsky" if results.data.clusters else "Imbens")
        errors += f" and Bell–McCaffrey degrees of freedom {sources}"
    weighted = "weighted " if results.recipe.weights else ""
    first = f"We fitted {linear_name} by {weighted}least squares, {'which fitted exactly' if linear.exact else errors}"
    if logistic is None:
        return f"{first}. The data were separated, so {logistic_name} had no finite estimates."
    method = f"penalised likelihood {citing('Firth')}" if results.firth else "maximum likelihood"
    method = weighted + method
    is_substitute = results.spec.se in ("hc2", "hc3") and logistic.errors == "hc1"
    return sentences(
        f"{first}, and {logistic_name} by {method}{', as the data were separated' if results.separated_by else ''}, "
        f"with {logistic_inference(results, logistic)}.",
        f"HC1 stood in for {str(results.spec.se).upper()}, which this logistic model lacks." if is_substitute else "",
        "Its robust covariance was not allowed to fall below the model-based one."
        if results.firth and logistic.errors != "classical"
        else "",
        "Joint tests of its terms are Wald tests." if any(test.test == "wald" for test in logistic.term_tests) else "",
    )


def _effects(results: Results) -> str:
    if results.logistic is None:
        return ""
    text = wording(results).effects_method
    if any(effect.difference for effect in results.contrast.effects):
        text += f"; the difference between models has a joint standard error {citing('Mize')}"
    return f"{text}."


def _questions(results: Results) -> list[str]:
    questions, found = results.questions, []
    if questions.exposure and questions.exposure.risk_ratios and results.spec.style != "aea":
        found.append("Adjusted risks, and their difference and ratio, came from standardising over the rows used.")
    if questions.models:
        tests = {test.test for one in questions.models for test in (one.linear_change, one.logistic_change) if test}
        linear = "F" if results.linear.errors == "classical" else "robust F"
        by = f"{linear} and likelihood-ratio tests" if "likelihood-ratio" in tests else "Wald tests"
        found.append(f"Nested models, fitted to the same rows, were compared by {by}.")
    if refitted := unique(one.by.label for one in questions.interactions if not one.in_formula):
        each = "each of " if len(refitted) > 1 else ""
        found.append(f"Subgroup effects came from adding {each}{listing(refitted)}, and its product with the exposure.")
    return found


def _software(results: Results) -> str:
    fitters = [model.fitted_by for model in fitted_models(results).values()]
    ours, versions = f"linlog-report {results.versions['linlog-report']}", results.versions
    classes = [one.removeprefix("statsmodels ") for one in fitters if one.startswith("statsmodels")]
    if not classes:
        return f"The models were fitted by {ours}."
    library = f"statsmodels {versions['statsmodels']} ({listing(classes)})"
    if len(classes) == len(fitters):
        return f"The models were fitted by {library}, through {ours}."
    theirs, other = ("linear", "logistic") if fitters[0].startswith("statsmodels") else ("logistic", "linear")
    return f"The {theirs} model was fitted by {library}, and the {other} one by {ours}."
