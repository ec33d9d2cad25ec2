"""What each part of a model adds, how steady and how private it is, and how it follows time."""

import csv
import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from bench import harness
from bench.harness import CONET, RELEASE
from bench.splits import Rows, Split, evaluate, learnt, percent, source_of, write_csv

PARTS = ("best_sellers", "further_nets", "separable_nets")
TRIALS = 1500
# The best test log-likelihoods that were found in the literature.
PUBLISHED = {"nltcs": -5.99, "plants": -11.99, "accidents": -26.32, "jester": -51.29}


def parts_row(name: str) -> list[str]:
    split = Split(name)
    document = json.loads(split.model().read_text())
    section = document["recommender"]
    parts = {key: section.pop(key) for key in PARTS if key in section}
    if "best_sellers" in parts:
        # That count holds only for the whole mixture.
        parts["best_sellers"]["unbeaten"] = 0
    test = write_csv("parts-test.csv", split.header, split.test[: len(split.test) // 3])
    cells = [name]
    for key in (None, *PARTS):
        if key is not None and key not in parts:
            cells.append("not kept")
            continue
        section.update({key: parts[key]} if key else {})
        model = harness.scratch_file("parts.json")
        model.write_text(json.dumps(document))
        best = evaluate(CONET, model, test, "--max-rows", len(split.test))["best"]
        cells.append(f"{percent(best['step_error'])} ({best['log_likelihood']:.2f})")
    return cells


def likelihood_row(name: str) -> list[str]:
    train, test = (harness.data_file(f"twenty/{name}.{part}.csv.gz") for part in ("train", "test"))
    cells = [name]
    for effort in ("normal", "high"):
        model = harness.scratch_file("twenty.json")
        harness.measure(CONET, "learn", train, "-o", model, "--effort", effort)
        best = evaluate(CONET, model, test, "--max-rows", 1)["best"]
        cells.append(f"{best['log_likelihood']:.2f}")
    return [*cells, f"{PUBLISHED[name]:.2f}"]


def changed_share(split: Split, program: Path) -> float:
    """Of completions that change once one of their suggested values is chosen."""
    chance = random.Random(2)
    questions = split.halves(split.known(split.held_out)[:TRIALS])
    products, _ = split.fill(program, "complete", questions)
    for question, product in zip(questions, products, strict=True):
        place = chance.choice([place for place, cell in enumerate(question) if not cell])
        question[place] = product[place]
    again, _ = split.fill(program, "complete", questions)
    return fmean(first != second for first, second in zip(products, again, strict=True))


def returned_share(split: Split, program: Path, rows: Rows) -> float:
    sample = random.Random(3).sample(list(rows), min(TRIALS, len(rows)))
    products, _ = split.fill(program, "complete", split.halves(sample))
    return fmean(list(row) == product for row, product in zip(sample, products, strict=True))


def privacy_row(name: str) -> list[str]:
    split = Split(name)
    sold = Counter(map(tuple, split.history))
    one_offs = [row for row, orders in sold.items() if orders == 1]
    unseen = [row for row in split.known(split.held_out) if tuple(row) not in sold]

    def figures(program: Path) -> list[str]:
        returned = (returned_share(split, program, rows) for rows in (one_offs, unseen))
        return [f"{100 * share:.1f}" for share in (changed_share(split, program), *returned)]

    ours = figures(CONET)
    if RELEASE and name != "vehicles":
        ours = [f"{own} ({old})" for own, old in zip(ours, figures(RELEASE), strict=True)]
    return [name, *ours]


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

    def error(first: int, year: int, *options: str) -> float:
        model = learnt(CONET, between(first, year - 1), *source.options, *options)
        best = evaluate(CONET, model, between(year, year), "--max-rows", source.tested)["best"]
        return float(best["step_error"])

    dated = ("--date", source.date, "--ignore", ",".join(source.left_out))
    undated = ("--ignore", ",".join([*source.left_out, source.date]))
    errors = {
        f"{name}, {year}": [
            error(0, year, *dated),
            *(error(first, year, *undated) for first in (year - 1, year - 3, 1)),
        ]
        for year in source.years
    }
    errors[f"{name}, mean"] = [fmean(own) for own in zip(*errors.values(), strict=True)]
    return [[label, *map(percent, own)] for label, own in errors.items()]


def run() -> str:
    years = (1990, 1995, 2000, 2005, 2010, 2014)
    vehicles = DatedHistory(source_of("vehicles"), "year", years, ("model", "hwy", "cty"), (), 1300)
    roles = ("--context", "market", "--count", "quantity", "--customer", "email")
    export = source_of("example").with_name("export.csv")
    example = DatedHistory(export, "ordered", (2024, 2025), ("order_no",), roles, 400)
    return "\n\n".join(
        [
            "## The distribution",
            "The shown net alone, and with each kind of part added in turn, at the weights that "
            "were fitted for the whole. Each cell has the step error in %, and the log-likelihood "
            "in nats for each order, on a third of the orders that the section above tests.",
            harness.table(
                ["", "The net alone", "+ best sellers", "+ further nets", "+ separable nets"],
                map(parts_row, (*harness.RENAULT, "example")),
            ),
            "Test log-likelihood on four of the Twenty Datasets, in nats for each row. Higher is "
            "better.",
            harness.table(
                ["", "conet", "With --effort high", "Best published"],
                map(likelihood_row, PUBLISHED),
            ),
            f"In % of up to {TRIALS} half completions, with release 0.1.0 in brackets: how many "
            "change when one suggested value is accepted, and how many give back the whole order, "
            "for orders that the history has once and for orders that it lacks.",
            harness.table(
                ["", "Changed", "One-off orders", "Unseen orders"],
                map(privacy_row, ("big", "adult", "vehicles")),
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
