"""The page in a real browser."""

from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from browser import visit
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from linlog_report.report.document import Cell, Heading, Paragraph, ReportTable, Row, Section, TableColumn
from linlog_report.writers import save


@pytest.fixture(scope="module")
def path(make_content, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    save(make_content(), [path], [])
    return path


@pytest.mark.parametrize("scripts", [True, False])
def test_a_phone_shows_names_as_typed_with_no_request_error_or_sideways_scroll(browser, path, make_content, scripts):
    with visit(browser, path, width=390, java_script_enabled=scripts) as seen:
        seen.page.locator("#appendix summary").click()

        assert seen.page.evaluate("document.documentElement.scrollWidth") == 390
        assert seen.page.locator("#table-wide table").is_visible()
        assert seen.page.locator("#figure-line .narrow svg").is_visible()
        assert not seen.page.locator("#figure-line .wide").is_visible()
        assert seen.page.locator("ul strong").all_inner_texts() == list(make_content().names)
        assert (seen.errors, seen.requests) == ([], [])


def test_decimal_points_line_up(browser, path):
    with visit(browser, path) as seen:
        wholes = seen.page.locator("#table-effects td:nth-child(2) > :first-child").all()
        points = [box["x"] + box["width"] for box in (whole.bounding_box() for whole in wholes)]

    assert len(points) == 4
    assert max(points) - min(points) < 0.5


def test_a_number_costs_little_markup_and_a_name_cannot_leave_the_style_sheet(browser, make_content, tmp_path):
    columns = (TableColumn(Cell("Level"), "text"), *[TableColumn(Cell("Effect"))] * 4)
    row = Row((Cell("a"), *[Cell("−12.5", "(−13.7 to 9.6)")] * 4))
    odd = Row((Cell("b"), Cell("1", '"; } body { display: none } </style>\\')))
    for count in (1, 101):
        save(make_content(ReportTable("t", "T", "", columns, (*[row] * count, odd))), [tmp_path / f"{count}.html"], [])

    assert ((tmp_path / "101.html").stat().st_size - (tmp_path / "1.html").stat().st_size) / 400 < 100
    with visit(browser, tmp_path / "1.html") as seen:
        assert seen.page.locator("#table-t").is_visible()
        assert len({aside.bounding_box()["width"] for aside in seen.page.locator("td:nth-child(2) small").all()}) == 1


def test_an_option_is_not_split_between_lines(browser, make_content, tmp_path):
    save(make_content(*(Paragraph("i " * count + "use --cut") for count in range(30, 42))), [tmp_path / "r.html"], [])
    lines_of_each = """() => [...document.querySelectorAll("main p")].map(paragraph => {
        const range = new Range(), text = paragraph.lastChild.lastChild ?? paragraph.lastChild;
        range.setStart(text, text.length - 5);
        range.setEnd(text, text.length);
        return range.getClientRects().length;
    })"""

    with visit(browser, tmp_path / "r.html", width=390) as seen:
        assert seen.page.evaluate(lines_of_each) == [1] * 12


def test_the_tab_key_stops_only_at_what_scrolls(browser, path):
    with visit(browser, path) as seen:
        seen.page.locator("#appendix summary").press("Enter")

        expect(seen.page.locator("#table-wide .scrolls")).to_have_attribute("tabindex", "0")
        expect(seen.page.locator("#table-effects .scrolls")).to_have_attribute("tabindex", "-1")


def test_an_accent_stands_clear_of_its_letter(browser, path):
    with visit(browser, path, device_scale_factor=4) as seen:
        picture = Image.open(BytesIO(seen.page.locator("mover").last.screenshot()))

    inked = (np.asarray(picture.convert("L")) < 128).any(axis=1)
    assert (np.diff(np.flatnonzero(inked)) > 4).any()


def test_copy_puts_a_ruled_table_on_the_clipboard(browser, path):
    with visit(browser, path) as seen:
        seen.page.get_by_role("button", name="Copy: Table 1").press("Enter")
        seen.page.evaluate(
            """addEventListener("paste", ({clipboardData}) =>
                window.pasted = ["text/html", "text/plain"].map(type => clipboardData.getData(type)))"""
        )
        seen.page.keyboard.press("ControlOrMeta+V")
        markup, text = seen.page.evaluate("pasted")

    assert "<table" in markup and "border-top" in markup and "<button" not in markup
    assert "<b>x</b> $a$\t1,218.25 (4.2 to 32.3)\t19.2 (5.2 to 33.3)\t<0.001" in text.splitlines()


def test_a_figure_saves_as_svg_and_as_png_at_300_dpi(browser, path):
    with visit(browser, path) as seen:
        saved = {}
        for label in ("Save PNG", "SVG"):
            with seen.page.expect_download() as download:
                seen.page.get_by_role("button", name=label).click()
            saved[download.value.suggested_filename] = download.value.path().read_bytes()

    picture = Image.open(BytesIO(saved["figure-1-line.png"]))
    assert picture.width == 6.5 * 300
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert ElementTree.fromstring(saved["figure-1-line.svg"]).tag == "{http://www.w3.org/2000/svg}svg"


@pytest.mark.parametrize("scripts", [True, False])
def test_the_appendix_and_advice_are_folded_and_only_the_appendix_prints(browser, path, scripts):
    with visit(browser, path, java_script_enabled=scripts) as seen:
        assert not seen.page.locator("#table-wide").is_visible()
        assert not seen.page.get_by_text("--se").is_visible()
        seen.page.get_by_text("What to try next").click()
        assert seen.page.get_by_text("--se").is_visible()
        printed = "".join(page.extract_text() for page in PdfReader(BytesIO(seen.page.pdf())).pages)

    assert printed.count("39.117") == 1
    assert "hc3" not in printed and "What to try" not in printed


def test_a_part_can_start_unfolded(browser, make_content, tmp_path):
    blocks = (Heading("A"), Paragraph("closed"), Heading("B", unfolded=True), Paragraph("open"))
    save(make_content(sections=(Section("more", "More", blocks, folded=True),)), [tmp_path / "r.html"], [])

    with visit(browser, tmp_path / "r.html") as seen:
        assert seen.page.locator("main p:visible").all_inner_texts() == ["open"]
