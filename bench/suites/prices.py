"""Prices: whether budgets hold on Renault big, and what conditions on totals cost a click."""

import csv
import random
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bench import harness

QUESTIONS = 2_000
# A run that takes longer counts as this long.
MOST_SECONDS = 25


@dataclass(frozen=True)
class Trial:
    label: str
    learn: list[harness.Argument]
    questions: list[list[str]]


def written(name: str, lines: list[str]) -> Path:
    path = harness.scratch_file(f"totals-{name}")
    path.write_text("\n".join(lines) + "\n")
    return path


def bikes() -> Trial:
    folder = harness.ROOT / "examples" / "bikes"
    learn: list[harness.Argument] = [folder / "orders.csv", "--options", folder / "options.csv"]
    wishes = (
        "not (price > 3000)",
        "line = cargo -> price <= 5000",
        "price <= 3000 or weight <= 20",
        "price != 4000",
    )
    learn += ["--constraints", folder / "catalogue.txt"]
    return Trial("Bikes", learn, [["--where", wish] for wish in wishes])


def caravans() -> list[Trial]:
    folder = harness.data_file("caravans")
    ignored = (
        "order_no,order_date,status,customer_no,model_year,dealer,promo,qty,currency,net_price"
    )
    learn: list[harness.Argument] = [folder / "export.csv", "--ignore", ignored]
    learn += ["--context", "market", "--options", folder / "options.csv"]
    learn += ["--constraints", folder / "rules.txt", "--constraints", folder / "packages.txt"]
    with (folder / "prices_by_market.csv").open() as table:
        surcharges = [
            f"price +{int(row['price']) // 50} when market = {row['market']} "
            f"and {row['attribute']} = '{row['value']}'"
            for row in csv.DictReader(table)
            if int(row["price"]) >= 50
        ]
    budget = ["--where", "price <= 60000"]
    return [
        Trial("Caravans", learn, [budget]),
        Trial(
            "Caravans with `weight <= gvw`",
            [*learn, "--constraints", written("gvw.txt", ["weight <= gvw"])],
            [[], budget],
        ),
        Trial(
            f"Caravans with {len(surcharges)} surcharges by market",
            [*learn, "--constraints", written("markets.txt", surcharges)],
            [["market=DE", *budget]],
        ),
    ]


def widths() -> Trial:
    rules = written("widths.txt", ["w: 1200..4000", "l: 300..2000", "r: 300..2000", "l + r = w"])
    return Trial("`l + r = w` in millimetres", ["--constraints", rules], [[], ["w=2500"]])


def priced(attributes: int, values: int, discounts: int) -> Trial:
    """Synthetic prices, with a budget of a third of the mean."""
    draw = random.Random(1)
    names = [f"v{value}" for value in range(values)]
    rules = [f"a{attribute}: {', '.join(names)}" for attribute in range(attributes)]
    for _ in range(discounts):
        tests = [f"a{each} = {draw.choice(names)}" for each in draw.sample(range(attributes), 2)]
        rules.append(f"price -{draw.randrange(100, 900)} when {' and '.join(tests)}")
    options = ["attribute,value,price"] + [
        f"a{attribute},{name},{draw.randrange(1000)}"
        for attribute in range(attributes)
        for name in names
    ]
    return Trial(
        f"{attributes} attributes of {values} values, {discounts} discounts on pairs",
        [
            *("--constraints", written(f"{attributes}.txt", rules)),
            *("--options", written(f"{attributes}.csv", options)),
        ],
        [["--where", f"price <= {attributes * 500 // 3}"]],
    )


def long_form() -> Trial:
    """Synthetic orders of a dozen items each, of which a few are far commoner than the rest."""
    draw = random.Random(1)
    weights = [rank**-0.7 for rank in range(1, 3001)]
    lines = [
        f"{order},item{item}"
        for order in range(10_000)
        for item in sorted(set(draw.choices(range(3000), weights, k=12)))
    ]
    history = written("long.csv", ["order,item", *lines])
    return Trial("Long form, 3,000 items in 10,000 orders", [history, "--long", "order,item"], [])


def processor_seconds(program: Path, *arguments: harness.Argument) -> tuple[float, bool]:
    """Of a whole command, and whether it gave an answer."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    try:
        command = [str(program), *map(str, arguments)]
        code = subprocess.run(
            command, capture_output=True, timeout=MOST_SECONDS, check=False
        ).returncode
    except subprocess.TimeoutExpired:
        code = 1
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, code == 0


def timings(program: Path, trial: Trial) -> list[str]:
    model = harness.scratch_file("totals.json")
    model.unlink(missing_ok=True)
    commands = [["learn", *trial.learn, "-o", model]]
    commands += [["recommend", model, *question] for question in trial.questions]
    results = [processor_seconds(program, *command) for command in commands]
    return [f"{seconds:.3f}" + ("" if done else ", no answer") for seconds, done in results]


def totals() -> str:
    rows = []
    synthetic = (widths(), priced(40, 5, 40), priced(200, 100, 0), long_form())
    for trial in (bikes(), *caravans(), *synthetic):
        commands = ["learn"] + [" ".join(["recommend", *each]) for each in trial.questions]
        columns = [timings(program, trial) for program in harness.PROGRAMS]
        rows += [
            [trial.label, f"`{command}`", harness.beside(cells)]
            for command, *cells in zip(commands, *columns, strict=True)
        ]
    return f"""### Conditions on totals

Processor time of whole commands, which includes opening the model.

{harness.table(["Model", "Command", "Seconds"], rows)}
"""


def run() -> str:
    return budgets() + "\n" + totals()


def budgets() -> str:
    history = harness.data_file("renault/big.csv")
    xcsp = harness.data_file("renault/big.constraints.xml")
    model = harness.scratch_file("prices-big.json")
    harness.conet_json("learn", history, "-o", model, "--effort", "low")
    result = harness.native("prices", model, xcsp, history, QUESTIONS)
    rows = [
        [label, f"{result[key]:.2f}", f"{result[key] / result['priced_ms']:.1f}"]
        for label, key in (
            ("No prices", "unpriced_ms"),
            ("Prices, and no budget", "priced_ms"),
            ("A budget", "loose_ms"),
            ("A tight budget", "tight_ms"),
        )
    ]
    return f"""## Prices

Renault big with its catalogue, a synthetic price for each value, and five synthetic package
discounts. A question has up to ten choices of a past order. Its budget lies at random between the
lowest price and that of the likeliest product, and a tight one in the lowest tenth of that span. A
click is all probabilities and one product; with prices it also has each value's lowest price.

{harness.table(["", "A click, ms of processor time", "Times a click without a budget"], rows)}

Of {QUESTIONS:,} questions, half have a tight budget, and in {result["binding"]:,} the likeliest
product is beyond the budget. Answers that broke their budget, by prices that the benchmark adds
up itself: {result["over_budget"]:,}. Answers that could not be built, or where the past order or
another answer cost less than the cheapest product: {result["wrong"]:,}.
"""
