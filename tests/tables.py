"""Seeded, simulated tables that many tests share."""

import numpy as np
import pandas as pd

KINDS = ("binary", "continuous", "ordinal", "nominal")


def simulated(kind="binary", rows=300, seed=0):
    """Outcome `y` on two numbers (`x`, and `z` above 0), a 0/1 `flag` and a three-level `group`."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "x": random.normal(50, 10, rows).round(1),
            "z": random.gamma(4, 2, rows).round(2),
            "flag": random.integers(0, 2, rows),
            "group": random.choice(["a", "b", "c"], rows),
        }
    )
    score = 0.08 * (frame.x - 50) - 0.1 * (frame.z - 8) + 0.6 * frame.flag - 0.5 * (frame.group == "c") - 0.2
    latent = score + random.logistic(size=rows)
    if kind == "binary":
        frame["y"] = (latent > 0).astype(int)
    elif kind == "continuous":
        frame["y"] = (100 + 10 * score + random.normal(0, 12, rows)).round(2)
    elif kind == "ordinal":
        frame["y"] = np.array(["low", "medium", "high"])[np.digitize(latent, [-0.8, 0.8])]
    else:
        utility = np.column_stack([np.zeros(rows), score, -0.5 * score]) + random.gumbel(size=(rows, 3))
        frame["y"] = np.array(["elephant", "lion", "tiger"])[utility.argmax(axis=1)]
    return frame
