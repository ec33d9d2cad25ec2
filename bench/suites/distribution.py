"""How well a model fits, how little it gives away, and how it follows time."""

import csv
import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from bench import harness
from bench.harness import CONET, PROGRAMS, Argument, beside, write_csv
from bench.histories import history

TRIALS = 1500
# The best test log-likelihoods that were found in the literature.
PUBLISHED = {"nltcs": -5.99, "plants": -11.99, "accidents": -26.32, "jester": -51.29}


def evaluate(program: Path, train: Path, test: Path, rows: int, *options: Argument) -> Any:
    model = harness.scratch_file("distribution.json")
    model.unlink(missing_ok=True)
    harness.measure(program, "learn", train, "-o", model, *options)
    command = (program, "evaluate", model, test, "--json", "--max-rows", rows)
    return json.loads(harness.measure(*command).output)["methods"]["best"]


def likelihood_row(name: str) -> list[str]:
    train, test = (harness.data_file(f"twenty/{name}.{part}.csv.gz") for part in ("train", "test"))
    cells = [name]
    for effort in ("normal", "high"):
        best = evaluate(CONET, train, test, 1, "--effort", effort)
        cells.append(f"{best['log_likelihood']:.2f}")
    return [*cells, f"{PUBLISHED[name]:.2f}"]


def privacy_row(name: str) -> list[str]:
    own = history(name)
    sold = Counter(map(tuple, own.orders))
    one_offs = [row for row in own.orders if sold[tuple(row)] == 1]
    unseen = [row for row in own.held_out if tuple(row) not in sold]
    models = {program: own.learn(program)[0] for program in PROGRAMS}

    def returned(program: Path, rows: list[list[str]]) -> float:
        sample = random.Random(3).sample(rows, min(TRIALS, len(rows)))
        halves = replace(own, held_out=sample).questions(len(sample), 0.5)
        products, _ = own.fill(program, "complete", models[program], halves)
        return 100 * fmean(row == product for row, product in zip(sample, products, strict=True))

    cells = (beside((returned(each, rows) for each in PROGRAMS), 1) for rows in (one_offs, unseen))
    return [name, *cells]


@dataclass(frozen=True)
class DatedHistory:
    path: Path
    date: str
    years: Sequence[int]
    left_out: Sequence[str]
    options: Sequence[str]
    tested: int


def time_rows(name: str, source: DatedHistory) -> list[list[str]]:
    with source.path.open(newline="") as file:
        header, *rows = csv.reader(file)
    column = header.index(source.date)

    def between(first: int, last: int) -> Path:
        own = [row for row in rows if first <= int(row[column][:4]) <= last]
        return write_csv(f"{name}-{first}-{last}.csv", header, own)

    def error(program: Path, first: int, year: int, *options: str) -> float:
        files = between(first, year - 1), between(year, year)
        best = evaluate(program, *files, source.tested, *source.options, *options)
        return float(100 * best["step_error"])

    dated = ("--date", source.date, "--ignore", ",".join(source.left_out))
    undated = ("--ignore", ",".join([*source.left_out, source.date]))
    errors = {
        f"{name}, {year}": [
            *(error(program, 0, year, *dated) for program in PROGRAMS),
            *(error(CONET, first, year, *undated) for first in (year - 1, year - 3, 1)),
        ]
        for year in source.years
    }
    errors[f"{name}, mean"] = [fmean(own) for own in zip(*errors.values(), strict=True)]
    return [
        [label, beside(own[:-3], 2), *(f"{window:.2f}" for window in own[-3:])]
        for label, own in errors.items()
    ]


def run() -> str:
    years = (1990, 1995, 2000, 2005, 2010, 2014)
    cars = harness.data_file("tables/vehicles.csv")
    vehicles = DatedHistory(cars, "year", years, ("model", "hwy", "cty"), (), 1300)
    roles = ("--context", "market", "--count", "quantity", "--customer", "email")
    export = harness.ROOT / "examples" / "bikes" / "export.csv"
    example = DatedHistory(export, "ordered", (2024, 2025), ("order_no",), roles, 400)
    return "\n\n".join(
        [
            "## The distribution",
            "Test log-likelihood on four of the Twenty Datasets, in nats for each row. Higher is "
            "better.",
            harness.table(
                ["", "conet", "With --effort high", "Best published"],
                map(likelihood_row, PUBLISHED),
            ),
            f"In % of up to {TRIALS:,} half completions: how many give back the whole order, for "
            "orders that the history has once and for orders that it lacks.",
            harness.table(
                ["", "One-off orders", "Unseen orders"],
                map(privacy_row, ("Renault big", "Tundra", "adult", "vehicles")),
            ),
            "Step error in % on one year, after learning from the years before it: with dates, or "
            "from a window of them without. The vehicles lack `model`, `hwy` and `cty`, and the "
            "example is the synthetic `export.csv`.",
            harness.table(
                ["", "With --date", "The last year", "The last three", "All"],
                time_rows("vehicles", vehicles) + time_rows("example", example),
            ),
        ]
    )
