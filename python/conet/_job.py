"""What to do with many rows, and with those that fail."""

from dataclasses import dataclass
from typing import Literal, get_args

from conet import _core
from conet._arguments import Choices, choice_texts, member, one_of, thread_count
from conet._errors import RowsError, note
from conet._progress import Progress

Method = Literal["best", "sweep"] | None
Task = Literal["complete", "recommend", "encode", "decode"]
OnErrors = Literal["raise", "warn", "ignore"]

MAX_REASONS = 100


@dataclass(frozen=True)
class Job:
    options: _core.BatchOptions
    defaults: list[tuple[str, str]]
    errors: OnErrors
    progress: Progress
    skips_unknown: bool = False
    """A cell that the model does not know stays, and its row is filled as if it were open."""
    fixes_types: bool = False
    """The result's types depend on the frame's types alone, and not on its cells."""


def make_job(
    task: Task,
    method: Method = None,
    defaults: Choices | None = None,
    errors: OnErrors = "raise",
    threads: int = 0,
    progress: Progress = None,
) -> Job:
    one_of("errors", errors, get_args(OnErrors))
    options = _core.BatchOptions(
        member("task", task, _core.Task), method or "", thread_count(threads)
    )
    return Job(options, choice_texts(defaults or {}), errors, progress)


def report_failures(rows: list[int], reasons: list[str], unit: str, errors: OnErrors) -> None:
    if not rows or errors == "ignore":
        return
    by_row = dict(zip(rows, reasons, strict=False))
    lines = [f"{unit} {row}: {by_row[row]}" for row in rows[:3]]
    if len(rows) > len(lines):
        lines.append(f"and {len(rows) - len(lines):,} more")
    if errors == "raise":
        lines.append('With errors="warn" or "ignore", such rows stay as they are.')
        raise RowsError("\n".join(lines), rows=rows, reasons=by_row)
    note("\n".join(["some rows stay as they are", *lines]))
