"""A figure described as data, for `plots` to lay out and draw. Text is raw, and positions are in the data's units."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

from linlog_report.table import Array


@dataclass(frozen=True, slots=True)
class Shade:
    """The colour of one class among several: light to dark if they are ordered, else distinct hues."""

    position: int
    among: int
    palette: Literal["ordered", "grey", "distinct"]


# What a mark stands for, which sets its colour, dashes and marker. A `guide` is a grey reference.
Ink: TypeAlias = Literal["linear", "logistic", "observed", "tree", "guide"] | Shade


@dataclass(frozen=True, slots=True)
class Axis:
    """A scale that covers the panel's marks and `include`, unless `limits` fixes it."""

    label: str = ""
    percent: bool = False  # shares, printed as percentages
    log: bool = False
    origin: datetime | None = None  # for dates, which are days since this one
    include: tuple[float, ...] = ()
    limits: tuple[float, float] | None = None
    possible: tuple[float, float] | None = None  # values beyond these are shaded, and get no ticks
    ticks: Mapping[float, str] | None = None  # in place of round numbers


@dataclass(frozen=True, slots=True)
class SideColumn:
    """Short texts to the right of named rows, one a row; on a figure too narrow for that, under their names."""

    heading: str
    cells: tuple[str, ...]
    ink: Ink = "guide"
    notes: Mapping[int, str] = field(default_factory=dict)  # each stands beside the heading of the row of that number


@dataclass(frozen=True, slots=True)
class Rows:
    """A vertical axis of named rows. Row `i`, counted from the top, lies at `y = i` and is one unit tall."""

    labels: tuple[str, ...]
    headings: Mapping[int, str] = field(default_factory=dict)  # above the row of that number; "" ends a group
    columns: tuple[SideColumn, ...] = ()
    pitch: float = 18  # the least height of a row, in points


@dataclass(frozen=True, slots=True)
class Line:
    """`key`, here and in the other marks, is the entry in the legend."""

    x: ArrayLike
    y: ArrayLike
    ink: Ink
    key: str = ""
    thin: bool = False


@dataclass(frozen=True, slots=True)
class Points:
    """A `cloud` has a point for each row, which shrink as they multiply. An `estimate` has its model's marker."""

    x: ArrayLike
    y: ArrayLike
    ink: Ink
    key: str = ""
    role: Literal["cloud", "estimate"] = "cloud"
    hollow: bool = False
    among: int = 0  # the size of the whole cloud, where these points are a part of it


@dataclass(frozen=True, slots=True)
class Ribbon:
    """A tint between two curves; in an ordered `Shade`, a solid layer."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    ink: Ink
    key: str = ""


@dataclass(frozen=True, slots=True)
class Segments:
    """Separate straight strokes, such as error bars. The four coordinates broadcast against each other."""

    x: ArrayLike
    y: ArrayLike
    x_end: ArrayLike
    y_end: ArrayLike
    ink: Ink
    key: str = ""
    role: Literal["interval", "faint", "strong", "dotted"] = "interval"


@dataclass(frozen=True, slots=True)
class Rug:
    """A short tick for each value: at height `y`, or along the foot of the panel."""

    x: ArrayLike
    y: float | None = None


@dataclass(frozen=True, slots=True)
class Rule:
    """A grey line right across the panel, at one `x` or one `y`."""

    x: float | None = None
    y: float | None = None
    dotted: bool = False


@dataclass(frozen=True, slots=True)
class Bars:
    """Rectangles. Each of `texts` is printed in its bar if it fits."""

    x: ArrayLike
    y: ArrayLike
    x_end: ArrayLike
    y_end: ArrayLike
    ink: Ink
    key: str = ""
    texts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Region:
    """The tinted and outlined area where `height`, given on a grid of `y` by `x`, is above zero."""

    x: Array
    y: Array
    height: Array
    ink: Ink


Mark: TypeAlias = Line | Points | Ribbon | Segments | Rug | Rule | Bars | Region


@dataclass(frozen=True, slots=True)
class Label:
    """Words in a clear space near one of the points `x, y`, the earlier the better. With no such space, it is left out.

    So a label never holds the only copy of a fact. If it names a mark, the legend does so when the label cannot.
    """

    text: str  # may hold line breaks
    x: ArrayLike
    y: ArrayLike
    ink: Ink = "guide"
    replaces: str = ""  # the legend's entry that it makes needless
    place: Literal["beside", "pointing", "around"] = "beside"  # next to a point; with a line to one; merely near one
    between: tuple[float, float] | None = None  # heights that it must stay within
    face: Literal["plain", "bold", "italic"] = "plain"


@dataclass(frozen=True, slots=True)
class Panel:
    """Marks are drawn, and labels placed, in order."""

    x: Axis
    y: Axis | Rows
    marks: tuple[Mark, ...]
    labels: tuple[Label, ...] = ()
    title: str = ""
    title_ink: Ink = "observed"


@dataclass(frozen=True, slots=True)
class Chart:
    """Panels in a grid of up to `columns`; a narrow page gets fewer."""

    panels: tuple[Panel, ...]
    columns: int = 2
    height: float = 150  # of each plotting area, in points; named rows set their own
    shared_y: bool = False  # one vertical scale, labelled only at the left
