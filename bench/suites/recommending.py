"""Accuracy and speed of batches of questions, beside nearest neighbours and LightGBM."""

import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench import harness, plots
from bench.harness import PROGRAMS, Rows, beside
from bench.histories import SOURCES, History, history
from bench.peers.boosted_trees import MASKED_ROWS, MOST_ROUNDS, BoostedTrees
from bench.peers.nearest_neighbours import Integers, NearestNeighbours

QUESTIONS = 6000
HALVES = 2000
FEW_ROWS = 500
# By how many nats each mismatch lowers a neighbour's vote. With the last, only the nearest vote.
KERNELS = (1, 2, 3, 30)
# LightGBM takes minutes to learn a wider table.
BOOSTED = ("Renault small", "Renault medium", "Renault big", "adult")

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Figures:
    step_error: float
    microseconds: float
    exactly_right: float = 0
    completing_microseconds: float = 0
    learning_seconds: float = 0


class Exam:
    """The questions about one history, as texts and as small integers."""

    def __init__(self, own: History) -> None:
        self.own = own
        count = min(QUESTIONS, 20 * len(own.held_out))
        self.questions, self.halves = own.questions(count), own.questions(min(count, HALVES), 0.5)
        self.is_open, self.is_half_open = (
            np.array(self.questions) == "",
            np.array(self.halves) == "",
        )
        self.truths = np.array([own.held_out[each % len(own.held_out)] for each in range(count)])
        cells = np.concatenate([np.array(own.orders), self.truths])
        codes = np.stack([np.unique(column, return_inverse=True)[1] for column in cells.T], axis=1)
        codes = codes.astype(np.min_scalar_type(codes.max()))
        self.sold: Integers = codes[:-count]
        self.test: Integers = codes[-count:]

    def step_error(self, is_wrong: Mask) -> float:
        return float(
            100 * ((is_wrong & self.is_open).sum(axis=1) / self.is_open.sum(axis=1)).mean()
        )


def program_figures(program: Path, exam: Exam) -> Figures:
    model, seconds = exam.own.learn(program)

    def timed(task: str, rows: Rows) -> tuple[Rows, float]:
        return min(
            (exam.own.fill(program, task, model, rows) for _ in range(2)), key=lambda r: r[1]
        )

    guesses, _ = exam.own.fill(program, "recommend", model, exam.questions)
    _, start = timed("recommend", exam.halves[:1])
    _, recommending = timed("recommend", exam.halves)
    products, completing = timed("complete", exam.halves)
    return Figures(
        exam.step_error(np.array(guesses) != exam.truths),
        1e6 * (recommending - start) / len(products),
        100 * (np.array(products) == exam.truths[: len(products)]).all(axis=1).mean(),
        1e6 * (completing - start) / len(products),
        seconds,
    )


def best_kernel_error(exam: Exam) -> float:
    firsts = np.concatenate([[0], np.cumsum(exam.sold.max(axis=0).astype(int) + 1)])
    products, orders = np.unique(exam.sold, axis=0, return_counts=True)
    held, asked = (np.zeros((len(rows), firsts[-1]), np.float32) for rows in (products, exam.test))
    np.put_along_axis(held, products + firsts[:-1], 1, axis=1)
    np.put_along_axis(asked, exam.test + firsts[:-1], ~exam.is_open, axis=1)
    matches = asked @ held.T
    matches -= matches.max(axis=1, keepdims=True)
    errors = []
    for kernel in KERNELS:
        votes = (np.exp(np.maximum(kernel * matches, -60)) * orders.astype(np.float32)) @ held
        guesses = [votes[:, first:end].argmax(axis=1) for first, end in pairwise(firsts)]
        errors.append(exam.step_error(np.stack(guesses, axis=1) != exam.test))
    return min(errors)


