"""PDF, Word and LaTeX, read back."""

import re
import subprocess
from io import BytesIO
from zipfile import ZipFile

import docx
import numpy as np
import pytest
from browser import require_tool
from PIL import Image
from pypdf import PdfReader
from writers.readback import compile_latex, pdf_text, word_text, words_on_paper

from linlog_report import InputError
from linlog_report.chart import Axis, Chart, Panel, Points
from linlog_report.report.document import Cell, Figure, Paragraph, ReportTable, Row, TableColumn, strong
from linlog_report.writers import paper, save

EVERY_WIDE_CELL = [f"{row}.{column:02}7" for row in range(40) for column in range(12)]


def written(content, path):
    assert save(content, [path], []) == []
    return path


def test_the_pdf_has_names_as_typed_bookmarks_and_every_cell(make_content, tmp_path):
    content = make_content()
    path = written(content, tmp_path / "r.pdf")
    text, reader = pdf_text(path), PdfReader(path)

    assert all(f"Named {name}" in text for name in content.names)
    assert all(cell in text for cell in EVERY_WIDE_CELL)
    assert "Zoë, Łódź, βήτα" in text and "Table 2, continued" in text
    assert reader.outline[0].title == "Appendix"
    assert reader.metadata.title == content.document.title
    assert not any(page.images for page in reader.pages)


@pytest.mark.parametrize("extension", ["pdf", "tex"])
def test_no_word_runs_off_the_paper(make_content, tmp_path, extension):
    path = written(make_content(), tmp_path / f"r.{extension}")
    pdf = compile_latex(path) if extension == "tex" else path

    right_margin = (595.3 + 6.5 * 72) / 2
    assert max(right for _, right in words_on_paper(pdf)) < right_margin + 1


def test_the_pdf_keeps_a_lone_point(make_content, tmp_path):
    panel = Panel(Axis(), Axis(), (Points([1], [1], "tree", role="estimate"),))
    path = written(make_content(Figure("dot", "A dot", "", "One green dot", Chart((panel,)))), tmp_path / "r.pdf")
    page = subprocess.run([require_tool("pdftoppm"), path], capture_output=True, check=True).stdout

    pixels = np.asarray(Image.open(BytesIO(page)), dtype=int)
    assert (pixels[..., 1] - pixels[..., 0] > 80).any()


def test_the_pdf_reports_only_the_glyphs_that_no_font_has(make_content, tmp_path):
    unassigned = "\U000e0900"
    (notice,) = save(make_content(Paragraph(f"Возраст é β {unassigned} \U0003fff0")), [tmp_path / "r.pdf"], [])

    assert notice.code == "missing_glyphs"
    assert set(re.findall(r"U\+(\w+)", notice.message)) <= {"E0900", "3FFF0"}
    assert "Возраст" in pdf_text(tmp_path / "r.pdf")


def test_word_has_real_headings_captions_tables_equations_and_alt_text(make_content, tmp_path):
    content = make_content()
    path = written(content, tmp_path / "r.docx")
    word, text, xml = docx.Document(path), word_text(path), ZipFile(path).read("word/document.xml").decode()

    assert [p.text for p in word.paragraphs if p.style.name == "Heading 1"] == ["Appendix"]
    assert [cell.text for cell in word.tables[0].rows[3].cells][:2] == ["<b>x</b> $a$", "1,218.25\t(4.2 to 32.3)"]
    assert all(f"Named {name}" in text for name in content.names)
    assert all(cell in text for cell in EVERY_WIDE_CELL)
    assert all(sum(column.width for column in table.columns) / 914400 < 6.51 for table in word.tables)
    assert "SEQ Figure" in xml and "<m:f>" in xml and "<w:tblHeader/>" in xml
    assert word.inline_shapes[0]._inline.docPr.get("descr") == f"It rises with {content.names[2]}"
    assert (word.core_properties.author, word.core_properties.comments) == ("A. Author", "")


@pytest.mark.parametrize("extension", ["html", "pdf", "docx", "tex"])
def test_control_characters_and_broken_ones_do_no_harm(make_content, tmp_path, extension):
    written(make_content(Paragraph("a\x00b\x1bc\udce9d\n\ne")), tmp_path / f"r.{extension}")


def test_latex_compiles_under_an_awkward_name_and_prints_names_as_typed(make_content, tmp_path):
    content = make_content()
    text = pdf_text(compile_latex(written(content, tmp_path / "my résumé, v1.2.tex")))

    assert all(f"Named {name}".replace(" ", "") in text.replace(" ", "") for name in content.names)
    assert all(cell in text for cell in EVERY_WIDE_CELL)


