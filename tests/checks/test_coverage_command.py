import subprocess
import sys
from pathlib import Path

COMMAND = Path(__file__).parents[2] / "benchmarks" / "coverage"


def test_the_simulation_runs_and_its_intervals_mostly_cover():
    options = ["--only", "Ordinal, 4 levels; skewed; 2000", "--samples", "30"]

    printed = subprocess.run([sys.executable, COMMAND, *options], capture_output=True, encoding="utf-8", check=True)

    (row,) = (line for line in printed.stdout.splitlines() if line.startswith("| Ordinal"))
    lowest = [float(cell.strip(" *").split("–")[0]) for cell in row.split("|")[4:11]]
    assert len(lowest) == 7 and min(lowest) >= 80