def neighbour_figures(exam: Exam) -> Figures:
    peer = NearestNeighbours(exam.sold)
    halves = [
        (row, np.flatnonzero(~is_open), np.flatnonzero(is_open))
        for row, is_open in zip(exam.test, exam.is_half_open, strict=False)
    ]
    start = time.perf_counter()
    for row, chosen, rest in halves:
        distances = peer.distances(chosen, row[chosen])
        for attribute in rest.tolist():
            peer.vote(distances, attribute)
    microseconds = 1e6 * (time.perf_counter() - start) / len(halves)
    right = [(peer.complete(chosen, row[chosen]) == row).all() for row, chosen, _ in halves]
    return Figures(best_kernel_error(exam), microseconds, float(100 * np.mean(right)))


def boosted_figures(exam: Exam) -> Figures:
    peer = BoostedTrees(exam.sold)
    start = time.perf_counter()
    peer.guess(exam.test[: len(exam.halves)], ~exam.is_half_open)
    microseconds = 1e6 * (time.perf_counter() - start) / len(exam.halves)
    return Figures(exam.step_error(peer.guess(exam.test, ~exam.is_open) != exam.test), microseconds)


def run() -> str:
    whole = [history(name) for name in SOURCES if name != "vehicles"]
    few = [history(name).with_few_orders(FEW_ROWS) for name in BOOSTED]
    accuracy, speed = [], []
    plotted: dict[str, list[float]] = {"conet": [], "Neighbours": [], "LightGBM": []}
    for own in whole + few:
        exam = Exam(own)
        programs = [program_figures(program, exam) for program in PROGRAMS]
        near = neighbour_figures(exam)
        trees = boosted_figures(exam) if own.name in BOOSTED else None
        accuracy.append(
            [
                own.name,
                beside((each.step_error for each in programs), 2),
                f"{near.step_error:.2f}",
                f"{trees.step_error:.2f}" if trees else "–",
                beside((each.exactly_right for each in programs), 1),
                f"{near.exactly_right:.1f}",
            ]
        )
        if own in few:
            continue
        speed.append(
            [
                own.name,
                beside(each.microseconds for each in programs),
                f"{near.microseconds:,.0f}",
                f"{near.microseconds / programs[0].microseconds:.1f}",
                f"{trees.microseconds:,.0f}" if trees else "–",
                beside(each.completing_microseconds for each in programs),
                beside((each.learning_seconds for each in programs), 2),
            ]
        )
        if trees:
            for errors, figures in zip(plotted.values(), (programs[0], near, trees), strict=True):
                errors.append(figures.step_error)
    errors_head = [
        "",
        "Step error, %",
        "Neighbours",
        "LightGBM",
        "Exactly right, %",
        "Neighbours",
    ]
    speed_header = ["", "`recommend`", "Neighbours", "Times as fast", "LightGBM", "`complete`"]
    return "\n\n".join(
        [
            "## Recommending",
            f"Every tenth row is held out, and `conet learn` runs on the rest, or on {FEW_ROWS} of "
            f"them, with every column as a plain category. Each of up to {QUESTIONS:,} questions "
            "is a held-out order with from none to all but one of its cells chosen. The step error "
            "is the share of the open cells whose likeliest value is wrong. A half-chosen order is "
            "*exactly right* if `complete` gives all of it back. The caravans are synthetic.",
            "The nearest neighbours vote with the best of four kernels, picked on these very "
            "questions, and complete an order by copying the best seller among the nearest. "
            f"LightGBM has a classifier for each attribute, trained for up to {MOST_ROUNDS} rounds "
            f"on {MASKED_ROWS:,} orders with random cells opened.",
            plots.bars("step_errors", "Step error, %", BOOSTED, plotted),
            harness.table(errors_head, accuracy),
            "Microseconds for each row of `--input` with half of its cells open, on one thread. "
            "`recommend` and the peers give each open cell its likeliest value. The neighbours are "
            "tuned NumPy, in which only the nearest vote, and LightGBM takes all rows at once.",
            harness.table([*speed_header, "`learn`, s"], speed),
        ]
    )
