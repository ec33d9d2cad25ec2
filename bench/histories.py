"""The histories on which answers are measured, as plain categories with their held-out orders."""

import csv
import gzip
import io
import random
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from bench import harness
from bench.harness import Rows, write_csv

SOURCES = {
    "Renault small": "renault/small.csv",
    "Renault medium": "renault/medium.csv",
    "Renault big": "renault/big.csv",
    "Tacoma": "toyota/tacoma.csv",
    "Tundra": "toyota/tundra.csv",
    "Caravans": "caravans/export.csv",
    "ERP": "feature-models/erp.history.csv.gz",
    "adult": "tables/adult.csv",
    "vehicles": "tables/vehicles.csv",
}
CATALOGUES = {
    "Renault medium": "renault/medium.constraints.xml",
    "Renault big": "renault/big.constraints.xml",
    "Caravans": "caravans/rules.txt",
    "ERP": "feature-models/erp.uvl",
}
NO_OPTIONS = {"order_no", "order_date", "status", "customer_no", "model_year", "dealer", "promo"}
NO_OPTIONS |= {"qty", "currency", "net_price"}
LISTS = ("factory_options", "port_options")


def _columns(name: str) -> dict[str, list[str]]:
    """A list becomes a column for each of its items."""
    content = harness.data_file(SOURCES[name]).read_bytes()
    text = (gzip.decompress(content) if SOURCES[name].endswith(".gz") else content).decode()
    header, *rows = csv.reader(io.StringIO(text), delimiter=";" if name == "Caravans" else ",")
    columns = {}
    for title, cells in zip(header, zip(*rows, strict=True), strict=True):
        if title in LISTS:
            lists = [set(cell.split("; ")) - {""} for cell in cells]
            for item in sorted(set().union(*lists)):
                columns[f"{title}_{item}"] = ["yes" if item in own else "no" for own in lists]
        elif title not in NO_OPTIONS:
            columns[title] = [cell or "(none)" for cell in cells]
    return columns


def _known(rows: list[list[str]], orders: Rows) -> list[list[str]]:
    values = [set(column) for column in zip(*orders, strict=True)]
    return [row for row in rows if all(map(set.__contains__, values, row))]


@dataclass(frozen=True)
class History:
    """Every tenth row is held out, unless it has a value that the others lack."""

    name: str
    header: list[str]
    orders: list[list[str]]
    held_out: list[list[str]]

    @property
    def stem(self) -> str:
        return self.name.replace(",", "").replace(" ", "-")

    def with_few_orders(self, count: int) -> "History":
        orders = random.Random(0).sample(self.orders, count)
        name = f"{self.name}, {count} rows"
        return replace(self, name=name, orders=orders, held_out=_known(self.held_out, orders))

    def learn(self, program: Path, *options: harness.Argument) -> tuple[Path, float]:
        """The model, and the seconds that learning took."""
        orders = write_csv(f"{self.stem}-orders.csv", self.header, self.orders)
        model = harness.scratch_file(f"{self.stem}-{len(options)}-{program == harness.CONET}.json")
        model.unlink(missing_ok=True)
        command = (program, "learn", orders, "-o", model, "--keep", ",".join(self.header))
        return model, harness.measure(*command, *options).seconds

    def fill(self, program: Path, task: str, model: Path, rows: Rows) -> tuple[Rows, float]:
        """The rows after `complete` or `recommend`, and the seconds that took on one thread."""
        questions = write_csv("questions.csv", self.header, rows)
        command = (program, task, model, "--input", questions, "--threads", 1, "--verbatim")
        run = harness.measure(*command)
        return list(csv.reader(io.StringIO(run.output.decode())))[1:], run.seconds

    def questions(self, count: int, share: float | None = None) -> Rows:
        """Held-out orders in turn, with so much of each chosen, or evenly from none to all."""
        chance = random.Random(1)
        width = len(self.header)
        questions = []
        for number in range(count):
            order = self.held_out[number % len(self.held_out)]
            chosen = int(width * (number * 0.6180339887 % 1 if share is None else share))
            kept = set(chance.sample(range(width), chosen))
            questions.append([cell if place in kept else "" for place, cell in enumerate(order)])
        return questions


@cache
def history(name: str) -> History:
    columns = _columns(name)
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    orders = [row for number, row in enumerate(rows) if number % 10]
    return History(name, list(columns), orders, _known(rows[::10], orders))
