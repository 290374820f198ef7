"""Numbers that are not amounts, and what SPSS, Stata and SAS files say about their columns."""

import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from linlog_report import InputError, analyze
from linlog_report.options import Spec
from linlog_report.reading import Request, read_new_rows, read_second_table, usable_predictors

AGES = list(range(20, 61))


def gaps_in(table, name="x"):
    return list(table.source.gap_codes.get(name, ()))


@pytest.fixture
def labelled(tmp_path):
    def labelled(values, labels, ending="sav", **more):
        frame = pd.DataFrame({"x": np.resize(values, 60).astype(float), "z": np.random.default_rng(0).normal(size=60)})
        write = pyreadstat.write_sav if ending == "sav" else pyreadstat.write_dta
        write(frame, str(tmp_path / f"a.{ending}"), variable_value_labels={"x": labels}, **more)
        return tmp_path / f"a.{ending}"

    return labelled


@pytest.mark.parametrize(
    ("name", "values", "codes"),
    [
        ("x", [*AGES, -99], [-99]),
        ("x", [*AGES, 999, -9, -9], [-9, 999]),
        ("x", [*AGES, -9], []),  # once, and near
        ("x", [*AGES, 99], []),
        ("x", [1, 2, 3, 4, 5, 77, 88, 99], [77, 88, 99]),
        ("x", [0, 1, 99], [99]),
        ("x", [1, 2, 3, 4, 5, -1, -1], [-1]),
        ("x", [0, 1, 2, 3, -1, -1], []),
        ("x", [-1, 1, -1, 1], []),
        ("x", [-1, 1, -1, 1, 99], [99]),
        ("x", [-9, -9, -4, 0, 3, 8], []),
        ("x", [0, 10, 45, 88, 99], []),
        ("x", [1.5, 30.25, 999.9], [999.9]),
        ("year", [0, 1, 2, 98, 99], []),
        ("year", [1990, 1995, 2000, 9999], [9999]),
    ],
)
def test_a_usual_code_that_stands_apart_is_a_gap(read, name, values, codes):
    table = read(pd.DataFrame({name: values}), name)

    assert table.columns[name].missing.tolist() == [value in codes for value in values]
    assert [(notice.code, notice.severity) for notice in table.notices] == [("suspicious_code", "warning")] * bool(
        codes
    )


@pytest.mark.parametrize("seed", range(5))
def test_measurements_lose_no_value_and_a_planted_code_is_found(read, seed):
    random = np.random.default_rng(seed)
    real = pd.DataFrame(
        {
            "mark": random.normal(75, 12, 200).round().clip(0, 99),
            "change": random.normal(0, 4, 200).round().clip(-9, 9),
            "share": random.integers(0, 100, 200),
            "age": random.integers(18, 89, 200),
        }
    )
    lost = random.random(200) < 0.05

    assert read(real).source.gap_codes == {}
    assert all(
        (column.missing == lost).all() for column in read(real.mask(pd.Series(lost), -999, axis=0)).columns.values()
    )


@pytest.mark.parametrize(("keep", "codes"), [("x=-99", [999]), ("X=-99,999", []), ("x", [])])
def test_keep_undoes_it(read, keep, codes):
    assert gaps_in(read(pd.DataFrame({"x": [*AGES, -99, 999]}), keep=keep)) == codes


def test_a_count_or_weight_holds_no_code(read):
    assert gaps_in(read(pd.DataFrame({"x": [1, 2, 3, 99]}), frequency="x")) == []


def test_missing_can_name_one_column_and_a_code_for_all_warns_where_it_may_be_real(read, shown):
    frame = pd.DataFrame({"view": [0, 1, 8], "years": [8, 3, 12], "a=b": ["x", "none", "y"]})

    assert shown(read(frame, missing=["view=8", "a=b=None"])) == {
        "view": [0, 1, None],
        "years": [8, 3, 12],
        "a=b": ["x", None, "y"],
    }
    assert shown(read(frame, "view", "years", missing="view=8,0,years=3"))["years"] == [8, None, 12]
    (notice,) = read(frame, missing="8").notices
    assert "“years”" in notice.message and "--keep years=8" in notice.hint
    assert shown(read(frame, missing="8", keep="years=8"))["years"] == [8, 3, 12]
    for options in ({"missing": "veiw=8"}, {"keep": "veiw=8"}, {"keep": "veiw"}):
        with pytest.raises(InputError, match="Did you mean “view”"):
            read(frame, **options)


