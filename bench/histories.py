"""The histories on which answers are measured, as plain categories with their held-out orders."""

import csv
import gzip
import io
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench import harness
from bench.splits import write_csv

SOURCES = {
    "Renault small": "renault/small.csv",
    "Renault medium": "renault/medium.csv",
    "Renault big": "renault/big.csv",
    "Tacoma": "toyota/tacoma.csv",
    "Tundra": "toyota/tundra.csv",
    "Caravans": "caravans/export.csv",
    "ERP": "feature-models/erp.history.csv.gz",
    "adult": "tables/adult.csv",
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


@dataclass(frozen=True)
class History:
    """Every tenth row is held out, unless it has a value that the others lack."""

    name: str
    header: list[str]
    orders: list[list[str]]
    held_out: list[list[str]]

    @property
    def stem(self) -> str:
        return self.name.replace(" ", "-")

    def learn(self, program: Path, *options: harness.Argument) -> tuple[Path, float]:
        """The model, and the seconds that learning took."""
        orders = write_csv(f"{self.stem}-orders.csv", self.header, self.orders)
        model = harness.scratch_file(f"{self.stem}-{len(options)}-{program == harness.CONET}.json")
        model.unlink(missing_ok=True)
        command = (program, "learn", orders, "-o", model, "--keep", ",".join(self.header))
        return model, harness.measure(*command, *options).seconds

    def questions(self, count: int, share: float | None = None) -> list[list[str]]:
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
    known = [set(column) for column in zip(*orders, strict=True)]
    held_out = [row for row in rows[::10] if all(map(set.__contains__, known, row))]
    return History(name, list(columns), orders, held_out)
