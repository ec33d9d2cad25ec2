"""The service under wrk, on loopback."""

import csv
import json
import random
import re
import resource
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.harness import PROGRAMS, beside, data_file, measure, scratch_file, table

QUESTIONS = 10_000
ROUNDS = 3
ROUND_SECONDS = 2
CONNECTIONS = 64
MANY_CONNECTIONS = 1_000
SOAK_REQUESTS = 300_000
SOAK_SECONDS = 5


@dataclass(frozen=True)
class Load:
    requests: int
    per_second: float
    errors: int


@dataclass(frozen=True)
class Service:
    url: str
    process_id: int

    def load(self, path: str, bodies: Path | None, connections: int, seconds: int) -> Load:
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", self.url + path]
        if bodies:
            command += ["-s", str(Path(__file__).with_suffix(".lua")), "--", str(bodies)]
        report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        # wrk prints these lines only if there were errors.
        faults = " ".join(re.findall(r"(?:Socket errors|Non-2xx or 3xx responses):(.*)", report))
        return Load(
            int(re.findall(r"(\d+) requests in", report)[0]),
            float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0]),
            sum(map(int, re.findall(r"\d+", faults))),
        )

    def resident_megabytes(self) -> float:
        pages = Path(f"/proc/{self.process_id}/statm").read_text().split()[1]
        return int(pages) * resource.getpagesize() / 1e6

    def has_completion(self, choices: dict[str, str]) -> bool:
        body = json.dumps({"batch": [{"choices": choices}]}).encode()
        with urllib.request.urlopen(self.url + "v1/complete", body) as response:
            return "completion" in json.load(response)["answers"][0]


@contextmanager
def serving(program: Path) -> Iterator[Service]:
    history, catalogue = (data_file(f"renault/medium.{end}") for end in ("csv", "constraints.xml"))
    model = scratch_file("serving.json")
    model.unlink(missing_ok=True)
    measure(program, "learn", history, "--constraints", catalogue, "-o", model)
    command = [str(program), "serve", str(model), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            yield Service(json.loads(process.stdout.readline())["url"], process.pid)
        finally:
            process.terminate()


def write_questions(orders: list[dict[str, str]], name: str) -> Path:
    """Each is a past order, caught at a random step of a random order of choosing."""
    generator = random.Random(0)
    lines = []
    for order in generator.choices(orders, k=QUESTIONS):
        chosen = generator.sample(list(order.items()), generator.randrange(1, len(order)))
        lines.append(json.dumps({"choices": dict(chosen)}, separators=(",", ":")) + "\n")
    path = scratch_file(name)
    path.write_text("".join(lines))
    return path


def throughput(services: list[Service], buildable: Path, any_order: Path) -> str:
    cases = [
        ("`/health`", "health", None),
        ("`/v1/complete`", "v1/complete", buildable),
        ("`/v1/complete`, from all past orders, so with conflicts", "v1/complete", any_order),
        ("`/v1/recommend`", "v1/recommend", buildable),
    ]
    rows = []
    for label, path, bodies in cases:
        rounds = [
            [each.load(path, bodies, CONNECTIONS, ROUND_SECONDS) for each in services]
            for _ in range(ROUNDS)
        ]
        rates = (max(load.per_second for load in own) for own in zip(*rounds, strict=True))
        errors = sum(load.errors for loads in rounds for load in loads)
        rows.append([label, beside(rates), errors])
    return table(["Requests a second", "conet", "Errors"], rows)


def soak(service: Service, bodies: Path) -> str:
    service.load("v1/complete", bodies, MANY_CONNECTIONS, 2)
    memory = [service.resident_megabytes()]
    loads: list[Load] = []
    while sum(load.requests for load in loads) < SOAK_REQUESTS:
        loads.append(service.load("v1/complete", bodies, MANY_CONNECTIONS, SOAK_SECONDS))
        memory.append(service.resident_megabytes())
        if loads[-1].requests == 0:
            raise RuntimeError("the service has stopped answering")
    counts = [MANY_CONNECTIONS, sum(load.requests for load in loads)]
    counts.append(sum(load.errors for load in loads))
    sizes = [memory[0], max(memory), memory[-1]]
    return table(
        ["Connections", "Requests", "Errors", "MB after warming up", "MB at most", "MB at the end"],
        [[*(f"{count:,}" for count in counts), *(f"{size:.1f}" for size in sizes)]],
    )


def run() -> str:
    with data_file("renault/medium.csv").open(newline="") as file:
        orders = list(csv.DictReader(file))
    # wrk inherits this limit, and needs a descriptor per connection.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    with ExitStack() as stack:
        services = [stack.enter_context(serving(program)) for program in PROGRAMS]
        service = services[0]
        distinct = {tuple(order.items()) for order in orders}
        kept = {items for items in distinct if service.has_completion(dict(items))}
        buildable = [order for order in orders if tuple(order.items()) in kept]
        questions = write_questions(buildable, "serving_buildable.jsonl")
        any_order = write_questions(orders, "serving_all.jsonl")
        rates = throughput(services, questions, any_order)
        memory = soak(service, questions)
    return f"""## Serving

`conet serve` with default settings, on Renault medium with its catalogue. One thread of wrk runs on
the same machine, with {CONNECTIONS} connections over loopback. It posts {QUESTIONS:,} questions in
turn. Each holds a random number of the values of a past order that can still be built, in a random
order. The service caches no answers. A conflict costs more than a product, since citing the
rules behind it takes a SAT solver. Rates are the best of {ROUNDS} rounds of
{ROUND_SECONDS} s.

{rates}

The same questions to `/v1/complete` over {MANY_CONNECTIONS:,} open connections, with the service's
resident memory read every {SOAK_SECONDS} s:

{memory}
"""
