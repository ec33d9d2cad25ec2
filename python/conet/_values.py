"""Between Python's values and the text that the core knows them by.

A value's text is what a CSV file would hold, so a frame and its file give the same model. A kind
names a Python type, and is what an attribute keeps as its type to give the values theirs back.
"""

import datetime as dt
import math
import re
import sys
from collections.abc import Callable, Iterable, Set
from decimal import Decimal
from typing import Any

import numpy as np

from conet import _core

TEXT = "str"
LIST = "list"
"""Of the items that were chosen in a multi-select."""
MIXED = "object"
"""Of a pandas column that holds several types, and can hold any."""
OTHER = "other"
"""Of a type that cannot be read back from text."""

# A subclass comes before its base.
_TYPES: dict[str, Any] = {
    TEXT: str,
    "bool": bool,
    "int": int,
    "float": float,
    "decimal": Decimal,
    "datetime": dt.datetime,
    "date": dt.date,
    "time": dt.time,
    "timedelta": dt.timedelta,
    "bytes": bytes,
    LIST: list | tuple | set | frozenset | np.ndarray,
}

# Without leading zeros: "007" is a code, which 7 would not spell.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")


def plain(value: Any) -> Any:
    """A NumPy scalar as Python's own. A float32 becomes the number that it prints as."""
    if not isinstance(value, np.generic):
        return value
    if isinstance(value, np.datetime64):
        return value.astype("datetime64[us]").item()
    if isinstance(value, np.timedelta64):
        return value.astype("timedelta64[us]").item()
    return float(str(value)) if isinstance(value, np.floating) else value.item()


def _is_null(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    if value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT)):
        return True
    return isinstance(value, float | Decimal) and math.isnan(value)


def text_of(value: Any) -> str:
    """Empty for a null."""
    if type(value) in (str, int):
        return str(value)
    value = plain(value)
    if _is_null(value):
        return ""
    if isinstance(value, float):
        # pandas turns integers into floats when one is missing, so 4.0 is written 4.
        return np.format_float_positional(value + 0.0, trim="-")
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, dt.datetime):
        moment = value if value.tzinfo is None else value.astimezone(dt.UTC)
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, dt.timedelta):
        # pandas has a subclass that prints differently.
        return dt.timedelta.__str__(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, _TYPES[LIST]):
        return _list_text(value)
    return str.__str__(value) if isinstance(value, str) else str(value)


def _list_text(items: Iterable[Any]) -> str:
    texts = [text.replace(";", r"\;") for item in items if (text := text_of(item))]
    return "; ".join(sorted(texts) if isinstance(items, Set) else texts) or _core.NONE


def kind_of(value: Any) -> str:
    return next((kind for kind, type_ in _TYPES.items() if isinstance(value, type_)), OTHER)


def common_kind(values: Iterable[Any]) -> str | None:
    """None if there are no values."""
    one_of_each_type = {type(value): value for value in values if value is not None}
    kinds = {kind_of(value) for value in one_of_each_type.values()}
    return MIXED if len(kinds) > 1 else next(iter(kinds), None)


def _parse_decimal(text: str) -> Decimal | None:
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def _parse_int(text: str) -> int | None:
    number = _parse_decimal(text)
    return int(number) if number is not None and number == int(number) else None


def _parse_float(text: str) -> float | None:
    is_exact = text in ("inf", "-inf") or _parse_decimal(text) == Decimal(repr(float(text)))
    return float(text) if is_exact else None


def _parse_timedelta(text: str) -> dt.timedelta:
    days, _, clock = text.rpartition(", ")
    hours, minutes, seconds = map(float, clock.split(":"))
    whole_days = int(days.partition(" ")[0] or 0)
    return dt.timedelta(whole_days, seconds, minutes=minutes, hours=hours)


def _parse_bytes(text: str) -> bytes:
    """Undoes the escapes that text_of() writes for bytes that are not UTF-8."""
    return re.sub(rb"\\x([89a-f][0-9a-f])", lambda hit: bytes([int(hit[1], 16)]), text.encode())


def _parse_list(text: str) -> list[str]:
    items = [] if text == _core.NONE else re.split(r"(?<!\\);", text)
    return [item.strip().replace(r"\;", ";") for item in items]


def _written_as(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """Times have many forms, of which only one would name the same value again."""
    return lambda text: value if text_of(value := parse(text)) == text else None


_PARSERS: dict[str, Callable[[str], Any]] = {
    TEXT: str,
    "bool": lambda text: {"true": True, "false": False}.get(text.lower()),
    "int": _parse_int,
    "float": _parse_float,
    "decimal": _parse_decimal,
    "datetime": _written_as(dt.datetime.fromisoformat),
    "date": _written_as(dt.date.fromisoformat),
    "time": _written_as(dt.time.fromisoformat),
    "timedelta": _written_as(_parse_timedelta),
    "bytes": lambda text: None if text == _core.NONE else _parse_bytes(text),
    LIST: _parse_list,
}


def parse(text: str, kind: str) -> Any:
    """The value of that kind that `text` names, or None if there is none."""
    try:
        return _PARSERS[kind](text) if kind in _PARSERS else None
    except (ValueError, OverflowError):
        return None


def typed(text: str, kind: str) -> Any:
    """A value that is not of its attribute's kind, such as "(none)", stays text."""
    value = parse(text, kind)
    return text if value is None else value


def learnt_kind(entries: Iterable[Any]) -> str:
    """The type of the attribute whose column has these distinct values. Empty for text."""
    kind = common_kind(entry for entry in entries if not isinstance(entry, str) and text_of(entry))
    return "" if kind in (None, MIXED, OTHER) else str(kind)
