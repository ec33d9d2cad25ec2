"""cpnetlearn's hill climbing over CP-nets by description length, which prints each step's bytes."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

SEARCH = """
import sys, pandas
from cpnetlearn import cpnet, dataset, mdllearn
data = dataset.Dataset(pandas.read_csv(sys.argv[1], dtype=object))
mdllearn.learn(data, cpnet.CPNet(data), verbose=True)
"""


def lengths_within(history: Path, seconds: int) -> list[float]:
    """The bytes of its first net, and of each better one that it finds in the time."""
    # It writes into the working folder, and starts processes that must be stopped with it.
    with tempfile.TemporaryDirectory() as folder:
        words = [sys.executable, "-u", "-c", SEARCH, str(history.resolve())]
        search = subprocess.Popen(
            words, cwd=folder, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
        with contextlib.suppress(subprocess.TimeoutExpired):
            search.wait(seconds)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(search.pid, signal.SIGKILL)
        printed = search.communicate()[0]
    return [float(size) for size in re.findall(r"(?:Initial|Current) MDL: ([\d.]+)", printed)]
