"""A hand-built report that holds every kind of block, with awkward names."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from browser import chromium

from linlog_report.chart import Axis, Chart, Line, Panel
from linlog_report.report import maths
from linlog_report.report.document import (
    Advice,
    Bullets,
    Cell,
    Command,
    Document,
    Equation,
    Figure,
    Heading,
    InlineMath,
    Paragraph,
    ReportTable,
    Row,
    Section,
    Styled,
    TableColumn,
    code,
    emphasis,
    strong,
)

NAMES = ("<b>x</b> $a$", "R&D_50% #1 <$\\", "[a] *b* ~^{c}|--\"q\" 'r'")


def effects_table():
    def row(name, *pairs, indent=False):
        return Row((Cell(name), *(Cell(*pair) for pair in pairs)), indent)

    return ReportTable(
        "effects",
        "Adjusted effects,",
        "with 95% confidence intervals.",
        (
            TableColumn(Cell("Predictor"), "text"),
            TableColumn(Cell(Styled("Linear", "linear"), "coefficient"), group="Change in probability"),
            TableColumn(Cell(Styled("Logistic", "logistic"), "average effect"), group="Change in probability"),
            TableColumn(Cell(emphasis("p"))),
        ),
        (
            row(NAMES[2], ("−2.1", "(−13.7 to 9.6)"), ("−3.3", "(−15.8 to 9.2)"), ("0.61",)),
            row(NAMES[0], ("1,218.25", "(4.2 to 32.3)"), ("19.2", "(5.2 to 33.3)"), ("<0.001",)),
            row("Race"),
            row("White", ("0", emphasis("reference")), ("0", emphasis("reference")), indent=True),
            row(NAMES[1], ("23", "(2 to 44)"), ("24", "(4 to 44)"), ("0.015",), indent=True),
        ),
        ("Intervals and ", emphasis("p"), " are Wald."),
        foot=(Row((Cell("Fit"), Cell("R² = 0.31 in both", span=2))), Row((Cell("All 189 rows are used."),))),
    )


def wide_table():
    return ReportTable(
        "wide",
        "Twelve classes.",
        "",
        (TableColumn(Cell("Predictor"), "text"), *(TableColumn(Cell(f"Class {k}")) for k in range(12))),
        tuple(
            Row(
                (
                    Cell(f"row{i}_" + "long" * 20 * (i == 0)),
                    *(Cell(f"{i}.{k:02}7", "(−1.23 to 4.56)") for k in range(12)),
                )
            )
            for i in range(40)
        ),
    )


def equations():
    minus, plus, equals = map(maths.Operator, "−+=")
    chance = maths.Accent(maths.Symbol("p"), "hat")
    odds = maths.Brackets(maths.Fraction(chance, (maths.Number("1"), minus, chance)))
    gap = maths.Brackets(
        (maths.Subscript(maths.Symbol("x"), maths.Symbol("i")), minus, maths.Accent(maths.Symbol("x"), "bar"))
    )
    slopes = [(plus, maths.Number(f"0.{k}1"), maths.Words(name)) for k, name in enumerate(NAMES * 3)]
    return (
        Equation(((maths.Words("ln"), odds, equals, minus, maths.Number("1,204.5")), *slopes)),
        Equation(((maths.Symbol("β"), maths.Operator("≈"), maths.Operator("∑"), maths.Power(gap, maths.Number("2"))),)),
    )


@pytest.fixture(scope="session")
def make_content():
    """Builds the sample report, or one of only the given blocks."""
    panel = Panel(Axis(NAMES[1]), Axis("y"), (Line([0, 1], [0, 1], "linear"),))
    summary = (
        Paragraph("births.csv · 189 rows"),
        Paragraph((strong("Few events."), " Take care.")),
        Paragraph((strong("A tie."), " Neither predicts much."), "verdict"),
        Paragraph(
            ("Where ", InlineMath((maths.Symbol("p"), maths.Operator("≥"), maths.Number("0.5"))), ", χ² ≤ 3 × 10⁻⁵.")
        ),
        Bullets(tuple(("Named ", strong(name)) for name in NAMES)),
        Bullets((("First ", code("--cut")), "Second: Zoë, Łódź, βήτα")),
        *equations(),
        effects_table(),
        Figure("line", "A line.", NAMES[0], f"It rises with {NAMES[2]}", Chart((panel,))),
        Command("linlog-report births.csv --outcome '" + NAMES[1] + "' -x " + ",".join(["predictor"] * 20)),
        Paragraph("A closing note ✓", "note"),
        Advice((Paragraph(("Try ", code("--se hc3"))),)),
    )
    appendix = (Heading("Every class"), wide_table())
    sample = Document(
        f"Study of {NAMES[1]}",
        "Linear and logistic regression compared",
        "A. Author",
        (Section("summary", "Summary", summary), Section("appendix", "Appendix", appendix, folded=True)),
    )

    def make(*blocks, **changes):
        document = replace(sample, sections=(Section("summary", "Summary", blocks),)) if blocks else sample
        return SimpleNamespace(
            document=replace(document, **changes), names=NAMES, to_dict=lambda: {"term": NAMES[1], "estimate": 0.1}
        )

    return make


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running
