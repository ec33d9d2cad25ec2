"""Large synthetic histories: growth with the rows, extreme shapes, and a second thread."""

import os
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench.harness import CONET, Argument, Measurement, in_turn, measure, scratch_file, table

DISCARD = Path(os.devnull)
MODEL = scratch_file("scale.json")


def history(rows: int, attributes: int = 48) -> Path:
    path = scratch_file(f"scale-{rows}-{attributes}.csv")
    shape: list[Argument] = ["--attributes", attributes, "--values", 3, "--orders", rows]
    measure(CONET, "generate", "history", *shape, "--root-noise", "0.5", "-o", path)
    return path


def rewrite(
    source: Path, name: str, change: Callable[[list[str]], list[str]], header: str = ""
) -> Path:
    path = scratch_file(name)
    with source.open() as lines, path.open("w") as out:
        out.write(header + next(lines))
        out.writelines(",".join(change(line.rstrip().split(","))) + "\n" for line in lines)
    return path


def with_many_values(source: Path, values: int) -> Path:
    """Adds a column with so many values, which depends on the first two."""
    rng = random.Random(1)

    def add_model(cells: list[str]) -> list[str]:
        family = 3 * (int(cells[0]) - 1) + int(cells[1]) - 1
        return [f"m{(family * values // 9 + rng.randrange(values // 5)) % values}", *cells]

    return rewrite(source, f"scale-values-{values}.csv", add_model, header="model,")


def half_open(source: Path) -> Path:
    rng = random.Random(2)
    return rewrite(
        source, f"open-{source.name}", lambda cells: [c * rng.getrandbits(1) for c in cells]
    )


def learn(path: Path, threads: int = 0) -> Measurement:
    return measure(CONET, "learn", path, "-o", MODEL, "--threads", threads)


def size_row(label: str, path: Path) -> tuple[list[str], float]:
    learnt = learn(path)
    query = measure(CONET, "complete", MODEL, "x2=1", runs=3)
    cells = [learnt.seconds, learnt.peak_megabytes, MODEL.stat().st_size / 1e6, 1e3 * query.seconds]
    formats = ("{:.1f}", "{:,.0f}", "{:.1f}", "{:.0f}")
    return [label, *map(str.format, formats, cells)], learnt.seconds


def constrain_seconds(rules: int) -> float:
    """For MODEL with 1,000 attributes, and rules that each tie three neighbouring ones."""
    rng = random.Random(3)
    lines = []
    for _ in range(rules):
        first = rng.randrange(1, 997)
        tests = [
            f"x{number} = {rng.randint(1, 3)}" for number in rng.sample(range(first, first + 5), 3)
        ]
        lines.append(f"not ({' and '.join(tests)})\n")
    path = scratch_file("scale-rules.txt")
    path.write_text("".join(lines))
    return measure(CONET, "constrain", MODEL, path).seconds


def thread_rows(million: Path) -> list[list[str]]:
    def complete(queries: Path, method: str) -> Callable[[int], Measurement]:
        words: list[Argument] = [CONET, "complete", MODEL, "--input", queries, "--method", method]
        return lambda threads: measure(*words, "--threads", threads, into=DISCARD)

    works: dict[str, Callable[[int], Measurement]] = {
        "`learn`, a million rows": partial(learn, million),
        "`complete --input`, 3,000 rows": complete(half_open(history(3_000)), "best"),
        "With `--method sweep`, a million rows": complete(half_open(million), "sweep"),
    }
    rows = []
    for label, work in works.items():
        one, two = in_turn(2, partial(work, 1), partial(work, 2))
        speed_up = f"{one.seconds / two.seconds:.2f}×"
        rows.append(
            [
                label,
                f"{one.seconds:.2f}",
                f"{two.seconds:.2f}",
                speed_up,
                f"{two.peak_megabytes:.0f}",
            ]
        )
    return rows


def run() -> str:
    tenth, million = history(100_000), history(1_000_000)
    shapes = {
        "100,000 × 48": tenth,
        "1,000,000 × 48": million,
        "10,000,000 × 48": history(10_000_000),
        "100,000 × 49, one with 500 values": with_many_values(tenth, 500),
        "100,000 × 49, one with 5,000 values": with_many_values(tenth, 5000),
        "2,000 × 10,000": history(2_000, 10_000),
        "2,000 × 1,000": history(2_000, 1000),
        "20,000 × 100": history(20_000, 100),
        "20,000 × 1,000": history(20_000, 1000),
    }
    sizes, seconds = zip(*(size_row(label, path) for label, path in shapes.items()), strict=True)
    growth = {
        "Rows, to a million": seconds[1] / seconds[0],
        "Rows, to ten million": seconds[2] / seconds[1],
        "Values": seconds[4] / seconds[3],
        "Attributes, to 1,000": seconds[8] / seconds[7],
        "Attributes, to 10,000": seconds[5] / seconds[6],
        "Rules, to 10,000, for `constrain`": constrain_seconds(10_000) / constrain_seconds(1_000),
    }
    factors = [[label, f"{factor:.1f}"] for label, factor in growth.items()]
    threads = thread_rows(million)
    for path in shapes.values():
        path.unlink()
    return f"""\
## Scale

Whole commands with default options, on synthetic histories from `conet generate`: three values an
attribute and 10% noise, so that nearly all rows are distinct. Of the ten million rows, all are read
and [a sample](limits.md) is counted.

{table(["Rows × attributes", "`learn`, s", "Peak MB", "Model, MB", "One `complete`, ms"], sizes)}

{table(["Ten times the", "Times as long"], factors)}

{table(["Work", "One thread, s", "Two threads, s", "Speed-up", "Peak MB"], threads)}
"""
