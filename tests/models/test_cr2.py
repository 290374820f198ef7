"""CR2 against its definition in n × n matrices, and against the cases where it has a closed form."""

import numpy as np
import pandas as pd
import pytest
from numbers_of import by_term, column, result
from scipy import stats
from scipy.special import expit
from tables import KINDS, simulated

from linlog_report.models import cr2


def design(frame):
    return np.column_stack([np.ones(len(frame)), frame.x, frame.z, frame.flag, frame.group == "b", frame.group == "c"])


def by_definition(x, residuals, cluster):
    """Each cluster's n-vector for each coefficient (Pustejovsky and Tipton 2018), and the covariance."""
    inverse = np.linalg.pinv(x)
    rest, vectors, scores = np.eye(len(x)) - x @ inverse, [], []
    for rows in (np.flatnonzero(cluster == code) for code in np.unique(cluster)):
        values, axes = np.linalg.eigh(rest[np.ix_(rows, rows)])
        adjusted = inverse[:, rows] @ (axes / np.sqrt(values)) @ axes.T
        vectors.append(adjusted @ rest[rows])
        scores.append(adjusted @ residuals[rows])
    return np.array(vectors), np.array(scores).T @ np.array(scores)


def satterthwaite(vectors):
    products = np.einsum("gcn,hcn->cgh", vectors, vectors)
    return np.einsum("cgg->c", products) ** 2 / (products**2).sum(axis=(1, 2))


def unequal_clusters(clusters, rows=150):
    return np.r_[np.arange(clusters), (clusters * np.random.default_rng(2).random(rows - clusters) ** 2).astype(int)]


@pytest.mark.parametrize("clusters", [7, 40, None])
@pytest.mark.parametrize("side", ["linear", "logistic"])
def test_errors_and_degrees_of_freedom_follow_the_definition(side, clusters):
    frame = simulated(rows=150).assign(site=unequal_clusters(clusters) if clusters else np.arange(150))
    found = result(frame, predictors="x,z,flag,group", cluster="site" if clusters or side == "logistic" else None)[side]
    fitted = design(frame) @ column(found["coefficients"])
    fitted, root = (
        (expit(fitted), np.sqrt(expit(fitted) * expit(-fitted))) if side == "logistic" else (fitted, 1 + 0 * fitted)
    )

    vectors, covariance = by_definition(design(frame) * root[:, None], (frame.y.to_numpy() - fitted) / root, frame.site)

    assert column(found["coefficients"], "std_error") == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-7)
    assert column(found["coefficients"], "df") == pytest.approx(satterthwaite(vectors), rel=1e-7)


@pytest.mark.parametrize("clusters", [9, 150])
def test_a_joint_test_is_the_approximate_hotelling_test(clusters):
    frame = simulated("continuous", 150).assign(site=unequal_clusters(clusters))
    found = result(frame, predictors="x,z,flag,group", cluster="site")["linear"]
    estimates, x = column(found["coefficients"]), design(frame)
    vectors, covariance = by_definition(x, frame.y.to_numpy() - x @ estimates, frame.site)
    scaled = np.linalg.solve(np.linalg.cholesky(np.linalg.inv(x.T @ x)[4:, 4:]), vectors[:, 4:])
    products = np.einsum("gsn,htn->ghst", scaled, scaled)
    df = 2 * 3 / (np.einsum("ghst,ghts->", products, products) + (np.einsum("ghss->gh", products) ** 2).sum())
    statistic = (df - 1) / (2 * df) * estimates[4:] @ np.linalg.solve(covariance[4:, 4:], estimates[4:])

    test = by_term(found["term_tests"])["group"]

    assert (test["statistic"], test["denominator_df"]) == pytest.approx((statistic, df - 1))
    assert test["p_value"] == pytest.approx(stats.f.sf(statistic, 2, df - 1))


def test_two_groups_get_welch_s_error():
    frame = simulated("continuous", 40)
    one, other = (frame.y[frame.flag == side] for side in (1, 0))

    flag = result(frame, predictors="flag")["linear"]["coefficients"][1]

    assert flag["statistic"] == pytest.approx(stats.ttest_ind(one, other, equal_var=False).statistic)


@pytest.mark.parametrize("kind", KINDS)
def test_equal_clusters_with_one_design_have_one_less_degree_of_freedom_than_clusters(kind):
    outcomes = simulated(kind, 240).y
    frame = pd.DataFrame({"y": outcomes, "x": np.tile(np.arange(30.0), 8), "site": np.repeat(np.arange(8), 30)})

    found = result(frame, predictors="x", cluster="site")

    assert column(found["linear"]["coefficients"], "df") == pytest.approx(7)
    # An ordinal row's information depends on its outcome, so those clusters are only nearly alike.
    assert column(found["logistic"]["coefficients"], "df") == pytest.approx(7, rel=0.05 if kind == "ordinal" else 1e-6)


@pytest.mark.parametrize("cluster", [None, "site"])
def test_the_shortcuts_for_large_tables_are_within_two_percent(cluster, monkeypatch):
    random = np.random.default_rng(0)
    frame = simulated("continuous", 3000).assign(z=random.lognormal(0, 1.5, 3000), site=random.integers(0, 900, 3000))
    frame["group"] = random.choice(list("abcdefgh"), 3000, p=[0.002, 0.003, 0.01, 0.02, 0.035, 0.13, 0.3, 0.5])

    def degrees():
        found = result(frame, predictors="x,z,flag,group", cluster=cluster)["linear"]
        return column(found["coefficients"], "df"), by_term(found["term_tests"])["group"]["denominator_df"]

    exact, joint = degrees()
    monkeypatch.setattr(cr2, "_MOST_EXACT_WORK", 0)
    monkeypatch.setattr(cr2, "_MOST_HOTELLING_WORK", 0)
    monkeypatch.setattr(cr2, "_MOST_CELLS_KEPT", 0)
    near, bound = degrees()

    assert near == pytest.approx(exact, rel=0.02)
    assert 0.9 * joint < bound <= joint


@pytest.mark.parametrize("options", [{}, {"cluster": "site"}, {"cluster": "site", "frequency": "cases"}])
@pytest.mark.parametrize("kind", KINDS)
def test_units_of_low_leverage_need_no_matrices_of_their_own(kind, options, monkeypatch):
    frame = simulated(kind, 3000).assign(site=unequal_clusters(700, 3000), cases=np.arange(3000) % 3 + 1)

    def fitted():
        found = result(frame, predictors="x,z,flag,group", **options)
        rows = found["linear"]["coefficients"] + (found["logistic"]["coefficients"] if options else [])
        return column(rows, "std_error"), column(rows, "df")

    exact_errors, exact_df = fitted()
    monkeypatch.setattr(cr2, "_MOST_EXACT_WORK", 0)
    errors, df = fitted()

    assert errors == pytest.approx(exact_errors, rel=1e-8)
    assert df == pytest.approx(exact_df, rel=0.003)
    assert list(df) != list(exact_df)
