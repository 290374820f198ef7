"""Models as columns: their headings, their tests against one another, and the table of all their coefficients."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from linlog_report.formatting import fixed
from linlog_report.names import listing, sentences
from linlog_report.report.cells import (
    R_SQUARED,
    P,
    beside,
    estimate_cell,
    number_column,
    p_cell,
    ratio_cell,
    row,
    size_text,
    term_rows,
    test_cell,
    text_column,
)
from linlog_report.report.coefficient_tables import (
    SE,
    B,
    beta_note,
    beta_text,
    decimals_for,
    listed,
    long_rows,
    references_note,
    sample_rows,
    shown_by_key,
)
from linlog_report.report.document import Cell, ReportTable, Row, Text, emphasis
from linlog_report.report.model_statistics import explained, overall_test, r_squared_text
from linlog_report.report.phrases import crude_name, errors_name, fitted_models, how_many, style_of
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.models import GROUP_MEANS, Estimate, Side, TermTest
from linlog_report.results.questions import Exposure, NestedModel


def _crude_and_adjusted(results: Results, exposure: Exposure) -> dict[str, NestedModel]:
    """The report's own model is given the shape of a nested one."""
    linear, logistic = results.linear, results.logistic
    added = tuple(one for one in results.recipe.term_labels.values() if one not in (*exposure.crude.added, GROUP_MEANS))
    adjusted = NestedModel(
        model="2",
        added=added,
        linear=linear.coefficients,
        logistic=logistic.coefficients if logistic else (),
        linear_fit=linear.fit,
        logistic_fit=logistic.fit if logistic else None,
        linear_change=None,
        classical_change=None,
        logistic_change=None,
        effects=results.contrast.effects,
        slopes=results.contrast.slopes,
        risk_ratios=exposure.risk_ratios,
        standardised=dict(linear.standardised),
        firth=results.firth,
    )
    if not added:
        return {"Unadjusted": adjusted}
    return {crude_name(results, exposure.variable): exposure.crude, "Adjusted": adjusted}


def headed_models(results: Results) -> dict[str, NestedModel]:
    """The models under their headings."""
    questions = results.questions
    if questions.exposure and not questions.models:
        return _crude_and_adjusted(results, questions.exposure)
    pattern = "({})" if results.spec.style == "aea" else "Model {}"
    return {pattern.format(one.model): one for one in questions.models}


def firth_note(headed: Mapping[str, NestedModel]) -> str:
    names = [name for name, model in headed.items() if model.firth]
    return f"Logistic estimates have Firth’s correction in: {listing(names)}." if names else ""


def _test_rows(results: Results, name: Text, tests: Sequence[TermTest | None], span: int) -> list[Row]:
    """Each model against the one before it."""
    if not any(tests):
        return []
    statistics = [replace(test_cell(one) if one else Cell(), span=span) for one in tests]
    p_values = [Cell(p_cell(one, style_of(results)) if one else "", span=span) for one in tests]
    return [row((name, " (df)"), *statistics), row(P, *p_values, indent=True)]


def linear_foot(results: Results, models: Sequence[NestedModel], span: int = 1) -> list[Row]:
    shares, change = [explained(results, one.linear_fit) for one in models], (emphasis("F"), " change")
    gains = [r_squared_text(results, after - before) for before, after in pairwise(shares)]
    name = "Linear within " if results.within else "Linear "
    # The first model is set against none, as SPSS has it.
    first = overall_test(results, models[0].linear_fit) if wording(results).spread_can_be_equal else None
    tests = [first if results.linear.errors == "classical" else None, *(one.linear_change for one in models[1:])]
    classical = [first, *(one.classical_change for one in models[1:])] if first and not tests[0] else []
    return [
        row((name, R_SQUARED), *(Cell(r_squared_text(results, share), span=span) for share in shares)),
        row(("Δ", R_SQUARED), *(Cell(gain, span=span) for gain in ("", *gains))),
        *_test_rows(results, change, tests, span),
        *_test_rows(results, ("Classical ", change), classical, span),
    ]


