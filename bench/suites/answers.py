"""Accuracy and speed of batches of questions, beside nearest neighbours and an earlier release."""

import csv
import io
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench import harness
from bench.harness import CONET, RELEASE
from bench.histories import SOURCES, History, history
from bench.peers.nearest_neighbours import NearestNeighbours
from bench.splits import Rows, write_csv

QUESTIONS = 6000
HALVES = 2000
# By how many nats each mismatch lowers a neighbour's vote. With the last, only the nearest vote.
KERNELS = (1, 2, 3, 30)

Cells = NDArray[np.str_]


def fill(program: Path, task: str, model: Path, own: History, rows: Rows) -> tuple[Cells, float]:
    questions = write_csv("questions.csv", own.header, rows)
    run = harness.measure(program, task, model, "--input", questions, "--threads", 1, "--verbatim")
    return np.array(list(csv.reader(io.StringIO(run.output.decode())))[1:]), run.seconds


def truths(own: History, count: int) -> Cells:
    return np.array([own.held_out[number % len(own.held_out)] for number in range(count)])


def step_error(is_open: NDArray[np.bool_], is_wrong: NDArray[np.bool_]) -> float:
    return float(100 * ((is_wrong & is_open).sum(axis=1) / is_open.sum(axis=1)).mean())


def size_for(own: History, most: int) -> int:
    return min(most, 20 * len(own.held_out))


def program_figures(program: Path, own: History) -> list[float]:
    """Step error, exact halves, seconds to learn, and microseconds to recommend and complete."""
    model, seconds = own.learn(program)
    questions = own.questions(size_for(own, QUESTIONS))
    guesses, _ = fill(program, "recommend", model, own, questions)
    error = step_error(np.array(questions) == "", guesses != truths(own, len(questions)))
    halves = own.questions(size_for(own, HALVES), 0.5)
    start = min(fill(program, "recommend", model, own, halves[:1])[1] for _ in range(2))
    _, recommending = fill(program, "recommend", model, own, halves)
    products, completing = fill(program, "complete", model, own, halves)
    right = 100 * (products == truths(own, len(halves))).all(axis=1).mean()
    times = (1e6 * (total - start) / len(halves) for total in (recommending, completing))
    return [error, right, seconds, *times]


def neighbour_figures(own: History) -> list[float]:
    """The step error of the best kernel, and the microseconds of the tuned peer."""
    count = size_for(own, QUESTIONS)
    cells = np.concatenate([np.array(own.orders), truths(own, count)])
    codes = np.stack([np.unique(column, return_inverse=True)[1] for column in cells.T], axis=1)
    codes = codes.astype(np.min_scalar_type(codes.max()))
    sold, test = codes[:-count], codes[-count:]
    firsts = np.concatenate([[0], np.cumsum(codes.max(axis=0).astype(int) + 1)])
    products, orders = np.unique(sold, axis=0, return_counts=True)
    is_open = np.array(own.questions(count)) == ""
    held, asked = (np.zeros((size, firsts[-1]), np.float32) for size in (len(products), count))
    np.put_along_axis(held, products + firsts[:-1], 1, axis=1)
    np.put_along_axis(asked, test + firsts[:-1], ~is_open, axis=1)
    matches = asked @ held.T
    matches -= matches.max(axis=1, keepdims=True)
    errors = []
    for kernel in KERNELS:
        votes = (np.exp(np.maximum(kernel * matches, -60)) * orders.astype(np.float32)) @ held
        guesses = [votes[:, first:end].argmax(axis=1) for first, end in pairwise(firsts)]
        errors.append(step_error(is_open, np.stack(guesses, axis=1) != test))

    peer = NearestNeighbours(sold)
    half, rest = np.array_split(np.random.default_rng(0).permutation(test.shape[1]), 2)
    start = time.perf_counter()
    for row in test[:300]:
        distances = peer.distances(half, row[half])
        for attribute in rest:
            peer.vote(distances, attribute)
    return [min(errors), 1e6 * (time.perf_counter() - start) / len(test[:300])]


def run() -> str:
    accuracy, speed = [], []
    for name in SOURCES:
        own = history(name)
        programs = [
            program_figures(each, own) for each in ([CONET, RELEASE] if RELEASE else [CONET])
        ]

        def cell(place: int, digits: int, programs: list[list[float]] = programs) -> str:
            ours, *release = (f"{figures[place]:,.{digits}f}" for figures in programs)
            return ours + "".join(f" ({old})" for old in release)

        error, microseconds = neighbour_figures(own)
        accuracy.append([name, cell(0, 2), f"{error:.2f}", cell(1, 1)])
        speed.append([name, cell(3, 0), f"{microseconds:,.0f}", cell(4, 0), cell(2, 2)])
    return "\n\n".join(
        [
            "## Recommending",
            "Every tenth row is held out, and `conet learn` runs on the rest, with every column as "
            f"a plain category. Each of up to {QUESTIONS:,} questions is a held-out order with "
            "from none to all but one of its cells chosen. The step error is the share of the open "
            "cells whose likeliest value is wrong. The neighbours have the best of four kernels, "
            "picked on these very questions. The caravans are synthetic."
            + (" In brackets is the program that `CONET_RELEASE` names." if RELEASE else ""),
            harness.table(
                ["", "Step error, %", "Nearest neighbours", "Half completions exactly right, %"],
                accuracy,
            ),
            "Microseconds for each row of `--input` with half of its cells open, on one thread. "
            "`recommend` and the neighbours, in tuned NumPy, give each open cell its "
            "likeliest value.",
            harness.table(["", "`recommend`", "Neighbours", "`complete`", "`learn`, s"], speed),
        ]
    )
