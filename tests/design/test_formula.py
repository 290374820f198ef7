import numpy as np
import pytest
from numbers_of import column, result
from tables import simulated

from linlog_report import InputError
from linlog_report.design.formula import TypedFormula
from linlog_report.design.layout import lay_out, term_name
from linlog_report.results.data import Variable


def expand(text, others=()):
    return TypedFormula(text).expand(str, others)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("y ~ a*b + c", ["a", "b", "c", "a:b"]),
        ("y ~ (a + b + c)^2 - a:c", ["a", "b", "c", "a:b", "b:c"]),
        ("y ~ a/b", ["a", "a:b"]),
        ("y~log (a)+I(a**2)+I(-a^2/(b-1))", ["log(a)", "I(a^2)", "I(-a^2/(b - 1))"]),
        ("y ~ `blood pressure` + Sepal.Length + µg + class", ["blood pressure", "Sepal.Length", "µg", "class"]),
        ("y ~ log + I + C + log(log)", ["log", "I", "C", "log(log)"]),
        ("y ~ factor(a) + a", ["a"]),
        ("y ~ Intercept", ["`Intercept`"]),
    ],
)
def test_terms_expand_as_in_r(text, terms):
    formula = expand(text)

    assert [term_name(term) for term in formula.terms] == terms
    assert expand(str(formula)) == formula


def test_a_dot_stands_for_the_other_columns():
    assert str(expand("y ~ . - b + a:c", ["a", "b", "c"])) == "y ~ a + c + a:c"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("y ~ a + a^2", r"I\(a\^2\)"),
        ("y ~ a - 1", "intercept"),
        ("y ~ a + (1 | b)", "--cluster"),
        ("y ~ a + y", "both sides"),
        ("y ~ a + open(b)", "“open”"),
        ("y ~ a + __import__('os')", "“__import__”"),
        ("y ~ I(a.__class__())", "cannot use the function"),
        ("y ~ a b", "cannot be read"),
        ("y ~ (a + b", "cannot be read"),
        ("y a", "one ~"),
        ("", "one ~"),
        ("y ~ " + "*".join(f"x{n}" for n in range(60)), "500"),
    ],
)
def test_an_unsound_formula_is_refused_with_the_remedy(text, said):
    with pytest.raises(InputError, match=said):
        expand(text)


def test_a_column_name_is_never_run(tmp_path):
    name = f"x` + open({str(tmp_path / 'ran')!r}, 'w') + `z"

    found = result(simulated().rename(columns={"x": name}), formula="y ~ .")

    assert found["linear"]["coefficients"][1]["term"] == name
    assert not (tmp_path / "ran").exists()


def test_a_slope_for_each_level_is_the_same_model_as_an_interaction():
    frame = simulated("continuous")

    nested, crossed = (result(frame, formula=text)["linear"] for text in ("y ~ group + group:x", "y ~ group * x"))

    slope, *extra = column(crossed["coefficients"])[3:]
    assert column(nested["coefficients"])[3:] == pytest.approx(slope + np.array([0, *extra]))


def test_a_log_of_zero_is_refused_with_its_row():
    frame = simulated()
    frame.loc[[4, 9], "z"] = 0

    with pytest.raises(InputError, match=r"log\(z\) has no value in 2 rows, starting at row 5"):
        result(frame, formula="y ~ log(z)")


@pytest.mark.parametrize(
    ("levels", "rows", "said"), [(600, 5_000, "limit is 500"), (300, 4_000_000, "1,000,000,000 cells")]
)
def test_a_design_past_a_limit_is_refused_before_it_is_built(levels, rows, said):
    names = tuple(map(str, range(levels)))
    town = Variable("town", "town", "category", names, names, (), 0, 0, 0, 0, 1, 0)

    with pytest.raises(InputError, match=f"{said}.*“town”"):
        lay_out([(("column", "town"),)], {"town": town}, rows)
