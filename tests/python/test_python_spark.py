"""Two executors, each a process of its own, give what one process gives."""

import datetime as dt
import io
import os
import re
import sys

import conet
import conet.spark
import pandas as pd
import pyarrow as pa
import pytest
from pyspark.errors import PythonException
from pyspark.ml.linalg import Vectors, VectorUDT
from pyspark.sql import SparkSession


@pytest.fixture(scope="module")
def spark():
    import pyspark

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_HOME", pyspark.__path__[0])
        # Short runs are faster without the optimising compiler.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.scheduler.minRegisteredResourcesRatio", "1")
            .config("spark.cores.max", "2")
            .getOrCreate()
        )
        yield session
        session.stop()


def spread(spark, frame):
    return spark.createDataFrame(pa.Table.from_pandas(frame, preserve_index=False)).repartition(2)


def collect(frame):
    return frame.toArrow().sort_by("id").to_pandas()


def assert_same_scores(spark_scores, scores):
    assert len(spark_scores.pop("notes")) == len(scores.pop("notes"))
    assert spark_scores == pytest.approx(scores, rel=1e-12)


def test_there_are_two_executors(spark):
    tasks = spark.sparkContext.parallelize(range(2), 2).barrier()
    assert len(set(tasks.mapPartitions(lambda _: [os.getppid()]).collect())) == 2


def test_learning(spark, orders):
    history = (
        orders.head(1_500)
        .iloc[:, :6]
        .assign(
            id=range(1_500),
            quantity=[1, 2, 0] * 500,
            **{"gift.wrap": [True, None, False, False] * 375},
        )
    )
    rule = "line != road"
    with pytest.warns(conet.Note, match="left out column 'id'"):
        learnt = conet.spark.learn(
            spread(spark, history), count="quantity", max_rows=1_400, constraints=io.StringIO(rule)
        )
    assert (
        learnt.to_json()
        == conet.learn(history, count="quantity", constraints=io.StringIO(rule)).to_json()
    )


def test_a_column_is_judged_before_rows_are_merged(spark):
    history = pd.DataFrame({"colour": [f"c{number}" for number in range(12)] * 20})
    assert conet.spark.learn(spread(spark, history)).to_json() == conet.learn(history).to_json()


def test_sampling(spark, orders):
    history = orders.iloc[:, :8]
    with pytest.warns(conet.Note, match="sampled about 500 of 4,000 rows"):
        learnt = conet.spark.learn(spread(spark, history), max_rows=500, keep=history.columns)
    rules = learnt.summary()["attributes"][0]["rules"]
    assert 420 < sum(rule.get("orders", 0) for rule in rules) < 580


@pytest.mark.parametrize("task", ["complete", "recommend"])
def test_filling(spark, constrained, baskets, task):
    rows = baskets.drop(columns="motor").assign(id=range(len(baskets)))
    filled = getattr(conet.spark, task)(constrained, spread(spark, rows), errors="ignore")
    pd.testing.assert_frame_equal(
        collect(filled), getattr(constrained, task)(rows, errors="ignore")
    )


def test_types_and_failures(spark):
    products = [(3, True, dt.date(2024, 1, 1), 1), (5, False, dt.date(2025, 1, 1), "many")]
    model = conet.learn(
        pd.DataFrame(products * 20, columns=["doors", "turbo", "day", "keys"]), keep="day"
    )
    rows = spark.createDataFrame([(0, 3, 1), (1, 5, None)], "id long, doors short, keys int")
    completed = conet.spark.complete(model, rows)
    assert [kind for _, kind in completed.dtypes] == [
        "bigint",
        "smallint",
        "string",
        "boolean",
        "date",
    ]
    assert sorted(map(tuple, completed.collect())) == [
        (0, 3, "1", True, dt.date(2024, 1, 1)),
        (1, 5, "many", False, dt.date(2025, 1, 1)),
    ]
    with pytest.raises(PythonException, match="'doors' has no value '4'"):
        conet.spark.complete(model, spark.createDataFrame([(4,)], "doors int")).collect()


