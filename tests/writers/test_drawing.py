"""The command's second process, which draws the figures."""

import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from tables import KINDS, simulated

from linlog_report import InputError, analyze
from linlog_report.api import make_report
from linlog_report.chart import Axis, Chart, Panel
from linlog_report.options import Spec
from linlog_report.writers.drawing import Drawing, draw_here, drawing_process

CHART = Chart((Panel(Axis("hours"), Axis("score"), ()),))


@pytest.fixture
def started(monkeypatch):
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *args, **more: processes.append(start(*args, **more)) or processes[-1]
    )
    return processes


def test_it_draws_the_same_bytes_and_ends_when_it_is_left(started):
    drawings = [Drawing(CHART, form, 5, "salt") for form in ("page", "svg", "png", "pdf")]

    with drawing_process() as drawer:
        found = drawer(drawings[:1])() + drawer(drawings[1:])()

    assert found == draw_here(drawings)()
    assert started[0].wait(30) == 0


def test_drawings_that_were_started_early_need_not_be_waited_for_and_are_not_drawn_again(started):
    early, late = Drawing(CHART, "svg", 5, "early"), Drawing(CHART, "svg", 4, "late")

    with drawing_process() as drawer:
        drawer([early])
        found = drawer([late, early])()
        started[0].kill()
        started[0].wait()
        again = drawer([early])()

    assert found == draw_here([late, early])()
    assert again == found[1:]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("exposure", [None, "flag"])
def test_the_figures_that_start_before_the_checks_are_those_of_the_page(kind, exposure, tmp_path):
    asked = []

    def drawer(drawings):
        asked.append(sorted(map(pickle.dumps, drawings)))
        return lambda: [("", "")] * len(drawings)

    report = make_report(simulated(kind), Spec(outcome="y", exposure=exposure), page_drawer=drawer)
    report.write([tmp_path / "report.html"], drawer)

    early, on_the_page = asked
    assert early == on_the_page != []


def test_a_fault_in_drawing_is_raised_here():
    with drawing_process() as drawer, pytest.raises(IndexError):
        drawer([Drawing(replace(CHART, panels=()), "svg", 5, "")])()


def test_its_sudden_end_is_a_clear_error(started):
    with drawing_process() as drawer, pytest.raises(InputError, match="Drawing the figures stopped"):
        started[0].kill()
        started[0].wait()
        drawer([Drawing(CHART, "svg", 5, "")])()


def test_the_command_writes_the_python_page_beside_a_script_named_like_a_library(tmp_path):
    simulated(rows=60).to_csv(tmp_path / "data.csv", index=False)
    (tmp_path / "numpy.py").write_text("raise SystemExit('my homework')")

    command = [sys.executable, "-P", "-m", "linlog_report", "data.csv", "-y", "y", "--quiet"]
    subprocess.run(command, cwd=tmp_path, check=True)

    assert (tmp_path / "data-report.html").read_text("utf-8") == analyze(tmp_path / "data.csv", "y").to_html()
