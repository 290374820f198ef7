"""The working, redone from nothing but its printed digits, and held to the report's own numbers."""

import math
import re
from decimal import Decimal, localcontext

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from tables import simulated

from linlog_report import analyze
from linlog_report.report.document import Equation, Heading, Paragraph, ReportTable, plain
from linlog_report.report.maths import (
    Accent,
    Brackets,
    Fraction,
    Number,
    Operator,
    Power,
    Root,
    Subscript,
    Symbol,
    Words,
)
from linlog_report.report.teaching import differences_blocks, working_blocks


def typed(node):
    """A formula as one would type it, with names between quotes."""
    match node:
        case tuple():
            return "".join(map(typed, node))
        case Number(text):
            return f"D({text.replace(',', '')!r})"
        case Operator(text):
            return {"−": "-", "×": "*"}.get(text, text)
        case Words("ln"):
            return "ln"
        case Symbol(text) | Words(text):
            return f"“{text}”"
        case Power(Symbol("e"), exponent):
            return f"exp({typed(exponent)})"
        case Power(base, exponent):
            return f"{typed(base)}**({typed(exponent)})"
        case Root(inner):
            return f"sqrt({typed(inner)})"
        case Fraction(top, bottom):
            return f"(({typed(top)})/({typed(bottom)}))"
        case Brackets(inner):
            return f"({typed(inner)})"
        case Subscript(base, index):
            return f"{typed(base)}_{typed(index)}"
        case Accent(base, mark):
            return f"{typed(base)}{mark}"


def calculate(side):
    with localcontext(prec=50):
        return eval(side, {"D": Decimal, "ln": Decimal.ln, "exp": Decimal.exp, "sqrt": Decimal.sqrt})


def sides_of(blocks):
    return [re.split(r"=(?![^“]*”)", typed(block.pieces)) for block in blocks if isinstance(block, Equation)]


def results_for(blocks, left):
    return [
        float(calculate(sides[-1])) for sides in sides_of(blocks) if re.match(left, sides[0]) and "“" not in sides[-1]
    ]


def last_place(side):
    digits, power = re.fullmatch(r"-?D\('([\d.]+)'\)(\*D\('10'\)\*\*.*)?", side).groups()
    return Decimal(1).scaleb(Decimal(digits).as_tuple().exponent) * calculate(f"D(1){power or ''}")


def cell_number(cell):
    text = plain(cell.text).translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
    return Decimal(text.replace("\u00a0×\u00a010", "e"))


def rounds_to(value, shown):
    return abs(Decimal(value) - shown) <= Decimal("0.500001").scaleb(shown.as_tuple().exponent)


def table_named(blocks, name):
    return next((block for block in blocks if isinstance(block, ReportTable) and block.name == name), None)


def prose(blocks):
    return " ".join(plain(block.text) for block in blocks if isinstance(block, Paragraph | Heading))


def redo_equations(blocks):
    redone = 0
    for sides in sides_of(blocks):
        *steps, result = [side for side in sides if "“" not in side] or [None]
        for step in steps:
            gap, shown = abs(calculate(step) - calculate(result)), abs(calculate(result))
            # A step that is not the last, such as a sum of powers, has rounded parts.
            assert gap <= (last_place(result) / 2 if step is steps[-1] else shown / 10_000), sides
            assert gap <= max(shown / 1000, Decimal("0.0005")), sides
            redone += 1
    return redone


def test_every_equation_follows_from_its_printed_digits(case):
    assert redo_equations(working_blocks(case[1].results)) >= 6


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("binary", {"outcome": "y"}),
        ("binary", {"formula": "y ~ x * group + log(z)"}),
        ("continuous", {"outcome": "y", "within": "site"}),
    ],
)
def test_the_first_requested_prediction_is_worked_out(kind, options):
    table = simulated(kind, rows=90)
    table = table.assign(site=table.index % 15) if "within" in options else table
    report = analyze(table, predict=["x=0.7,group=b", "x=-1"], explain=True, **options)
    blocks = working_blocks(report.results)
    steps = blocks[blocks.index(Heading("Making a prediction")) :]
    first = report.to_dict()["predictions"][0]

    assert redo_equations(steps) == 3
    assert "x\u00a0=\u00a00.7" in prose(steps)
    assert results_for(steps, "“y”hat") == [pytest.approx(first["linear"]["estimate"], rel=1e-4)]
    assert results_for(steps, "“p”") == [pytest.approx(first["logistic"]["estimate"], abs=1e-4)]


def test_the_worked_coefficients_are_the_reports(case):
    results = case[1].results
    level = results.outcome.classes[1] if results.outcome.kind == "nominal" else None
    rows = [row for row in results.linear.coefficients if row.level == level]
    blocks = working_blocks(results)

    for row, left in ((rows[0], r"“b”_D\('0'"), (rows[results.teaching.worked.sums.column], r"“b”($|_D\('1')")):
        noise = 1e-12 * np.nan_to_num(row.std_error)
        assert results_for(blocks, left) == [pytest.approx(row.estimate, rel=5e-4, abs=noise)]


