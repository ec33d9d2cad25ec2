"""Catalogues: compiling, valid values, and an independent check of the answers."""

import json

from bench import harness
from bench.suites import feature_models

QUERIES = 10_000


def measure_catalogue(name: str) -> dict[str, str]:
    history = harness.data_file(f"renault/{name}.csv")
    xcsp = harness.data_file(f"renault/{name}.constraints.xml")
    plain = harness.scratch_file(f"catalogue-{name}.plain.json")
    model = harness.scratch_file(f"catalogue-{name}.json")
    harness.conet_json("learn", history, "-o", plain, "--effort", "low")

    ours = harness.measure(harness.CONET, "constrain", plain, xcsp, "-o", model, runs=3)
    untuned = harness.measure(harness.BUILD / "bench" / "bench_catalogue_untuned", xcsp, history)
    report = harness.conet_json("constrain", plain, xcsp, "--history", history)
    times = harness.native("catalogue_queries", xcsp, history)
    audit = harness.native("catalogue_check", model, xcsp, QUERIES)
    if abs(json.loads(untuned.output)["products"] / int(report["products"]) - 1) > 1e-9:
        raise RuntimeError(f"the two compilers count {name}'s products differently")
    if times["disagreements"] > 0:
        raise RuntimeError(f"the circuit and the solver disagree on {name}'s valid values")

    return {
        "Buildable products": f"{int(report['products']):,}",
        "Buildable past orders": f"{report['buildable_rows']:,} of {report['rows']:,}",
        "`conet constrain`, s": f"{ours.seconds:.2f}",
        "Untuned BuDDy, s": f"{untuned.seconds:.2f}",
        "Compiling, times faster": f"{untuned.seconds / ours.seconds:.1f}",
        "`conet constrain`, peak MB": f"{ours.peak_megabytes:.0f}",
        "Catalogue in the model file, kB": (
            f"{(model.stat().st_size - plain.stat().st_size) / 1000:.0f}"
        ),
        "Links of the circuit": f"{times['links']:,}",
        "All valid values, µs": f"{times['valid_us']:.1f}",
        "The same by the solver, µs": f"{times['solver_valid_us']:,.0f}",
        "Valid values, times faster": f"{times['solver_valid_us'] / times['valid_us']:,.0f}",
        "Checking a whole product, µs": f"{times['product_us']:.2f}",
        "Extending choices to a product, µs": f"{times['fill_us']:.1f}",
        "A minimal conflict, µs": f"{times['conflict_us']:.1f}",
        "The smallest repairs, µs": f"{times['repairs_us']:.1f}",
        "Completions judged": f"{audit['products']:,}",
        "Conflicts judged": f"{audit['conflicts']:,}",
        "Repairs judged": f"{audit['repairs']:,}",
        "Recommended values judged": f"{audit['values']:,}",
        "Wrong answers": f"{audit['wrong']:,}",
    }


def run() -> str:
    columns = [measure_catalogue(name) for name in harness.RENAULT]
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    return f"""## Catalogues

The three Renault catalogues, on one thread. Compile times are of whole programs, so ours includes
reading and writing the model. The untuned peer uses BuDDy's log encoding and the
maximum-cardinality order, and takes tuples and constraints as the file has them.

Query times are means over the steps of sessions that make random valid choices. The solver is
conet's own fallback, as `--memory 0` gives it.

An independent backtracking solver, with its own reading of the XCSP file, judges the answers to
{QUERIES:,} random queries on each catalogue. Both methods complete each query. A completion must be
buildable, a conflict minimal, its first repair sound, and one value that `recommend` lists must be
marked rightly.

{harness.table(["", *harness.RENAULT], rows)}

{feature_models.run()}"""
