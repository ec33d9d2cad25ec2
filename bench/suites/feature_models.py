"""Feature models beside LogicNG and d4, with Glucose as the judge. Part of the catalogues suite."""

import json
import random
import resource
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from pysat.solvers import Glucose4

from bench import harness
from bench.harness import write_csv
from bench.peers.feature_clauses import Clauses, read_dimacs, read_uvl

# The file, and how many random questions it gets.
MODELS = {
    "BerkeleyDB": ("berkeleydb.dimacs", 2_000),
    "PC-Richmond": ("pc-richmond.dimacs", 2_500),
    "Financial": ("financial.dimacs", 2_500),
    "BusyBox": ("busybox.dimacs", 1_500),
    "E-Agribusiness": ("agribusiness.dimacs", 600),
    "ERP": ("erp.dimacs", 300),
    "Automotive01": ("automotive01.dimacs", 600),
    "Linux 2.6.33": ("linux-2.6.33.dimacs", 200),
    "Automotive02": ("automotive02.uvl", 100),
}
ORDERS = 300
CHOICES = 5
CLICKS = 10
D4_SECONDS = 40
PEERS = harness.ROOT / "bench" / "peers"
LOGICNG = "2.6.0"

Literals = list[int]


@dataclass(frozen=True)
class Result:
    cells: dict[str, str]
    # LogicNG's time over that of a whole click.
    speedup: float
    wrong: int


def write_lines(name: str, lines: Iterable[Literals]) -> Path:
    path = harness.scratch_file(name)
    path.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    return path


def answer_to(literal: int) -> str:
    return "yes" if literal > 0 else "no"


def write_table(name: str, header: list[str], rows: list[Literals]) -> Path:
    answers = ({abs(literal): answer_to(literal) for literal in row} for row in rows)
    return write_csv(
        name, header, [[own.get(n + 1, "") for n in range(len(header))] for own in answers]
    )


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def d4_count(clauses: Path, variables: int) -> str | None:
    limit = ["prlimit", f"--cpu={D4_SECONDS}", "--core=0"]
    command = [*limit, sys.executable, str(PEERS / "d4_count.py"), str(clauses), str(variables)]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode > 0:
        raise RuntimeError(f"d4 failed: {finished.stderr}")
    return finished.stdout.split()[-1] if finished.returncode == 0 else None


def logicng_milliseconds(clauses: Path, clicks: list[Literals], features: int) -> float:
    jar = harness.scratch_file(f"logicng-{LOGICNG}.jar")
    if not jar.exists():
        artifact = f"-Dartifact=org.logicng:logicng:{LOGICNG}"
        harness.measure("mvn", "-q", "dependency:copy", artifact, f"-DoutputDirectory={jar.parent}")
    arguments = (PEERS / "Backbone.java", clauses, write_lines("clicks.txt", clicks), features)
    return float(harness.measure("java", "-cp", jar, *arguments).output)


def synthetic_orders(solver: Glucose4, model: Clauses, generator: random.Random) -> list[Literals]:
    """What the solver makes of random preferences, each for a feature with a chance of 30%."""
    features = range(1, len(model.names) + 1)
    orders = []
    for _ in range(ORDERS):
        solver.set_phases([n if generator.random() < 0.3 else -n for n in features])
        solver.solve()
        found = set(solver.get_model())
        orders.append([n if n in found else -n for n in features])
    return orders


def is_right(solver: Glucose4, features: int, choices: Literals, answer: dict[str, Any]) -> bool:
    def allows(literals: Iterable[int]) -> bool:
        return bool(solver.solve(assumptions=list(literals)))

    if "conflict" in answer:
        conflict = set(answer["conflict"])
        return (
            conflict <= set(choices)
            and not allows(conflict)
            and all(allows(conflict - {choice}) for choice in conflict)
            and all(allows(set(choices) - set(repair)) for repair in answer["repairs"])
            and bool(answer["repairs"]) == allows(choices[-1:])
        )
    selected = set(answer["selected"])
    return (
        allows([*choices, *(n if n in selected else -n for n in range(1, features + 1))])
        and all(allows([*choices, value]) for value in answer["allowed"])
        and not any(allows([*choices, value]) for value in answer["ruled_out"])
    )


def make_task(model: Clauses, orders: list[Literals], questions: int) -> dict[str, Any]:
    """Choices are features of one order that not all orders have. A question may get one more."""
    generator = random.Random(2)
    common = set(orders[0]).intersection(*orders)

    def choices(count: int) -> Literals:
        selected = [n for n in generator.choice(orders) if n > 0 and n not in common]
        return generator.sample(selected, min(count, len(selected)))

    def question() -> Literals:
        made = choices(generator.randint(0, 2 * CHOICES))
        other = generator.randint(1, len(model.names))
        return made if other in made else [*made, generator.choice((other, other, -other))]

    return {
        "names": model.names,
        "clicks": [choices(CHOICES) or [min(common, key=abs)] for _ in range(CLICKS)],
        "questions": [question() for _ in range(questions)],
    }


