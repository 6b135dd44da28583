"""Fits one peer to one raw table, as README.md describes, and prints its test error and seconds as JSON.

python tools/presets/real_peers.py catboost|autogluon [--threads N] FOLDER
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

COMPONENTS = 64
CALENDAR = ("year", "month", "day", "day_of_week", "day_of_year", "hour")


def calendar(times: pd.Series, name: str) -> dict:
    parts = {part: getattr(times.dt, part) for part in CALENDAR}
    parts["seconds"] = (times - times.min()).dt.total_seconds()
    return {f"{name} {part}": values.astype(float) for part, values in parts.items()}


def components(texts: pd.Series, name: str, train_rows: int) -> dict:
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer

    weights = TfidfVectorizer(ngram_range=(1, 2)).fit(texts[:train_rows]).transform(texts)
    svd = TruncatedSVD(min(COMPONENTS, weights.shape[1] - 1), random_state=0).fit(weights[:train_rows])
    return {f"{name} {k}": values for k, values in enumerate(svd.transform(weights).T)}


def prepare(train: pd.DataFrame, test: pd.DataFrame, info: dict):
    """What a careful user does for CatBoost: names the categories, and expands dates and text."""
    columns, categorical = {}, []
    for name, cells in pd.concat([train, test], ignore_index=True).items():
        if name in info["text"]:
            columns |= components(cells.fillna("").astype(str), name, len(train))
        if name not in info["categorical"]:
            if name in info["text"]:
                continue
            if pd.api.types.is_numeric_dtype(cells):
                columns[name] = cells.astype(float)
                continue
            times = pd.to_datetime(cells, errors="coerce", format="mixed")
            if times.count() == cells.count():
                columns |= calendar(times, name)
                continue
        columns[name] = cells.astype(object).fillna("").astype(str)
        categorical.append(name)
    table = pd.DataFrame(columns)
    return table[: len(train)], table[len(train) :], categorical


def catboost(train, targets, test, info, threads):
    from catboost import CatBoostClassifier, CatBoostRegressor

    train, test, categorical = prepare(train, test, info)
    settings = {
        "thread_count": threads,
        "verbose": 0,
        "allow_writing_files": False,
        "cat_features": categorical,
    }
    if info["task"] == "regression":
        return CatBoostRegressor(**settings).fit(train, targets).predict(test)
    if targets.nunique() > 10:
        settings["one_hot_max_size"] = 10
    model = CatBoostClassifier(**settings).fit(train, targets)
    return pd.DataFrame(model.predict_proba(test), columns=model.classes_)


def autogluon(train, targets, test, info, threads):
    from autogluon.tabular import TabularPredictor

    numbers = info["task"] == "regression"
    kind = "regression" if numbers else "binary" if targets.nunique() == 2 else "multiclass"
    with tempfile.TemporaryDirectory() as folder:
        model = TabularPredictor(targets.name, kind, "rmse" if numbers else "log_loss", f"{folder}/model", 0)
        model.fit(train.join(targets), presets="medium", time_limit=60, num_cpus=threads)
        return model.predict(test).to_numpy() if numbers else model.predict_proba(test)


def error(predictions, targets: pd.Series) -> float:
    """The RMSE of numbers, or the log loss of a table with a column for each class."""
    if not isinstance(predictions, pd.DataFrame):
        return float(np.sqrt(np.mean((predictions - targets.to_numpy()) ** 2)))
    places = predictions.columns.get_indexer(targets)
    truths = np.where(places < 0, 0, predictions.to_numpy(float)[np.arange(len(targets)), places])
    return float(-np.log(np.maximum(truths, 1e-15)).mean())


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("peer", choices=["catboost", "autogluon"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    info = json.loads((args.folder / "info.json").read_text())
    target = info["target"]
    # Python's start and the imports are not the peer's work.
    __import__("autogluon.tabular" if args.peer == "autogluon" else "catboost")
    began = time.perf_counter()
    types = {target: str} if info["task"] == "classification" else None
    train, test = (
        pd.read_csv(args.folder / f"{part}.csv", dtype=types, low_memory=False).dropna(subset=target)
        for part in ("train", "test")
    )
    features = [table.drop(columns=target) for table in (train, test)]
    predictions = globals()[args.peer](features[0], train[target], features[1], info, args.threads)
    print(json.dumps({"error": error(predictions, test[target]), "seconds": time.perf_counter() - began}))


if __name__ == "__main__":
    main()
