"""Options drawn at random either combine into a sound report or are refused with a reason."""

import json
import re

import numpy as np
import pytest
from documents import blocks, prose
from tables import KINDS, simulated

from linlog_report import InputError, analyze
from linlog_report.report.document import Figure, ReportTable, plain

TERMS = [
    *("x*flag", "ns(x,3)", "log(z)", "group*flag", "poly(age,2)", "quantiles(age,3)", "scale(x)*z", "x+I(x^2)"),
    *("rare", "group*rare", "sqrt(z)", "x*z*flag", "group/x"),
]
DESIGNS = [
    *({}, {}, {}, {"cluster": "site"}, {"weights": "w"}, {"weights": "w", "strata": "stratum"}, {"within": "site"}),
    *({"frequency": "k"}, {"se": "classical"}, {"intervals": "profile"}, {"firth": True}),
]
EXTRAS = [
    *({"where": "age >= 30"}, {"style": "apa"}, {"style": "aea"}, {"style": "medical"}, {"explain": True}),
    *({"brief": True}, {"digits": 1}, {"confidence": 0.9}, {"label": {"y": "Final result"}}),
]
UNFIT_TO_PRINT = re.compile(r"\bnan\b|\binf\b|\bNone\b(?! of)|\b\d{13,}\b|\.\.|(?<![\w-])--[a-z]|–%")


def drawn(seed):
    """A table and the options for it."""
    random = np.random.default_rng(seed)

    def some(choices, most=1):
        return [choices[k] for k in random.permutation(len(choices))[: random.integers(most) + 1]]

    (rows,) = some([25, 60, 150])
    frame = simulated(KINDS[seed % 4], rows, seed).assign(
        site=random.integers(0, 9, rows),
        w=random.gamma(3, 1, rows),
        k=random.integers(1, 4, rows),
        stratum=random.integers(0, 3, rows),
        rare=random.choice(list("uvw"), rows, p=[0.8, 0.17, 0.03]),
        age=random.integers(18, 80, rows),
    )
    models = [
        {"formula": f"{'log(y)' if seed % 8 == 1 else 'y'} ~ {' + '.join(some(TERMS, 3))}"},
        {"block": some(["age", "z", "ns(age,3)", "x*flag", "group", "rare"], 3)},
        {"predictors": some(["x", "z", "flag", "group", "rare", "age"], 4)},
    ]
    options = {name: value for one in (*some(models), *some(DESIGNS), *some(EXTRAS, 2)) for name, value in one.items()}
    if "formula" not in options and random.random() < 0.6:
        options |= {"exposure": some(["x", "flag", "group"])[0], "by": some(["age", "rare", "z"], 2)[1:]}
    if random.random() < 0.3:
        for name in some(["x", "z", "group", "y"], 2):
            frame[name] = frame[name].mask(random.random(rows) < 0.1)
        options |= some([{}, {"impute": 3}])[0]
    return frame, options


def printed(report):
    cells = [cell for one in blocks(report, ReportTable) for row in one.rows + one.foot for cell in row.cells]
    texts = [*map(prose, blocks(report, object)), *(one.alt for one in blocks(report, Figure))]
    return texts + [plain(part) for cell in cells for part in (cell.text, cell.aside)]


@pytest.mark.parametrize("first", range(0, 24, 6))
def test_random_options_give_a_sound_report_or_a_reason(first):
    made = 0
    for frame, options in map(drawn, range(first, first + 6)):
        try:
            report = analyze(frame, None if "formula" in options else "y", **options)
        except InputError as refusal:
            assert str(refusal).endswith((".", "?")), options
            continue
        made += 1

        assert json.dumps(report.to_dict(), allow_nan=False) and str(report)
        assert not list(filter(UNFIT_TO_PRINT.search, printed(report))), options
    assert made >= 3
