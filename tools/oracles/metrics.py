"""Writes scikit-learn's value of each metric that a fit takes: python tools/oracles/metrics.py"""

import json
from functools import partial
from pathlib import Path

import numpy
from sklearn import metrics

FIXTURE = Path(__file__).parents[2] / "packages/evaluation/src/fixtures/metrics.json"
ROWS = 24
random = numpy.random.default_rng(0)


def case(values, targets, scores, classes=None):
    weights = random.integers(1, 9, ROWS) / 2
    expected = {name: [score(sample_weight=own) for own in (None, weights)] for name, score in scores.items()}
    return {"classes": classes, "values": values.ravel(), "targets": targets, "weights": weights} | {
        "expected": expected
    }


def numbers(zeros):
    p, y = random.lognormal(size=(2, ROWS)).round(2)
    y[:zeros] = 0
    scores = {
        "mae": metrics.mean_absolute_error,
        "rmsle": metrics.root_mean_squared_log_error,
        "poisson": metrics.mean_poisson_deviance,
        "tweedie": partial(metrics.mean_tweedie_deviance, power=1.5),
    } | ({} if zeros else {"mape": metrics.mean_absolute_percentage_error})
    return case(p, y, {name: partial(score, y, p) for name, score in scores.items()})


def classes(count):
    # Fifteenths make ties between rows.
    p = random.multinomial(15, numpy.ones(count) / count, ROWS) / 15
    y = numpy.array([random.choice(count, p=row) for row in p])
    given, chance = p.argmax(1), p[:, 1] if count == 2 else p
    scores = {
        "brier": partial(metrics.brier_score_loss, y, chance),
        "auc": partial(metrics.roc_auc_score, y, chance, multi_class="ovr"),
        "accuracy": partial(metrics.accuracy_score, y, given),
        "balanced-accuracy": partial(metrics.balanced_accuracy_score, y, given),
        "f1": partial(metrics.f1_score, y, given, average="binary" if count == 2 else "macro"),
    }
    return case(p, y, scores, list("abc"[:count]))


if __name__ == "__main__":
    cases = [numbers(0), numbers(5), classes(2), classes(3)]
    FIXTURE.write_text(
        json.dumps(cases, default=lambda values: values.tolist(), separators=(",", ":")) + "\n"
    )
