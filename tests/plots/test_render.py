"""The three file forms."""

import io
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from tables import simulated

from linlog_report import InputError, analyze
from linlog_report.chart import Axis, Bars, Chart, Line, Panel, Points
from linlog_report.plots import draw, render

AWKWARD = r"<b>x</b> $a$ & \frac_"


def chart(label=AWKWARD):
    marks = (Line((0, 1), (0, 1), "logistic"), Points((0.2, 0.8), (0.8, 0.2), "observed"))
    return Chart((Panel(Axis(label), Axis("y"), marks),))


def test_svg_shows_a_name_as_typed():
    root = ElementTree.fromstring(render(chart(AWKWARD + "\x00"), "svg"))

    assert AWKWARD in [text.text for text in root.iter("{http://www.w3.org/2000/svg}text")]
    assert root.attrib["viewBox"].startswith("0 0 468 ")


def test_svg_keeps_every_dot_of_a_crowd_in_coats_that_darken_where_they_overlap():
    x = np.linspace(0, 1, 300)

    drawn = render(Chart((Panel(Axis(), Axis(), (Points(x, x, "linear"),)),)), "svg").decode()

    coats = re.findall(r'<path d="([^"]*)"[^>]*stroke: #d55e00; stroke-opacity', drawn)
    assert len(coats) > 4
    assert "".join(coats).count("M") == 300


def test_svgs_with_different_salts_share_no_id():
    first, second = (set(re.findall(rb' id="(.*?)"', render(chart(), "svg", salt=salt))) for salt in ("a", 'b"'))

    assert first
    assert not first & second


def test_pdf_shows_a_name_as_typed_in_an_embedded_font():
    (page,) = PdfReader(io.BytesIO(render(chart(), "pdf"))).pages

    assert AWKWARD in page.extract_text()
    for font in page["/Resources"]["/Font"].values():
        assert "/FontFile2" in font.get_object()["/DescendantFonts"][0].get_object()["/FontDescriptor"]


def test_png_prints_the_text_in_a_bar():
    def drawn(text):
        return render(Chart((Panel(Axis(), Axis(), (Bars(0, 0, 1, 1, "logistic", texts=(text,)),)),)), "png", width=2)

    assert drawn("57") != drawn("19")


def test_png_is_300_dpi_and_draws_a_rising_line_rising():
    image = Image.open(io.BytesIO(render(chart(), "png", width=4)))
    rows, columns = np.nonzero((np.asarray(image.convert("RGB")) == (0x00, 0x67, 0xA9)).all(axis=2))

    assert (image.width, round(image.info["dpi"][0])) == (1200, 300)
    assert np.corrcoef(rows, columns)[0, 1] < -0.99


@pytest.mark.parametrize("form", ["svg", "pdf", "png"])
def test_the_callers_settings_neither_matter_nor_change(form):
    expected = render(chart(), form)

    with matplotlib.rc_context(
        {
            "text.usetex": True,
            "savefig.bbox": "tight",
            "font.size": 30,
            "path.sketch": (2, 50, 2),
        }
    ):
        before = dict(matplotlib.rcParams.copy())
        assert render(chart(), form) == expected
        assert dict(matplotlib.rcParams.copy()) == before


def test_threads_draw_alike_and_leave_the_settings_as_they_were():
    before = dict(matplotlib.rcParams.copy())

    with ThreadPoolExecutor(4) as pool:
        drawn = set(pool.map(lambda _: render(chart(), "svg"), range(8)))

    assert len(drawn) == 1
    assert dict(matplotlib.rcParams.copy()) == before


def test_a_missing_glyph_raises_no_warning_and_logs_nothing(caplog, tmp_path):
    report = analyze(simulated(rows=60)[["x", "y"]], "y", label={"x": "体重 \U00013000"})

    with warnings.catch_warnings(action="error"):
        report.save(tmp_path / "report.html")

    assert caplog.records == []


def test_a_figure_saved_under_the_callers_settings_is_the_one_that_we_save():
    draw(chart()).savefig(file := io.BytesIO())

    ours, theirs = (Image.open(one) for one in (io.BytesIO(render(chart(), "png")), file))
    assert np.array_equal(ours, theirs)
    assert round(theirs.info["dpi"][0]) == 300


def test_a_report_gives_new_figures_to_restyle():
    report = analyze(simulated(rows=60)[["x", "y"]], "y")

    (axes,) = report.figure("overview", width=4).axes
    axes.set(xlabel="Mine", xticks=[41.5, 60])

    assert report.figures[0] == "overview"
    assert axes.figure.get_figwidth() == 4
    assert [label.get_text() for label in axes.get_xticklabels()] == ["41.5", "60"]
    assert report.figure("overview").axes[0].get_xlabel() == "x"
    with pytest.raises(InputError, match="no figure named"):
        report.figure("overveiw")
