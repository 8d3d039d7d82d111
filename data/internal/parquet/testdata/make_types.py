"""Write types.parquet: three made-up rows with a column of each flat type, by way of polars."""

from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path

import polars as pl

MOMENT = datetime(1960, 1, 2, 3, 4, 5, 500_000, tzinfo=UTC)

pl.DataFrame(
    [
        pl.Series("int8", [-128, None, 3], pl.Int8),
        pl.Series("uint32", [2**32 - 1, None, 0], pl.UInt32),
        pl.Series("int64", [-(2**53) - 1, None, 2**53], pl.Int64),
        pl.Series("uint64", [2**64 - 1, None, 7], pl.UInt64),
        pl.Series("float16", [0.5, None, -2], pl.Float16),
        pl.Series("float32", [0.1, None, float("nan")], pl.Float32),
        pl.Series("float64", [0.1, None, float("inf")], pl.Float64),
        pl.Series("decimal", [Decimal("-0.05"), None, Decimal("0.00")], pl.Decimal(9, 2)),
        pl.Series("long decimal", [Decimal("-1.25"), None, Decimal(2**64 + 1)], pl.Decimal(30, 2)),
        pl.Series("text", ["año", None, ""], pl.Categorical),
        pl.Series("bytes", [b"ok", None, b"\xff\x00"], pl.Binary),
        pl.Series("bool", [True, None, False], pl.Boolean),
        pl.Series("date", [date(1960, 1, 2), None, date(2020, 2, 29)], pl.Date),
        pl.Series("milliseconds", [MOMENT, None, None], pl.Datetime("ms", "UTC")),
        pl.Series("nanoseconds", [MOMENT, None, None], pl.Datetime("ns", "UTC")),
        pl.Series("time", [time(6), None, time(0)], pl.Time),
    ]
).write_parquet(Path(__file__).with_name("types.parquet"), statistics=False)
