"""Writes the fixtures of the readers and of preprocessing, with pandas, openpyxl and scikit-learn.

Run: python tools/oracles/data.py
"""

import json
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import QuantileTransformer, RobustScaler

PACKAGES = Path(__file__).parents[2] / "packages"
FILES = PACKAGES / "datasets/src/fixtures"

# The same table as `SALES` in packages/datasets/src/fixtures/tables.ts.
SALES = {
    "day": [datetime(2024, 1, 31), datetime(2024, 2, 1, 10), None],
    "zip": ["00501", "10001", "02134"],
    "city": ["Köln", None, "Oslo, N"],
    "units": [3, None, -2],
    "price": [1234.5, 0.25, None],
    "member": [True, False, None],
}


def write_sales():
    for codec in ["none", "snappy", "gzip", "zstd", "brotli", "lz4"]:
        options = {"row_group_size": 2, "write_statistics": False, "store_schema": False}
        pq.write_table(pa.table(SALES), FILES / f"sales-{codec}.parquet", compression=codec, **options)
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Figures are provisional."])
    sheet = book.create_sheet("Sales")
    rows = [list(row) for row in zip(*SALES.values(), strict=True)]
    for row in [["Sales by day"], [], list(SALES), *rows[:2], [], rows[2]]:
        sheet.append(row)
    book.save(FILES / "sales.xlsx")


def write_benchmark():
    """Thirty rows as pandas saves them. `row` tells which part each went to."""
    row = np.arange(30)
    frame = pd.DataFrame(
        {
            "row": row,
            "shop": pd.Categorical(row % 10),
            "colour": pd.Categorical(np.where(row % 2, "red", "blue")),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta((29 - row) // 2, unit="D"),
            "y": row / 4,
        },
        index=row[::-1] ** 2,
    )
    frame.to_parquet(FILES / "benchmark.parquet")
    for count in [20, 1000]:
        train, validation = train_test_split(np.arange(count), test_size=0.2, random_state=0)
        print(count, "rows: validation starts", validation[:6], "and training", train[:6])


def write_scalers():
    """Values above 2,048, where the paper's noise vanishes in float32, so that no generator need agree."""
    generator = np.random.default_rng(0)
    columns = [
        np.round(3000 + generator.lognormal(5, 1, 360), 2),
        generator.choice([3000, 3100, 3200, 5000], 360, p=[0.5, 0.3, 0.15, 0.05]),
        np.where(generator.random(360) < 0.2, np.nan, generator.integers(3000, 3040, 360)),
    ]
    train = np.stack(columns, 1).astype(np.float32)
    edges = [np.nanmin(train, 0), np.nanmax(train, 0), [2500] * 3, [9000] * 3, [3020.5] * 3, [np.nan] * 3]
    later = np.concatenate([train[:30], edges]).astype(np.float32)
    transformer = QuantileTransformer(n_quantiles=360 // 30, output_distribution="normal", subsample=None)
    scaled = RobustScaler().fit(train.astype(float)).transform(later.astype(float))
    arrays = {
        "train": train,
        "later": later,
        "quantile": np.nan_to_num(transformer.fit(train).transform(later)),
        "robust": np.nan_to_num(scaled / np.sqrt(1 + (scaled / 3) ** 2)),
    }
    listed = {
        name: [[None if np.isnan(value) else float(f"{value:.8g}") for value in column] for column in array.T]
        for name, array in arrays.items()
    }
    path = PACKAGES / "preprocessing/src/fixtures/scalers.json"
    path.write_text(json.dumps(listed, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    write_sales()
    write_benchmark()
    write_scalers()
