"""The report as one page that needs no other file."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Template
from markupsafe import Markup

from linlog_report.report.document import Figure
from linlog_report.writers.drawing import Drawing
from linlog_report.writers.job import FIGURE_WIDTH, WritingJob
from linlog_report.writers.outline import blocks_of
from linlog_report.writers.templating import environment, source
from linlog_report.writers.text import utf8


def write(job: WritingJob, path: Path) -> None:
    path.write_bytes(utf8(page(job)))


def page(job: WritingJob) -> str:
    return job.once("html", lambda: _page(job))


def _page(job: WritingJob) -> str:
    figures = {figure.name: figure.chart for figure in blocks_of(job.document, Figure)}
    drawn = job.drawer(
        [Drawing(chart, "page", FIGURE_WIDTH, f"{name}-{FIGURE_WIDTH}") for name, chart in figures.items()]
    )
    template, assets = _template(), {"style": Markup(source("page.css")), "script": Markup(source("page.js"))}
    pictures = {}
    for name, (wide, narrow) in zip(figures, drawn(), strict=True):
        job.once((name, "svg", FIGURE_WIDTH), wide.encode)  # so that a PDF need not draw it again
        pictures[name] = Markup(wide), Markup(narrow)
    return template.render(assets, document=job.document, pictures=pictures)


@cache
def _template() -> Template:
    jinja = environment(autoescape=True)
    jinja.filters["css_string"] = _css_string
    for name in jinja.list_templates(filter_func=lambda name: name.endswith(".html") and not name.startswith("app")):
        jinja.get_template(name)  # compiled while the figures are drawn
    return jinja.get_template("page.html")


def _css_string(text: str) -> Markup:
    return Markup('"' + re.sub(r"[^\w .,()%−]", lambda sign: f"\\{ord(sign[0]):06x} ", text) + '"')
