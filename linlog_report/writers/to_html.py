"""The report as one page that needs no other file."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from linlog_report.report.document import Figure
from linlog_report.writers.drawing import Drawer, Drawing
from linlog_report.writers.job import FIGURE_WIDTH, WritingJob
from linlog_report.writers.outline import blocks_of
from linlog_report.writers.text import utf8

if TYPE_CHECKING:
    from jinja2 import Template


def write(job: WritingJob, path: Path) -> None:
    path.write_bytes(utf8(page(job)))


def page(job: WritingJob) -> str:
    return job.once("html", lambda: _page(job))


def start_drawing(drawer: Drawer, figures: Iterable[Figure]) -> Callable[[], list[Any]]:
    return drawer([Drawing.of(figure, "page", FIGURE_WIDTH) for figure in figures])


def _page(job: WritingJob) -> str:
    figures = {figure.name: figure for figure in blocks_of(job.document, Figure)}
    drawn = start_drawing(job.drawer, figures.values())
    # The text is set while the figures are drawn. It cannot imitate their places, as it is escaped.
    places = {name: (Markup(f"<wide {name}>"), Markup(f"<narrow {name}>")) for name in figures}
    text = _template().render(document=job.document, pictures=places)
    pictures: dict[str, str] = {}
    for name, svgs in zip(figures, drawn(), strict=True):
        job.once((name, "svg", FIGURE_WIDTH), svgs[0].encode)  # so that a PDF need not draw it again
        pictures |= dict(zip(places[name], svgs, strict=True))
    return re.sub(r"<(wide|narrow) [^>]*>", lambda place: pictures[place[0]], text)


@cache
def _template() -> "Template":
    from linlog_report.writers.templating import environment, source  # loaded while the figures are drawn

    jinja = environment(autoescape=True)
    jinja.filters["css_string"] = _css_string
    jinja.globals.update(style=Markup(source("page.css")), script=Markup(source("page.js")))
    return jinja.get_template("page.html")


def _css_string(text: str) -> Markup:
    return Markup('"' + re.sub(r"[^\w .,()%−]", lambda sign: f"\\{ord(sign[0]):06x} ", text) + '"')