def test_keep_can_save_a_word(read, shown):
    assert shown(read("land,y\nNA,1\nZA,0\nNA,0\n", keep="land=NA"))["land"] == ["NA", "ZA", "NA"]


def test_other_tables_share_the_fitted_codes_and_only_observed_ones_have_their_own(read):
    like = list(read(pd.DataFrame({"x": [*AGES, -99]})).columns.values())
    new = pd.DataFrame({"x": [30, -99, 50, 999]})

    np.testing.assert_equal(read_new_rows(new, like, Spec()).values["x"], [30, np.nan, 50, 999])
    np.testing.assert_equal(read_second_table(new, like, (), Spec()).columns["x"].values, [30, np.nan, 50, np.nan])


@pytest.mark.parametrize(
    ("name", "values", "are_codes"),
    [
        ("region", range(1, 10), True),
        ("BloodType", [1, 2, 3, 4], True),
        ("type of school", [1, 2, 3], True),
        ("diagnosis_code", [250, 401, 493], True),
        ("school_id", [1, 2, 3], True),
        ("zip", [10001, 60614, 94103], True),
        ("birth_country", range(1, 20), True),
        ("RaceMom", range(1, 9), True),
        ("alcoholtype", [1, 2, 3, 4], True),
        ("genotype", [0, 1, 2], False),
        ("age_mother", range(20, 30), False),
        ("race", [0, 1], False),
        ("group_size", [2, 3, 4], False),
        ("mpg_city", range(15, 30), False),
        ("species", range(20), False),
        ("visits per site", [1, 2, 3], False),
        ("site", [0.5, 1.5, 2.5], False),
        ("children", [0, 1, 2, 3], False),
    ],
)
def test_a_name_can_say_that_numbers_are_categories(read, name, values, are_codes):
    frame = pd.DataFrame({name: np.resize(values, 60)})

    assert read(frame, name).columns[name].levels == (tuple(map(str, values)) if are_codes else None)
    assert read(frame, name, keep=name).columns[name].levels is None


def test_leading_zeros_make_categories_and_stay(read):
    text = "y,route\n" + "1,60614\n0,00501\n1,02139\n" * 3

    assert read(text).columns["route"].levels == ("00501", "02139", "60614")
    assert read(text, keep="route").columns["route"].values[1] == 501
    assert read("y,x\n1,0\n0,0.5\n1,10\n").columns["x"].levels is None
    numbered = read("y,x,form\n" + "".join(f"{row % 2},{row % 7},{row * 3:04}\n" for row in range(40)))
    assert usable_predictors(numbered, {"y"})[0] == ["x"]


@pytest.mark.parametrize("ending", ["sav", "dta"])
def test_an_unlabelled_code_does_not_cost_the_others_their_labels(read, labelled, ending):
    path = labelled([1, 2, 3, 5], {1: "North", 2: "East", 3: "South"}, ending)

    for request in (Request(("x",)), Request(categorical=("x",))):
        assert read(path, request=request).columns["x"].levels == ("North", "East", "South", "5")


@pytest.mark.parametrize(
    "labels", [{0: "Not at all", **{step: str(step) for step in range(1, 10)}, 10: "Fully"}, {0: "Low", 10: "High"}]
)
def test_a_labelled_scale_is_a_number(read, labelled, labels):
    assert read(labelled(range(11), labels)).columns["x"].levels is None


