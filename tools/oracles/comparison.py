"""Writes the fixture that Elo ratings and paired changes are checked against.

Ratings come from scikit-learn's logistic regression over single games, and paired changes from SciPy.
Run it from the repository's root.
"""

import json
from itertools import permutations
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.linear_model import LogisticRegression

FIXTURE = Path("packages/evaluation/src/comparison/fixtures/oracle.json")
METHODS = 5


def ratings(datasets: list[np.ndarray]) -> np.ndarray:
    """400 times the coefficients, with no anchor. A dataset is [splits, methods]."""
    sides = np.log(10) * np.eye(METHODS)
    rows, labels, weights = [], [], []
    for errors in datasets:
        for cell in errors:
            for a, b in permutations(range(METHODS), 2):
                if cell[a] <= cell[b]:
                    # Half of the game from each side, so that both labels occur.
                    rows += [sides[a] - sides[b], sides[b] - sides[a]]
                    labels += [1, 0]
                    weights += [(0.25 if cell[a] == cell[b] else 0.5) / len(errors)] * 2
    fit = LogisticRegression(fit_intercept=False, C=1e6, tol=1e-10, solver="newton-cholesky")
    return 400 * fit.fit(np.array(rows), labels, sample_weight=weights).coef_[0]


def paired_change(datasets: list[np.ndarray], method: int, generator: np.random.Generator) -> dict:
    """Against method 0."""
    ratios = np.array([stats.gmean(errors[:, method] / errors[:, 0]) for errors in datasets])
    resampled = stats.bootstrap(
        (ratios,), stats.gmean, n_resamples=200_000, method="percentile", rng=generator
    )
    return {
        "percent": 100 * (stats.gmean(ratios) - 1),
        "interval": [100 * (end - 1) for end in resampled.confidence_interval],
        "improved": int((ratios < 1).sum()),
    }


def main() -> None:
    generator = np.random.default_rng(0)
    skill = np.array([0.0, -0.08, -0.02, 0.03, 0.1])
    # One to three splits, and two decimals so that some games are drawn.
    datasets = [
        np.exp(skill + 0.08 * generator.normal(size=(1 + d % 3, METHODS))).round(2) for d in range(24)
    ]
    fitted = ratings(datasets)
    draws = generator.integers(len(datasets), size=(1000, len(datasets)))
    resampled = np.array([ratings([datasets[d] for d in draw]) for draw in draws])
    shift = 1000 - fitted[0]
    fixture = {
        "errors": [errors.tolist() for errors in datasets],
        "elo": (fitted + shift).tolist(),
        "eloIntervals": (np.quantile(resampled, [0.025, 0.975], axis=0).T + shift).tolist(),
        "changes": [paired_change(datasets, method, generator) for method in range(1, METHODS)],
    }
    FIXTURE.write_text(json.dumps(fixture) + "\n")


if __name__ == "__main__":
    main()
