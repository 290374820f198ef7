"""Draws a `Chart` as a matplotlib `Figure`, and saves it as SVG, PDF or PNG.

A chart is laid out for the width asked for, with text of one size: on a narrow figure panels stack and names wrap.
"""

import io
from typing import Any, Literal

from matplotlib.figure import Figure

from linlog_report.chart import Chart
from linlog_report.plots import svg
from linlog_report.plots.panels import lay_out
from linlog_report.plots.theme import own_settings

PAGE_WIDTH = 6.5  # inches
PHONE_WIDTH = 3.3  # shown 350 px wide, its text is 12 px high
_SAVING: dict[str, Any] = {"pdf": {"metadata": {"CreationDate": None}}, "png": {"pil_kwargs": {"compress_level": 2}}}


def draw(chart: Chart, width: float = PAGE_WIDTH) -> Figure:
    """A new figure, `width` inches wide, that pyplot knows nothing of."""
    with own_settings():
        return lay_out(chart, 72 * width)[0]


def render(chart: Chart, form: Literal["svg", "pdf", "png"], *, width: float = PAGE_WIDTH, salt: str = "") -> bytes:
    """The same chart always gives the same bytes. Each SVG in a page needs its own `salt`."""
    with own_settings(salt):
        figure, _ = lay_out(chart, 72 * width)
        if form == "svg":
            return svg.element(figure, salt).encode()
        figure.savefig(file := io.BytesIO(), format=form, **_SAVING[form])
        return file.getvalue()


def page_svgs(chart: Chart, salt: str) -> tuple[str, str]:
    """The chart for a wide page and for a phone. Where it can, the second just stacks the panels of the first."""
    with own_settings(salt):
        figure, pieces = lay_out(chart, 72 * PAGE_WIDTH)
        wide = svg.element(figure, salt)
    if pieces:
        return wide, svg.stacked(pieces, salt)
    return wide, render(chart, "svg", width=PHONE_WIDTH, salt=f"{salt} phone").decode()
