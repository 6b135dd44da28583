"""Writes the fixture of the linear model, from scikit-learn's `Ridge` and `LogisticRegression`.

Run: python tools/oracles/linear.py
"""

import json
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

FIXTURE = Path(__file__).parents[2] / "packages/linear/src/fixtures/scikit-learn.json"
ROWS, TRAIN, PENALTY = 70, 60, 0.7


def words_and_pairs(texts):
    """Words of one letter have no runs of characters. A pair weighs 0.7 of a word."""
    vectorizer = TfidfVectorizer(token_pattern=r"\w", ngram_range=(1, 2), binary=True, norm=None)
    vectorizer.fit(sorted(set(texts)))
    kinds = np.array([0.7 if " " in term else 1 for term in vectorizer.get_feature_names_out()])
    lines = vectorizer.transform(texts).toarray() * kinds
    return lines / np.linalg.norm(lines, axis=1, keepdims=True)


def main():
    random = np.random.default_rng(0)
    numbers = (random.normal(size=(ROWS, 2)) * [3, 100] + [5, -40]).round(3)
    levels = random.integers(4, size=ROWS)
    texts = [" ".join(random.choice(list("abcdef"), size=random.integers(2, 7))) for _ in range(ROWS)]
    weights = random.uniform(0.2, 5, size=TRAIN).round(2)
    scaled = StandardScaler().fit(numbers[:TRAIN]).transform(numbers)
    x = np.hstack([scaled, np.eye(4)[levels], words_and_pairs(texts)])
    scores = x @ random.normal(size=(x.shape[1], 5)) + random.normal(size=(ROWS, 5))

    cases = []
    for classes in (0, 2, 5):
        y = (scores[:TRAIN, :classes] - scores[:, :classes].mean(axis=0)).argmax(axis=1) if classes else None
        y = y if classes else (10 * scores[:TRAIN, 0] + 50).round(3)
        model = (
            LogisticRegression(C=1 / PENALTY, tol=1e-12, max_iter=10_000) if classes else Ridge(alpha=PENALTY)
        )
        model.fit(x[:TRAIN], y, sample_weight=weights / weights.mean())
        expected = model.predict_proba(x[TRAIN:]) if classes else model.predict(x[TRAIN:])
        cases.append(
            {"classes": classes, "targets": y.tolist(), "expected": expected.round(7).ravel().tolist()}
        )
    rows = [
        {"a": a, "b": b, "shop": "wxyz"[level], "note": text}
        for (a, b), level, text in zip(numbers.tolist(), levels, texts, strict=True)
    ]
    fixture = {"penalty": PENALTY, "rows": rows, "weights": weights.tolist(), "cases": cases}
    FIXTURE.write_text(json.dumps(fixture, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
