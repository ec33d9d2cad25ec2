"""Forecasts and what-ifs on the synthetic caravans, against the simulator that made them."""

import runpy
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd

from bench import harness
from bench.harness import CONET

# The last day of a history, and the first and last of the quarter that follows it.
QUARTERS = (
    ("2025-12-31", "2026-01-01", "2026-03-31"),
    ("2026-03-31", "2026-04-01", "2026-06-30"),
    ("2026-09-30", "2026-10-01", "2026-12-31"),
)
SEEDS = (7, 21)
ORDERS_A_DAY = 8.8
COMING_ORDERS = 800
TRUE_CUSTOMERS = 30_000
DROPPED: tuple[tuple[str, str], ...] = (
    ("colour", "graphite"),
    ("awning", "manual"),
    ("pop_top", "yes"),
    ("fridge", "177L"),
)
DROPPED += (("upholstery", "leather"), ("heating", "Alde wet"), ("trim", "Premium"))
STANDARD = (("alarm", "yes"), ("flyscreen", "yes"))
UNITS = 100_000


@cache
def simulator() -> dict[str, Any]:
    return runpy.run_path(str(harness.data_file("caravans/simulate.py")))


def simulate(*arguments: Any, **options: Any) -> Any:
    return simulator()["sim"](*arguments, **options)


def learn(orders: Any) -> Path:
    names = list(simulator()["A"])
    export, model = (harness.scratch_file(name) for name in ("caravans.csv", "caravans.json"))
    orders[["order_date", "market", *names]].to_csv(export, index=False)
    model.unlink(missing_ok=True)
    rules, packages, options = (
        harness.data_file(f"caravans/{name}")
        for name in ("rules.txt", "packages.txt", "options.csv")
    )
    roles = ("--date", "order_date", "--context", "market", "--keep", ",".join(names))
    files = ("--constraints", rules, "--constraints", packages, "--options", options)
    harness.measure(CONET, "learn", export, "-o", model, *roles, *files)
    return model


def rates_of(orders: Any) -> Any:
    return pd.Series(
        {
            (name, value[0]): (orders[name] == value[0]).mean()
            for name, values in simulator()["A"].items()
            for value in values
        }
    )


def figures_in(outlook: Any, like: Any, default: Any = 0) -> Any:
    return pd.Series(
        {key: outlook["take_rates"][key[0]].get(key[1], default) for key in like.index}
    )


def history_until(day: str, seed: int) -> Any:
    days = (pd.Timestamp(day) - pd.Timestamp("2023-01-01")).days
    return simulate(round(ORDERS_A_DAY * days), "2023-01-01", day, seed)


def quarter_rows() -> Iterator[list[str]]:
    for last, first, end in QUARTERS:
        figures = []
        for seed in SEEDS:
            past = history_until(last, seed)
            truth = rates_of(simulate(COMING_ORDERS, first, end, seed + 1))
            forecast = harness.conet_json(
                "forecast", learn(past), "--on", first, "--orders", COMING_ORDERS
            )
            year = rates_of(past[past.order_date > pd.Timestamp(last) - pd.Timedelta(days=365)])
            bounds = figures_in(forecast["intervals"], truth, [0, 0])
            covered = fmean(
                low <= own <= high for own, (low, high) in zip(truth, bounds, strict=True)
            )
            errors = ((guess - truth).abs().mean() for guess in (figures_in(forecast, truth), year))
            figures.append([*errors, covered])
        yield [first[:7], *(f"{100 * fmean(own):.2f}" for own in zip(*figures, strict=True))]


def what_if_rows(model: Path) -> Iterator[list[str]]:
    _, first, end = QUARTERS[-1]
    before = simulate(TRUE_CUSTOMERS, first, end, 1)
    for name, value in DROPPED + STANDARD:
        is_dropped = (name, value) in DROPPED
        after = simulate(
            TRUE_CUSTOMERS, first, end, 1, **{"drop" if is_dropped else "std": [(name, value)]}
        )
        change: list[harness.Argument] = ["--if", f"{name} {'!=' if is_dropped else '='} {value}"]
        if not is_dropped:
            table = pd.read_csv(harness.data_file("caravans/options.csv"))
            table.loc[(table.attribute == name) & (table.value == value), "price"] = 0
            table.to_csv(free := harness.scratch_file("free.csv"), index=False)
            change += ["--options", free]
        forecast = harness.conet_json("forecast", model, "--on", first, *change)
        truth = rates_of(after) - rates_of(before)
        shifts = figures_in(forecast["changed"], truth) - figures_in(forecast, truth)
        yield [
            f"{name} = {value} {'is dropped' if is_dropped else 'is standard'}",
            f"{after.eur27.mean() - before.eur27.mean():+.0f}",
            f"{forecast['changed']['totals']['price'] - forecast['totals']['price']:+.0f}",
            f"{(shifts - truth).abs().sum() / truth.abs().sum():.2f}",
        ]


def speed_text(model: Path) -> str:
    units = harness.scratch_file("units.csv")
    drawn = harness.measure(CONET, "sample", model, "--orders", UNITS, "-o", units)
    report = harness.conet_json(
        "constrain", model, harness.data_file("caravans/rules.txt"), "--history", units
    )
    wanted = ("family=campervan", "colour=olive", "awning=electric", "pop_top=yes", "trim=Premium")
    ranked = harness.measure(CONET, "nearest", model, *wanted, "--among", units, runs=3)
    start = time.perf_counter()
    pd.read_csv(units, dtype=str)
    reading = time.perf_counter() - start
    return (
        f"`sample` writes {UNITS:,} orders with their totals in {drawn.seconds:.2f} s, of which "
        f"{report['buildable_rows']:,} can be built. `nearest` ranks them as units in stock in "
        f"{ranked.seconds:.2f} s, with loading the model. pandas reads them in {reading:.2f} s."
    )


def run() -> str:
    quarters = list(quarter_rows())
    model = learn(history_until(QUARTERS[-1][0], SEEDS[0]))
    return "\n\n".join(
        [
            "## Planning",
            "The caravans are synthetic, and their simulator gives the truth. A model learns from "
            f"the orders since 2023, and forecasts the next quarter's {COMING_ORDERS}. The first "
            "and the last quarter follow a promotion. Errors are in points, as means over all "
            f"values and {len(SEEDS)} seeds.",
            harness.table(
                ["Quarter", "`forecast`", "The last 12 months", "Within the 95% interval, %"],
                quarters,
            ),
            "The change in revenue for each unit, and the error of all the shifts in take rates "
            "over that of saying that nothing changes.",
            harness.table(
                ["What if", "True", "`forecast`", "Error of the shifts"], what_if_rows(model)
            ),
            speed_text(model),
        ]
    )
