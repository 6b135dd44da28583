"""Fits one peer at its defaults to one dataset folder, and prints its test scores and seconds as JSON.

python tools/presets/peers.py catboost|realmlp [--threads N] [--intervals] FOLDER...
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import pandas as pd


def load(folder: Path):
    info = json.loads((folder / "info.json").read_text())
    parts = []
    for part in ("train", "val", "test"):
        table = pd.read_csv(folder / f"{part}.csv", dtype=dict.fromkeys(info["categorical"], str))
        table[info["categorical"]] = table[info["categorical"]].fillna("")
        parts.append((table.drop(columns=info["target"]), table[info["target"]].to_numpy(float)))
    return parts, info["categorical"]


def catboost(parts, categorical, threads, loss="RMSE"):
    from catboost import CatBoostRegressor

    train, val, test = parts
    began = time.perf_counter()
    model = CatBoostRegressor(loss_function=loss, thread_count=threads, verbose=0, allow_writing_files=False)
    model.fit(*train, eval_set=val, cat_features=categorical)
    return model.predict(test[0]), time.perf_counter() - began


def realmlp(parts, categorical, threads):
    import torch

    # pytabkit scripts a function that newer releases of PyTorch cannot compile.
    torch.jit.script = lambda function: function
    from pytabkit import RealMLP_TD_Regressor

    medians = parts[0][0].median(numeric_only=True)
    train, val, test = ((table.fillna(medians), targets) for table, targets in parts)
    began = time.perf_counter()
    model = RealMLP_TD_Regressor(n_threads=threads, device="cpu", random_state=0)
    model.fit(*train, *val, cat_col_names=categorical)
    return model.predict(test[0]), time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("peer", choices=["catboost", "realmlp"])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--intervals", action="store_true", help="CatBoost's, from a second, untimed model")
    args = parser.parse_args()
    for folder in args.folders:
        parts, categorical = load(folder)
        targets = parts[2][1]
        predictions, seconds = globals()[args.peer](parts, categorical, args.threads)
        result = {"rmse": float(np.sqrt(np.mean((predictions - targets) ** 2))), "seconds": seconds}
        if args.intervals and args.peer == "catboost":
            low, high = catboost(parts, categorical, args.threads, "MultiQuantile:alpha=0.05,0.95")[0].T
            outside = np.maximum(0, np.maximum(low - targets, targets - high))
            result["coverage90"] = float(np.mean(outside == 0))
            result["intervalScore90"] = float(np.mean(high - low + 20 * outside))
        print(json.dumps({"method": args.peer, "dataset": folder.name, **result}), flush=True)


if __name__ == "__main__":
    main()
