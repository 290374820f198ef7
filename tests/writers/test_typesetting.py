"""Long names, narrow screens and page breaks: what a reader would see go wrong."""

import re
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from browser import visit
from pypdf import PdfReader
from writers.readback import compile_latex, pdf_text, word_as_pdf, words_on_paper

from linlog_report import analyze
from linlog_report.chart import Axis, Chart, Line, Panel
from linlog_report.report.document import Cell, Equation, Figure, Paragraph, ReportTable, Row, TableColumn
from linlog_report.report.maths import Brackets, Fraction, Number, Operator, Symbol, Words
from linlog_report.writers import save

QUESTION = (
    "Thinking about the last twelve months, how many days in total did you spend in hospital, including any stays "
    "for observation, childbirth or planned day-case surgery at all?"
)
A4_TEXT = 643  # pixels between the margins

# Runs of text that match the pattern and lie on more than one line. A cell's parts count as one text.
SPLIT = """pattern => [...document.querySelectorAll("h1, h3, p, li, figcaption, th, td")].flatMap(box => {
    const walker = document.createTreeWalker(box), places = [];
    while (walker.nextNode()) {
        const node = walker.currentNode;
        if (node.parentElement.closest("math, button, .long")) continue;
        if (node.tagName === "BR") places.push([" "]);
        node.data?.split("").forEach((letter, offset) => places.push([letter, node, offset]));
    }
    const top = ([, node, offset]) => {
        const range = new Range();
        range.setStart(node, offset);
        range.setEnd(node, offset + 1);
        return range.getBoundingClientRect().top;
    };
    return [...places.map(place => place[0]).join("").matchAll(new RegExp(pattern, "g"))]
        .filter(found => Math.abs(top(places[found.index]) - top(places[found.index + found[0].length - 1])) > 5)
        .map(found => found[0]);
})"""
NUMBER_OR_WORD = r"[<>−]?[0-9][0-9,]*(\.[0-9]+)?%?( × 10\S+)?|[A-Za-z_]+"
OVERFLOWING = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)"


@pytest.fixture(scope="module")
def long_names(tmp_path_factory):
    """A real report whose names are long, and alike but for their middles."""
    random, folder = np.random.default_rng(3), tmp_path_factory.mktemp("long")
    levels = [f"{status} at the time of the baseline interview" for status in ("Divorced", "Married", "Widowed")]
    frame = pd.DataFrame(
        {
            "stay": random.gamma(4, size=400),
            "km_to_water": random.normal(size=400),
            "marital_status_at_baseline_interview": random.choice(levels, 400),
            **{f"score_of_the_household_in_wave_{k}_of_the_panel_survey": random.normal(size=400) for k in range(4)},
        }
    )
    frame["readmitted"] = 0.4 * frame.stay + frame.km_to_water + random.logistic(size=400) > 2
    report = analyze(frame, "readmitted", label={"stay": QUESTION}, explain=True)
    save(report, [folder / f"r.{form}" for form in ("html", "pdf", "docx", "tex")], [])
    return folder


@pytest.mark.parametrize(("width", "media"), [(390, "screen"), (1366, "screen"), (A4_TEXT, "print")])
def test_no_number_or_word_is_split_and_no_equation_is_cut(browser, long_names, width, media):
    with visit(browser, long_names / "r.html", width=width) as seen:
        page = seen.page
        page.emulate_media(media=media)
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")

        assert page.locator(".equation").count() > 5
        assert page.evaluate(SPLIT, NUMBER_OR_WORD) == []
        assert page.locator("html, .equation").evaluate_all(OVERFLOWING) == []
        if media == "print":  # or the browser would shrink every page to fit
            assert page.locator(".scrolls").evaluate_all(OVERFLOWING) == []


def test_no_two_names_in_a_figure_read_the_same(browser, long_names):
    labels_in_each = """pictures => pictures.map(picture => {
        const labels = [];
        let above;
        for (const line of picture.querySelectorAll("text")) {
            const y = line.transform.baseVal.consolidate()?.matrix.f;  // a label's lines are placed by this
            labels.push(0 < y - above && y - above < 10 ? labels.pop() + line.textContent : line.textContent);
            above = y;
        }
        return labels;
    })"""
    with visit(browser, long_names / "r.html") as seen:
        seen.page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        figures = seen.page.locator(".picture svg").evaluate_all(labels_in_each)

    named = [[label for label in labels if re.search("score_|marital|…", label)] for labels in figures]
    assert max(map(len, named)) >= 6
    assert all(len(set(labels)) == len(labels) for labels in named)


