"""The first screen: the finding, whether the two models agree, what puts that in doubt, and the main figure."""

from dataclasses import replace

from linlog_report.formatting import count
from linlog_report.names import plural, unique
from linlog_report.report.charts import figures_for
from linlog_report.report.checks import take_care, worded
from linlog_report.report.document import Advice, Block, Bullets, Command, Paragraph, Text, strong
from linlog_report.report.equations import linear_equations
from linlog_report.report.findings import caution, findings
from linlog_report.report.methods import invocation
from linlog_report.report.phrases import condition_text, how_many, is_labelled, predictors_used, without_unit
from linlog_report.report.validation import validation_figure, validation_lead
from linlog_report.report.verdict import disagreement, verdict
from linlog_report.report.wording import wording
from linlog_report.results import Results


def title(results: Results) -> str:
    outcome, used = without_unit(wording(results).title), predictors_used(results)
    if results.questions.exposure:
        used = [results.questions.exposure.variable]
    if len(used) != 1:
        return f"Predictors of {outcome}"
    pair = f"{without_unit(used[0].label)} and {outcome}"
    # A column's own name keeps its case, so it cannot start a title.
    return pair if is_labelled(results, used[0].name) or pair[0].isupper() else f"The link between {pair}"


def facts(results: Results) -> str:
    data, size = results.data, wording(results).size
    dropped = data.rows_read - data.rows_used - data.left_out.outside_where
    chosen = f" with {condition_text(results)}" if results.spec.where else ""
    if results.outcome.event_guessed:
        size += ", which was only guessed to be the event"
    parts = [
        results.source.name,
        f"{plural(data.rows_used, 'row')}{chosen}, {count(dropped) if dropped else 'none'} dropped",
        how_many(results, data.n) if results.recipe.frequency or results.recipe.trials else "",
        plural(data.strata, "stratum", "strata") if data.strata else "",
        plural(data.clusters, "cluster") if data.clusters else "",
        size,
        "linear and logistic regression compared",
    ]
    return " · ".join(filter(None, parts))


def summary(results: Results) -> list[Block]:
    blocks: list[Block] = [*statements(results)]
    if results.linear.exact:
        blocks += linear_equations(results)
    blocks += [main] if (main := validation_figure(results)) else figures_for("summary", results)
    advice: list[Paragraph | Bullets | Command] = [Bullets(tuple(lines))] if (lines := hints(results)) else []
    if command := command_with_better_term(results):
        advice += [Paragraph("To fit the term that mends the pattern:"), Command(command)]
    return [*blocks, Advice(tuple(advice))] if advice else blocks


def statements(results: Results) -> list[Paragraph | Bullets]:
    """The Summary's words, which the terminal prints too."""
    found = findings(results) if _has_findings(results) else []
    blocks: list[Paragraph | Bullets] = [Paragraph(verdict(results), "body" if found else "verdict")]
    if found:
        others = [Bullets(tuple(map(str, found[1:])))] if found[1:] else []
        blocks = [Paragraph(found[0].in_full(results), "verdict"), *others, *blocks]
    if lead := validation_lead(results):
        plainer = (replace(one, role="body") if isinstance(one, Paragraph) else one for one in blocks)
        blocks = [Paragraph(lead, "verdict"), *plainer]
    if text := disagreement(results):
        blocks.append(Paragraph(text))
    cautions: list[Text] = [*take_care(results), *filter(None, [caution(results, found)])]
    if len(cautions) == 1:
        blocks.append(Paragraph((strong("Take care."), " ", cautions[0])))
    elif cautions:
        blocks += [Paragraph(strong("Take care.")), Bullets(tuple(cautions))]
    return blocks


def _has_findings(results: Results) -> bool:
    """An exact fit has none, and nor do slopes that miss the whole pattern."""
    words, folds = wording(results), results.contrast.cross_validation
    if results.linear.exact:
        return False
    if folds and words.misses_pattern and not results.questions.exposure:
        return folds.scores[words.side].skill.low > 0
    return True


def hints(results: Results) -> list[str]:
    """The advice that names options."""
    every = [one.hint for one in results.notices] + [check.hint for _, check in worded(results)]
    return unique(filter(None, every))


def command_with_better_term(results: Results, path: str | None = None) -> str | None:
    folds = results.contrast.cross_validation
    if folds is None or folds.better_term is None:
        return None
    spec = results.spec
    if spec.formula:
        # The new formula spells every column plainly, so factor(x) must become an option.
        spec = replace(spec, categorical=tuple(one.name for one in results.variables if one.kind == "category"))
    spec = replace(spec, outcome=None, predictors=(), exclude=(), block=(), formula=folds.better_term.formula)
    return invocation(results, spec, path)
