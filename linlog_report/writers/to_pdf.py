"""The report as a PDF. A fixed Typst template reads the document as JSON, so no user's text is ever Typst source."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import typst

from linlog_report.report import maths
from linlog_report.report.document import Document, Equation, Figure, InlineMath, ReportTable
from linlog_report.writers import formulas, outline, paper, tables
from linlog_report.writers.job import WritingJob
from linlog_report.writers.templating import source
from linlog_report.writers.text import LONG_WORD, UNBROKEN, missing_glyphs, printable


def write(job: WritingJob, path: Path) -> None:
    path.write_bytes(pdf(job))


def pdf(job: WritingJob) -> bytes:
    return job.once("pdf", lambda: _typeset(job))


def figure_alone(job: WritingJob, figure: Figure, width: float) -> bytes:
    """A figure as the report's PDF holds it. matplotlib's own PDF takes ten times as long, mostly to embed fonts."""
    page = (
        b"#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes(sys.inputs.svg))"
    )
    inputs = {"svg": job.picture(figure, "svg", width).decode()}
    return typst.compile(page, sys_inputs=inputs, font_paths=_fonts(job), pdf_standards="1.5")  # pdflatex's newest


def _fonts(job: WritingJob) -> typst.Fonts:
    """Typst's own, for the text; the computer's, for figures and for other scripts."""
    return job.once("fonts", typst.Fonts)


def _typeset(job: WritingJob) -> bytes:
    document = outline.on_paper(job.document)
    report = json.dumps(_data(document, document), ensure_ascii=False)
    measures = {"width": paper.TEXT_WIDTH, "tallest": paper.TALLEST_FIGURE, "gap": paper.GAP, "indent": paper.INDENT}
    fonts = _fonts(job)
    if missing := _unprintable(sorted(character for character in set(report) if not character.isascii()), fonts):
        cause = "No font on this computer has {}, so the PDF shows boxes instead."
        job.notices.append(missing_glyphs(missing, cause, "Install a font that does (such as Noto), or use --label."))
    inputs = {f"figure-{one.name}": job.picture(one, "svg").decode() for one in outline.blocks_of(document, Figure)}
    inputs |= {
        "report": report,
        "paper": json.dumps(measures),
        "long-word": LONG_WORD.pattern,
        "unbroken": UNBROKEN.pattern,
    }
    return typst.compile(source("report.typ").encode(), sys_inputs=inputs, font_paths=fonts)


def _unprintable(characters: list[str], fonts: typst.Fonts) -> list[str]:
    """Typst draws a box for a missing glyph without a word, except when asked for PDF/A."""
    compiler = typst.Compiler(font_paths=fonts)

    def among(some: list[str]) -> list[str]:
        try:
            compiler.compile(
                b"#sys.inputs.text", format="pdf", sys_inputs={"text": " ".join(some)}, pdf_standards="a-2b"
            )
        except typst.TypstError:
            half = len(some) // 2
            return among(some[:half]) + among(some[half:]) if half else some
        return []

    return among(characters)


def _data(value: Any, document: Document) -> Any:
    """Each block or span as a dictionary of its fields and its `kind`."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, tuple | list):
        return [_data(item, document) for item in value]
    if isinstance(value, dict):
        return {name: _data(item, document) for name, item in value.items()}
    if not is_dataclass(value):
        return value
    data: dict[str, Any] = {"kind": type(value).__name__}
    if isinstance(value, Equation):
        return data | {"pieces": [_formula(piece, index > 0) for index, piece in enumerate(formulas.pieces(value))]}
    if isinstance(value, InlineMath):
        return data | {"node": _formula(value.node)}
    if isinstance(value, ReportTable):
        sheets = _data([_sheet(sheet) for sheet in paper.sheets(value)], document)
        return data | {"number": outline.number_of(document, value), "sheets": sheets}
    if isinstance(value, Figure):
        data["number"] = outline.number_of(document, value)
    names = [field.name for field in fields(value) if field.name != "chart"]
    return data | {name: _data(getattr(value, name), document) for name in names}


def _sheet(sheet: paper.Sheet) -> dict[str, Any]:
    table = sheet.table
    return {
        **{name: getattr(table, name) for name in ("title", "caption", "columns", "note")},
        **{name: getattr(sheet, name) for name in ("size", "stacked", "widths", "continued", "short")},
        "rows": tables.placed_rows(table),
        "prose": tables.is_prose(table),
        "groups": tables.groups(table),
        "rooms": tables.rooms(table),
    }


def _formula(node: maths.Node, continued: bool = False) -> list[dict[str, Any]]:
    row = []
    for item in formulas.row(node, continued):
        data: dict[str, Any] = {"kind": type(item).__name__}
        for name in getattr(item, "__match_args__", ()):
            part = getattr(item, name)
            data[name] = printable(part) if isinstance(part, str) else _formula(part)
        row.append(data)
    return row
