"""Recommendations beside their peers and an earlier release, on the same questions."""

import time
from pathlib import Path
from statistics import fmean

import numpy as np

from bench import harness, plots
from bench.harness import CONET, RELEASE
from bench.peers.boosted_trees import MASKED_ROWS, MOST_ROUNDS, BoostedTrees
from bench.peers.nearest_neighbours import Integers, NearestNeighbours
from bench.splits import Split, evaluate, percent

TABLES = (*harness.RENAULT, "adult")
FEW_ROWS = 500
TIMED_QUESTIONS = 3000
METHODS = ("conet", *(["Release"] if RELEASE else []), "Neighbours", "LightGBM", "Sweep")

Figures = dict[str, dict[str, float]]


def coded(split: Split) -> tuple[Integers, Integers]:
    """The history and the test, as small integers."""
    columns = np.array(split.history + split.test).T
    codes = np.stack([np.unique(column, return_inverse=True)[1] for column in columns], axis=1)
    sold = codes.astype(np.min_scalar_type(codes.max()))
    return sold[: len(split.history)], sold[len(split.history) :]


def never_sold_share(sold: Integers, products: Integers) -> float:
    """Of products with a pair of values that no sold one has."""
    firsts = np.concatenate([[0], np.cumsum(sold.max(axis=0).astype(int) + 1)])
    held = np.zeros((len(sold), firsts[-1]), dtype=np.float32)
    np.put_along_axis(held, sold + firsts[:-1], 1, axis=1)
    together = held.T @ held > 0
    return fmean(not together[np.ix_(row, row)].all() for row in products + firsts[:-1])


def reveal_orders(test: Integers) -> Integers:
    """Those that `conet evaluate` uses."""
    return np.array(harness.native("recommend", test.shape[1], len(test)))


def peer_figures(split: Split, step_errors: int, products: Integers) -> dict[str, float]:
    history, test = coded(split)
    return {
        "step_error": step_errors / test.size,
        "exactly_right": (products == test).all(axis=1).mean(),
        "never_sold_pairs": never_sold_share(np.concatenate([history, test]), products),
    }


def neighbours(split: Split) -> dict[str, float]:
    history, test = coded(split)
    peer = NearestNeighbours(history)
    orders = reveal_orders(test)
    halves = orders[:, : orders.shape[1] // 2]
    products = np.stack(
        [peer.complete(half, row[half]) for row, half in zip(test, halves, strict=True)]
    )
    return peer_figures(split, sum(map(peer.step_errors, test, orders)), products)


def boosted_trees(split: Split) -> dict[str, float]:
    history, test = coded(split)
    orders = reveal_orders(test)
    start = time.perf_counter()
    peer = BoostedTrees(history)
    learnt = time.perf_counter()
    products = peer.complete(test, orders.argsort(axis=1) < orders.shape[1] // 2)
    times = {
        "learning_seconds": learnt - start,
        "microseconds": 1e6 * (time.perf_counter() - learnt) / len(test),
    }
    return peer_figures(split, peer.step_errors(test, orders), products) | times


def compare(split: Split) -> Figures:
    options = ("--max-rows", len(split.test), "--history", split.history_file)
    ours = evaluate(CONET, split.model(), split.test_file, *options)
    figures = {"conet": ours["best"], "Sweep": ours["sweep"]}
    figures |= {"Neighbours": neighbours(split), "LightGBM": boosted_trees(split)}
    if RELEASE:
        figures["Release"] = split.evaluate(RELEASE, split.model(RELEASE))["best"]
    return figures


def figure_table(title: str, figure: str, results: dict[str, Figures]) -> str:
    rows = (
        [name, *(percent(figures[method][figure]) for method in METHODS)]
        for name, figures in results.items()
    )
    return harness.table([title, *METHODS], rows)


def microseconds(split: Split, programs: list[Path], task: str) -> list[float]:
    """For each row of a batch, less the time to start and load the model."""
    questions = split.halves((split.known(split.held_out) * 4)[:TIMED_QUESTIONS])
    batches = [(program, rows) for program in programs for rows in (questions, questions[:1])]
    rounds = [[split.fill(program, task, rows)[1] for program, rows in batches] for _ in range(3)]
    best = np.min(rounds, axis=0)
    return list(1e6 * (best[::2] - best[1::2]) / len(questions))


def neighbours_microseconds(split: Split) -> float:
    """For the likeliest value of every open attribute, given half of them."""
    history, test = coded(split)
    peer = NearestNeighbours(history)
    order = np.random.default_rng(0).permutation(test.shape[1])
    half, rest = np.array_split(order, 2)
    start = time.process_time()
    for row in test:
        distances = peer.distances(half, row[half])
        for attribute in rest:
            peer.vote(distances, attribute)
    return 1e6 * (time.process_time() - start) / len(test)


def speed_row(split: Split, boosted: dict[str, float]) -> list[str]:
    cells = [split.name]
    for task in ("complete", "recommend"):
        ours, *release = microseconds(split, [CONET, RELEASE] if RELEASE else [CONET], task)
        cells.append(f"{ours:,.0f}" + "".join(f" ({ours / own:.1f}×)" for own in release))
    peers = (neighbours_microseconds(split), boosted["microseconds"])
    return [*cells, *(f"{own:,.0f}" for own in peers), f"{boosted['learning_seconds']:.0f}"]


def run() -> str:
    whole = [Split(name) for name in TABLES]
    few = [Split(name, FEW_ROWS) for name in TABLES]
    results = {split.name: compare(split) for split in whole + few}
    errors = {
        method: [100 * results[name][method]["step_error"] for name in TABLES] for method in METHODS
    }
    calibration = max(figures["conet"]["calibration_error"] for figures in results.values())
    sizes = ", ".join(f"{len(split.test):,} of {split.name}" for split in whole)
    speeds = ["Microseconds", "complete", "recommend", "Neighbours", "LightGBM"]
    speed_rows = [
        speed_row(split, results[split.name]["LightGBM"]) for split in whole[: len(harness.RENAULT)]
    ]
    return "\n\n".join(
        [
            "## Recommending",
            f"Every tenth row is held out, and `conet learn` runs on the rest, or on {FEW_ROWS} of "
            "them, with every column as a plain category. "
            "[Recommending](recommending.md#evaluating) defines the measures. All methods answer "
            f"the same questions about a sample of the held-out orders: {sizes}, and a third as "
            f"many after {FEW_ROWS} rows. Among nearest neighbours, all ties vote, and a "
            "completion copies the best seller. LightGBM has a classifier for each attribute, "
            f"trained for up to {MOST_ROUNDS} rounds on {MASKED_ROWS:,} orders with random cells "
            "opened. The release is 0.1.0, which answers from the "
            "stored orders; `CONET_RELEASE` names its program.",
            plots.bars("step_errors", "Step error, %", TABLES, errors),
            figure_table("Step error, %", "step_error", results),
            f"conet's calibration error is at most {calibration:.3f} on these tables.",
            figure_table("Half completions exactly right, %", "exactly_right", results),
            figure_table("With a never-sold pair, %", "never_sold_pairs", results),
            "The time for each row of `--input` with half of its cells open, on one thread. "
            "`recommend` ranks every open attribute. In brackets is the ratio to the release's "
            "time. The peers find every open attribute's likeliest value too: the neighbours in "
            "tuned NumPy, on merged rows stored by column, and LightGBM for all rows at once.",
            harness.table([*speeds, "LightGBM learns in, s"], speed_rows),
        ]
    )
