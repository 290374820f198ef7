"""The report as a booktabs document for pdflatex, with its figures in a folder beside it."""

import re
import zlib
from functools import cache
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup

from linlog_report.report.document import Document, Figure, ReportTable
from linlog_report.writers import latex_text, outline, tables
from linlog_report.writers.job import WritingJob
from linlog_report.writers.paper import Sheet
from linlog_report.writers.templating import environment
from linlog_report.writers.text import missing_glyphs, utf8


def write(job: WritingJob, path: Path) -> None:
    document, folder = job.document, path.with_name(_folder_name(path.stem))
    for figure in outline.blocks_of(document, Figure):
        folder.mkdir(exist_ok=True)
        (folder / f"{outline.file_stem(document, figure)}.pdf").write_bytes(job.picture(figure, "pdf"))
    body = _jinja().get_template("latex-body.tex").render(document=document, folder=folder.name)
    if missing := latex_text.unprintable(body):
        cause = "pdflatex has no glyph for {}, so the LaTeX prints such code points instead."
        job.notices.append(missing_glyphs(missing, cause, "Write a .pdf or .docx file, or rename with --label."))
    parts = {"document": document, "body": Markup(body), "missing": missing, "cyrillic": latex_text.cyrillic(body)}
    path.write_bytes(utf8(_jinja().get_template("latex.tex").render(parts)))


def table_alone(document: Document, table: ReportTable) -> str:
    """One table, for a paper to `\\input`."""
    return _jinja().get_template("latex-table-alone.tex").render(document=document, block=table)


def _folder_name(stem: str) -> str:
    """Only characters that are safe in `\\includegraphics`; a checksum keeps different names apart."""
    safe = re.sub(r"[^A-Za-z0-9_]+", "-", stem)
    return f"{stem}-figures" if safe == stem else f"{safe}-{zlib.crc32(utf8(stem)):08x}-figures".lstrip("-")


def _slots(sheet: Sheet) -> list[str]:
    """For each column, its types in latex-commands.tex: L or C for text, N for numbers and NA with their asides."""
    slots = []
    for column, cells in zip(sheet.table.columns, tables.column_cells(sheet.table), strict=True):
        numbers = [cell for cell in cells if cell.number]
        asides = any(cell.aside for cell in numbers)
        if column.align == "text":
            slots.append("L")
        elif (asides and sheet.stacked) or not any(latex_text.decimal(str(cell.text)) for cell in numbers):
            slots.append("C")
        else:
            slots.append("NA" if asides else "N")
    return slots


def _escaped(value: object) -> Markup:
    # With autoescape on, Jinja marks what macros return, so their output is not escaped again.
    return value if isinstance(value, Markup) else Markup(latex_text.escape(str(value)))


@cache
def _jinja() -> Environment:
    jinja = environment(
        autoescape=True,
        finalize=_escaped,
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
    )
    jinja.filters["operator"] = lambda text: Markup(latex_text.operator(text))
    jinja.filters["decimal"] = lambda text: Markup(latex_text.decimal(text))
    jinja.filters["point"] = lambda character: f"{ord(character):04X}"
    jinja.globals["slots_of"] = _slots
    return jinja
