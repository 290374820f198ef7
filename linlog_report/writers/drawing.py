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
    from linlog_report.chart import Chart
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


# Starts some drawings, and returns the call that waits for them.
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

    drawn: dict[bytes, Any] = {}  # by the pickled drawing, so that one which was started early is not drawn again
    under_way: list[bytes] = []

    def send(wanted: list[bytes]) -> None:
        if not under_way:  # one request at a time, or each process could wait for the other to read
            under_way.extend(one for one in wanted if one not in drawn)
            with suppress(OSError):  # it has ended, as receiving will find
                if under_way:
                    pickle.dump(under_way, requests)
                    requests.flush()

    def receive() -> None:
        try:
            answer = pickle.load(answers)
        except (EOFError, pickle.UnpicklingError) as error:
            raise InputError("Drawing the figures stopped unexpectedly, perhaps for lack of memory.") from error
        asked, under_way[:] = under_way.copy(), []
        if isinstance(answer, Exception):
            raise answer
        drawn.update(zip(asked, answer, strict=True))

    def start(drawings: Sequence[Drawing]) -> Callable[[], list[Any]]:
        wanted = list(map(pickle.dumps, drawings))
        send(wanted)

        def wait() -> list[Any]:
            while under_way:
                receive()
                send(wanted)
            return [drawn[one] for one in wanted]

        return wait

    try:
        yield start
    finally:
        answers.close()
        with suppress(OSError):
            requests.close()


def serve() -> None:
    """The second process."""
    gc.disable()
    from linlog_report.chart import Axis, Chart, Panel
    from linlog_report.numerics import numerics

    with numerics(), suppress(EOFError):
        blank = Chart((Panel(Axis("x"), Axis("y"), (), title="A first figure loads the fonts"),))
        draw_here([Drawing(blank, "page", 0, "")])()
        while True:
            drawings = list(map(pickle.loads, pickle.load(sys.stdin.buffer)))
            try:
                answer: object = draw_here(drawings)()
            except Exception as error:
                answer = error
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.flush()
    os._exit(0)  # there is nothing to tidy