def test_latex_compiles_with_any_character_and_reports_those_it_lacks(make_content, tmp_path):
    blocks = [*range(0x20, 0x250), *range(0x300, 0x460), *range(0x1EA0, 0x1F00), *range(0x2000, 0x2300), 0x1F600]
    (notice,) = save(make_content(Paragraph(" x".join(map(chr, blocks)))), [tmp_path / "r.tex"], [])

    assert notice.code == "missing_glyphs"
    assert "[U+1F600]" in pdf_text(compile_latex(tmp_path / "r.tex"))


def test_latex_prints_cyrillic_and_greek(make_content, tmp_path):
    words = "Съешь же ещё этих мягких французских булок, да выпей чаю ЂЉЄ"
    blocks = Paragraph((words, " ", strong(words.upper()), " Ηλικία ΐ ϕ")), Paragraph(words, "note")
    pdf = compile_latex(written(make_content(*blocks), tmp_path / "r.tex"))
    text = subprocess.run([require_tool("pdftotext"), pdf, "-"], capture_output=True, encoding="utf-8").stdout

    assert f"{words} {words.upper()}" in " ".join(text.split())
    assert "λ" in text and "U+" not in text
    assert "Missing character" not in pdf.with_suffix(".log").read_text(errors="replace")


@pytest.mark.parametrize("extension", ["pdf", "tex"])
def test_an_option_is_not_split_between_lines(make_content, tmp_path, extension):
    blocks = (Paragraph("i " * count + "use --exact-levels here") for count in range(70, 84))
    path = written(make_content(*blocks), tmp_path / f"r.{extension}")

    assert pdf_text(compile_latex(path) if extension == "tex" else path).count("--exact-levels") == 14


@pytest.mark.parametrize("extension", ["pdf", "docx", "tex"])
def test_paper_has_a_tables_foot_and_apa_captions_but_no_advice(make_content, tmp_path, extension):
    path = written(make_content(style="apa"), tmp_path / f"r.{extension}")
    text = word_text(path) if extension == "docx" else pdf_text(compile_latex(path) if extension == "tex" else path)

    assert re.search(r"Table 1\s*\nAdjusted effects\s*\n", text)
    assert re.search(r"Figure 1\s*\nA line\s*\n", text)
    assert re.search(r"0.31 in both\s+All 189 rows are used.\s+Note.\s*With 95% confidence intervals. Intervals", text)
    assert "hc3" not in text


def test_a_latex_cell_holds_its_own_number_and_nothing_else(make_content, tmp_path):
    source = written(make_content(), tmp_path / "r.tex").read_text(encoding="utf-8")

    assert r"& 1{,}218.25 & (4.2 to 32.3) & 19.2 & (5.2 to 33.3) & {<}0.001 \\" in source
    assert source.count("218.25") == 1


def test_aea_style_puts_errors_below_their_estimates(make_content, tmp_path):
    columns = (TableColumn(Cell("Term"), "text"), TableColumn(Cell("(1)")))
    table = ReportTable("t", "T", "", columns, (Row((Cell("x"), Cell("3.20", "(0.78)"))),) * 2)

    assert "3.20\n(0.78)" in pdf_text(written(make_content(table, style="aea"), tmp_path / "aea.pdf"))
    assert "3.20\n(0.78)" not in pdf_text(written(make_content(table), tmp_path / "plain.pdf"))


def test_a_lone_row_of_intervals_goes_below_its_numbers():
    columns = (TableColumn(Cell("Measure"), "text"), TableColumn(Cell("A")), TableColumn(Cell("B")))
    bare, with_intervals = (Row((Cell("x"), Cell("1.5", aside), Cell("2.5", aside))) for aside in ("", "(1 to 3)"))

    assert paper.sheets(ReportTable("t", "T", "", columns, (with_intervals, bare, bare)))[0].stacked
    assert not paper.sheets(ReportTable("t", "T", "", columns, (with_intervals,) * 3))[0].stacked


def test_latex_figures_leave_other_files_and_inputs_alone(make_content, tmp_path):
    (tmp_path / "r-figures").mkdir()
    (tmp_path / "r-figures" / "mine.txt").write_text("mine")
    written(make_content(), tmp_path / "r.tex")

    assert sorted(file.name for file in (tmp_path / "r-figures").iterdir()) == ["figure-1-line.pdf", "mine.txt"]
    with pytest.raises(InputError, match="is an input"):
        save(make_content(), [tmp_path / "r.tex"], [tmp_path / "r-figures" / "figure-1-line.pdf"])
