"""Short scripts in Python and R that refit the report's models from `Results.recipe`, without this package."""

import codecs
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from linlog_report.names import unique
from linlog_report.results import Results
from linlog_report.results.data import DesignColumn
from linlog_report.results.models import GROUP_MEANS, Logistic, Model
from linlog_report.table import Source
from linlog_report.writers.as_frames import TABLE_NUMBER
from linlog_report.writers.spelling import Language, Speller, parts_of
from linlog_report.writers.templating import environment

DATA_FILE = "data.csv"


@dataclass(frozen=True, slots=True)
class TermList:
    """One list of terms, to which a script fits both models."""

    name: str
    terms: Sequence[str]
    logistic: bool  # false where the report had to fit it in another way than its main model
    nested: bool = True  # false for the refit of --by


def script(results: Results, language: Language) -> str:
    speller, recipe, included = Speller(results, language), results.recipe, results.spec.include_data
    interactions = results.questions.interactions
    design = {one.name: one for one in (*recipe.columns, *(c for refit in interactions for c in refit.columns))}
    where = None if included else recipe.where
    modelled = unique([*results.data.labels, *speller.variables])
    amounts = [name for name in (recipe.frequency, recipe.trials, recipe.weights) if name]
    sampling = unique([*amounts, *filter(None, (recipe.cluster, recipe.strata, recipe.within))])
    numbering = TABLE_NUMBER if included and results.teaching.imputed else recipe.imputed
    filters = [name for _, name in parts_of(where, "column")]
    valued = unique(filter(None, [*modelled, *amounts, *filters, numbering]))
    dates = {} if included else {one.name: one.origin for one in speller.variables.values() if one.origin}
    source = _source(results)
    jinja = environment()
    jinja.tests["finite"] = math.isfinite
    jinja.filters.update(quote=language.quote, column=speller.column, value=speller.value, stored=speller.stored)
    return jinja.get_template(language.template).render(
        results=results,
        recipe=recipe,
        outcome=results.outcome,
        speller=speller,
        source=source,
        suffix=PurePath(source.name).suffix.lower(),
        r_encoding=_r_encoding(source.encoding or "utf-8"),
        gaps=("",) if included else ("", "NA"),
        columns=unique([*valued, *sampling]),
        numbers=[name for name in valued if speller.holds_numbers(name) and name not in dates],
        texts=[name for name in valued if not speller.holds_numbers(name)],
        dates=dates,
        modelled=modelled,
        amounts=amounts,
        sampling=sampling,
        numbering=numbering,
        where=where,
        design=design,
        means={name: design[one.factors[0][1][1:]] for name, one in design.items() if one.term == GROUP_MEANS},
        refits=list(_refits(results, design)),
        rules={"linear": _rule(results, results.linear), "logistic": _rule(results, results.logistic)},
    )


def _source(results: Results) -> Source:
    """What the script reads. A table that had no file of its own has to be saved as one."""
    source = results.source
    own = Source(DATA_FILE, "", "text", "utf-8", ",", ".", header_row=1)
    if results.spec.include_data:
        return own
    if source.format in ("frame", "json") or source.name.lower().endswith((".zip", ".ods", ".xlsb")):
        return replace(own, plain=False, gap_codes=source.gap_codes)
    return replace(source, name=DATA_FILE, plain=False) if source.name == "standard input" else source


def _refits(results: Results, design: dict[str, DesignColumn]) -> Iterator[TermList]:
    questions, firth = results.questions, results.firth
    yield TermList("report", [column.name for column in results.recipe.columns], logistic=True)
    for model in questions.models[:-1] or ([questions.exposure.crude] if questions.exposure else []):
        terms = unique(row.term for row in model.linear)
        if design.keys() >= set(terms):
            yield TermList(f"model {model.model}", terms, bool(model.logistic) and model.firth == firth)
    for one in questions.interactions:
        if not one.in_formula:
            whole = all(group.effect.logistic and math.isfinite(group.effect.logistic.estimate) for group in one.slopes)
            terms = [column.name for column in one.columns]
            yield TermList(f"by {one.by.name}", terms, whole and one.firth == firth, nested=False)


def _rule(results: Results, model: Model | None) -> str | None:
    """The name of the rule for standard errors; `None` where the usual formulas do not give the report's."""
    if model is None or any(math.isnan(row.std_error) for row in model.coefficients):
        return None
    if isinstance(model, Logistic) and model.method == "firth" and model.errors != "classical":
        return None
    if model.errors == "cluster":
        return results.spec.se if results.spec.se in ("hc0", "hc1") else "survey"
    return model.errors


def _r_encoding(encoding: str) -> str:
    name = codecs.lookup(encoding).name.upper()
    name = name.replace("ISO8859", "ISO-8859").replace("-LE", "LE").replace("-BE", "BE")
    return {"UTF-8-SIG": "UTF-8-BOM", "ASCII": "UTF-8", "MAC-ROMAN": "MACINTOSH"}.get(name, name)
