"""Cuts the tables on which presets are chosen.

No benchmark's test part is read. Each table's train and val parts are pooled and cut again, and tables from
vega-datasets and scikit-learn are added. Every cut is a folder like a benchmark's own, so that
`compare.ts` runs on it.

    python tools/presets/development_sets.py DATA OUT
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes

VEGA = Path(__file__).parents[2] / "node_modules/vega-datasets/data"


def days(column: pd.Series) -> pd.Series:
    return (pd.to_datetime(column, format="mixed") - pd.Timestamp(0)).dt.days


def other_tables():
    movies = pd.read_json(VEGA / "movies.json").drop(columns=["Title"])
    movies["Release Date"] = days(movies["Release Date"])
    yield "movie_rating", movies, "IMDB Rating"
    yield "movie_gross", movies.drop(columns=["US Gross", "US DVD Sales"]), "Worldwide Gross"
    cars = pd.read_json(VEGA / "cars.json").drop(columns=["Name"])
    yield "cars", cars.assign(Year=days(cars["Year"])), "Miles_per_Gallon"
    yield "penguins", pd.read_json(VEGA / "penguins.json"), "Body Mass (g)"
    weather = pd.read_csv(VEGA / "weather.csv")
    yield "rain", weather.assign(date=days(weather["date"])), "precipitation"
    yield "life", pd.read_json(VEGA / "gapminder.json"), "life_expect"
    strikes = pd.read_csv(VEGA / "birdstrikes.csv")
    yield "birds", strikes.assign(**{"Flight Date": days(strikes["Flight Date"])}), "Speed IAS in knots"
    yield "diabetes", load_diabetes(as_frame=True, scaled=False).frame, "target"


def tables(data: Path):
    for folder in sorted(path.parent for path in data.glob("*/info.json")):
        info = json.loads((folder / "info.json").read_text())
        if info["task"] == "regression":
            pooled = pd.concat(pd.read_csv(folder / f"{part}.csv") for part in ("train", "val"))
            yield folder.name, pooled, info["target"], info["categorical"]
    for name, table, target in other_tables():
        text = [column for column in table if not pd.api.types.is_numeric_dtype(table[column])]
        yield name, table.dropna(subset=[target]), target, text


def main() -> None:
    data, out = map(Path, sys.argv[1:3])
    for name, table, target, categorical in tables(data):
        # A small table's score is noisy, so it is cut more than once.
        for cut in range(2 if len(table) < 1500 else 1):
            shuffled = table.sample(frac=1, random_state=cut)
            ends = np.round(np.array([0, 0.6, 0.75, 1]) * len(table)).astype(int)
            folder = out / f"{name}.{cut}"
            folder.mkdir(parents=True, exist_ok=True)
            for part, start, end in zip(("train", "val", "test"), ends, ends[1:], strict=False):
                shuffled[start:end].to_csv(folder / f"{part}.csv", index=False)
            info = {"task": "regression", "target": target, "categorical": categorical}
            (folder / "info.json").write_text(json.dumps(info))


if __name__ == "__main__":
    main()