def test_the_table_of_residuals_adds_up_to_the_reports_sse(case):
    results = case[1].results
    table = table_named(working_blocks(results), "working-residuals")
    if results.linear.exact:
        assert table is None
        return
    names = [plain(column.heading.text) for column in table.columns]
    for row in table.rows[: len(results.teaching.worked.rows)]:
        cells = dict(zip(names, map(cell_number, row.cells), strict=True))
        weight = cells.get("Count", cells.get("Weight", 1))
        assert rounds_to(cells["Observed"] - cells["Fitted"], cells["Residual"])
        assert rounds_to(weight * cells["Residual"] ** 2, cells[names[-1]])
    *squares, total = (cell_number(row.cells[-1]) for row in table.rows)
    assert rounds_to(sum(squares), total)
    if results.outcome.kind != "nominal":
        assert float(total) == pytest.approx(results.linear.fit.sse, rel=5e-4, abs=0)


def test_the_table_of_losses_adds_up_to_the_reports_log_loss(case):
    results = case[1].results
    blocks = working_blocks(results)
    table = table_named(blocks, "working-log-loss")
    if results.logistic is None:
        assert table is None
        assert "no numbers to work through" in prose(blocks)
        return
    for row in table.rows[: len(results.teaching.worked.rows)]:
        chance, *weight, loss = map(cell_number, row.cells[2:])
        assert rounds_to(-math.prod(weight) * chance.ln(), loss)
    *losses, total = (cell_number(row.cells[-1]) for row in table.rows)
    assert rounds_to(sum(losses), total)
    assert results_for(blocks, "“log loss”") == [pytest.approx(results.logistic.fit.log_loss, rel=1e-3)]


def test_the_followed_row_gets_the_models_probabilities(case):
    results = case[1].results
    if results.logistic is None:
        return
    truth, blocks = results.teaching.worked.example.probabilities, working_blocks(results)
    shown = results_for(blocks, "“p”$|“P”")
    expected = {"nominal": truth, "ordinal": [*np.cumsum(truth)[:-1], *truth[1:]]}.get(results.outcome.kind, truth[1:])

    assert shown == pytest.approx(list(expected), abs=2e-4)


def test_the_sums_are_those_of_the_rows(analysed):
    frame, report = analysed("continuous-one")

    sums = results_for(working_blocks(report.results), "∑")

    x, y = frame.x, frame.y
    assert sums == pytest.approx([x.sum(), y.sum(), (x * x).sum(), (x * y).sum()], rel=1e-5)


def test_a_slope_among_several_is_the_ratio_of_the_sums_it_describes(analysed):
    frame, report = analysed("weights-nominal")
    weight, y = frame.w / frame.w.mean(), frame.y == "lion"
    others = pd.get_dummies(frame[["z", "flag", "group"]]).to_numpy(float)
    root = np.sqrt(weight.to_numpy())
    left = frame.x - others @ np.linalg.lstsq(others * root[:, None], frame.x * root)[0]

    sums = report.results.teaching.worked.sums

    assert (sums.own_xy, sums.own_xx) == pytest.approx([weight @ (left * y), weight @ left**2])


def test_the_changed_lines_have_the_sums_of_squares_that_are_claimed(analysed):
    frame, report = analysed("continuous-one")
    blocks = working_blocks(report.results)
    shift, tilt = map(float, re.search(r"value by\s+= ([\d.]+),.*Or add\s+= ([\d.]+)", prose(blocks)).groups())
    residual = frame.y - np.polyval(np.polyfit(frame.x, frame.y, 1), frame.x)

    changed = [((residual - change) ** 2).sum() for change in (shift, tilt * (frame.x - frame.x.mean()))]

    assert results_for(blocks, r"“SSE”\+") == pytest.approx(changed, rel=5e-4)


@pytest.mark.parametrize("name", ["continuous", "below-cut"])
def test_the_linear_probability_is_least_squares_on_the_cut(analysed, name):
    frame, report = analysed(name)
    event = frame.y > frame.y.median() if name == "continuous" else frame.y < 90
    fit = sm.OLS(event.astype(float), pd.get_dummies(frame.drop(columns="y")).astype(float)).fit()

    expected = fit.fittedvalues.iloc[report.results.teaching.worked.example.number - 1]

    assert results_for(working_blocks(report.results), "“p”hat") == [pytest.approx(expected, abs=2e-4)]


