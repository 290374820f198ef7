"""The whole report against scripts that produce far less, and the costs of small runs."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tables import as_panel, as_survey, simulate, with_gaps, write_csv
from timing import PRODUCT, measure, print_heading, print_row, seconds_for

from linlog_report import analyze

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "examples/readmission.csv", "readmitted"
OWN = "our run on 100,000 × 20"
BARE = "one bare `OLS` fit"
R_BASELINES = {  # the argument of baseline.R, and its package
    "two fixest fits": ("fixest", "fixest"),
    "two fixest fits with fixed effects": ("panel", "fixest"),
    "mice and two pooled fits": ("mice", "mice"),
    "two `svyglm` fits": ("survey", "survey"),
}


@dataclass(frozen=True)
class Race:
    name: str
    against: str | None
    goal: str
    rows: int
    repeats: int
    table: dict = field(default_factory=dict)  # for `simulate`
    change: Callable = lambda frame: frame
    options: str = ""
    on_request: bool = False  # run only when --only names it


SURVEY = "--strata stratum --cluster psu --weights weight"
CLASSES = {"predictors": 6, "levels": 30, "kind": "nominal", "classes": 20}
RACES = [
    Race("500 × 6", "statsmodels script", "1×", 500, 9, {"predictors": 6}),
    Race("100,000 × 20", "statsmodels script", "4×, in a third of its memory", 100_000, 5),
    Race("1,000,000 × 20", "two fixest fits", "2×, in less memory", 1_000_000, 3),
    Race("10,000 × 20, `--impute 20`", "mice and two pooled fits", "10×", 10_000, 1, {}, with_gaps, "--impute 20"),
    Race("100,000 × 20, `--strata`", "two `svyglm` fits", "1.5×", 100_000, 5, {}, as_survey, SURVEY),
    Race(
        "1,000,000 × 20, `--within`",
        "two fixest fits with fixed effects",
        "1.5×",
        1_000_000,
        3,
        {},
        as_panel,
        "--within person",
    ),
    Race("100,000 × 200", OWN, "4 times as long", 100_000, 3, {"predictors": 200}),
    Race("100,000 × 6, with 300 levels", OWN, "4 times as long", 100_000, 3, {"predictors": 6, "levels": 300}),
    Race("100,000 × 6, with 300 levels", BARE, "", 100_000, 3, {"predictors": 6, "levels": 300}),
    Race("2,000 × 6, with 30 levels and 20 classes", None, "5 s", 2_000, 3, CLASSES),
    Race("ten million × 20", None, "", 10_000_000, 1, on_request=True),
]


def against_baselines(folder, seed, only):
    data, usual, page = folder / "data.csv", folder / "usual.csv", folder / "r.html"
    write_csv(simulate(100_000, seed=seed), usual)
    peers = {
        "statsmodels script": [sys.executable, HERE / "baseline.py", data, page],
        BARE: [sys.executable, HERE / "bare_ols.py", data],
        OWN: [*PRODUCT, usual, "-y", "y", "-o", page],
    }
    for name, (design, package) in R_BASELINES.items():
        if _has_package(package):
            peers[name] = ["Rscript", HERE / "baseline.R", design, data]
    write_csv(simulate(500, 6, seed), data)
    measure(peers["statsmodels script"], peers[OWN])  # compiles bytecode and fills font caches

    print_heading("Table", "Against", "Goal", "Speed", "Peak memory", "Ours", "Theirs")
    for race in RACES:
        if only not in race.name or (race.on_request and not only):
            continue
        write_csv(race.change(simulate(race.rows, seed=seed, **race.table)), data)
        ours = [*PRODUCT, data, "-y", "y", *race.options.split(), "-o", page]
        if race.against not in peers:
            (own,) = measure(ours, repeats=race.repeats)
            print_row(race.name, race.against or "", race.goal, "", "", _cost(own), "not run" if race.against else "")
            continue
        own, other = measure(ours, peers[race.against], repeats=race.repeats)
        ratio = other.seconds / own.seconds
        speed = f"{1 / ratio:.1f} times as long" if race.against == OWN else f"{ratio:.2f}×"
        memory = f"{own.mebibytes / other.mebibytes:.2f}×"
        print_row(race.name, race.against, race.goal, speed, memory, _cost(own), _cost(other))


def small_runs(folder, seed, only):
    (data, outcome), page = EXAMPLE, folder / "r.html"
    print_heading("Small run", "Seconds")
    print_row("`--help`", f"{measure([*PRODUCT, '--help'], repeats=5)[0].seconds:.2f}")
    warm = seconds_for(lambda: analyze(data, outcome).save(page), repeats=3)
    print_row("`analyze` and save the page, in a warm process", f"{warm:.2f}")
    formats = [form for form in (".json", ".csv", ".pdf", ".docx", ".tex", ".zip") if only in form]
    command = [*PRODUCT, data, "-y", outcome, "-o", page]
    alone, *costs = measure(command, *([*command, "-o", page.with_suffix(form)] for form in formats), repeats=3)
    for form, cost in zip(formats, costs, strict=True):
        print_row(f"adding `{form}` to the page", f"{cost.seconds - alone.seconds:.2f}")


def _cost(cost):
    return f"{cost.seconds:.2f} s, {cost.mebibytes:,.0f} MiB"


def _has_package(name):
    probe = ["Rscript", "-e", f"library({name}); library(data.table)"]
    return shutil.which("Rscript") and subprocess.run(probe, capture_output=True, check=False).returncode == 0
