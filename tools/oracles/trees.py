"""Writes the fixture of @quantab/trees: LightGBM's predictions for the rows that it learnt from.

Every column has fewer values than bins, so that both sides choose among the same splits.

Run: python tools/oracles/trees.py
"""

import json
from pathlib import Path

import lightgbm
import numpy as np

FIXTURE = Path(__file__).parents[2] / "packages/trees/src/fixtures/lightgbm.json"
ROWS, ROUNDS = 240, 12
SETTINGS = {
    "learning_rate": 0.3,
    "num_leaves": 7,
    "max_depth": 4,
    "min_data_in_leaf": 0,
    "min_sum_hessian_in_leaf": 2.7,
    "min_data_in_bin": 1,
    "num_threads": 1,
    "verbose": -1,
}

generator = np.random.default_rng(0)
x = generator.integers(1, 40, (ROWS, 4)).astype(float)
signal = np.sin(x[:, 0] / 6) + (x[:, 1] > 20) * x[:, 2] / 20
numbers = (signal + 0.3 * generator.standard_normal(ROWS)).round(3)
classes = (numbers > 0.6).astype(int)
weights = generator.uniform(0.3, 2, ROWS).round(3)
x[(generator.random(ROWS) < 0.3) & (x[:, 1] > 12), 1] = np.nan


def predict(targets, objective, weighted, l2):
    # Quantab brings weights to a mean of 1.
    data = lightgbm.Dataset(x, targets, weight=weights / weights.mean() if weighted else None)
    settings = {**SETTINGS, "objective": objective, "lambda_l2": l2}
    return lightgbm.train(settings, data, ROUNDS).predict(x).round(6).tolist()


fixture = {
    "version": lightgbm.__version__,
    "columns": [[None if np.isnan(cell) else int(cell) for cell in column] for column in x.T],
    "numbers": numbers.tolist(),
    "classes": classes.tolist(),
    "weights": weights.tolist(),
    "squared": predict(numbers, "regression", False, 1.5),
    "weighted": predict(numbers, "regression", True, 1.5),
    # Under L2 a column can gain nothing in a node, and LightGBM then passes it over in that node's children.
    "logistic": predict(classes, "binary", True, 0),
}
FIXTURE.write_text(json.dumps(fixture, separators=(",", ":")) + "\n")
