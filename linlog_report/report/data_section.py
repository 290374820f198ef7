"""The rows: each variable by group, where every row went, and whatever was assumed in reading them."""

import math

from linlog_report.formatting import ABSENT, count, fixed, in_column, percent, places
from linlog_report.names import at_level, listing, plural, sentences, unique
from linlog_report.report import brief
from linlog_report.report.cells import number_column, row, text_column
from linlog_report.report.checks import is_of_our_cut
from linlog_report.report.document import Block, Bullets, Cell, Paragraph, ReportTable, Row, Text, emphasis
from linlog_report.report.imputation_section import imputation_appendix, imputation_blocks
from linlog_report.report.phrases import condition_text, event_name, is_labelled, is_yes_or_no, names_event, value_text
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.conventions import MOST_LEVELS
from linlog_report.results.data import ColumnSummary, DroppedAgainstKept

_MOST_GROUPS = 6  # with more, the table has only its total
_NOTABLE_DIFFERENCE, _MOST_COMPARED = 0.5, 8
_FEWEST_COMPARED = 10  # dropped rows
_MOST_WORDS_OF_NOTES = 70  # the rest wait in the appendix
_SAID_ELSEWHERE = ("nonlinear_boundary", "default_cut", "rows_dropped", "imputed")


def data(results: Results) -> list[Block]:
    notes = sentences(*_notes(results)[0])
    blocks: list[Block] = [_table(results), Paragraph(sentences(_rows_accounted_for(results), _groups(results)))]
    return [*blocks, *([Paragraph(notes, "note")] if notes else []), *imputation_blocks(results)]


def further_data(results: Results) -> dict[str, list[Block]]:
    """For the appendix, by heading. A few dropped rows are too few to compare with the rest."""
    left_out, notes = results.data.left_out, _notes(results)[1]
    return {
        "More notes on the data": [Bullets(tuple(notes))] if notes else [],
        "Rows dropped for gaps": [_gaps(results)] if left_out.gaps + left_out.no_outcome >= _FEWEST_COMPARED else [],
        **imputation_appendix(results),
    }


def _notes(results: Results) -> tuple[list[str], list[str]]:
    """Those that stand under the table, and the rest."""
    near: list[str] = []
    far: list[str] = []
    for notice in results.notices:
        if notice.severity == "info" and notice.code not in _SAID_ELSEWHERE:
            fits = len(sentences(*near, notice.message).split()) <= _MOST_WORDS_OF_NOTES
            (near if fits and not is_of_our_cut(results, notice) else far).append(notice.message)
    return near, far


def _rows_accounted_for(results: Results) -> str:
    data, left_out = results.data, results.data.left_out
    if data.rows_used == data.rows_read:
        return f"All {plural(data.rows_used, 'row')} were used."
    reasons = {
        f"outside the chosen rows ({condition_text(results)})": left_out.outside_where,
        "with no outcome": left_out.no_outcome,
        f"with a gap in {'another' if left_out.no_outcome else 'a'} column that the models use": left_out.gaps,
        "with a count or weight of 0": left_out.zero_weight,
    }
    why = listing(f"{count(rows)} {reason}" for reason, rows in reasons.items() if rows)
    return f"Of {plural(data.rows_read, 'row')}, {count(data.rows_used)} were used, leaving out {why}."


def _groups(results: Results) -> str:
    """What a comparison within groups rests on."""
    if (within := results.within) is None:
        return ""
    unchanging = wording(results).unchanging(within)
    return (
        f"Rows are compared within the {count(within.groups)} groups of {results.recipe.within}. {unchanging}. Both "
        "models hold each predictor’s group mean fixed, because a dummy for each group would drop such groups from the "
        "logistic model and, with few rows in each, bias its coefficients."
    )


