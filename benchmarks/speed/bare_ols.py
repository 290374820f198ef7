"""Reads a table and fits statsmodels' OLS, and nothing else: bare_ols.py DATA.csv. The outcome is `y`."""

import sys

import pandas as pd
from statsmodels.regression.linear_model import OLS

table = pd.read_csv(sys.argv[1], engine="pyarrow")
design = pd.get_dummies(table.drop(columns="y"), drop_first=True, dtype=float).assign(intercept=1.0)
print(OLS(table["y"], design, hasconst=True).fit().params)
