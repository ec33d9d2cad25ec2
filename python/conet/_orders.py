"""Past orders on their way to the core, which judges files and frames by the same rules."""

import os
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypedDict

import numpy as np

from conet import _core
from conet._arguments import Names, thread_count
from conet._errors import Error
from conet._frames import DataFrame, Frame, as_frame
from conet._inputs import Tables, as_input, as_path, is_file, listed
from conet._values import LIST, common_kind, learnt_kind, text_of


class Reading(TypedDict, total=False):
    """How a table of orders is laid out. A model remembers it. See learn()."""

    count: str | None
    count_as: Literal["orders", "units"] | None
    ignore: Names
    date: str | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    decimal: Literal["point", "comma"] | None
    blank_rows: Literal["orders", "skip"] | None
    customer: str | None
    unknown: Any
    long: Names
    rows: str | None


class Roles(Reading, total=False):
    """What learn() is told besides."""

    keep: Names
    context: Names
    numeric: Names
    multi: Names
    columns: Names


@dataclass(frozen=True)
class Repeated:
    """A frame in which each row stands for a number of identical ones."""

    frame: DataFrame
    repeats: Any


_COLUMN_KINDS = {
    **dict.fromkeys(["int", "float", "decimal"], _core.ColumnKind.numbers),
    **dict.fromkeys(["date", "datetime"], _core.ColumnKind.dates),
    LIST: _core.ColumnKind.lists,
}


def _read_parquet(path: Path) -> DataFrame:
    table: DataFrame
    if find_spec("pyarrow"):
        import pyarrow.parquet

        table = pyarrow.parquet.read_table(path)
    elif find_spec("polars"):
        import polars

        table = polars.read_parquet(path)
    else:
        raise ImportError("reading Parquet needs pyarrow or polars; install one of them")
    return table


def as_settings(options: Mapping[str, Any], known: Container[str]) -> dict[str, list[str]]:
    """Keywords as the long options that the core knows them by."""
    settings = {}
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"there is no option {name}=")
        is_many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
        if name == "recommender":
            settings["no-recommender"] = ["false" if value else "true"]
        elif name in ("separable", "acyclic"):
            settings[name] = ["true" if value else "false"]
        elif value is not None:
            values = value if is_many else [value]
            settings[name.replace("_", "-")] = list(
                map(text_of if name == "unknown" else str, values)
            )
    return settings


def _is_among(names: list[str], frame: Frame, position: int) -> bool:
    for name in names:
        # Of several tables, some may lack the column.
        with suppress(Error):
            if _core.require_column(frame.names, name) == position:
                return True
    return False


def _add_frame(orders: _core.Orders, frame: Frame, is_test: bool) -> None:
    for position, name in enumerate(frame.names):
        # pandas stores an index that has no name as such a column in Arrow and Parquet.
        if name.startswith("__index_level_"):
            continue
        try:
            column = frame.column(position)
            entries, codes = column.entries, column.code_array()
            texts = list(map(text_of, entries))
        except Error:
            if not is_test and not _is_among(orders.ignored, frame, position):
                raise
            entries, texts, codes = [], [], np.full(frame.rows, -1)
        kind = common_kind(entry for entry, text in zip(entries, texts, strict=True) if text)
        if (
            kind == "datetime"
            and not is_test
            and not _is_among([*chain(*orders.kept)], frame, position)
        ):
            # An order's day is the one in its own time zone, as in a file. A value is named in UTC.
            texts = [
                text and entry.date().isoformat()
                for entry, text in zip(entries, texts, strict=True)
            ]
        orders.add_column(
            name,
            texts,
            np.ascontiguousarray(codes, np.int32),
            _COLUMN_KINDS.get(kind or "", _core.ColumnKind.text),
            learnt_kind(entries),
        )


def as_orders(
    tables: Tables | Repeated, options: Mapping[str, Any], threads: int = 0
) -> tuple[_core.Orders, list[Path]]:
    """Orders to test a model on, and the files that they are in."""
    settings = as_settings(options, Reading.__annotations__)
    orders = _core.Orders(settings | {"threads": [str(thread_count(threads))]}, None)
    return orders, add_tables(orders, tables, is_test=True)


def add_tables(orders: _core.Orders, tables: Tables | Repeated, is_test: bool) -> list[Path]:
    """Gives the files that the tables are in."""
    files, sources = [], listed(tables)
    if not sources:
        raise Error("there is no table to read")
    for number, source in enumerate(sources, 1):
        name, frame, repeats = f"frame {number}" if len(sources) > 1 else "", source, ()
        if isinstance(source, Repeated):
            frame, repeats = source.frame, source.repeats
        elif isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".parquet":
            name, frame = str(source), _read_parquet(as_path(source))
            files += [as_path(source), *as_path(source).rglob("*.parquet")]
        elif is_file(source):
            orders.add_file(file := as_input(source))
            files.append(file.path)
            continue
        orders.add_frame(name, np.ascontiguousarray(repeats, np.uint64))
        _add_frame(orders, as_frame(frame), is_test)
    return files