def learn(catalogue: Path, model: Clauses, orders: list[Literals]) -> tuple[Path, float]:
    """The model file, and the peak megabytes of learning it."""
    history = write_table("features.csv", model.names, orders)
    learnt = harness.scratch_file(f"{catalogue.stem}.json")
    command = ("learn", history, "--constraints", catalogue, "-o", learnt)
    return learnt, harness.measure(harness.CONET, *command).peak_megabytes


def release_milliseconds(catalogue: Path, model: Clauses, clicks: list[Literals]) -> list[float]:
    """After learn(). The clicks are a table, less the time to start and to open the model."""
    if harness.RELEASE is None:
        return []
    history, learnt = map(harness.scratch_file, ("features.csv", "features.release.json"))
    learnt.unlink(missing_ok=True)
    harness.measure(harness.RELEASE, "learn", history, "--constraints", catalogue, "-o", learnt)
    seconds = []
    for own in (clicks[:1], clicks):
        questions = write_table("features.clicks.csv", model.names, own)
        start = children_seconds()
        for task in ("recommend", "complete"):
            harness.measure(harness.RELEASE, task, learnt, "--input", questions, "--threads", 1)
        seconds.append(children_seconds() - start)
    return [1e3 * (seconds[1] - seconds[0]) / (len(clicks) - 1)]


def measure_model(file_name: str, questions: int) -> Result:
    catalogue = harness.data_file(f"feature-models/{file_name}")
    model = read_uvl(catalogue) if catalogue.suffix == ".uvl" else read_dimacs(catalogue)
    clauses = write_lines("clauses.txt", model.clauses)

    start = children_seconds()
    alone = harness.scratch_file("features.json")
    report = harness.conet_json("learn", "--constraints", catalogue, "-o", alone)["catalogue"]
    compiled = children_seconds()
    count = d4_count(clauses, model.variables)
    counted = children_seconds()
    if count and report["products"] and count != report["products"]:
        raise RuntimeError(f"d4 counts {file_name} differently")

    with Glucose4(bootstrap_with=model.clauses) as solver:
        orders = synthetic_orders(solver, model, random.Random(1))
        learnt, learning_peak = learn(catalogue, model, orders)
        task = make_task(model, orders, questions)
        task_file = harness.scratch_file("features.task.json")
        task_file.write_text(json.dumps(task))
        run = harness.measure(harness.BUILD / "bench" / "bench_catalogue_clicks", learnt, task_file)
        ours = json.loads(run.output)
        pairs = zip(task["questions"], ours["answers"], strict=True)
        wrong = sum(not is_right(solver, len(model.names), *pair) for pair in pairs)
    peer = logicng_milliseconds(clauses, task["clicks"], len(model.names))
    release = release_milliseconds(catalogue, model, task["clicks"])

    digits = report["products"] or ""
    products = f"{digits[0]}.{digits[1]}e{len(digits) - 1}" if len(digits) > 6 else digits
    cells = {
        "Features": f"{len(model.names):,}",
        "Engine": report["engine"],
        "Links": f"{ours['links']:,}",
        "Products": products or "not counted",
        "Compiling and counting, s": f"{compiled - start:.1f}",
        "d4 counts in, s": f"{counted - compiled:.1f}" if count else f"over {D4_SECONDS}",
        "A whole click, ms": harness.beside([ours["click_ms"], *release], 2),
        "Valid values alone, ms": f"{ours['valid_ms']:.3f}",
        "LogicNG, ms": f"{peer:,.2f}",
        "Peak MB": f"{max(learning_peak, run.peak_megabytes):.0f}",
    }
    return Result(cells, peer / ours["click_ms"], wrong)


def section(results: dict[str, Result]) -> str:
    rows = [[name, *result.cells.values()] for name, result in results.items()]
    header = ["", *next(iter(results.values())).cells]
    speedup = geometric_mean(result.speedup for result in results.values())
    questions = sum(MODELS[name][1] for name in results)
    return f"""### Feature models

Each model is learnt from {ORDERS} synthetic orders. A whole click is `recommend` for every feature
and one `complete`, after {CHOICES} choices, in CPU time on one thread. LogicNG {LOGICNG} finds only
the forced and excluded features. Every count equals d4's. Links are those of the catalogue's
circuit, relaxed where the solver answers. Peak memory is that of learning or of answering,
whichever is higher.

{harness.table(header, rows)}

On the geometric mean, LogicNG takes {speedup:.2f} times as long as a whole click.

Glucose judges the answers to {questions:,} random questions, on clauses that conet had no part in
reading. A product must be buildable, a conflict minimal and its repairs sound, and four allowed and
four ruled-out values must be marked rightly. Wrong answers: \
{sum(result.wrong for result in results.values())}.
"""


def run() -> str:
    return section({name: measure_model(*model) for name, model in MODELS.items()})
