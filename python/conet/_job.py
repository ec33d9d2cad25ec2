"""What to do with many rows, and with those that fail."""

import datetime as dt
from collections.abc import Mapping
from typing import Any, Literal, TypedDict, get_args

from conet import _core
from conet._arguments import (
    Choices,
    Names,
    choice_texts,
    day_text,
    member,
    name_list,
    one_of,
    thread_count,
)
from conet._errors import RowsError, note
from conet._progress import Progress

Method = Literal["best", "sweep"] | None
Task = Literal["complete", "recommend", "encode", "decode"]
OnErrors = Literal["raise", "warn", "ignore"]

MAX_REASONS = 100


class ForRows(TypedDict, total=False):
    """The options of a task on many rows. See Model.complete()."""

    where: str | None
    on: str | dt.date | None
    time_limit: float
    defaults: Choices | None
    ignore: Names
    as_history: bool
    quote: bool
    errors: OnErrors
    threads: int
    progress: Progress


class Job:
    fills_only = False
    """Filled cells stay as they are, and one that the model does not know counts as open."""
    fixes_types = False
    """The result's types depend on the frame's types alone, and not on its cells."""

    def __init__(
        self, task: Task, options: Mapping[str, Any], method: Method = None, cheapest: bool = False
    ) -> None:
        for name in options.keys() - ForRows.__annotations__.keys():
            raise TypeError(f"{name}= does not apply to many rows")
        self.errors = options.get("errors", "raise")
        one_of("errors", self.errors, get_args(OnErrors))
        self.options = _core.BatchOptions(
            member("task", task, _core.Task),
            method or "",
            thread_count(options.get("threads", 0)),
            options.get("where") or "",
            day_text(options.get("on")),
            cheapest,
            options.get("time_limit", _core.QUESTION_TIME_LIMIT),
        )
        self.options.quote = bool(options.get("quote"))
        self.defaults = choice_texts(options.get("defaults") or {})
        self.ignore = name_list(options.get("ignore", ()))
        self.as_history = bool(options.get("as_history"))
        self.progress = options.get("progress")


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
