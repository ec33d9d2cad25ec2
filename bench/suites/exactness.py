"""Whether a model's answers are those of one distribution, asked through its service."""

import json
import random
import subprocess
import time
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from bench import harness
from bench.harness import CONET, PROGRAMS, beside, write_csv
from bench.histories import CATALOGUES, History, history

QUESTIONS = 12
TRIALS = 200
MOST_SPLIT_VALUES = 6

Ask = Callable[..., Any]


@contextmanager
def asking(program: Path, model: Path) -> Iterator[Ask]:
    command = [str(program), "serve", str(model), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        url = json.loads(process.stdout.readline())["url"]

        def ask(query: str, **question: Any) -> Any:
            body = json.dumps({"batch": [question]}).encode()
            with urllib.request.urlopen(f"{url}v1/{query}", body) as response:
                return json.load(response)["answers"][0]

        try:
            yield ask
        finally:
            process.terminate()


def shares_in(answer: Any) -> dict[str, dict[str, float]]:
    return {
        name: {entry["value"]: entry["probability"] for entry in entries if entry["allowed"]}
        for name, entries in answer["recommendations"].items()
    }


def some_choices(ask: Ask, own: History, count: int, most: int, where: str = "") -> Iterator[Any]:
    """A few cells of held-out orders, where some product has them."""
    chance = random.Random(2)
    for _ in range(20 * count):
        cells = list(zip(own.header, chance.choice(own.held_out), strict=True))
        choices = dict(chance.sample(cells, chance.randrange(most)))
        if count > 0 and "completion" in ask("complete", choices=choices, where=where):
            count -= 1
            yield choices


def gaps(ask: Ask, own: History, where: str = "") -> list[tuple[float, float, float]]:
    """For each question: the most by which P(b) misses Σ P(a) P(b | a), its margin and seconds."""
    chance = random.Random(3)
    found = []
    for choices in some_choices(ask, own, QUESTIONS, 6, where):
        start = time.perf_counter()
        answer = ask("recommend", choices=choices, where=where)
        seconds = time.perf_counter() - start
        shares = shares_in(answer)
        open_ones = [name for name, each in shares.items() if 1 < len(each) <= MOST_SPLIT_VALUES]
        split = chance.choice([n for n in open_ones if max(shares[n].values()) < 0.9] or open_ones)
        margin = answer.get("margin", 0)
        for value, weight in shares.pop(split).items():
            answer = ask("recommend", choices=choices | {split: value}, where=where)
            margin = max(margin, answer.get("margin", 0))
            for name, given in shares_in(answer).items():
                for other, share in given.items():
                    shares[name][other] -= weight * share
        gap = max(abs(rest) for each in shares.values() for rest in each.values())
        found.append((100 * gap, 100 * margin, seconds))
    return found


def changed_share(ask: Ask, own: History) -> float:
    """Of completions that change once one of their suggested values is chosen."""
    chance = random.Random(4)
    changes = []
    for choices in some_choices(ask, own, TRIALS, len(own.header) // 2):
        product = ask("complete", choices=choices)["completion"]
        name = chance.choice(sorted(product.keys() - choices.keys()))
        again = ask("complete", choices=choices | {name: product[name]})["completion"]
        changes.append(again != product)
    return 100 * sum(changes) / len(changes)


def rate_error(ask: Ask, own: History) -> float:
    shares = shares_in(ask("recommend"))
    return max(
        abs(100 * (shares[name].get(value, 0) - orders / len(own.orders)))
        for name, column in zip(own.header, zip(*own.orders, strict=True), strict=True)
        for value, orders in Counter(column).items()
    )


def plain_row(name: str, is_constrained: bool) -> list[str]:
    own = history(name)
    options = ("--constraints", harness.data_file(CATALOGUES[name])) if is_constrained else ()
    with asking(CONET, own.learn(CONET, *options)[0]) as ask:
        found = gaps(ask, own)
        # Many of Renault's orders break its catalogue.
        rates = "–" if is_constrained and "Renault" in name else f"{rate_error(ask, own):.2f}"
        figures = [f"{max(found)[0]:.3f}", rates, f"{changed_share(ask, own):.1f}"]
    milliseconds = 1000 * median(seconds for *_, seconds in found)
    return [name + ", with its catalogue" * is_constrained, *figures, f"{milliseconds:.1f}"]


def budget_rows() -> Iterator[list[str]]:
    own = history("Renault big")
    chance = random.Random(5)
    prices = {
        (name, value): round(chance.lognormvariate(5, 1.2))
        for name, column in zip(own.header, zip(*own.orders, strict=True), strict=True)
        for value in sorted(set(column))
    }
    rows = [[name, value, str(price)] for (name, value), price in prices.items()]
    rows.append(["*", "*", "0"])
    table = write_csv("big-prices.csv", ["attribute", "value", "price"], rows)
    catalogue = harness.data_file(CATALOGUES[own.name])
    options = ("--constraints", catalogue, "--options", table)
    models = {each: own.learn(each, *options)[0] for each in PROGRAMS}
    with asking(CONET, models[CONET]) as ask:
        lowest = ask("complete", cheapest=True)["price"]
    usual = median(
        sum(map(prices.__getitem__, zip(own.header, row, strict=True))) for row in own.orders
    )
    for tightness in (0.03, 0.3, 0.7, 1.0):
        where = f"price <= {round(lowest + tightness * (usual - lowest))}"
        cells = []
        for program, model in models.items():
            with asking(program, model) as ask:
                found = gaps(ask, own, where)
            cells.append([max(found)[0], 1000 * median(seconds for *_, seconds in found)])
            if program == CONET:
                margin = max(margin for _, margin, _ in found)
                ratio = max(gap / margin for gap, margin, _ in found if margin > 0)
        gap, milliseconds = (beside(figures, 1) for figures in zip(*cells, strict=True))
        yield [f"{tightness:.0%}", gap, f"{margin:.1f}", f"{ratio:.1f}", milliseconds]


def run() -> str:
    names = (
        "Renault small",
        "Renault medium",
        "Renault big",
        "Tacoma",
        "Tundra",
        "Caravans",
        "ERP",
    )
    rows = [plain_row(name, False) for name in names] + [
        plain_row(name, True) for name in CATALOGUES
    ]
    return "\n\n".join(
        [
            "## Exactness",
            "Any distribution obeys P(b) = Σ P(a) P(b | a). So a question with up to five choices "
            "is asked again with each value of one open attribute, and its *gap* is the largest "
            f"miss over all other values. Each row has the worst of {QUESTIONS} questions, in "
            "points. Beside it are the largest distance between the shares with no choices and the "
            f"history's take rates; how many of {TRIALS} completions change when one suggested "
            "value is accepted; and the median time of such a question to the service.",
            harness.table(["", "Gap", "From the take rates", "Changed, %", "Milliseconds"], rows),
            "The same on Renault big with its catalogue, synthetic prices and a budget. That lies "
            "so far from the lowest price toward the median order's.",
            harness.table(
                ["Budget", "Gap", "Largest margin", "Largest gap / margin", "Milliseconds"],
                budget_rows(),
            ),
        ]
    )
