"""Seeded, simulated tables to time the product on."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv


def simulate(rows, predictors=20, seed=0, kind="binary", levels=0):
    """Three categories (3, 4 and 5 levels, or `levels` for the last) and correlated numbers on unlike scales."""
    random = np.random.default_rng(seed)
    shared, score, columns = random.normal(size=rows), np.full(rows, -0.7), {}
    for number in range(predictors - 3):
        standard = random.normal(shared / 2)
        score += standard * random.normal(0, predictors**-0.5)
        columns[f"x{number + 1}"] = ((standard + number) * 10.0 ** (number % 3)).round(3)
    for name, size in (("g1", 3), ("g2", 4), ("g3", levels or 5)):
        codes = random.integers(size, size=rows)
        score += random.normal(0, 0.3, size)[codes]
        columns[name] = pd.Categorical.from_codes(codes, [f"k{code}" for code in range(size)])
    latent = score + random.logistic(size=rows)
    fifths = np.digitize(latent, np.quantile(latent, [0.2, 0.4, 0.6, 0.8]))
    outcomes = {
        "binary": lambda: (latent > 0).astype(int),
        "continuous": lambda: (50 + 10 * latent).round(2),
        "ordinal": lambda: fifths + 1,
        "nominal": lambda: pd.Categorical.from_codes(fifths, ["red", "green", "blue", "amber", "violet"]),
    }
    return pd.DataFrame(columns | {"y": outcomes[kind]()})


def write_csv(frame, path):
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), path, options)
