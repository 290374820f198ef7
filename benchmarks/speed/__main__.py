"""Times the product beside its baselines: `python benchmarks/speed`. Prints Markdown tables; needs Linux or macOS."""

import tempfile
from pathlib import Path

import click
from headline import against_baselines, small_runs
from wide import wide

PARTS = ("baselines", "small", "wide")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", default=11, help="For the simulated tables.")
@click.option("--huge/--no-huge", default=True, help="Include ten million rows, which takes 2 GB of disk.")
@click.option("--only", default="", help="Only the wide cases whose name holds this.")
def main(parts, seed, huge, only):
    with tempfile.TemporaryDirectory() as name:
        if "baselines" in (parts or PARTS):
            against_baselines(Path(name), seed, huge)
        if "small" in (parts or PARTS):
            small_runs(Path(name))
        if "wide" in (parts or PARTS):
            wide(Path(name), seed, only)


main()
