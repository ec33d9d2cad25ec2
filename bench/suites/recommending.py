"""Recommendations beside nearest neighbours and pyAgrum, on the same rows and questions."""

import csv
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from bench import harness, plots
from bench.peers import bayesian_network
from bench.peers.nearest_neighbours import Integers, NearestNeighbours

TABLES = {
    **{name: f"renault/{name}.csv" for name in harness.RENAULT},
    "mushroom": "tables/mushroom.csv",
    "adult": "tables/adult.csv",
}
DRAWS = 2
FEW_ROWS = 500
TIMED_QUESTIONS = 1000


class Split:
    """Every tenth row, from the first, is held out. Rows are coded as small integers."""

    def __init__(self, name: str, training_rows: int | None = None) -> None:
        with harness.data_file(TABLES[name]).open(newline="") as file:
            self.header, *rows = csv.reader(file)
        self.name = name if training_rows is None else f"{name}, {training_rows} rows"
        self.test_text = rows[::10]
        history = [row for number, row in enumerate(rows) if number % 10]
        if training_rows is not None:
            history = random.Random(0).sample(history, training_rows)
        stem = f"recommending-{name}-{len(history)}"
        self.history_file = self._write(f"{stem}-history.csv", history)
        self.test_file = self._write(f"{stem}-test.csv", self.test_text)
        self.model_file = harness.scratch_file(f"{stem}.json")

        columns = np.array(history + self.test_text).T
        codes = np.stack([np.unique(column, return_inverse=True)[1] for column in columns], axis=1)
        self.sold = codes.astype(np.min_scalar_type(codes.max()))
        self.history, self.test = self.sold[: len(history)], self.sold[len(history) :]

    def _write(self, name: str, rows: list[list[str]]) -> Path:
        path = harness.scratch_file(name)
        with path.open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([self.header, *rows])
        return path

    def never_sold_share(self, products: Integers) -> float:
        """Of products with a pair of values that neither the history nor the test has."""
        firsts = np.concatenate([[0], np.cumsum(self.sold.max(axis=0).astype(int) + 1)])
        held = np.zeros((len(self.sold), firsts[-1]), dtype=np.float32)
        np.put_along_axis(held, self.sold + firsts[:-1], 1, axis=1)
        together = held.T @ held > 0
        return fmean(not together[np.ix_(row, row)].all() for row in products + firsts[:-1])


@dataclass(frozen=True)
class Result:
    split: Split
    native: Any
    neighbours: dict[str, float]

    def of(self, method: str, figure: str) -> float:
        if method == "neighbours":
            return self.neighbours[figure]
        return mean_over_draws(self.native, "evaluation", method, figure)


def mean_over_draws(native: Any, evaluation: str, method: str, figure: str) -> float:
    return fmean(draw[evaluation]["methods"][method][figure] for draw in native["draws"])


