"""Writes the Parquet and xlsx fixtures whose types a reader can get wrong, with pyarrow and openpyxl.

Run: python tools/oracles/formats.py
"""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

FILES = Path(__file__).parents[2] / "packages/datasets/src/fixtures"


def write_parquet():
    ids = [Decimal("900719925474099201"), Decimal("-900719925474099202"), None]
    prices = [Decimal("1.50"), Decimal("-0.05"), Decimal("3.00")]
    item = pa.struct([("size", pa.struct([("cm", pa.decimal128(5, 1))])), ("tags", pa.list_(pa.string()))])
    table = pa.table(
        {
            "id": pa.array(ids, pa.decimal128(20, 0)),
            "short": pa.array(ids, pa.decimal128(18, 0)),
            "price": pa.array(prices, pa.decimal128(6, 2)),
            "item": pa.array([{"size": {"cm": Decimal("2.5")}, "tags": ["a", "b"]}, {}, None], item),
            "ratio": pa.array([0.1, None, 2], pa.float32()),
            "day": [date(2024, 1, 31), None, None],
            "at": [datetime(2024, 1, 31, 10, 0, 0, 123456), datetime(2024, 1, 31), None],
        }
    )
    options = {"compression": "none", "write_statistics": False, "store_schema": False}
    pq.write_table(
        table, FILES / "types.parquet", store_decimal_as_integer=True, write_page_checksum=True, **options
    )
    pq.write_table(table.slice(0, 0), FILES / "no-rows.parquet", **options)


def write_workbook(name, iso_dates):
    book = openpyxl.Workbook(iso_dates=iso_dates)
    sheet = book.active
    sheet.append(["at", "clock", "took", "code", "price", "note"])
    sheet.append(
        [datetime(2024, 1, 31, 10, 30), time(3, 3, 51), timedelta(hours=27, seconds=1.5), 7, 1.5, " NA "]
    )
    sheet.append([date(2024, 2, 1), time(0, 0), timedelta(minutes=2), 1234, 0.125, "#DIV/0!"])
    for row in "23":
        sheet[f"D{row}"].number_format = "000"
        sheet[f"E{row}"].number_format = "0.00"
    book.save(FILES / name)


write_parquet()
write_workbook("types.xlsx", iso_dates=False)
write_workbook("types-iso.xlsx", iso_dates=True)
