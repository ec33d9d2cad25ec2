"""The files that say what can be built and what it costs."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from conet import _core
from conet._arguments import whole
from conet._errors import EmptyCatalogueError, ExpectationError, notes
from conet._frames import as_frame
from conet._inputs import Table, Tables, as_input, is_file, listed
from conet._progress import Listener
from conet._report import Report
from conet._values import text_of

MEMORY_MIB = 512


def cell_text(value: Any) -> str:
    """A number keeps six decimals, and never exactly three, which could be read as thousands."""
    if not isinstance(value, float | Decimal) or not math.isfinite(value):
        return text_of(value)
    text = text_of(round(float(value), 6) if isinstance(value, float) else value)
    return text + "0" * (len(text.partition(".")[2]) == 3)


def as_file(table: Any, name: str) -> _core.Input:
    """A catalogue remembers its files, so a frame becomes one."""
    if isinstance(table, _core.Input):
        return table
    if is_file(table):
        return as_input(table)
    frame, columns = as_frame(table), []
    for position in range(len(frame.names)):
        column = frame.column(position)
        texts = [*map(cell_text, column.entries), ""]
        columns.append([texts[code] for code in column.code_array()])
    return rows_as_file([frame.names, *zip(*columns, strict=True)], name)


def rows_as_file(rows: Iterable[Iterable[str]], name: str) -> _core.Input:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return _core.Input(name, text.getvalue().encode(), "utf-8", ",", 1)


def as_files(tables: Table | Iterable[Table]) -> list[_core.Input]:
    return [as_file(table, f"frame{number}.csv") for number, table in enumerate(listed(tables), 1)]


def read_files(
    constraints: Table | Iterable[Table], options: Tables | None, reading: Mapping[str, Any] = {}
) -> tuple[_core.CatalogueFiles, list[Path]]:
    files, rules = _core.CatalogueFiles(), as_files(constraints)
    tables = [
        as_file(table, f"options{number + 1 if number else ''}.csv")
        for number, table in enumerate([] if options is None else listed(options))
    ]
    for file in rules + tables:
        file.set_notation(reading.get("decimal") or "", reading.get("date_order") or "")
        (files.add if file in rules else files.add_options)(file)
    return files, [file.path for file in rules + tables]


def check_report(report: Report) -> None:
    """Refuses a catalogue that is not fit for a model, and warns of names that look misspelt."""
    if report["empty"]:
        raise EmptyCatalogueError(f"the catalogue allows no product\n{report}", report=report)
    if report.get("failed_expectations"):
        raise ExpectationError(f"the catalogue fails an expectation\n{report}", report=report)
    notes(report.get("warnings", []))


def compile_files(
    files: _core.CatalogueFiles,
    base: _core.Model,
    memory_mib: int,
    time_limit: float,
    listener: Listener | None,
) -> _core.Catalogue:
    memory = whole("memory_mib", memory_mib, bits=32) << 20
    catalogue = files.compile(base, memory, time_limit, listener)
    check_report(Report(*catalogue.report(listener)))
    return catalogue
