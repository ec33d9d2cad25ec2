"""Description lengths beside the paper's nets, planted cyclic nets, and learning beside pyAgrum."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench.harness import (
    CONET,
    RENAULT,
    Argument,
    Measurement,
    conet_json,
    data_file,
    in_turn,
    measure,
    scratch_file,
    table,
)
from bench.peers.cpnetlearn_search import lengths_within

# Timed from inside, so that starting Python and importing do not count.
PYAGRUM = """
import sys, time, pyagrum
start = time.perf_counter()
learner = pyagrum.BNLearner(sys.argv[1], [], False)
learner.useGreedyHillClimbing()
learner.useScoreBIC()
learner.useSmoothingPrior(1)
learner.learnBN()
print(time.perf_counter() - start)
"""

PLANTED_SEEDS = 5
SETTINGS = {
    "separable": ("--tables", "full", "--separable"),
    "full, low": ("--tables", "full", "--effort", "low"),
    "full, normal": ("--tables", "full"),
    "full, high": ("--tables", "full", "--effort", "high"),
    "rules, low": ("--tables", "rules", "--effort", "low"),
    "rules, normal, acyclic": ("--tables", "rules", "--acyclic"),
    "rules, normal": ("--tables", "rules"),
    "rules, high": ("--tables", "rules", "--effort", "high"),
}


def _learn(history: Path, *options: Argument) -> tuple[Any, Measurement]:
    model = scratch_file("learnt.json")
    measured = measure(CONET, "learn", history, "-o", model, *options)
    return conet_json("score", model, history), measured


def _pyagrum(history: Path) -> Measurement:
    whole = measure(sys.executable, "-c", PYAGRUM, history)
    return replace(whole, seconds=float(whole.output))


def _saving(size: int, history: Path) -> str:
    return f"{1 - size / history.stat().st_size:.2%}"


def _renault_rows(name: str) -> tuple[list[list[object]], list[object]]:
    """The rows of one file in the table of lengths, and its row in the race with pyAgrum."""
    history = data_file(f"renault/{name}.csv")
    rows: list[list[object]] = []

    def add(net: str, score: Any, prefix: str, seconds: str) -> None:
        size = score[f"{prefix}bytes"]
        bits = [f"{score[field]:,.0f}" for field in (f"{prefix}model_bits", "data_bits")]
        length = f"{score['mean_code_length']:.2f}"
        rows.append([name, net, *bits, f"{size:,}", _saving(size, history), length, seconds])

    for kind in ("separable", "published"):
        score = conet_json("score", data_file(f"renault/{name}.{kind}.json"), history)
        add(f"paper, {kind}", score, "", "")
    for setting, options in SETTINGS.items():
        score, measured = _learn(history, *options, "--no-recommender")
        add(setting, score, "" if "full" in options else "rule_", f"{measured.seconds:.2f}")

    ours, pyagrum = in_turn(5, lambda: _learn(history)[1], lambda: _pyagrum(history))
    peer = pyagrum.seconds
    race = [f"{ours.seconds:.2f}", f"{peer:.2f}", f"{peer / ours.seconds:.1f}"]
    return rows, [name, *race, f"{ours.peak_megabytes:.0f}"]


def _planted_excesses(values: int, switches: int, seed: int) -> tuple[float, float, float]:
    """How much longer than the planted net the acyclic and the cyclic one are, and the seconds."""
    net, history = scratch_file("planted.json"), scratch_file("planted.csv")
    shape = ("--attributes", 30, "--values", values, "--switches", switches, "--seed", seed)
    measure(CONET, "generate", "co-net", *shape, "--min-parents", 1, "--max-parents", 2, "-o", net)
    orders = ("--orders", 20_000, "--noise", "0.1", "--root-noise", "0.5", "--seed", seed)
    measure(CONET, "generate", "history", "--from", net, *orders, "-o", history)
    planted = conet_json("score", net, history)["rule_bytes"]
    acyclic, _ = _learn(history, "--tables", "rules", "--acyclic")
    cyclic, measured = _learn(history, "--tables", "rules")
    if conet_json("check", scratch_file("learnt.json"))["class"] != "conditionally-acyclic":
        raise RuntimeError("the net learnt from a cyclic one is of another class")
    return acyclic["rule_bytes"] / planted - 1, cyclic["rule_bytes"] / planted - 1, measured.seconds


def _planted_row(values: int, switches: int) -> list[object]:
    results = [_planted_excesses(values, switches, seed) for seed in range(PLANTED_SEEDS)]
    acyclic, cyclic, seconds = zip(*results, strict=True)
    spans = [f"{min(each):+.2%} to {max(each):+.2%}" for each in (acyclic, cyclic)]
    return [values, switches, *spans, f"{max(seconds):.1f}"]


def _many_values() -> str:
    history, model = data_file("tables/vehicles.csv"), scratch_file("vehicles.json")
    header = history.read_text().partition("\n")[0]

    def seconds(*options: str) -> str:
        model.unlink(missing_ok=True)
        run = measure(CONET, "learn", history, "-o", model, *options, "--threads", 1)
        return f"{run.seconds:.1f} s"

    return (
        f"On one thread, `vehicles.csv`, with its column of 3,198 values, takes {seconds()} "
        f"by default, and {seconds('--keep', header)} with its years and numbers as plain "
        "categories."
    )


def _cpnetlearn() -> str:
    seconds = 30
    lengths = lengths_within(data_file("renault/medium.csv"), seconds)
    if not lengths:
        return f"cpnetlearn gave no net for Renault medium within {seconds} seconds."
    return (
        f"cpnetlearn, from PyPI, was given {seconds} seconds on Renault medium, "
        f"with all cores. It made {len(lengths) - 1} steps from the separable net, and stood at "
        f"{lengths[-1]:,.0f} bytes by its own count."
    )


def run() -> str:
    results = [_renault_rows(name) for name in RENAULT]
    lengths = ["File", "Net", "L(H)", "L(D given H)", "Bytes", "Saving", "Code length", "Seconds"]
    return "\n\n".join(
        [
            "## Learning",
            "The columns of the paper's Table 1 on the Renault histories. L(H) is equation 1, or "
            "the rule code for rule tables; the saving is against the CSV file. Seconds are those "
            "of `learn --no-recommender`. The rows without `acyclic` show what cycles gain. "
            "The paper's separable nets hold only the first character of each best value, so some "
            "of their attributes are never predicted, and ours are shorter. The compression "
            "section has the paper's savings as printed, under the authors' variant of L_N.",
            table(lengths, [row for rows, _ in results for row in rows]),
            "A whole default `conet learn`, from start to exit and with its recommender, beside "
            "pyAgrum's BIC hill climbing, from opening the file to its network. Both use their "
            "default threads, and each time is the best of five.",
            table(
                ["File", "conet, s", "pyAgrum, s", "Times as fast", "conet's peak, MB"],
                [race for _, race in results],
            ),
            _many_values(),
            _cpnetlearn(),
            "Planted cyclic nets of 30 attributes, learnt from 20,000 synthetic orders with 10% "
            f"noise, {PLANTED_SEEDS} seeds of each shape. The learnt nets' lengths, in the rule "
            "code, are relative to the planted one's. Every cyclic net is conditionally acyclic.",
            table(
                ["Values", "Switches", "Acyclic", "Cyclic", "Seconds, at most"],
                [_planted_row(*shape) for shape in ((2, 1), (3, 1), (2, 3), (3, 3))],
            ),
        ]
    )
