"""Completing a million-row frame from Python, beside the C++ batch. It needs the package."""

import timeit
from functools import partial
from pathlib import Path
from typing import Any, Literal

import conet
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

from bench import harness

DISTINCT_ROWS = 50_000
REPEATS = 20
RUNS: dict[Literal["best", "sweep"], int] = {"best": 1, "sweep": 15}


def _queries(history: Path) -> pd.DataFrame:
    random = np.random.default_rng(1)
    orders = pd.read_csv(history, dtype=str, keep_default_na=False).astype("category")
    rows = orders.sample(DISTINCT_ROWS, replace=True, random_state=random)
    return rows.mask(random.random(rows.shape) < 0.5)


def _frames(queries: pd.DataFrame) -> dict[str, Any]:
    frame = pd.concat([queries] * REPEATS, ignore_index=True)
    table = pa.Table.from_pandas(frame)
    enums = [pl.col(name).cast(pl.Enum(list(frame[name].cat.categories))) for name in frame.columns]
    return {
        "pandas, `category`": frame,
        "Arrow, dictionary": table,
        "Polars, `Enum`": pl.DataFrame(table).select(enums),
    }


def run() -> str:
    history = harness.data_file("renault/small.csv")
    model_file = harness.scratch_file("frames.json")
    queries_file = harness.scratch_file("frames.csv")
    model, queries = conet.learn(history, progress=False), _queries(history)
    model.save(model_file)
    queries.to_csv(queries_file, index=False)
    frames = _frames(queries)

    rows = [[name] for name in ["C++ batch", *frames]]
    for method, runs in RUNS.items():
        native = harness.native("frame_batch", model_file, queries_file, REPEATS, method, runs)
        times = [native["seconds"]]
        for frame in frames.values():
            complete = partial(model.complete, frame, method=method, progress=False)
            times.append(min(timeit.repeat(complete, number=1, repeat=runs)))
        for row, seconds in zip(rows, times, strict=True):
            row += [f"{seconds * 1000:,.1f}", f"{seconds / times[0]:.2f}"]

    header = ["Rows in", "Default method, ms", "× C++", "Sweep, ms", "× C++"]
    return f"""## Data frames in Python

`model.complete(frame)` on {DISTINCT_ROWS * REPEATS:,} rows of {queries.shape[1]} categorical \
columns, on all cores. The rows are {DISTINCT_ROWS:,} orders drawn from Renault small, each with a \
random half of its cells open, repeated {REPEATS} times. The C++ batch is `run_batch` on the same \
rows, which it changes in place; Python's time includes making the new frame. The sweep's times \
are the best of {RUNS["sweep"]} runs.

{harness.table(header, rows)}
"""
