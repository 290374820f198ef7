"""The report as blocks and spans of raw text. Sections write it once; each writer lays it out and escapes it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from linlog_report.chart import Chart
from linlog_report.report.maths import Node


@dataclass(frozen=True, slots=True)
class Styled:
    """A run of text. `linear` and `logistic` are bold, in that model's colour."""

    text: str
    style: Literal["strong", "emphasis", "code", "linear", "logistic"]


@dataclass(frozen=True, slots=True)
class InlineMath:
    node: Node


Span: TypeAlias = str | Styled | InlineMath
Text: TypeAlias = Span | tuple["Text", ...]


def spans(text: Text) -> Iterator[Span]:
    if isinstance(text, tuple):
        for part in text:
            yield from spans(part)
    elif text != "":
        yield text


def plain(text: Text) -> str:
    """The words alone, for the terminal, JSON and CSV. Text that goes there holds no formula."""
    return "".join(
        span if isinstance(span, str) else span.text for span in spans(text) if not isinstance(span, InlineMath)
    )


def strong(text: str) -> Styled:
    return Styled(text, "strong")


def emphasis(text: str) -> Styled:
    return Styled(text, "emphasis")


def code(text: str) -> Styled:
    return Styled(text, "code")


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A `note` is small and grey; a `verdict` is large, behind a rule."""

    text: Text
    role: Literal["body", "verdict", "note"] = "body"


@dataclass(frozen=True, slots=True)
class Heading:
    """A heading within a section."""

    text: str
    unfolded: bool = False  # in a folded section, its part starts open
    printed: bool = True  # else only the page has its part. Such parts come last, so that numbers are the same on paper


@dataclass(frozen=True, slots=True)
class Bullets:
    items: tuple[Text, ...]


@dataclass(frozen=True, slots=True)
class Command:
    """Text to type, in a fixed-width font. It wraps on the page but copies as one line."""

    text: str


@dataclass(frozen=True, slots=True)
class Equation:
    """A displayed formula. A line may break between its pieces, never inside one."""

    pieces: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Cell:
    """`aside` is the grey part after a number, such as its interval; in a heading it is a second line."""

    text: Text = ""
    aside: Text = ""
    span: int = 1  # columns


@dataclass(frozen=True, slots=True)
class TableColumn:
    heading: Cell
    align: Literal["text", "number"] = "number"
    group: Text = ""  # neighbours with the same group share a heading above their own


@dataclass(frozen=True, slots=True)
class Row:
    """Missing cells at the end are blank. A row of one cell heads the indented rows below it."""

    cells: tuple[Cell, ...]
    indent: bool = False


@dataclass(frozen=True, slots=True)
class ReportTable:
    name: str  # unique in the document and safe as a file's name
    title: str  # the bold start of the caption; writers number it
    caption: Text
    columns: tuple[TableColumn, ...]
    rows: tuple[Row, ...]
    note: Text = ""
    foot: tuple[Row, ...] = ()  # under a rule: what describes a whole model, such as R²
    stacked: bool = False  # each number's aside goes below it, even where there is room beside it


@dataclass(frozen=True, slots=True)
class Figure:
    name: str  # unique in the document and safe as a file's name
    title: str  # the figure's point, as the bold start of the caption; writers number it
    caption: Text
    alt: str
    chart: Chart


@dataclass(frozen=True, slots=True)
class Calculator:
    """The fitted models as data for the page's script. It is folded, and no paper has it."""

    data: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Advice:
    """What names an option. It is folded, and no paper has it."""

    blocks: tuple[Paragraph | Bullets | Command, ...]


Block: TypeAlias = Paragraph | Heading | Bullets | Command | Equation | ReportTable | Figure | Calculator | Advice


@dataclass(frozen=True, slots=True)
class Section:
    name: str  # the anchor
    title: str  # the first section's is not shown
    blocks: tuple[Block, ...]
    folded: bool = False  # on a screen, each Heading in it starts a part that is closed at first


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    subtitle: str  # one line of facts
    author: str | None
    sections: tuple[Section, ...]
    methods: tuple[Text, ...] = ()  # paragraphs to paste into a paper
    results: tuple[Text, ...] = ()
    references: tuple[str, ...] = ()
    style: str | None = None  # "apa" changes the captions, and "aea" puts standard errors below their estimates