def logistic_foot(results: Results, models: Sequence[NestedModel], span: int = 1) -> list[Row]:
    tests = [one.logistic_change for one in models]
    names = {"likelihood-ratio": "likelihood-ratio χ²", "wald": "Wald χ²", "F": "Wald F"}
    return _test_rows(results, next((f"Logistic {names[one.test]}" for one in tests if one), ""), tests, span)


def _stars(estimate: Estimate) -> str:
    return "*" * sum(estimate.p_value < level for level in (0.05, 0.01, 0.001))


def coefficients_by_model(results: Results, side: Side) -> ReportTable:
    """A hierarchical regression. Outside the APA and AEA styles, the logistic one shows odds ratios."""
    style, words, headed = style_of(results), wording(results), headed_models(results)
    models = list(headed.values())
    fits = [shown_by_key(results, model.linear if side == "linear" else model.logistic) for model in models]
    as_ratios = side == "logistic" and style.name not in ("apa", "aea")
    terms = listed(results, {key: one for fit in fits[::-1] for key, one in fit.items()}.values())
    columns = results.recipe.columns[1:] if as_ratios else results.recipe.columns
    shown = {column.name for column in columns}  # an earlier model may have other means
    terms = [one for one in terms if one.term in shown]
    decimals = decimals_for(results, terms)
    parts: list[Text] = [""]
    if style.name == "apa":
        parts = [B, SE, "β" if side == "linear" else emphasis("OR")]

    def model_cells(model: NestedModel, estimate: Estimate | None, places: int) -> Sequence[Cell | Text]:
        if estimate is None:
            return [""] * len(parts)
        if style.name != "apa":
            return [ratio_cell(estimate, style) if as_ratios else estimate_cell(estimate, style, places)]
        beta = beta_text(results, model.standardised.get(estimate.key))
        ratio = "" if estimate.term == results.recipe.columns[0].name else ratio_cell(estimate, style).text
        b = size_text(estimate, places) + _stars(estimate)
        return b, fixed(estimate.std_error, places), beta if side == "linear" else ratio

    def cells(term: Estimate) -> list[Cell | Text]:
        pairs = zip(models, fits, strict=True)
        return [one for model, fit in pairs for one in model_cells(model, fit.get(term.key), decimals(term))]

    def has(term: str) -> list[Cell | Text]:
        names = {column.name for column in results.recipe.columns if column.term == term}
        held = (term == GROUP_MEANS or any(name in names for name, _ in fit) for fit in fits)
        return [Cell("Yes" if one else "", span=len(parts)) for one in held]

    what = f"Change in {words.linear_target}" if side == "linear" else f"Change in the log-odds {words.odds_of}"
    what = f"Odds ratios {words.odds_of}" if as_ratios else what
    stars: Text = (
        (" *", P, "\xa0<\xa0.05. **", P, "\xa0<\xa0.01. ***", P, "\xa0<\xa0.001.") if style.name == "apa" else ""
    )
    return ReportTable(
        name=f"{side}-models",
        title=f"{'Nested' if style.name == 'aea' else 'Hierarchical'} {side} regression of {words.modelled(side)}.",
        caption=f"{what}, for one unit of each term{'' if stars else ', ' + beside(results)}.",
        columns=(
            text_column("Term"),
            *(number_column(part, group=name) if part else number_column(name) for name in headed for part in parts),
        ),
        rows=term_rows(results, terms, cells) + long_rows(results, has),
        foot=(
            *(sample_rows(results, len(models)) if style.name == "aea" else ()),
            *(linear_foot if side == "linear" else logistic_foot)(results, models, len(parts)),
        ),
        note=(
            sentences(
                f"Every model uses the same {how_many(results, results.data.n)}.",
                f"Standard errors and tests are {errors_name(results, fitted_models(results)[side])}.",
                firth_note(headed) if side == "logistic" else "",
                beta_note(results) if side == "linear" and style.name == "apa" else "",
                references_note(results),
            ),
            stars,
        ),
    )