def _table(results: Results) -> ReportTable:
    description, outcome, exposure = results.data.description, results.outcome, results.questions.exposure
    groups = list(range(len(description.groups))) if len(description.groups) <= _MOST_GROUPS else []
    names: list[Text] = [description.groups[code] for code in groups]
    by = exposure.variable.label if exposure and description.by == "exposure" else outcome.label
    if groups and description.by == "outcome" and results.recipe.trials:
        names = ["No event", "Event"]
    shown = [*groups, len(description.groups)]
    with_gaps, with_differences = any(one.gaps for one in description.columns), len(description.groups) > 1

    def ends(column: ColumnSummary) -> list[Text]:
        difference = in_column(round(column.standardised_difference, 9), 2)
        return [*([count(column.gaps)] if with_gaps else []), *([difference] if with_differences else [])]

    rows: list[Row] = []
    omitted = brief.left_out(results)
    for column in (one for one in description.columns if one.column not in omitted):
        labels = column.level_labels
        if not labels:
            spread = "SD in days" if column.variable and column.variable.origin else "SD"
            rows.append(row(f"{column.label}, mean ({spread})", *_means(results, column, shown), *ends(column)))
        elif len(labels) == 2:
            rows.append(row(_second_level(results, column), *_counts(column, 1, shown), *ends(column)))
        elif len(labels) > MOST_LEVELS:
            rows.append(row(f"{column.label} ({len(labels)} levels)", *[""] * len(shown), *ends(column)))
        else:
            rows.append(row(column.label, *([""] * len(shown) + ends(column) if ends(column) else [])))
            rows += [row(label, *_counts(column, code, shown), indent=True) for code, label in enumerate(labels)]
    sizes = [(emphasis("n"), f"\u00a0=\u00a0{count(description.n[code])}") for code in shown]
    largest = "largest " if len(description.groups) > 2 else ""
    return ReportTable(
        name="data",
        title=f"Descriptive statistics{f', by {by}' if groups else ''}.",
        caption="Counts (percentages) unless stated." if any(one.level_labels for one in description.columns) else "",
        columns=(
            text_column("Variable"),
            *(number_column(name, size, by) for name, size in zip(names, sizes, strict=False)),
            number_column("Total", sizes[-1]),
            *([number_column("Missing")] if with_gaps else []),
            *([number_column("SMD")] if with_differences else []),
        ),
        rows=tuple(rows),
        note=sentences(
            f"SMD: the {largest}standardised difference between groups of {by}." if with_differences else "",
            "Missing counts the gaps before any row was dropped or imputed." if with_gaps else "",
            "Means, SDs and percentages are weighted; counts are not." if results.recipe.weights else "",
            brief.left_out_note(results),
        ),
    )


def _second_level(results: Results, column: ColumnSummary) -> str:
    """The one row of a variable with two levels."""
    if column.variable is None:
        return results.outcome.label if names_event(results) else event_name(results)
    is_named = is_labelled(results, column.column) and is_yes_or_no(column.variable)
    if column.variable.level_labels != column.variable.levels and not is_named:
        return f"{column.label}: {column.level_labels[1]}"
    return column.label if is_named else at_level(column.label, column.level_labels[1])


def _counts(column: ColumnSummary, level: int, groups: list[int]) -> list[Cell]:
    return [Cell(count(column.counts[level][code]), f"({percent(column.shares[level][code])})") for code in groups]


def _means(results: Results, column: ColumnSummary, groups: list[int]) -> list[Cell]:
    variable, sd = column.variable, column.sds[-1] if column.sds[-1] > 0 else 1
    if results.spec.digits is not None:
        decimals = results.spec.digits
    elif sd < 100:
        decimals = max(places(sd), 2 if results.spec.style == "apa" else 1)
    else:
        decimals = 0 if sd < 1e9 else places(sd, 3)

    def cell(mean: float, spread: float) -> Cell:
        aside = "" if math.isnan(spread) else f"({fixed(spread, decimals)})"
        if variable and variable.origin:
            return Cell(value_text(variable, mean), aside)
        # The mean of a centred column is 0, whatever rounding leaves of it.
        return Cell(fixed(0 if abs(mean) < 1e-9 * sd else mean, decimals), aside)

    return [cell(column.means[code], column.sds[code]) for code in groups]


def _gaps(results: Results) -> ReportTable:
    gaps, labels = results.data.gaps, results.data.labels
    compared = {entry.column: entry for entry in results.data.dropped}
    notable = [name for name, entry in compared.items() if abs(entry.standardised_difference) >= _NOTABLE_DIFFERENCE]
    notable.sort(key=lambda name: -abs(compared[name].standardised_difference))
    names = unique(
        [next(iter(results.data.labels)), *gaps, *(compared if len(compared) <= _MOST_COMPARED else notable[:5])]
    )

    def comparison(entry: DroppedAgainstKept | None) -> tuple[str, ...]:
        if entry is None:
            return ABSENT, ABSENT, ABSENT, ABSENT
        difference = fixed(entry.standardised_difference, 2)
        if entry.level is not None:
            return f"share {entry.level}", percent(entry.dropped), percent(entry.kept), difference
        decimals = max(places(max(abs(entry.dropped), abs(entry.kept)), 3), 0)
        return "mean", fixed(entry.dropped, decimals), fixed(entry.kept, decimals), difference

    differ = listing((labels.get(name, name) for name in notable if compared[name].rows >= _FEWEST_COMPARED), 4)
    warning = f"The dropped rows differ by half an SD or more in {differ}, so the results may not hold for them."
    return ReportTable(
        name="missing",
        title="Missing values, and how the dropped rows differ from those kept.",
        caption="",
        columns=(
            text_column("Variable"),
            number_column("Rows missing"),
            text_column("Compared by"),
            number_column("Dropped"),
            number_column("Kept"),
            number_column("Difference", "in SDs"),
        ),
        rows=tuple(
            row(labels.get(name, name), count(gaps.get(name, 0)), *comparison(compared.get(name))) for name in names
        ),
        note=sentences(
            "Each comparison counts rows alike, and uses the dropped rows that have that value.",
            warning if differ else "",
        ),
    )