@pytest.mark.parametrize(
    ("labels", "measure", "kind"),
    [
        ({1: "Seed", 2: "Bud", 3: "Leaf", 4: "Flower", 5: "Fruit"}, "ordinal", "ordinal"),
        ({1: "Seed", 2: "Bud", 3: "Leaf", 4: "Flower", 5: "Fruit"}, "scale", "nominal"),
        ({1: "Left", 3: "Centre", 5: "Right"}, "nominal", "ordinal"),
    ],
)
def test_a_declared_or_anchored_scale_is_ordinal(labelled, labels, measure, kind):
    outcome = analyze(labelled(range(1, 6), labels, variable_measure={"x": measure}), "x").results.outcome

    assert (outcome.kind, outcome.levels) == (kind, tuple(labels.get(code, str(code)) for code in range(1, 6)))


@pytest.mark.parametrize(
    ("labels", "codes"),
    [
        ({1: "Yes", 2: "No", 8: "Don’t know / not sure", 9: "(9) Refused"}, [8, 9]),
        ({0: "N/A", 1: "Yes", 2: "No", 3: "Prefer not to say"}, [0, 3]),
        ({1: "Had surgery", 2: "Waiting", 3: "Refused surgery"}, []),
        ({1: "Accepted", 2: "Refused", 3: "Pending"}, []),
        ({1: "Accepted", 2: "Refused"}, []),
        ({1: "Bus", 2: "Car", 99: "Other"}, []),
    ],
)
def test_a_code_labelled_as_no_answer_is_a_gap(read, labelled, labels, codes):
    path = labelled(list(labels), labels, "dta")

    assert read(path).columns["x"].levels == tuple(label for code, label in labels.items() if code not in codes)
    assert read(path, keep=f"x={','.join(map(str, labels))}").columns["x"].levels == tuple(labels.values())


def test_columns_that_share_a_label_can_be_told_apart(read, labelled):
    table = read(labelled([1, 2], {1: "a"}, column_labels=["How often?", "How often?"]))

    assert [column.label for column in table.columns.values()] == ["How often? (x)", "How often? (z)"]


@pytest.mark.parametrize(
    ("name", "write", "formats", "day"),
    [
        ("a.sav", pyreadstat.write_sav, {"died": "DATE11", "stay": "TIME8"}, 86_400),
        ("a.dta", pyreadstat.write_dta, {"died": "%td"}, 1),
        ("a.xpt", pyreadstat.write_xport, {"died": "DATE9", "stay": "TIME8"}, 1),
    ],
)
def test_times_do_not_wrap_and_a_bad_date_costs_only_its_column(read, shown, tmp_path, name, write, formats, day):
    frame = pd.DataFrame({"died": [day * 100_000.0, day * 100_031, 9e13], "stay": [5400.0, 90_000, 180_000]})
    write(frame, str(tmp_path / name), variable_format=formats)

    assert shown(read(tmp_path / name)) == {"stay": [1.5, 25, 50] if "stay" in formats else frame.stay.tolist()}
    assert shown(read(tmp_path / name, "died", missing="died=90000000000000")) == {"died": [0, 31, None]}
    with pytest.raises(InputError, match="row 3"):
        read(tmp_path / name, "died")


@pytest.mark.parametrize(
    ("weights", "people", "is_count"), [([9, 4, 99, 7], 1, True), ([1.5, 2, 1, 1], 1, False), ([9, 4, 2, 7], 2, False)]
)
def test_the_weight_saved_in_an_spss_file_is_found(read, tmp_path, weights, people, is_count):
    frame = pd.DataFrame({"town": ["a" * 300, "b"] * 2, "y": [0.0, 0, 1, 1], "w": weights, "z": 1.0})
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(
        pd.concat([frame] * people), str(path), column_labels={"y": "Voted"}, missing_ranges={"y": [9]}
    )
    assert read(path, "y").saved_weight is None
    data = bytearray(path.read_bytes())
    struct.pack_into("<i", data, 76, 32 + 6 + 2)  # the text takes 32 records and then 6, and `y` one
    path.write_bytes(data)

    table = read(path, "y")

    assert (table.saved_weight, table.saved_weight_is_count) == ("w", is_count)
    assert table.columns["w"].values.tolist() == weights * people
    assert read(path, "y", "z", weights="z").saved_weight is None
