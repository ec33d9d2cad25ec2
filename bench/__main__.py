"""Runs the named suites, or all, and rewrites their sections of docs/performance.md."""

import importlib
import os
import re
import sys
import textwrap
from pathlib import Path

from bench.harness import ROOT, MissingDataError

SUITES = (
    "learning",
    "recommending",
    "exactness",
    "planning",
    "distribution",
    "kinds",
    "sweeping",
    "catalogues",
    "prices",
    "reasoning",
    "compression",
    "compression_scale",
    "serving",
    "python_frames",
    "scale",
)
PAGE = ROOT / "docs" / "performance.md"
INTRODUCTION = """\
# Performance

`./run bench` writes this page, and `./run bench SUITE` one section of it. Sizes and error rates
repeat exactly. Times do not, so compare them only with the peer that ran beside them. On a shared
virtual machine, speed drifts by a third or more within a run, and ratios drift with it.
[Development](development.md#data-sets) says where the data sets are published.
"""


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else 'an unnamed processor'}"
    )


def read_sections() -> dict[str, str]:
    parts = re.split(r"^<!-- (\w+) -->\n", PAGE.read_text() if PAGE.exists() else "", flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def wrapped(paragraph: str) -> str:
    if paragraph.startswith(("|", "#", "!")):
        return paragraph
    return textwrap.fill(paragraph, 100, break_long_words=False, break_on_hyphens=False)


def write_section(suite: str, text: str) -> None:
    sections = read_sections()
    text = re.sub(r" \[release: .*?]", "", text)
    text = "\n\n".join(map(wrapped, text.strip().split("\n\n")))
    sections[suite] = f"{text}\n\n*`./run bench {suite}`, on {machine()}.*"
    body = (f"<!-- {name} -->\n{sections[name].strip()}\n" for name in SUITES if name in sections)
    PAGE.write_text("\n".join([INTRODUCTION, *body]))


def main(names: list[str]) -> None:
    if unknown := set(names) - set(SUITES):
        sys.exit(f"no suite {', '.join(sorted(unknown))}; there are {', '.join(SUITES)}")
    for suite in names or SUITES:
        print(f"bench: running {suite}", file=sys.stderr)
        try:
            text = importlib.import_module(f"bench.suites.{suite}").run()
        except MissingDataError as absent:
            print(f"bench: skipped {suite}: {absent}", file=sys.stderr)
            continue
        print(text, flush=True)
        write_section(suite, text)


main(sys.argv[1:])
