"""The supplement: the report, its figures and tables one by one, and what it takes to reproduce the numbers."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from linlog_report.report.document import Figure, ReportTable
from linlog_report.settings import settings_text
from linlog_report.writers import outline, scripts, spelling, to_csv, to_html, to_json, to_latex, to_pdf
from linlog_report.writers.job import WritingJob
from linlog_report.writers.templating import environment
from linlog_report.writers.text import utf8

COLUMN_WIDTH = 3.5  # inches: one column of a two-column journal


def write(job: WritingJob, path: Path) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in _files(job):
            packing = ZIP_STORED if name.endswith((".png", ".pdf")) else None
            archive.writestr(name, utf8(content) if isinstance(content, str) else content, packing)
        if job.content.results.spec.include_data:
            with archive.open(scripts.DATA_FILE, "w", force_zip64=True) as file:
                to_csv.write_frame(job.content.data_table(), file)
        for member in archive.infolist():
            member.external_attr = 0o100644 << 16  # or they would unpack for their owner alone


def _files(job: WritingJob) -> Iterator[tuple[str, str | bytes]]:
    results, document, jinja = job.content.results, job.document, environment()
    yield "README.txt", jinja.get_template("supplement-readme.txt").render(document=document, results=results)
    yield "report.html", to_html.page(job)
    yield "report.pdf", to_pdf.pdf(job)
    yield "results.json", to_json.text(job)
    yield "paper-text.txt", jinja.get_template("supplement-text.txt").render(document=document)
    yield "analysis.toml", settings_text(results)
    yield "reproduce.py", scripts.script(results, spelling.PYTHON)
    yield "reproduce.R", scripts.script(results, spelling.R)
    for figure in outline.blocks_of(document, Figure):
        stem = f"figures/{outline.file_stem(document, figure)}"
        yield f"{stem}.pdf", to_pdf.figure_alone(job, figure, COLUMN_WIDTH)
        yield f"{stem}.svg", job.picture(figure, "svg", COLUMN_WIDTH)
        yield f"{stem}.png", job.picture(figure, "png", COLUMN_WIDTH)
    for table in outline.blocks_of(document, ReportTable):
        yield f"tables/{outline.file_stem(document, table)}.tex", to_latex.table_alone(document, table)
        yield f"tables/{outline.file_stem(document, table)}.csv", to_csv.table_text(table)
