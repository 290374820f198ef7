"""Where figures are drawn: in this process, or in a second one that loads matplotlib while the models are fitted."""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from linlog_report.errors import InputError

if TYPE_CHECKING:
    from linlog_report.report.chart import Chart
    from linlog_report.report.document import Figure

_Form: TypeAlias = Literal["page", "svg", "pdf", "png"]  # for the page, a wide SVG and one for phones


class Drawing(NamedTuple):
    chart: "Chart"
    form: _Form
    width: float
    salt: str

    @classmethod
    def of(cls, figure: "Figure", form: _Form, width: float) -> "Drawing":
        return cls(figure.chart, form, width, salt=f"{figure.name}-{width}")


# Starts some drawings, and returns the call that waits for them. That must be made, once, before more are started.
Drawer: TypeAlias = Callable[[Sequence[Drawing]], Callable[[], list[Any]]]


def draw_here(drawings: Sequence[Drawing]) -> Callable[[], list[Any]]:
    from linlog_report.plots import page_svgs, render

    return lambda: [
        page_svgs(chart, salt) if form == "page" else render(chart, form, width=width, salt=salt)
        for chart, form, width, salt in drawings
    ]


@contextmanager
def drawing_process() -> Iterator[Drawer]:
    """It ends by itself when its input closes, however this process ends."""
    process = subprocess.Popen(
        # -P, as a script in the user's folder may be named like a library.
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    requests, answers = process.stdin, process.stdout
    assert requests and answers

    def start(drawings: Sequence[Drawing]) -> Callable[[], list[Any]]:
        with suppress(OSError):  # it has ended, as waiting will find
            pickle.dump(drawings, requests)
            requests.flush()
        return wait

    def wait() -> list[Any]:
        try:
            answer = pickle.load(answers)
        except (EOFError, pickle.UnpicklingError) as error:
            raise InputError("Drawing the figures stopped unexpectedly, perhaps for lack of memory.") from error
        if isinstance(answer, Exception):
            raise answer
        return list(answer)

    try:
        yield start
    finally:
        answers.close()
        with suppress(OSError):
            requests.close()


def serve() -> None:
    """The second process."""
    gc.disable()
    from linlog_report.numerics import numerics
    from linlog_report.report.chart import Axis, Chart, Panel

    with numerics(), suppress(EOFError):
        blank = Chart((Panel(Axis("x"), Axis("y"), (), title="A first figure loads the fonts"),))
        draw_here([Drawing(blank, "page", 0, "")])()
        while True:
            drawings = pickle.load(sys.stdin.buffer)
            try:
                answer: object = draw_here(drawings)()
            except Exception as error:
                answer = error
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.flush()
    os._exit(0)  # there is nothing to tidy
