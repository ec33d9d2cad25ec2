"""A Bayesian network in pyAgrum: BIC hill climbing, then exact inference.

Exact inference can take minutes and all memory, so it runs in a process of its own, under limits.
"""

import contextlib
import importlib
import multiprocessing
import resource
import statistics
import time
from multiprocessing.connection import Connection
from pathlib import Path

Question = tuple[dict[str, str], str]

MEMORY_BYTES = 4 << 30
LEARNING_SECONDS = 120
ANSWERING_SECONDS = 3


def median_seconds(history: Path, questions: list[Question]) -> float | None:
    """Of the questions answered within the limits, each from scratch; None if there is none."""
    context = multiprocessing.get_context("spawn")
    results, sender = context.Pipe(duplex=False)
    worker = context.Process(target=_answer, args=(history, questions, sender))
    worker.start()
    sender.close()
    seconds = []
    with contextlib.suppress(EOFError):
        if results.poll(LEARNING_SECONDS):
            results.recv()
            deadline = time.monotonic() + ANSWERING_SECONDS
            while (left := deadline - time.monotonic()) > 0 and results.poll(left):
                seconds.append(results.recv())
    worker.kill()
    worker.join()
    return statistics.median(seconds) if seconds else None


def _answer(history: Path, questions: list[Question], results: Connection) -> None:
    # Slow to load, and without type annotations.
    pyagrum = importlib.import_module("pyagrum")

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    learner = pyagrum.BNLearner(str(history), [], False)
    learner.setNumberOfThreads(1)
    learner.useGreedyHillClimbing()
    learner.useScoreBIC()
    learner.useSmoothingPrior(1)
    network = learner.learnBN()
    engine = pyagrum.LazyPropagation(network)
    engine.setNumberOfThreads(1)
    results.send("learnt")
    for choices, asked in questions:
        known = {name: value for name, value in choices.items() if value in network[name].labels()}
        start = time.perf_counter()
        engine.setEvidence(known)
        engine.setTargets({asked})
        engine.posterior(asked)
        results.send(time.perf_counter() - start)