@pytest.mark.parametrize(("name", "columns"), [("continuous-one", ["x"]), ("continuous", ["x", "z", "flag", "group"])])
def test_the_slopes_error_is_the_textbooks(analysed, name, columns):
    frame, report = analysed(name)
    fit = sm.OLS(frame.y, sm.add_constant(pd.get_dummies(frame[columns], drop_first=True).astype(float))).fit()
    blocks = working_blocks(report.results)

    assert results_for(blocks, "“SE”|“t”") == pytest.approx([fit.bse.x, fit.tvalues.x], rel=2e-3)
    assert report.results.teaching.worked.sums.p_value == pytest.approx(fit.pvalues.x, rel=1e-6, abs=0)


def test_logarithms_are_named_natural_worked_out_and_undone(analysed):
    frame, report = analysed("logged")
    row, blocks = frame.iloc[report.results.teaching.worked.example.number - 1], working_blocks(report.results)
    fit = sm.OLS(np.log(frame.y), sm.add_constant(frame[["x"]].assign(z=np.log(frame.z)))).fit()
    steps = [sides[1] for sides in sides_of(blocks) if sides[0] in ("“y”", "“log(z)”")]

    assert "log is the natural logarithm" in prose(blocks)
    assert steps[:2] == [f"ln(D('{row.y:g}'))", f"ln(D('{row.z:g}'))"]
    assert float(calculate(steps[2])) == pytest.approx(np.exp(fit.fittedvalues[row.name]), rel=1e-3)


def test_hosmer_lemeshow_is_the_sum_over_tenths_of_the_fitted_probabilities(analysed):
    frame, report = analysed("binary")
    event = (frame.y == report.results.outcome.classes[1]) | (frame.y == 1)
    design = sm.add_constant(pd.get_dummies(frame.drop(columns="y"), drop_first=True).astype(float))
    chance = sm.Logit(event, design).fit(disp=False).predict(design)
    cells = pd.DataFrame({"O1": event, "O0": ~event, "E1": chance, "E0": 1 - chance})
    sums = cells.groupby(pd.qcut(chance, 10), observed=True).sum()
    statistic = ((sums.O1 - sums.E1) ** 2 / sums.E1 + (sums.O0 - sums.E0) ** 2 / sums.E0).sum()

    table = table_named(working_blocks(report.results), "working-hosmer-lemeshow")

    assert float(cell_number(table.rows[-1].cells[-1])) == pytest.approx(statistic, abs=0.01)
    assert report.results.teaching.worked.hosmer_lemeshow.p_value == pytest.approx(stats.chi2.sf(statistic, 8))


def test_under_imputation_the_working_is_for_the_first_table_and_says_so():
    frame = simulated("continuous", 80)[["x", "z", "y"]]
    report = analyze(frame.assign(x=frame.x.mask(frame.index % 4 == 0)), "y", impute=3, explain=True)
    first = report.data_table().query("`.imp` == 1")
    fit = sm.OLS(first.y, sm.add_constant(first[["x", "z"]])).fit()

    blocks = working_blocks(report.results)

    assert "first completed table" in prose(blocks)
    assert redo_equations(blocks) >= 6
    assert results_for(blocks, "“b”$|“SE”") == pytest.approx([fit.params.x, fit.bse.x], rel=1e-3)


def test_dozens_of_terms_stay_short_and_still_add_up():
    random = np.random.default_rng(0)
    frame = simulated("binary", 600).join(pd.DataFrame(random.normal(size=(600, 30)).round(2)).add_prefix("v"))

    blocks = working_blocks(analyze(frame, "y", explain=True).results)

    assert redo_equations(blocks) >= 6
    assert max(len(block.pieces) for block in blocks if isinstance(block, Equation)) < 30
    assert "the total of" in prose(blocks)


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        ("xor", "cannot draw", "no sign"),
        ("binary", "a straight line, never a curve", "cannot draw"),
        ("binary-curved", "it can bend", "never a curve"),
        ("binary-one", "single point", "no sign"),
        ("category", "no line to draw", "decision tree"),
        ("separated", "Firth’s method", "same as maximum likelihood"),
        ("firth", "Firth’s method", "separated"),
        ("exact", "fits every row exactly", "How sure"),
        ("splines", "a spline’s terms", "quantile groups"),
        ("within", "A group mean is", "Hosmer"),
        ("cubic-year", "none has one odds ratio", "times as high"),
    ],
)
def test_the_lessons_fit_the_model(analysed, name, said, unsaid):
    words = prose(working_blocks(analysed(name)[1].results))

    assert said in words
    assert unsaid not in words


def test_no_row_is_kept_without_explain():
    assert analyze(simulated(rows=60), "y").results.teaching.worked is None


def test_the_table_of_differences_avoids_the_popular_mistakes(analysed):
    (table,) = differences_blocks(analysed("ordinal")[1].results)

    logistic = {row.cells[0].text: row.cells[2].text for row in table.rows}

    assert "linear model" in logistic["Definition"]
    assert "multinomial" in logistic["Use"]
    assert "probability" in logistic["Output"] and "threshold" in logistic["Output"]
    assert "proportional-odds" in logistic["In this report"]