def test_scoring(spark, model, orders):
    test = orders.replace({"colour": {"cream": "mauve"}}).assign(n=[1, 2] * 2_000)
    scores = conet.spark.score(model, spread(spark, test), count="n")
    assert_same_scores(scores, model.score(test, count="n"))


def test_the_tutorial(spark, run_page):
    """Its getOrCreate() finds this cluster."""
    output = run_page("tutorials/spark.md")
    assert re.search(r"cargo *\|", output)


def test_other_columns_pass_through_whatever_their_name_and_type(spark, model):
    rows = spark.createDataFrame(
        [("cargo", Vectors.dense(1, 2)), (None, Vectors.sparse(2, {1: 3}))], ["line", "features"]
    ).selectExpr(
        "line",
        "features",
        "timestamp '2024-03-31 02:30:00' as placed",
        "timestamp_ntz '2024-03-31 02:30:00' as local",
        "named_struct('at', timestamp '2024-01-01', 'n', array(1)) as `nested.part`",
        "map('a', 1) as `back``tick`",
        "interval 2 days as wait",
        "1 as `order.id`",
        "2 as twice",
        "3 as twice",
    )
    completed = conet.spark.complete(model, rows)
    assert completed.dtypes[:10] == rows.dtypes
    assert completed.schema["features"].dataType == VectorUDT()
    assert [row[1:10] for row in completed.collect()] == [row[1:] for row in rows.collect()]


def test_attributes_with_dots_and_times(spark):
    slots = pd.to_datetime(["2024-01-01 08:00", "2024-01-01 12:00"] * 20, utc=True)
    history = pd.DataFrame({"body.style": ["van", "bus"] * 20, "slot": slots, "id": 0})
    model = conet.learn(history, keep="slot", ignore="id")
    orders = spread(spark, history)
    assert_same_scores(conet.spark.score(model, orders), model.score(history))
    rows = history.head(2).assign(id=[0, 1], slot=[slots[0], None])
    for given in (rows, rows.drop(columns="slot")):
        assert collect(conet.spark.recommend(model, spread(spark, given)))["slot"].tolist() == list(
            slots[:2]
        )


def test_an_export_is_read_as_one_process_reads_it(spark, export, tmp_path):
    history = export.assign(quantity=[40, -1, *[1] * 18] * 30, placed=export["placed"].dt.date)
    history.to_parquet(tmp_path / "orders.parquet")
    (tmp_path / "orders.parquet").chmod(0o600)
    roles = {"context": "market", "count": "quantity", "count_as": "units"}
    with pytest.warns(conet.Note, match="left out column 'buyer'"):
        learnt = conet.spark.learn(spark.read.parquet(str(tmp_path / "orders.parquet")), **roles)
    assert learnt.to_json() == conet.learn(history, **roles).to_json()
    learnt.save(tmp_path / "model.json")
    assert (tmp_path / "model.json").stat().st_mode & 0o077 == 0

    shop = learnt.constrain(
        options=io.StringIO("attribute,value,price\n,,900\ndoors,2,50.5\n*,*,0\n")
    )
    rows = pd.DataFrame({"id": [0, 1], "width": [641, 300], "extras": [["tow bar"], None]})
    completed = conet.spark.complete(shop, spread(spark, rows), where="colour != white")
    expected = shop.complete(pa.table(rows), where="colour != white")
    assert completed.toArrow().sort_by("id").to_pylist() == expected.to_pylist()


def test_long_form(spark, orders):
    rows = orders.iloc[:600, :4].reset_index().melt("index")
    long, columns = spread(spark, rows), ["index", "variable", "value"]
    with pytest.warns(conet.Note, match="sampled"):
        learnt = conet.spark.learn(long, long=columns, max_rows=1_200)
    assert all(conet.NONE not in values for values in learnt.attributes.values())
    assert_same_scores(conet.spark.score(learnt, long), learnt.score(rows))
