"""Learning from, completing and scoring Spark DataFrames. It needs the extra "spark", and Java.

Spark counts the distinct rows, and the driver learns from them. The executors get the model as a
broadcast, and work on Arrow batches.
"""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Unpack
from urllib.parse import unquote, urlsplit

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructField, StructType

import conet
from conet import _core
from conet._arguments import name_list, whole
from conet._batch import fill_frame
from conet._catalogue import as_files, read_files
from conet._errors import note, notes
from conet._job import ForRows, Job, Method, Task
from conet._learn import open_orders
from conet._model import Model
from conet._orders import Reading, Repeated, Roles
from conet._privacy import readers_of

__all__ = ["MAX_ROWS", "complete", "learn", "recommend", "score"]

MAX_ROWS = 1_000_000
"""How many distinct rows reach the driver by default."""

_SUMS = {"rows": "int64", "skipped_rows": "int64", "data_bits": "double", "lengths": "double"}


def _numbers(count: int) -> list[str]:
    return [f"c{position}" for position in range(count)]


def _numbered(rows: DataFrame) -> DataFrame:
    """Spark knows columns by name, and fails on dots and on names that repeat."""
    return rows.toDF(*_numbers(len(rows.columns)))


def _number_of(rows: DataFrame, name: str) -> str:
    return _numbers(len(rows.columns))[_core.require_column(rows.columns, name)]


def _without(rows: DataFrame, names: list[str]) -> DataFrame:
    rest = _numbered(rows).drop(*(_number_of(rows, name) for name in names))
    name_of = dict(zip(_numbers(len(rows.columns)), rows.columns, strict=True))
    return rest.toDF(*(name_of[number] for number in rest.columns))


def _collect(
    orders: DataFrame, unit: str | None, max_rows: int, seed: int
) -> tuple[Repeated, str | None]:
    """The distinct rows, or a sample with a note. Rows of one `unit` are sampled together."""
    numbers = _numbers(len(orders.columns))
    counted = _numbered(orders).groupBy(*numbers).count().persist()
    try:
        distinct, rows = counted.agg(sql.count("*"), sql.sum("count")).collect()[0]
        kept, sampled = counted, None
        if distinct > max_rows:
            sampled = (
                f"sampled about {max_rows:,} of {rows:,} rows, since {distinct:,} are distinct"
            )
            # A hash does not depend on the partitions. Spark's hashes pass over nulls.
            keys = [_number_of(orders, unit)] if unit else numbers
            texts = [sql.coalesce(sql.col(key).cast("string"), sql.lit("")) for key in keys]
            chance = sql.pmod(sql.xxhash64(sql.lit(str(seed)), *texts), sql.lit(2**30)) / 2**30
            if unit:
                kept = counted.where(chance < max_rows / rows)
            else:
                # Rounding at random favours no product.
                scaled = sql.floor(sql.col("count") * (max_rows / rows) + chance)
                kept = counted.withColumn("count", scaled).where(sql.col("count") > 0)
        table = kept.toArrow()
    finally:
        counted.unpersist()
    cells = table.select(numbers).rename_columns(orders.columns)
    return Repeated(cells, table["count"].to_numpy()), sampled


def _local_files(orders: DataFrame) -> list[Path]:
    addresses = map(urlsplit, orders.inputFiles())
    return [Path(unquote(address.path)) for address in addresses if address.scheme == "file"]


def learn(orders: DataFrame, *, max_rows: int = MAX_ROWS, seed: int = 0, **options: Any) -> Model:
    """As conet.learn(). Past `max_rows` distinct rows, it learns from a sample of that size."""
    max_rows, files = whole("max_rows", max_rows), _local_files(orders)
    # A rule for the rows may name columns that are left out, so then all must reach the core.
    drops_columns = not options.get("rows")
    if drops_columns:
        orders = _without(orders, name_list(options.pop("ignore", ())))
    unit = next(iter(name_list(options.get("long", ()))), options.get("customer"))
    table, sampled = _collect(orders, unit, max_rows, seed)
    if sampled and drops_columns:
        # The core judges the sample. Without the columns that it leaves out, the rows may all fit.
        roles = {name: options[name] for name in options.keys() & Roles.__annotations__}
        # An open file can be read only once.
        options["constraints"] = as_files(options.get("constraints", ()))
        catalogue, _ = read_files(options["constraints"], None)
        judged = open_orders(table, roles)[0].prepare(catalogue, None)
        notes(
            text
            for text in judged.notes
            if any(_core.quote(name) in text for name in judged.left_out)
        )
        if judged.left_out or judged.unit != (unit or ""):
            table, sampled = _collect(
                _without(orders, judged.left_out), judged.unit, max_rows, seed
            )
    if sampled:
        note(sampled)
    history: Any = table
    model = conet.learn(history, seed=seed, **options)
    return Model(model._native, readers_of(files, model._readers))