def test_the_finding_is_on_a_laptops_first_screen(browser, long_names):
    with visit(browser, long_names / "r.html", width=1366) as seen:
        box = seen.page.locator(".verdict").first.bounding_box()

    assert box["y"] + box["height"] < 600  # of 768, less the browser's own bars


@pytest.mark.parametrize("form", ["pdf", "docx", "tex"])
def test_on_paper_no_number_is_split_and_nothing_passes_the_margin(long_names, form):
    path = long_names / f"r.{form}"
    words = words_on_paper({"pdf": lambda pdf: pdf, "docx": word_as_pdf, "tex": compile_latex}[form](path))

    assert max(right for _, right in words) < (595.3 + 6.5 * 72) / 2 + 4
    assert [text for text, _ in words if re.fullmatch(r"\.\d+|[<−]0\.?", text)] == []


def test_a_rows_name_stays_in_view_while_its_table_scrolls(browser, make_content, tmp_path):
    save(make_content(), [tmp_path / "r.html"], [])
    with visit(browser, tmp_path / "r.html", width=390) as seen:
        seen.page.locator("#appendix summary").click()
        scrolled = seen.page.locator("#table-wide .scrolls").evaluate("box => (box.scrollLeft = 1e4, box.scrollLeft)")
        name = seen.page.locator("#table-wide tbody th").nth(3).bounding_box()

    assert scrolled > 100
    assert 0 <= name["x"] < name["x"] + name["width"] < 390 / 2


def test_a_formula_that_cannot_break_shrinks_alone(browser, make_content, tmp_path):
    tall = Brackets(Fraction(Words(QUESTION[:130]), Number("2")))
    save(make_content(Equation(((Symbol("z"), Operator("="), tall),))), [tmp_path / "r.html"], [])

    with visit(browser, tmp_path / "r.html", width=A4_TEXT) as seen:
        seen.page.emulate_media(media="print")
        assert seen.page.locator("html, .equation").evaluate_all(OVERFLOWING) == []


@pytest.mark.parametrize("form", ["html", "pdf", "docx", "tex"])
def test_a_caption_is_on_the_page_of_its_first_row(browser, make_content, tmp_path, form):
    """The tables grow by a row each, so that their captions fall at all heights on the page."""
    columns = (TableColumn(Cell("Term"), "text"), TableColumn(Cell("Estimate")))

    def table(k):
        rows = tuple(Row((Cell(f"row{k}x{place}x"), Cell("1.5"))) for place in range(19 + k))
        return ReportTable(f"t{k}", f"Caption{k}x", "and more words " * 12, columns, rows)

    path = tmp_path / f"r.{form}"
    save(make_content(*map(table, range(30))), [path], [])
    if form == "html":
        with visit(browser, path) as seen:
            path = BytesIO(seen.page.pdf(format="A4"))
    pdf = {"docx": word_as_pdf, "tex": compile_latex}.get(form, lambda pdf: pdf)(path)

    for page in PdfReader(pdf).pages:
        text = page.extract_text().replace(" ", "")
        assert re.findall(r"Caption(\d+)x", text) == re.findall(r"row(\d+)x0x", text)


def test_text_fills_the_page_that_a_tall_figure_does_not_fit(make_content, tmp_path):
    panels = (Panel(Axis("x"), Axis("y"), (Line([0, 1], [0, 1], "linear"),)),) * 9
    figure = Figure("tall", "Tall.", "", "Nine lines", Chart(panels))
    save(make_content(*[Paragraph("Before.")] * 14, figure, Paragraph("After.")), [tmp_path / "r.pdf"], [])
    first = PdfReader(tmp_path / "r.pdf").pages[0].extract_text()

    assert "After." in first and "Tall." not in first
    assert "Tall." in pdf_text(tmp_path / "r.pdf")
