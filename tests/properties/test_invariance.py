"""What must not change a conclusion, and what any table at all must give."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from numbers_of import column, result
from tables import KINDS, simulated

from linlog_report import InputError, analyze
from linlog_report.report.document import Paragraph, ReportTable, plain


def conclusions(found):
    return np.concatenate(
        [
            column(found["linear"]["coefficients"][1:6], "p_value"),
            column(found["logistic"]["marginal_effects"], "p_value"),
            column(found["contrast"]["effects"], "p_value"),
            column(found["contrast"]["cross_validation"], "skill") / 100,
        ]
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows.sample(frac=1, random_state=5),
        lambda rows: rows.rename(columns={"x": "log", "z": "Größe (cm)", "group": "C"}),
        lambda rows: rows.assign(x=rows.x * 1e6 + 1.7e12, z=rows.z / 1e7),
    ],
    ids=["shuffled", "renamed", "other units"],
)
def test_order_names_and_units_change_no_conclusion(kind, change):
    frame = simulated(kind, rows=200, seed=2)

    before, after = result(frame), result(change(frame))

    assert conclusions(after) == pytest.approx(conclusions(before), abs=2e-3)
    assert after["contrast"]["verdict"]["code"] == before["contrast"]["verdict"]["code"]


def test_swapping_the_event_flips_the_signs_and_nothing_else():
    one, other = result(simulated(), event="1"), result(simulated(), event="0")

    assert column(other["logistic"]["coefficients"]) == pytest.approx(-column(one["logistic"]["coefficients"]))
    assert column(other["contrast"]["effects"], "linear") == pytest.approx(
        -column(one["contrast"]["effects"], "linear")
    )
    assert conclusions(other) == pytest.approx(conclusions(one), abs=1e-4)


def random_request(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([3, 5, 8, 12, 20, 40, 90]))
    makers = [
        lambda: random.normal(size=rows) * 10.0 ** random.integers(-6, 9),
        lambda: random.lognormal(0, 2, rows),
        lambda: random.integers(0, 2, rows),
        lambda: (random.random(rows) < 0.1) * 1,
        lambda: random.integers(1, 5, rows),
        lambda: random.choice(["a", "b", "c"], rows, p=[0.7, 0.25, 0.05]),
        lambda: random.choice(["low", "medium", "high"], rows),
        lambda: np.arange(rows) * 2.5,
    ]
    frame = pd.DataFrame({name: makers[random.integers(len(makers))]() for name in "yabc"[: random.integers(2, 5)]})
    if random.random() < 0.15:
        frame["a"] = frame.y
    if random.random() < 0.3:
        frame = frame.mask(random.random(frame.shape) < 0.08)
    extras = [
        {},
        {},
        {"firth": True},
        {"intervals": "profile"},
        {"se": "hc3", "style": "aea"},
        {"cluster": "extra", "style": "medical"},
        {"frequency": "extra", "style": "apa"},
        {"weights": "extra"},
        {"formula": "y ~ .^2"},
        {"formula": "y ~ a + I(a^2)", "predict": "a=1"},
    ]
    options = {"explain": bool(random.random() < 0.5), **extras[random.integers(len(extras))]}
    return frame.assign(extra=random.integers(1, 7, rows)) if "extra" in options.values() else frame, options


def words(document):
    for section in document.sections:
        for block in section.blocks:
            if isinstance(block, Paragraph):
                yield plain(block.text)
            elif isinstance(block, ReportTable):
                yield from (plain((cell.text, cell.aside)) for row in block.rows for cell in row.cells)
            elif hasattr(block, "caption"):
                yield plain((block.title, block.caption, block.alt))
            elif hasattr(block, "items"):
                yield from map(plain, block.items)


@pytest.mark.parametrize("seed", range(60))
def test_any_small_table_gives_a_report_or_an_input_error(seed, tmp_path):
    frame, options = random_request(seed)

    try:
        report = analyze(frame, "y", **options)
    except InputError as refusal:
        assert str(refusal).endswith(".")
        return
    report.save(tmp_path / "r.html", tmp_path / "r.json", tmp_path / "r.csv")

    json.loads((tmp_path / "r.json").read_text(encoding="utf-8"), parse_constant=pytest.fail)
    assert not re.findall(r".{0,40}\b(?:nan|inf|None)\b.{0,20}", "\n".join([str(report), *words(report.document)]))
