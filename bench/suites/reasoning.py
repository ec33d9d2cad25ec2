"""`check` on large cyclic nets, and `compare` beside unpruned search."""

import json
from statistics import fmean, median

from bench import harness

CYCLIC_SHAPES = (
    ("cp-net", 2, 1),
    ("cp-net", 2, 100),
    ("cp-net", 3, 10),
    ("lp-tree", 2, 2),
    ("lp-tree", 2, 4),
    ("lp-tree", 3, 2),
)
ACYCLIC_PARENTS = ((0, 3), (3, 3), (5, 5))


def check_row(kind: str, values: int, switches: int) -> list[object]:
    net = harness.scratch_file("cyclic.json")
    shape = ("--attributes", 1000, "--values", values, "--switches", switches, "--min-parents", 1)
    drawn = harness.scratch_file("drawn.json")
    harness.measure(harness.CONET, "generate", kind, *shape, "-o", drawn)
    harness.measure(harness.CONET, "convert", drawn, "--to", "cp-net", "-o", net)
    checked = harness.measure(harness.CONET, "check", net, "--json")
    result = json.loads(checked.output)
    if result["class"] != "conditionally-acyclic":
        raise RuntimeError(f"{net} should be conditionally acyclic, but is {result['class']}")
    largest = max(len(group) for group in result["cyclic_groups"])
    return [
        "Nested" if kind == "lp-tree" else "Side by side",
        switches,
        values,
        f"{result['dependencies']:,}",
        largest,
        f"{checked.seconds:.2f}",
        f"{checked.peak_megabytes:.0f}",
    ]


def compare_row(least: int, most: int, pairs: str) -> list[object]:
    runs = harness.native("toolkit", least, most, pairs)

    def mean_of(key: str) -> float:
        return fmean(run[key] for run in runs)

    return [
        f"{least} to {most}" if least < most else most,
        pairs,
        f"{fmean(run['result'] != 'incomparable' for run in runs):.0%}",
        f"{mean_of('unpruned_visited'):,.0f}",
        f"{mean_of('visited'):,.1f}",
        f"{mean_of('unpruned_seconds') * 1e6:,.0f}",
        f"{mean_of('seconds') * 1e6:,.1f}",
        f"{mean_of('unpruned_seconds') / mean_of('seconds'):,.0f}×",
        f"{median(run['unpruned_seconds'] / run['seconds'] for run in runs):,.0f}×",
    ]


def run() -> str:
    checks = harness.table(
        ("Switches", "Number", "Values", "Edges", "Largest component", "Seconds", "Peak MB"),
        [check_row(*shape) for shape in CYCLIC_SHAPES],
    )
    comparisons = harness.table(
        (
            "Parents",
            "Pairs",
            "Comparable",
            "Visited, unpruned",
            "Visited, conet",
            "µs, unpruned",
            "µs, conet",
            "Speed-up",
            "Median speed-up",
        ),
        [
            compare_row(*parents, pairs)
            for pairs in ("random", "related")
            for parents in ACYCLIC_PARENTS
        ],
    )
    return f"""## Reasoning

`conet check`, start to exit, on random conditionally acyclic CP-nets of 1,000 attributes from
`conet generate`. Such a net has no witness, so every one must be ruled out. Switches that stand
side by side are mostly settled before the solver starts. The nets with nested switches are induced
by random LP-trees, and need the solver.

{checks}

`compare` beside breadth-first search without pruning, on random acyclic CP-nets of 20 binary
attributes: means over 100 nets with one pair each, on one thread. Both decide both directions, and
must agree. The unpruned search works on bit masks, and stops at its target. In a related pair, a
random walk of worsening swaps leads from the first alternative to the second.

{comparisons}
"""
