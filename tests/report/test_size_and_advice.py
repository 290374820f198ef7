"""A report stays short, and what is printed holds no advice about options."""

import re

import docx
import numpy as np
import pandas as pd
import pytest
from documents import blocks, parts, prose, section, summary, table
from pypdf import PdfReader
from tables import KINDS, simulated

from linlog_report import analyze
from linlog_report.report.document import Advice, Figure, Heading, ReportTable, plain

OPTION = re.compile(r"(?<![\w-])(?:--[a-z]{2,}|-[xyo]\b)")


def troubled(kind, rows=400):
    """Gaps, an identifier, a long tail, a bend and seven predictors of noise: many notices and checks have advice."""
    random, frame = np.random.default_rng(1), simulated(kind, rows)
    noise = {f"noise_{n}": random.normal(size=rows) for n in range(7)}
    frame = frame.assign(
        name=[f"person {n}" for n in range(rows)], income=np.exp(2 * random.normal(size=rows)), **noise
    )
    return frame.assign(x=np.exp(frame.x / 10), z=frame.z.mask(frame.index % 20 == 0))


@pytest.fixture(scope="module", params=KINDS)
def report(request):
    return analyze(troubled(request.param), "y")


def test_the_unfolded_page_keeps_to_its_size(report):
    words = sum(len(prose(block).split()) for block in blocks(report, object, unfolded=True))

    assert len(blocks(report, ReportTable, unfolded=True)) <= 4
    assert len(blocks(report, Figure, unfolded=True)) <= 5
    assert words <= 1100
    assert len(plain(report.document.methods).split()) <= 180


def test_only_the_folded_advice_and_the_terminal_name_options(report):
    cells = [plain(cell.text) for one in blocks(report, ReportTable) for row in one.rows for cell in row.cells]
    printed = [*map(prose, blocks(report, object)), *cells, plain(report.document.results)]

    assert not [text for text in printed if OPTION.search(text)]
    assert OPTION.search(str(blocks(report, Advice)))
    assert OPTION.search(str(report))


@pytest.mark.parametrize("kind", KINDS)
def test_a_brief_report_fits_three_pages(kind, tmp_path):
    report = analyze(troubled(kind), "y", brief=True)

    report.save(tmp_path / "brief.pdf")

    assert [one.name for one in report.document.sections] == ["summary", "data", "estimates", "methods"]
    assert len(PdfReader(tmp_path / "brief.pdf").pages) <= 3


def test_a_brief_report_of_a_wide_table_keeps_the_clearest_predictors_and_says_so(tmp_path):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 50))).add_prefix("noise_")
    report = analyze(noise.join(simulated("continuous")), "y", brief=True)

    report.save(tmp_path / "brief.pdf")

    assert len(PdfReader(tmp_path / "brief.pdf").pages) <= 3
    assert "x, +10" in table(report, "effects")
    assert "omits the model’s least clear" in plain(parts(report, ReportTable)["effects"].note)


def test_a_brief_report_says_when_it_has_no_table_of_coefficients():
    for columns, has_table in (("x", True), (None, False)):
        report = analyze(troubled("nominal"), "y", predictors=columns, brief=True)

        assert ("coefficients" in parts(report, ReportTable)) == has_table
        assert ("omits the table of all the coefficients" in section(report, "estimates")) != has_table


def test_a_brief_report_of_many_products_keeps_to_three_pages_and_says_what_it_omits(tmp_path):
    report = analyze(simulated("nominal"), formula="y ~ x * flag + z * group", brief=True)

    report.save(tmp_path / "brief.pdf")

    assert len(PdfReader(tmp_path / "brief.pdf").pages) <= 3
    assert "the table of effects that vary and the figures" in section(report, "estimates")
    assert "subgroups" in parts(analyze(simulated(), formula="y ~ x * flag", brief=True), ReportTable)


@pytest.mark.parametrize("kind", ["binary", "continuous"])
def test_a_full_report_fits_six_pages_and_names_what_is_only_on_screen(kind, tmp_path):
    analyze(simulated(kind), "y").save(tmp_path / "full.pdf")

    pages = [page.extract_text() for page in PdfReader(tmp_path / "full.pdf").pages]
    text = " ".join(" ".join(pages).split())

    assert len(pages) <= 6
    assert "Analysis of variance" in text and "Confusion matrix" not in text
    assert "confusion matrix" in text.partition("Only on screen")[2]


def test_paper_holds_no_option_beyond_the_command_that_repeats_the_run(tmp_path):
    report = analyze(troubled("binary", 200), "y")
    for name in ("r.pdf", "r.docx", "r.tex"):
        report.save(tmp_path / name)

    texts = [
        " ".join(page.extract_text() for page in PdfReader(tmp_path / "r.pdf").pages),
        " ".join(docx.Document(tmp_path / "r.docx").element.itertext()),
        (tmp_path / "r.tex").read_text(encoding="utf-8").partition(r"\begin{document}")[2].replace("{}", ""),
    ]

    assert OPTION.search(str(blocks(report, Advice)))
    assert all("Methods" in text and not OPTION.findall(text) for text in texts)


def test_a_category_with_many_levels_is_one_row_with_its_joint_test():
    frame = simulated("continuous", 600).assign(village=[f"v{n % 40:02}" for n in range(600)])

    report = analyze(frame, "y", predictors="x,village")

    for name in ("coefficients", "effects"):
        assert table(report, name)["village (40 levels)"][0].startswith("F(39, ")
    assert not any("v07" in str(one.rows) for one in blocks(report, ReportTable, unfolded=True))
    assert "village: v07" in table(report, "levels")
    assert "v07" not in summary(report)


@pytest.mark.parametrize("digits", [None, 1, 4])
def test_a_column_has_one_number_of_decimals(digits):
    report = analyze(simulated(rows=900).assign(idle=np.arange(900) % 7), "y", digits=digits)

    rows = [cells for cells in table(report, "effects").values() if cells and "reference" not in cells[0]]

    for column in range(4):
        decimals = {len(cells[column].split()[0].partition(".")[2]) for cells in rows}
        assert decimals == {digits or (2 if column == 3 else 1)}


def test_explain_unfolds_what_a_course_asks_for():
    plain_run, explained = (analyze(simulated(rows=80), "y", predictors="x", explain=one) for one in (False, True))

    assert not [one for one in blocks(plain_run, Heading) if one.unfolded]
    assert {"Analysis of variance", "Correlations", "Confusion matrix", "Calibration and ROC"} <= {
        one.text for one in blocks(explained, Heading) if one.unfolded
    }
    assert {"anova", "correlations"} <= parts(plain_run, ReportTable).keys()
    assert "shows a few rows" in str(explained)
    assert "shows a few rows" not in str(plain_run)
