"""Each kind of request at one size and at ten times that size, through the command and the Python call."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from tables import simulate, write_csv
from timing import PRODUCT, measure, print_heading, print_row, seconds_for

from linlog_report import analyze


@dataclass(frozen=True)
class Case:
    name: str
    options: dict = field(default_factory=dict)
    table: dict = field(default_factory=dict)  # for `simulate`
    change: Callable = lambda frame: frame
    file: str = "data.csv"
    save: Callable = write_csv
    output: str = "html"
    rows: int = 100_000
    predicts: bool = False  # the rows are those to predict, from a fit to 5,000


def _separated(frame):
    return frame.assign(y=np.where(frame.g3 == "k4", 1, frame.y))


CASES = [
    *(Case(kind, table={"kind": kind}) for kind in ("binary", "continuous", "ordinal", "nominal")),
    Case("separated: Firth with profile intervals", change=_separated),
    Case("profile intervals", {"intervals": "profile"}),
    Case("clusters of 20", {"cluster": "extra"}, change=lambda frame: frame.assign(extra=frame.index // 20)),
    Case("sampling weights", {"weights": "extra"}, change=lambda frame: frame.assign(extra=0.5 + frame.index % 7)),
    Case("200 predictors", table={"predictors": 200}),
    Case("a 300-level category", table={"predictors": 6, "levels": 300}),
    Case("interactions, 49 columns", {"formula": "y ~ . + (x1 + x2 + x3 + x4):(g1 + g2) + x1:x2 + I(x1^2)"}),
    Case("a workbook", file="data.xlsx", save=lambda frame, path: frame.to_excel(path, index=False)),
    Case(
        "semicolons and decimal commas", save=lambda frame, path: frame.to_csv(path, sep=";", decimal=",", index=False)
    ),
    Case("`--predict-file` to `.csv`", output="csv", rows=1_000_000, predicts=True),
    *(Case(f"`.{output}`", output=output) for output in ("json", "csv", "pdf", "docx", "tex", "zip")),
]


def wide(folder, seed, only):
    print_heading(
        "Request", "Rows", "Command", "A tenth of the rows", "Growth", "Against binary", "Python call", "A tenth"
    )
    binary = None
    for case in CASES:
        if only and only not in case.name:
            continue
        (command, call), (small_command, small_call) = (
            _run(case, folder, rows, seed) for rows in (case.rows, case.rows // 10)
        )
        binary = binary or command
        ratios = f"{command / small_command:.1f}×", f"{command / binary:.1f}×"
        seconds = [f"{value:.1f} s" for value in (command, small_command, call, small_call)]
        print_row(case.name, f"{case.rows:,}", *seconds[:2], *ratios, *seconds[2:])


def _run(case, folder, rows, seed):
    data, output, options = folder / case.file, folder / f"r.{case.output}", {"outcome": "y"} | case.options
    frame = case.change(simulate(rows, seed=seed, **case.table))
    case.save(frame[:5_000] if case.predicts else frame, data)
    if case.predicts:
        options["predict_file"] = folder / "new.csv"
        write_csv(frame.drop(columns="y"), options["predict_file"])
    words = [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", value)]
    (cost,) = measure([*PRODUCT, data, *words, "-o", output])
    return cost.seconds, seconds_for(lambda: analyze(data, **options).save(output))
