"""The planner's calls give what the program's commands give."""

import io

import conet
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::conet.Note")


@pytest.fixture(scope="module")
def vans():
    orders = pd.DataFrame(
        [("red", 2, "no")] * 50 + [("red", 4, "yes")] * 30 + [("blue", 4, "no")] * 20,
        columns=["paint", "doors", "hook"],
    )
    prices = pd.DataFrame({"attribute": "hook", "value": ["no", "yes"], "price": [0, 99.5]})
    rules = io.StringIO("hook = yes -> doors = 4")
    return conet.learn(orders, constraints=rules, options=prices)


def test_sampled_orders_are_the_programs(program, tmp_path, vans):
    vans.save(tmp_path / "m.json")
    printed = program("sample", "m.json", "paint=red", "--orders", 40, "--seed", 2).stdout
    orders = vans.sample({"paint": "red"}, 40, seed=2)
    pd.testing.assert_frame_equal(orders, pd.read_csv(io.StringIO(printed)))
    assert vans.sample(orders=3, library="polars").shape == (3, 4)
    with pytest.raises(conet.ConflictError):
        vans.sample({"hook": "yes", "doors": 2})


def test_the_nearest_product_names_its_changes(vans):
    [near] = vans.nearest({"hook": "yes", "doors": 2}, lock="hook")
    assert (near["doors"], near.changes, near.price) == (4, {"doors": {"from": 2, "to": 4}}, 99.5)
    stock = pd.DataFrame({"vin": [7, 8], "paint": ["red", "blue"], "doors": 4, "hook": "no"})
    units = vans.nearest({"paint": "blue"}, among=stock)
    assert [(unit.line, unit.row["vin"], list(unit.changes)) for unit in units] == [
        (1, 8, []),
        (0, 7, ["paint"]),
    ]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_past_orders_are_carried_over(vans, make):
    past = {"note": ["a\nb", "c"], "paint": ["red", "red"], "doors": [2, 2], "hook": ["no", "yes"]}
    result = pa.table(vans.nearest(make(past), lock="hook", ignore="note")).to_pydict()
    assert (result["doors"], result["note"]) == ([2, 4], past["note"])
    assert [bool(text) for text in result["changes"]] == [False, True]
    with pytest.raises(conet.RowsError) as failure:
        vans.nearest(make(past), lock=["hook", "doors"], ignore="note")
    assert failure.value.rows == [1]


def test_a_forecast_is_the_programs_with_frames(program, tmp_path, vans):
    vans.save(tmp_path / "m.json")
    parts = pd.DataFrame({"part": ["bolt"], "quantity": [4], "when": ["hook = yes"]})
    parts.to_csv(tmp_path / "parts.csv", index=False)
    forecast = vans.forecast(orders=100, if_="hook = no", parts=parts)
    words = ("--orders", 100, "--if", "hook = no", "--parts", "parts.csv")
    assert forecast == program.json("forecast", "m.json", *words)
    hook = forecast.take_rates.set_index(["attribute", "value"]).loc["hook", "yes"]
    assert (hook["before"], hook["after"], hook["shift"]) == pytest.approx((0.3, 0, -0.3), abs=0.03)
    assert forecast.parts["before"].item() == pytest.approx(120, abs=12)
    assert list(vans.forecast().totals) == ["total", "before", "low", "high"]
    assert "<svg" in forecast._repr_svg_()


def test_prices_in_different_currencies_have_no_shift(program, tmp_path, vans):
    def prices(currency):
        table = {"attribute": "hook", "value": ["no", "yes"], "price": [100, 100]}
        return pd.DataFrame({**table, "currency": currency})

    orders = vans.sample(orders=100).drop(columns="price")
    euros = conet.learn(orders, options=prices("EUR"))
    totals = euros.forecast(options=prices("NOK")).totals.set_index("total")
    assert totals["before"].dropna().to_dict() == {"price in EUR": 100}
    assert totals["after"].dropna().to_dict() == {"price in NOK": 100}
    assert totals["shift"].isna().all()
    assert euros.forecast(options=prices("EUR")).totals["shift"].item() == 0

    euros.save(tmp_path / "m.json")
    prices("NOK").to_csv(tmp_path / "kroner.csv", index=False)
    printed = program("forecast", "m.json", "--options", "kroner.csv").stdout
    assert [" ".join(line.split()) for line in printed.splitlines() if "price in" in line] == [
        "price in EUR 100 -> none",
        "price in NOK none -> 100",
    ]
