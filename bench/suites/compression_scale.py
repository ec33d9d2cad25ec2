"""A large table both ways: memory, time and threads."""

import filecmp
from functools import partial
from pathlib import Path

import numpy as np

from bench import harness
from bench.harness import CONET

OPTIONS = 40
ID_DIGITS = 9


def write_orders(path: Path, megabytes: int) -> None:
    """Synthetic orders: a serial number, then options that mostly follow from two earlier ones."""
    random = np.random.default_rng(1)
    parents = [random.integers(0, max(option, 1), 2) for option in range(OPTIONS)]
    usual = random.integers(0, 6, (OPTIONS, 6, 6), dtype=np.uint8)
    template = np.frombuffer(b"0" * ID_DIGITS + b",v0" * OPTIONS + b"\n", np.uint8)
    rows = megabytes * 1_000_000 // template.size
    with path.open("wb") as out:
        out.write(",".join(["order", *(f"option{i}" for i in range(OPTIONS))]).encode() + b"\n")
        for start in range(0, rows, 200_000):
            serials = np.arange(start, min(rows, start + 200_000))
            values = random.integers(0, 6, (OPTIONS, serials.size), dtype=np.uint8)
            for option in range(3, OPTIONS):
                followed = usual[option][tuple(values[parents[option]])]
                is_free = random.random(serials.size) < (0.3 if option % 4 == 0 else 0.002)
                values[option] = np.where(is_free, values[option], followed)
            lines = np.tile(template, (serials.size, 1))
            for digit in range(ID_DIGITS):
                lines[:, ID_DIGITS - 1 - digit] += (serials // 10**digit % 10).astype(np.uint8)
            lines[:, ID_DIGITS + 2 :: 3] += values.T
            out.write(lines.tobytes())


def compress(table: Path, threads: int) -> harness.Measurement:
    words: list[harness.Argument] = [CONET, "compress", "-c", table, "--threads", threads]
    return harness.measure(*words, into=archive_for(threads))


def decompress(table: Path, threads: int) -> harness.Measurement:
    restored = harness.scratch_file("orders.restored")
    words: list[harness.Argument] = [CONET, "decompress", "-c", archive_for(threads)]
    measured = harness.measure(*words, "--threads", threads, into=restored)
    is_same = filecmp.cmp(table, restored, shallow=False)
    restored.unlink()
    if not is_same:
        raise RuntimeError("the large table did not come back")
    return measured


def archive_for(threads: int) -> Path:
    return harness.scratch_file(f"orders{threads}.cnz")


def run(megabytes: int = 1000, threaded_megabytes: int = 100) -> str:
    table = harness.scratch_file("orders.csv")
    write_orders(table, threaded_megabytes)
    directions = (compress, decompress)
    threaded = [
        harness.in_turn(3, partial(direction, table, 1), partial(direction, table, 2))
        for direction in directions
    ]
    if not filecmp.cmp(archive_for(1), archive_for(2), shallow=False):
        raise RuntimeError("the archive depends on the number of threads")
    write_orders(table, megabytes)
    large = [direction(table, 0) for direction in directions]
    table.unlink()

    rows = [
        [
            direction.__name__,
            f"{whole.seconds:.1f}",
            f"{whole.peak_megabytes:.0f}",
            f"{single.seconds:.2f}",
            f"{double.seconds:.2f}",
            f"{single.seconds / double.seconds:.2f}",
        ]
        for direction, whole, (single, double) in zip(directions, large, threaded, strict=True)
    ]
    header = [
        "",
        f"{megabytes:,} MB: seconds",
        "Peak memory, MB",
        f"{threaded_megabytes} MB: seconds on one thread",
        "On two",
        "Speed-up",
    ]
    return f"""## Compressing a large table

Synthetic orders with a serial number and {OPTIONS} options, at the default level.
The {megabytes:,} MB table becomes {archive_for(0).stat().st_size / 1e6:.1f} MB.
One and two threads wrote the same bytes; their times are the best of three runs.

{harness.table(header, rows)}
"""
