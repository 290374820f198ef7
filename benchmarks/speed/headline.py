"""The whole report against scripts that produce far less, and the costs of small runs."""

import shutil
import subprocess
import sys
from pathlib import Path

from tables import simulate, write_csv
from timing import PRODUCT, measure, print_heading, print_row, seconds_for

from linlog_report import analyze

HERE = Path(__file__).parent
EXAMPLES = {"study-hours": "passed", "crop-yield": "yield", "readmission": "readmitted", "xor": "lit"} | {
    "sightings": "animal",
    "satisfaction": "satisfaction",
}


def against_baselines(folder, seed, huge):
    data, page, baseline = folder / "data.csv", folder / "r.html", [sys.executable, HERE / "baseline.py"]
    ours = [*PRODUCT, data, "-y", "y", "-o", page]
    peers = {
        "statsmodels script": [*baseline, "script", data, page],
        "two statsmodels fits": [*baseline, "fits", data],
        "two fixest fits in R": ["Rscript", HERE / "baseline.R", data],
    }
    large = ["two statsmodels fits", *(["two fixest fits in R"] if _has_fixest() else [])]
    print_heading("Table", "Against", "Speed", "Peak memory", "Ours", "Theirs")
    for rows, predictors, names, repeats in (
        (500, 6, ["statsmodels script"], 9),
        (100_000, 20, ["statsmodels script"], 5),
        (1_000_000, 20, large, 3),
    ):
        write_csv(simulate(rows, predictors, seed), data)
        if rows == 500:
            measure(ours, peers[names[0]])  # compiles bytecode and fills font caches
        own, *others = measure(ours, *(peers[name] for name in names), repeats=repeats)
        for name, other in zip(names, others, strict=True):
            ratios = f"{other.seconds / own.seconds:.2f}×", f"{own.mebibytes / other.mebibytes:.2f}×"
            print_row(f"{rows:,} × {predictors}", name, *ratios, _cost(own), _cost(other))
    if huge:
        write_csv(simulate(10_000_000, 20, seed), data)
        (largest,) = measure(ours)
        ratios = f"{largest.seconds / own.seconds:.1f}× as long", f"{largest.mebibytes * 2**20 / 1e9:.1f} GB"
        print_row("10,000,000 × 20", "our million-row run", *ratios, _cost(largest), _cost(own))


def small_runs(folder):
    def on_examples(*extensions):
        paths = [folder / f"r.{extension}" for extension in extensions]
        for name, outcome in EXAMPLES.items():
            yield HERE.parents[1] / f"examples/{name}.csv", outcome, paths

    print_heading("Small run", "Seconds, slowest example")
    print_row("`--help`", f"{measure([*PRODUCT, '--help'], repeats=5)[0].seconds:.2f}")
    warm = (seconds_for(lambda run=run: analyze(*run[:2]).save(*run[2]), repeats=3) for run in on_examples("html"))
    print_row("`analyze` and save the page, in a warm process", f"{max(warm):.2f}")
    formats = ("json", "csv", "pdf", "docx", "tex", "zip")
    extra = []
    for data, outcome, (page, *others) in on_examples("html", *formats):
        command = [*PRODUCT, data, "-y", outcome, "-o", page]
        alone, *costs = measure(command, *([*command, "-o", path] for path in others), repeats=3)
        extra.append([cost.seconds - alone.seconds for cost in costs])
    for extension, added in zip(formats, zip(*extra, strict=True), strict=True):
        print_row(f"adding `.{extension}` to the page", f"{max(added):.2f}")


def _cost(cost):
    return f"{cost.seconds:.2f} s, {cost.mebibytes:,.0f} MiB"


def _has_fixest():
    probe = ["Rscript", "-e", "library(fixest); library(data.table)"]
    return shutil.which("Rscript") and subprocess.run(probe, capture_output=True, check=False).returncode == 0