def _map_batches(
    rows: DataFrame, work: Callable[[Iterator[Any]], Iterator[Any]], fields: list[StructField]
) -> DataFrame:
    """mapInArrow(), for columns of any name."""
    names, numbers = rows.columns, _numbers(len(fields))

    def work_on_named(batches: Any) -> Iterator[Any]:
        for result in work(batch.rename_columns(names) for batch in batches):
            yield result.rename_columns(numbers)

    schema = StructType()
    for number, field in zip(numbers, fields, strict=True):
        schema.add(number, field.dataType, metadata=field.metadata)
    return _numbered(rows).mapInArrow(work_on_named, schema).toDF(*(field.name for field in fields))


def _no_rows(rows: DataFrame) -> Any:
    """An empty Arrow table with the same columns. It runs nothing of the plan of `rows`."""
    empty = rows.sparkSession.createDataFrame([], rows.schema).limit(0)
    return _numbered(empty).toArrow().rename_columns(rows.columns)


def _fill(model: Model, rows: DataFrame, task: Task, options: ForRows, *how: Any) -> DataFrame:
    def fill(copy: Model, batch: Any) -> Any:
        # Spark runs a task on each core, and needs the result's types before it has seen a row.
        job = Job(task, {**options, "threads": 1, "progress": False}, *how)
        job.fixes_types = True
        return fill_frame(copy._native, batch, job)

    before = _no_rows(rows)
    after = fill(model, before).schema
    fields = from_arrow_schema(after, prefer_timestamp_ntz=True).fields
    for position, field in enumerate(before.schema):
        # Arrow's type does not tell all: an ML vector is a struct to it.
        if field.type == after[position].type:
            fields[position] = rows.schema[position]
    shared = rows.sparkSession.sparkContext.broadcast(model)
    return _map_batches(rows, lambda parts: (fill(shared.value, part) for part in parts), fields)


def complete(
    model: Model,
    rows: DataFrame,
    *,
    method: Method = None,
    cheapest: bool = False,
    **options: Unpack[ForRows],
) -> DataFrame:
    """As Model.complete() on a frame. The result is lazy, like any DataFrame."""
    return _fill(model, rows, "complete", options, method, cheapest)


def recommend(model: Model, rows: DataFrame, **options: Unpack[ForRows]) -> DataFrame:
    """As Model.recommend() on a frame. The result is lazy, like any DataFrame."""
    return _fill(model, rows, "recommend", options)


def score(model: Model, orders: DataFrame, **reading: Unpack[Reading]) -> dict[str, Any]:
    """As Model.score()."""
    scores = model.score(_no_rows(orders), **reading)
    long = name_list(reading.get("long", ())) or model._native.long_form
    is_long = bool(long) and long[0] in orders.columns
    if is_long:
        orders = _numbered(orders).repartition(_number_of(orders, long[0])).toDF(*orders.columns)
    shared = orders.sparkSession.sparkContext.broadcast(model)

    def score_batches(batches: Iterator[Any]) -> Iterator[Any]:
        # An order in long form may span the batches of its partition.
        for tables in filter(len, [list(batches)] if is_long else batches):
            part = shared.value.score(tables, threads=1, **reading)
            sums = {key: [part[key]] for key in ("rows", "skipped_rows", "data_bits")}
            lengths = part["mean_code_length"] * part["rows"]
            yield pa.record_batch(sums | {"lengths": [lengths]}).cast(pa.schema(_SUMS))

    parts = _map_batches(orders, score_batches, from_arrow_schema(pa.schema(_SUMS)).fields)
    sums = parts.agg(*(sql.sum(name) for name in parts.columns)).collect()[0]
    rows, skipped, bits, lengths = (total or 0 for total in sums)
    if skipped:
        scores["notes"].append(f"left out {skipped:,} orders with unrecorded or unknown values")
        note(scores["notes"][-1])
    return scores | {
        "rows": rows,
        "skipped_rows": skipped,
        "data_bits": bits,
        "mean_code_length": round(lengths) / max(rows, 1),
        "bytes": math.ceil((scores["model_bits"] + bits) / 8),
        "rule_bytes": math.ceil((scores["rule_model_bits"] + bits) / 8),
    }
