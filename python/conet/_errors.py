"""Exceptions and warnings. Their details are plain attributes, so they all pickle."""

import json
import re
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from types import FrameType
from typing import Any


class Error(ValueError):
    """Bad input, or a passed limit. A file that cannot be read or written raises OSError."""

    __module__ = "conet"

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        vars(self).update(details)


class ConflictError(Error):
    """No product in the catalogue has all the choices."""

    __module__ = "conet"
    conflict: dict[str, Any]
    """Some of the choices that cannot go together, though any fewer of them can."""
    wishes: list[str]
    """The parts of `where` that take part."""
    rules: list[dict[str, Any]]
    """The catalogue's rules behind it, each with its "file", "line" and "text"."""
    lowest_price: Decimal | None
    """If a budget takes part: what the cheapest product with the rest of the conflict costs."""
    repairs: list[dict[str, Any]]
    """Ways out: the choices to "drop", what to take "instead", and perhaps "drop_wishes"."""


class StuckError(Error):
    """The sweep cannot go on, as happens in a net that is not conditionally acyclic."""

    __module__ = "conet"
    waiting: dict[str, list[str]]
    without_best: list[str]


class RowsError(Error):
    """Some rows have a conflict, a stuck sweep, or a value that the model does not know."""

    __module__ = "conet"
    rows: Sequence[int]
    """Their positions in a frame, from 0, or their lines in a file."""
    reasons: Mapping[int, str]
    """For the first 100 of them."""


class EmptyCatalogueError(Error):
    """The catalogue allows no product at all."""

    __module__ = "conet"
    report: Mapping[str, Any]


class ExpectationError(Error):
    """An `expect` line of the catalogue does not hold."""

    __module__ = "conet"
    report: Mapping[str, Any]


class Note(UserWarning):
    """What the program prints as a note, such as a column that was left out."""

    __module__ = "conet"


def in_python_terms(message: str) -> str:
    """The library names the program's options: --count-as becomes count_as=. Quoted text stays."""

    def keyword(hit: re.Match[str]) -> str:
        name = (hit[1] or "").replace("-", "_")
        if name in ("encoding", "delimiter", "header_line", "sheet"):
            return f"conet.Csv(file, {name}=){hit[2] or ''}"
        if not (name and hit[2]):
            return f"{name}=" if name else hit[0]
        value = hit[2].strip(" '")
        is_many = name in ("ignore", "long", "keep", "numeric", "multi") and "," in value
        return f"{name}={json.dumps(value.split(',') if is_many else value, ensure_ascii=False)}"

    quoted = r"(?<!\w)'.*?'(?!\w)"
    value = rf" (?:{quoted}|(?:orders|units|skip|point|comma|dmy|mdy|ymd)\b)"
    return re.sub(rf"{quoted}|(?<![\w-])--([a-z]+(?:-[a-z]+)*)({value})?", keyword, message)


def notes(messages: Iterable[str]) -> None:
    for message in messages:
        note(in_python_terms(message))


def note(message: str) -> None:
    """Warns at the line that called into this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, Note, stacklevel=level)
