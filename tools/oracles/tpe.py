"""Records what Optuna 4.4.0, the version that the paper pins, does with the TPE tests' problems.

    python tools/oracles/tpe.py > packages/study/src/fixtures/optuna.json

The three functions are also in packages/study/src/fixtures/functions.ts.
"""

import json
import math

import numpy as np
import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.samplers._tpe.parzen_estimator import _ParzenEstimator

SEEDS, TRIALS, STARTUP = 30, 100, 20


def styblinski_tang(trial):
    xs = [trial.suggest_float(name, -5, 5) for name in "abcd"]
    return sum((x**4 - 16 * x**2 + 5 * x) / 2 + 39.16617 for x in xs)


def stepped(trial):
    layers = trial.suggest_int("layers", 1, 6)
    width = trial.suggest_int("width", 64, 1024, step=16)
    rate = trial.suggest_float("rate", 1e-5, 1e-1, log=True)
    penalty = {"relu": 0.3, "mish": 0, "tanh": 0.6}[
        trial.suggest_categorical("kind", ["relu", "mish", "tanh"])
    ]
    return (layers - 4) ** 2 / 4 + math.log2(width / 320) ** 2 + math.log10(rate * width) ** 2 + penalty


def conditional(trial):
    x = trial.suggest_float("x", -2, 2)
    dropout = (
        trial.suggest_float("dropout", 0, 0.5) if trial.suggest_categorical("drop", [False, True]) else 0
    )
    on = trial.suggest_categorical("decayed", [False, True])
    decay = trial.suggest_float("decay", 1e-4, 1, log=True) if on else 0
    return (x - 0.5) ** 2 + 10 * (dropout - 0.3) ** 2 + math.log10((decay + 1e-3) / 0.02) ** 2 / 2


def best(function, seed):
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(n_startup_trials=STARTUP, seed=seed))
    study.optimize(function, n_trials=TRIALS)
    return round(study.best_value, 6)


def density(distribution, observations, points):
    """The log density of Optuna's mixture for the observations, at the points."""
    parameters = optuna.samplers.TPESampler()._parzen_estimator_parameters
    mixture = _ParzenEstimator({"x": np.array(observations, dtype=float)}, {"x": distribution}, parameters)
    logs = mixture.log_pdf({"x": np.array(points, dtype=float)})
    return {"observations": observations, "points": points, "logDensities": logs.tolist()}


def main():
    assert optuna.__version__ == "4.4.0", "pip install optuna==4.4.0"
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    many = np.random.default_rng(0).beta(2, 5, 40).round(3).tolist()
    fixture = {
        "best": {
            f.__name__: [best(f, s) for s in range(SEEDS)] for f in (styblinski_tang, stepped, conditional)
        },
        "densities": {
            "few": density(FloatDistribution(0, 1), [0.9, 0.1, 0.15], [0, 0.12, 0.5, 1]),
            "many": density(FloatDistribution(0, 1), many, [0, 0.12, 0.5, 1]),
            "stepped": density(IntDistribution(64, 256, step=16), [64, 208, 208, 96], [64, 80, 208, 256]),
            "choice": density(CategoricalDistribution([0, 1, 2]), [2, 0, 2, 2], [0, 1, 2]),
        },
    }
    print(json.dumps(fixture))


if __name__ == "__main__":
    main()
