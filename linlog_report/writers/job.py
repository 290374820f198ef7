"""What the writers are given, and what they share while one report is saved."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar

from linlog_report.errors import Notice
from linlog_report.writers.drawing import Drawer, Drawing, draw_here

if TYPE_CHECKING:
    from pandas import DataFrame

    from linlog_report.report.document import Document, Figure
    from linlog_report.results import Results

T = TypeVar("T")

FIGURE_WIDTH = 6.5  # inches: the text width of every format


class Content(Protocol):
    """A finished analysis. A writer asks only for the parts that it needs, so each may be built on first use."""

    @property
    def document(self) -> "Document": ...

    @property
    def results(self) -> "Results": ...

    def to_dict(self) -> dict[str, Any]:
        """The strict JSON."""

    def prediction_table(self) -> "DataFrame":
        """The requested rows, or else the fitted ones, with both models' predictions."""

    def data_table(self) -> "DataFrame":
        """The cleaned rows that the models used, with the raw names of columns and levels."""


@dataclass(slots=True)
class WritingJob:
    content: Content
    drawer: Drawer = draw_here
    notices: list[Notice] = field(default_factory=list)
    _made: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """Make something costly the first time that a format asks for it."""
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    @property
    def document(self) -> "Document":
        from linlog_report.writers.outline import styled

        return self.once("document", lambda: styled(self.content.document))

    def picture(self, figure: "Figure", form: Literal["svg", "pdf", "png"], width: float = FIGURE_WIDTH) -> bytes:
        drawing = Drawing.of(figure, form, width)
        picture: bytes = self.once((figure.name, form, width), lambda: self.drawer([drawing])()[0])
        return picture
