"""Draws a `Chart` as SVG, PDF or PNG.

A chart is laid out afresh for the width asked for, with text of one size: on a narrow figure panels stack, names wrap
and ticks thin out. So a web page that must also read on a phone holds each figure twice, and shows one:

    <div class="wide">{render(chart, "svg", salt=name)}</div>
    <div class="narrow">{render(chart, "svg", width=PHONE_WIDTH, salt=name + "-narrow")}</div>

    figure svg { display: block; width: 100%; height: auto }
    .narrow { display: none }
    @media screen and (max-width: 600px) { .wide { display: none } .narrow { display: block; max-width: 420px } }

The SVG is one `<svg>` element in UTF-8 with no prolog, style sheet or title, ready to go inline; the page supplies the
alt text. Its height follows from the chart and can reach about 8 inches. Only PDF and PNG load matplotlib.
"""

import hashlib
from typing import Literal

from linlog_report.chart import Chart
from linlog_report.figures.layout import lay_out
from linlog_report.figures.svg import to_svg

PHONE_WIDTH = 3.3  # inches; shown 350 px wide, its text is 12 px high


def render(chart: Chart, form: Literal["svg", "pdf", "png"], *, width: float = 6.5, salt: str = "") -> bytes:
    """The same chart always gives the same bytes. `width` is in inches; each SVG in a page needs its own `salt`."""
    scene = lay_out(chart, 72 * width)
    if form == "svg":
        return to_svg(scene, "clip-" + hashlib.sha256(salt.encode()).hexdigest()[:10]).encode()
    # Importing matplotlib takes longer than drawing every figure of a report.
    from linlog_report.figures.printed import to_printed

    return to_printed(scene, form)
