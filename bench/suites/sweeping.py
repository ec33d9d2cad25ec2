"""The Forward Sweep against plain look-ups and memcpy, and the cost of one whole command."""

from bench.harness import CONET, RENAULT, data_file, measure, native, scratch_file, table


def sweep_row(name: str, origin: str) -> list[str]:
    history = data_file(f"renault/{name}.csv")
    if origin == "published":
        net = data_file(f"renault/{name}.published.json")
    else:
        net = scratch_file(f"{name}.net.json")
        measure(CONET, "learn", history, "--no-recommender", "-o", net)
    time = native("sweep", net, history)
    return [
        f"{name}, {origin}",
        f"{time['plain']:.0f}" if "plain" in time else "–",
        f"{time['one_row']:.0f}",
        f"{time['batch_few']:.1f}",
        f"{time['one_row'] / time['batch_few']:.1f}×",
        f"{time['batch']:.1f}",
        f"{time['memcpy']:.1f}",
        f"{time['one_row'] / time['batch']:.1f}×",
        f"{time['batch'] / time['memcpy']:.1f}×",
        f"{time['batch'] / time['batch_two_threads']:.2f}×",
    ]


def one_command() -> str:
    model = scratch_file("big.constrained.json")
    catalogue = data_file("renault/big.constraints.xml")
    measure(CONET, "learn", data_file("renault/big.csv"), "--constraints", catalogue, "-o", model)
    time = native("startup", CONET, model, "v1=2", "v2=1")
    times = [f"{1e3 * time[key]:.1f}" for key in ("command", "parse")]
    cells = [f"{model.stat().st_size / 1e6:.2f}", *times, f"{time['command'] / time['parse']:.1f}×"]
    return table(["Model file, MB", "`conet complete`, ms", "nlohmann/json, ms", "Ratio"], [cells])


def run() -> str:
    header = ["Net", "Plain", "One row", "Batch", "One row / batch", "Large batch", "`memcpy`"]
    header += ["One row / large", "Large / `memcpy`", "Large: two threads' speed-up"]
    rows = [sweep_row(name, origin) for origin in ("published", "learnt") for name in RENAULT]
    return f"""\
## The Forward Sweep

Nanoseconds a row, on one thread, for Renault orders with a random half of their cells opened: the
best of 25 runs over the same 100,000 rows, or a million for the large batch and `memcpy`.
"Plain" looks each open attribute up in its full table, in topological order, which a net with very
many parents does not allow. `memcpy` copies the same rows, at two bytes a cell.

{table(header, rows)}

One whole command, from start to exit, on Renault big with its catalogue. Beside it, only reading
the same file and parsing it inside a running program. Each is the best of 30.

{one_command()}
"""
