"""The short summary that the command prints. It alone may quote the user's cells."""

import textwrap
from collections.abc import Callable

from linlog_report.names import sentences
from linlog_report.report.document import Bullets, Paragraph, ReportTable, plain
from linlog_report.report.effect_tables import effects_table
from linlog_report.report.exposure_tables import exposure_table
from linlog_report.report.prediction_section import prediction_table
from linlog_report.report.summary import command_with_better_term, facts, hints, statements
from linlog_report.report.typography import Typography
from linlog_report.results import Results

_WIDTH, _MOST_ROWS, _LONGEST_LABEL = 100, 16, 40


def terminal_summary(results: Results, path: str | None = None) -> str:
    lowered = Typography(results).lowered
    parts = [_wrapped(facts(results)), *(_prose(block, lowered) for block in statements(results))]
    if exposure := results.questions.exposure:
        parts.append(_as_text(exposure_table(results, exposure)))
    elif not results.linear.exact:
        parts.append(_as_text(effects_table(results), columns=3))
    if results.predictions is not None:
        table = prediction_table(results, results.predictions)
        parts += [_as_text(table), _wrapped(plain(table.note))]
    notes = [sentences(one.message, one.private) for one in results.notices if one.severity == "info" or one.private]
    if results.spec.explain:
        notes.append("With --explain, the report shows a few rows of the model’s columns. Check before you share it.")
    parts.append("\n".join(_wrapped(f"Note: {note}", "  ") for note in notes))
    parts.append("\n".join(_wrapped(f"Hint: {hint}", "  ") for hint in hints(results)))
    if command := command_with_better_term(results, path):
        parts.append(f"To fit the term that mends the pattern:\n  {command}")
    # A name in the user's file must not be able to steer their terminal.
    text = "\n\n".join(filter(None, parts)).replace("\u00a0", " ").replace("Take care.\n\n", "Take care.\n")
    return "".join(sign if sign == "\n" or sign.isprintable() else " " for sign in text)


def _prose(block: Paragraph | Bullets, lowered: Callable[[str], str]) -> str:
    if isinstance(block, Paragraph):
        return _wrapped(lowered(plain(block.text)))
    return "\n".join(_wrapped(f"- {lowered(plain(item))}", "  ") for item in block.items)


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)


def _as_text(table: ReportTable, columns: int | None = None) -> str:
    lines = [[f"{plain(one.heading.text)} {plain(one.heading.aside)}".strip() for one in table.columns[:columns]]]
    for row in table.rows[:_MOST_ROWS]:
        cells = [" ".join(f"{plain(cell.text)} {plain(cell.aside)}".split()) for cell in row.cells[:columns]]
        label = cells[0] if len(cells[0]) <= _LONGEST_LABEL or len(cells) == 1 else f"{cells[0][: _LONGEST_LABEL - 1]}…"
        lines.append([f"  {label}" if row.indent else label, *cells[1:]])
    widths = [max(len(line[place]) for line in lines if len(line) > max(place, 1)) for place in range(len(lines[0]))]
    body = ["  " + "   ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
    if len(table.rows) > _MOST_ROWS:
        body.append(f"  and {len(table.rows) - _MOST_ROWS} more rows in the report")
    unit = f" {plain(group)}:" if table.name == "effects" and (group := table.columns[1].group) else ""
    return "\n".join([_wrapped(f"{table.title} {plain(table.caption)}{unit}"), *body])
