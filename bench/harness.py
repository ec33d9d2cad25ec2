"""What the suites share: paths, measured commands and Markdown tables."""

import csv
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("CONET_DATA", ROOT.parent / "shared" / "data"))
BUILD = ROOT / "build" / "release"
CONET = BUILD / "conet"
# The program of an earlier release, to stand beside this one.
RELEASE = Path(path) if (path := os.environ.get("CONET_RELEASE")) else None
PROGRAMS = [CONET, RELEASE] if RELEASE else [CONET]
SCRATCH = ROOT / "build" / "bench"
RENAULT = ("small", "medium", "big")

Argument = str | int | Path
Rows = Sequence[Sequence[str]]


class MissingDataError(Exception):
    """A suite needs a data set that is not there."""


def data_file(relative: str) -> Path:
    path = DATA / relative
    if not path.exists():
        raise MissingDataError(f"{relative} is absent: point CONET_DATA at the data sets")
    return path


def scratch_file(name: str) -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    return SCRATCH / name


def write_csv(name: str, header: Sequence[str], rows: Rows) -> Path:
    path = scratch_file(name)
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])
    return path


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_megabytes: float
    output: bytes


def measure(*command: Argument, runs: int = 1, into: Path | None = None) -> Measurement:
    """Times a whole command, keeping the fastest run. Its output is kept, or goes `into` a file."""
    return min((_measure_once(command, into) for _ in range(runs)), key=lambda run: run.seconds)


def in_turn(rounds: int, *contestants: Callable[[], Measurement]) -> list[Measurement]:
    """Each one's fastest run. They take turns, so that a machine's drift falls on all alike."""
    runs = [[contestant() for contestant in contestants] for _ in range(rounds)]
    return [min(own, key=lambda run: run.seconds) for own in zip(*runs, strict=True)]


def _measure_once(command: Sequence[Argument], into: Path | None) -> Measurement:
    # A child's peak memory starts at its parent's, so a small parent does the measuring.
    with (
        tempfile.NamedTemporaryFile("r") as usage,
        into.open("w+b") if into else tempfile.TemporaryFile() as output,
    ):
        timed = ["/usr/bin/time", "-f", "%M", "-o", usage.name, *map(str, command)]
        start = time.perf_counter()
        finished = subprocess.run(timed, stdout=output, stderr=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - start
        if finished.returncode != 0:
            raise RuntimeError(f"{command} failed: {finished.stderr.decode(errors='replace')}")
        output.seek(0)
        return Measurement(seconds, int(usage.read()) * 1024 / 1e6, b"" if into else output.read())


def conet_json(*arguments: Argument) -> Any:
    return json.loads(measure(CONET, *arguments, "--json").output)


def native(name: str, *arguments: Argument) -> Any:
    """Runs the program built from bench/NAME.cpp, and returns the JSON that it prints."""
    return json.loads(measure(BUILD / "bench" / f"bench_{name}", *arguments).output)


def beside(figures: Iterable[float | str], digits: int = 0) -> str:
    """A figure for each of PROGRAMS. The release's is printed, and left out of the page."""
    ours, *release = (own if isinstance(own, str) else f"{own:,.{digits}f}" for own in figures)
    return ours + "".join(f" [release: {old}]" for old in release)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
