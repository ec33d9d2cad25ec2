"""Writes orders.csv: a synthetic sales history of a made-up maker of electric bikes.

Each line's customers settle things in their own order. Cargo buyers pick a motor and then a battery
to feed it; touring buyers pick a battery for its range and then a motor. Road buyers pick a frame
and then gears, and city buyers the other way round. So dependencies switch direction by line.

    python3 generate.py > orders.csv
"""

import csv
import random
import sys
from collections.abc import Callable

ORDERS = 4000
SEED = 2023
COLUMNS = [
    "line",
    "frame",
    "size",
    "colour",
    "motor",
    "battery",
    "gears",
    "drive",
    "brakes",
    "tyres",
    "suspension",
    "rack",
    "child_seat",
    "lights",
    "display",
]

Order = dict[str, str]
rng = random.Random(SEED)


def pick(weights: dict[str, int]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def mostly(usual: str, *others: str) -> str:
    return usual if rng.random() < 0.9 else rng.choice(others)


def city(order: Order) -> None:
    order["gears"] = pick({"7-speed hub": 50, "single speed": 28, "stepless": 22})
    frame = {"7-speed hub": "alloy", "single speed": "steel", "stepless": "step-through"}
    order["frame"] = mostly(frame[order["gears"]], "alloy", "steel", "step-through")
    order["motor"] = mostly(
        "mid-drive" if order["gears"] == "stepless" else "hub", "hub", "mid-drive"
    )
    order["battery"] = mostly("400 Wh" if order["motor"] == "hub" else "500 Wh", "400 Wh", "500 Wh")
    order["tyres"] = mostly("puncture-proof", "balloon", "slick")
    order["child_seat"] = mostly("yes" if order["frame"] == "step-through" else "no", "no", "yes")
    order["colour"] = pick({"sage green": 40, "cream": 25, "black": 22, "ocean blue": 13})


def cargo(order: Order) -> None:
    order["motor"] = pick({"mid-drive": 58, "high-torque": 42})
    heavy = order["motor"] == "high-torque"
    order["battery"] = mostly("dual 500 Wh", "750 Wh") if heavy else mostly("500 Wh", "750 Wh")
    order["frame"] = mostly("steel" if heavy else "alloy", "steel", "alloy")
    order["gears"] = mostly("stepless" if heavy else "7-speed hub", "stepless", "11-speed")
    order["tyres"] = mostly("balloon", "puncture-proof")
    order["child_seat"] = mostly("no" if heavy else "yes", "no", "yes")
    order["colour"] = pick({"black": 45, "signal orange": 30, "ocean blue": 15, "sage green": 10})


def touring(order: Order) -> None:
    order["battery"] = pick({"750 Wh": 48, "500 Wh": 30, "dual 500 Wh": 22})
    motor = {"500 Wh": "hub", "750 Wh": "mid-drive", "dual 500 Wh": "high-torque"}
    usual = motor[order["battery"]]
    order["motor"] = mostly(usual, "mid-drive")
    order["frame"] = pick({"steel": 45, "alloy": 40, "titanium": 15})
    order["gears"] = mostly("11-speed" if order["frame"] == "alloy" else "14-speed hub", "11-speed")
    order["tyres"] = mostly("puncture-proof", "gravel")
    order["child_seat"] = pick({"no": 96, "yes": 4})
    order["colour"] = pick({"ocean blue": 42, "black": 28, "sage green": 20, "raw metal": 10})


def road(order: Order) -> None:
    order["frame"] = pick({"carbon": 50, "alloy": 36, "titanium": 14})
    order["gears"] = mostly("11-speed" if order["frame"] == "alloy" else "electronic", "11-speed")
    order["motor"] = mostly("lightweight", "hub")
    order["battery"] = mostly("250 Wh", "400 Wh") if order["motor"] == "lightweight" else "400 Wh"
    order["tyres"] = mostly(
        "gravel" if order["frame"] == "titanium" else "slick", "gravel", "slick"
    )
    order["child_seat"] = "no"
    order["colour"] = pick({"racing red": 44, "black": 36, "ocean blue": 20})


def mountain(order: Order) -> None:
    order["frame"] = pick({"alloy": 62, "carbon": 38})
    light = order["frame"] == "carbon"
    order["gears"] = mostly("electronic" if light else "11-speed", "11-speed", "electronic")
    order["battery"] = pick({"750 Wh": 60, "500 Wh": 40})
    big = order["battery"] == "750 Wh"
    order["motor"] = mostly("high-torque", "mid-drive") if big else "mid-drive"
    order["tyres"] = mostly("knobbly", "gravel")
    order["child_seat"] = "no"
    order["colour"] = pick({"signal orange": 38, "black": 34, "sage green": 28})


LINES: dict[str, Callable[[Order], None]] = {
    build.__name__: build for build in (city, cargo, touring, road, mountain)
}


def choose_running_gear(order: Order) -> None:
    line = order["line"]
    derailleur = order["gears"] in ("11-speed", "electronic")
    order["drive"] = "chain" if derailleur else mostly("belt", "chain")
    if line == "cargo" or order["motor"] == "high-torque":
        order["brakes"] = mostly("4-piston disc", "hydraulic disc")
    elif line == "city" and order["motor"] == "hub":
        order["brakes"] = mostly("rim", "hydraulic disc")
    else:
        order["brakes"] = mostly("hydraulic disc", "4-piston disc")
    if line == "mountain":
        order["suspension"] = mostly(
            "full" if order["frame"] == "carbon" else "fork", "fork", "full"
        )
    elif line == "road":
        order["suspension"] = "rigid"
    else:
        order["suspension"] = mostly("fork" if line == "touring" else "rigid", "fork", "rigid")


def choose_extras(order: Order) -> None:
    sporty = order["line"] in ("road", "mountain")
    if sporty:
        order["rack"] = "no rack" if order["frame"] == "carbon" else mostly("no rack", "rear")
    elif order["line"] == "cargo" or order["battery"] == "dual 500 Wh":
        order["rack"] = mostly("front and rear", "rear")
    else:
        order["rack"] = "rear" if order["child_seat"] == "yes" else mostly("rear", "no rack")
    long_range = order["battery"] in ("750 Wh", "dual 500 Wh")
    usual_lights = "clip-on" if sporty else "high beam" if long_range else "standard"
    order["lights"] = mostly(usual_lights, "standard", "high beam")
    usual_display = "navigation" if long_range else "LED" if order["motor"] == "hub" else "compact"
    order["display"] = mostly(usual_display, "LED", "compact", "navigation")


def make_order() -> Order:
    order = {"line": pick({"city": 32, "cargo": 21, "touring": 20, "road": 14, "mountain": 13})}
    LINES[order["line"]](order)
    choose_running_gear(order)
    choose_extras(order)
    if order["frame"] == "titanium":
        order["colour"] = mostly("raw metal", order["colour"])
    small = order["frame"] == "step-through"
    order["size"] = pick(
        {"S": 45, "M": 42, "L": 13} if small else {"S": 14, "M": 44, "L": 32, "XL": 10}
    )
    return order


if __name__ == "__main__":
    writer = csv.DictWriter(sys.stdout, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(make_order() for _ in range(ORDERS))
