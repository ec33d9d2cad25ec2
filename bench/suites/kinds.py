"""How well the learnt CP-nets and LP-trees predict the next choice on the Renault histories."""

import csv
import random
from pathlib import Path
from statistics import fmean

from bench import harness

KINDS = ("lp-tree", "cp-net")
# The LP-trees of P.-F. Gimenez's thesis material (github.com/PFGimenez/PhD), on its own splits.
PUBLISHED = {"small": 11.98, "medium": 15.08, "big": 8.75}
HELD_OUT_SHARE = 0.1
QUESTIONS_PER_ORDER = 10

Rows = list[list[str]]


def step_error(model: Path, header: list[str], test: Rows, rng: random.Random) -> float:
    """Reveals some of an order's values, from none to all but one, and predicts each other one."""
    known = {
        (attribute["name"], value)
        for attribute in harness.conet_json("show", model)["attributes"]
        for value in attribute["values"]
    }
    orders = test * QUESTIONS_PER_ORDER
    columns = range(len(header))
    revealed = [set(rng.sample(columns, rng.randrange(len(header)))) for _ in orders]
    questions = [
        [order[at] if at in shown and (header[at], order[at]) in known else "" for at in columns]
        for order, shown in zip(orders, revealed, strict=True)
    ]
    path = harness.write_csv("kinds-questions.csv", header, questions)
    output = harness.measure(harness.CONET, "complete", model, "--input", path).output
    answers = csv.DictReader(output.decode().splitlines())
    return fmean(
        fmean(answer[header[at]] != order[at] for at in columns if at not in shown)
        for order, shown, answer in zip(orders, revealed, answers, strict=True)
    )


def row(name: str) -> list[object]:
    with harness.data_file(f"renault/{name}.csv").open(newline="") as file:
        header, *orders = csv.reader(file)
    random.Random(1).shuffle(orders)
    held_out = round(HELD_OUT_SHARE * len(orders))
    history = harness.write_csv("kinds-history.csv", header, orders[held_out:])
    cells: list[object] = [name, f"{PUBLISHED[name]:.2f}"]
    for kind in KINDS:
        model = harness.scratch_file(f"{name}.{kind}.json")
        harness.measure(harness.CONET, "learn", history, "--kind", kind, "-o", model)
        error = step_error(model, header, orders[:held_out], random.Random(2))
        cells.append(f"{100 * error:.2f}")
    return cells


def run() -> str:
    table = harness.table(
        ("Step error, %", "Published LP-trees", "conet's LP-tree", "conet's CP-net"),
        [row(name) for name in harness.RENAULT],
    )
    return f"""## LP-trees and CP-nets

`learn --kind` on nine tenths of each Renault history, tested on the rest. The published figures are
from P.-F. Gimenez's thesis material (github.com/PFGimenez/PhD), on its own splits.

{table}
"""