def compare(split: Split, draws: int) -> Result:
    harness.measure(harness.CONET, "learn", split.history_file, "-o", split.model_file)
    native = harness.native("recommend", split.model_file, split.test_file, draws)
    peer = NearestNeighbours(split.history)
    rows = np.tile(split.test, (draws, 1))
    orders = np.concatenate([draw["orders"] for draw in native["draws"]])
    halves = orders[:, : orders.shape[1] // 2]
    products = np.stack(
        [peer.complete(half, row[half]) for row, half in zip(rows, halves, strict=True)]
    )
    neighbours = {
        "step_error": sum(map(peer.step_errors, rows, orders)) / rows.size,
        "exactly_right": (products == rows).all(axis=1).mean(),
        "never_sold_pairs": split.never_sold_share(products),
    }
    return Result(split, native, neighbours)


def percent(share: float) -> str:
    return f"{100 * share:.2f}"


def accuracy_tables(results: Sequence[Result]) -> list[str]:
    steps = harness.table(
        ["Step error, %", "conet", "Neighbours", "Sweep", "Commonest", "conet's calibration error"],
        (
            [
                result.split.name,
                *(
                    percent(result.of(method, "step_error"))
                    for method in ("best", "neighbours", "sweep", "commonest")
                ),
                f"{result.of('best', 'calibration_error'):.3f}",
            ]
            for result in results
        ),
    )
    halves = harness.table(
        [
            "Half completions, %",
            "Exactly right: conet",
            "Neighbours",
            "Sweep",
            "Never-sold pair: conet",
            "Neighbours",
            "Sweep",
        ],
        (
            [
                result.split.name,
                *(
                    percent(result.of(method, figure))
                    for figure in ("exactly_right", "never_sold_pairs")
                    for method in ("best", "neighbours", "sweep")
                ),
            ]
            for result in results
        ),
    )
    return [steps, halves]


def accuracy_plot(results: Sequence[Result]) -> str:
    methods = {
        "conet": "best",
        "Neighbours": "neighbours",
        "Sweep": "sweep",
        "Commonest": "commonest",
    }
    errors = {
        label: [100 * result.of(method, "step_error") for result in results]
        for label, method in methods.items()
    }
    names = [result.split.name for result in results]
    return plots.bars("step_errors", "Step error, %", names, errors)


def speed_row(result: Result) -> list[str]:
    split = result.split
    coded = []
    named = []
    for number, order in enumerate(result.native["draws"][0]["orders"][:TIMED_QUESTIONS]):
        *chosen, asked = order[: number % len(order) + 1]
        coded.append((np.array(chosen, dtype=int), split.test[number][chosen], asked))
        cells = split.test_text[number]
        named.append(({split.header[i]: cells[i] for i in chosen}, split.header[asked]))
    # pyAgrum may answer only the first few, so those must be typical.
    random.Random(0).shuffle(named)
    seconds = result.native["seconds"]

    def beside_conet(peer: float | None) -> str:
        if peer is None:
            return "no answer"
        return f"{1e6 * peer:,.0f} ({peer / seconds['recommendation']:,.0f} times)"

    return [
        split.name,
        f"{1e6 * seconds['recommendation']:.2f}",
        *(
            beside_conet(NearestNeighbours(split.history, tuned).seconds_per_question(coded))
            for tuned in (False, True)
        ),
        beside_conet(bayesian_network.median_seconds(split.history_file, named)),
        f"{1e6 * seconds['completion']:.1f}",
        f"{1e6 * seconds['sweep']:.2f}",
        f"{split.model_file.stat().st_size / 1e6:.2f}",
    ]


def catalogue_row(split: Split) -> list[str]:
    catalogue = harness.data_file(f"renault/{split.name}.constraints.xml")
    model = harness.scratch_file("recommending-constrained.json")
    harness.measure(harness.CONET, "constrain", split.model_file, catalogue, "-o", model)
    native = harness.native("recommend", model, split.test_file, DRAWS)
    return [
        split.name,
        f"{native['draws'][0]['evaluation']['rows']:,}",
        *(
            percent(mean_over_draws(native, evaluation, "best", figure))
            for figure in ("step_error", "exactly_right")
            for evaluation in ("constrained", "evaluation")
        ),
        f"{1e6 * native['seconds']['completion']:.1f}",
    ]


def run() -> str:
    whole = [compare(Split(name), DRAWS) for name in TABLES]
    few = [compare(Split(name, FEW_ROWS), 1) for name in TABLES]
    renault = [result for result in whole if result.split.name in harness.RENAULT]
    speeds = harness.table(
        [
            "Microseconds",
            "One recommendation: conet",
            "NumPy neighbours",
            "The same, tuned",
            "pyAgrum",
            "A half completion",
            "Its sweep",
            "Model file, MB",
        ],
        map(speed_row, renault),
    )
    catalogues = harness.table(
        [
            "Catalogue",
            "Buildable rows",
            "Step error, %: with",
            "without",
            "Exactly right, %: with",
            "without",
            "A half completion, µs",
        ],
        (catalogue_row(result.split) for result in renault),
    )
    return "\n\n".join(
        [
            "## Recommending",
            "Every tenth row is held out, and `conet learn` runs with its defaults on the rest, or "
            f"on {FEW_ROWS} of them. [Recommending](recommending.md#evaluating) defines the "
            "measures. All methods get the same random orders of each row's attributes: "
            f"{DRAWS} orders, or one after {FEW_ROWS} rows. "
            "Among nearest neighbours, all ties vote, and a completion copies the best seller.",
            accuracy_plot(whole),
            *accuracy_tables(whole + few),
            "Each timed recommendation is for one attribute, from scratch, on one thread, after "
            "any number of choices. The neighbours search merged rows, stored by column; tuned, "
            "they add up mismatches in bytes. pyAgrum learns by BIC hill climbing and answers by "
            "lazy propagation; its figure is the median of the questions that it answers in "
            f"{bayesian_network.ANSWERING_SECONDS} seconds.",
            speeds,
            "With the real catalogues, on the held-out rows that can be built:",
            catalogues,
        ]
    )
