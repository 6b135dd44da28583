"""Writes the fixtures of classification: python tools/oracles/classes.py

The losses are differentiated by PyTorch's autograd in float64, and the metrics are scikit-learn's.
"""

import json
from pathlib import Path

import numpy
import torch
from sklearn import calibration, metrics
from torch.nn import functional

torch.set_default_dtype(torch.float64)
torch.manual_seed(0)

PACKAGES = Path(__file__).parents[2] / "packages"


def focal(gamma):
    def loss(logits, target):
        log_p = logits.log_softmax(-1)
        # ln(1 - p) from the wrong classes, so that autograd stays finite where p rounds to 1.
        log_miss = log_p.masked_fill(functional.one_hot(target, 4).bool(), -torch.inf).logsumexp(-1)
        return (gamma * log_miss).exp() * functional.nll_loss(log_p, target, reduction="none")

    return loss


def cross_entropy(smoothing):
    return lambda logits, target: functional.cross_entropy(
        logits, target, reduction="none", label_smoothing=smoothing
    )


def brier(logits, target):
    return functional.mse_loss(
        logits.softmax(-1), functional.one_hot(target, 4).double(), reduction="none"
    ).sum(-1)


def objectives():
    extreme = torch.tensor([[30, 0, -30, 1], [30, 0, -30, 1], [1e4, -1e4, 0, 0], [1e4, -1e4, 0, 0]])
    logits = torch.cat([(2 * torch.randn(6, 4)).round(decimals=2), extreme]).requires_grad_()
    target = torch.cat([torch.randint(4, (6,)), torch.tensor([0, 2, 0, 1])])
    losses = [
        *[("cross-entropy", {"smoothing": each}, cross_entropy(each)) for each in (0, 0.1)],
        *[("focal", {"gamma": each}, focal(each)) for each in (0, 0.3, 2)],
        ("brier", {}, brier),
    ]
    cases = []
    for name, options, loss in losses:
        values = loss(logits, target)
        (slopes,) = torch.autograd.grad(values.sum(), logits)
        cases.append({"name": name, "options": options, "losses": values, "gradients": slopes.flatten()})
    return {
        "logits": logits.reshape(2, 5, 4),
        "targets": target.reshape(2, 5),
        "probabilities": logits.softmax(-1).flatten(),
        "cases": cases,
    }


def scores(classes, rows, seed):
    """Ratios of small counts, so that many tie. Of several classes, the last is never the likeliest."""
    generator = numpy.random.default_rng(seed)
    counts = generator.integers(1, 8, (rows, classes)) ** 2
    if classes > 2:
        counts[:, -1] = 1
    p = counts / counts.sum(1, keepdims=True)
    y = numpy.array([generator.choice(classes, p=row**0.5 / (row**0.5).sum()) for row in p])
    given, confidence = p.argmax(1), p.max(1)
    observed, claimed = calibration.calibration_curve(given == y, confidence, n_bins=10)
    sizes = numpy.unique(numpy.searchsorted(numpy.arange(1, 10) / 10, confidence), return_counts=True)[1]
    precision, recall, _, _ = metrics.precision_recall_fscore_support(y, given, zero_division=numpy.nan)
    false_positive_rates, recalls, _ = metrics.roc_curve(y == 1, p[:, 1], drop_intermediate=False)
    precisions, _, _ = metrics.precision_recall_curve(y == 1, p[:, 1])
    return {
        "counts": counts,
        "targets": y,
        "accuracy": metrics.accuracy_score(y, given),
        "logLoss": metrics.log_loss(y, p),
        "auc": metrics.roc_auc_score(y, p[:, 1] if classes == 2 else p, multi_class="ovr"),
        "brier": metrics.brier_score_loss(y, p),
        "calibrationError": numpy.average(abs(observed - claimed), weights=sizes),
        "confusion": metrics.confusion_matrix(y, given),
        "precision": [None if numpy.isnan(each) else each for each in precision],
        "recall": recall,
        "reliability": numpy.stack([claimed, observed, sizes], 1),
        # Each curve has a point for "no row is given the class", which is left out.
        "curve": numpy.stack([recalls[1:], false_positive_rates[1:], precisions[-2::-1]], 1),
    }


def write(path, content):
    text = json.dumps(content, default=lambda values: values.tolist(), allow_nan=False, separators=(",", ":"))
    (PACKAGES / path).write_text(text + "\n")


if __name__ == "__main__":
    write("objectives/src/fixtures/pytorch-classes.json", objectives())
    write("evaluation/src/fixtures/scikit-learn.json", [scores(2, 80, 0), scores(5, 200, 1)])
