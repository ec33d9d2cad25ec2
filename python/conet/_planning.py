"""A planner's questions: orders to plan with, the nearest product, and forecasts."""

import csv
import datetime as dt
import io
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any, Literal, overload

import numpy as np

from conet import _core
from conet._arguments import (
    Choices,
    Names,
    choice_texts,
    day_text,
    name_list,
    one_of,
    thread_count,
    whole,
)
from conet._catalogue import as_file, cell_text, rows_as_file
from conet._errors import Error, notes
from conet._frames import Frame, as_frame
from conet._inputs import Table, Tables, is_file, listed
from conet._job import MAX_REASONS, OnErrors, report_failures
from conet._net import FrameT, Net
from conet._progress import Progress, listening
from conet._queries import Product
from conet._values import LIST, MIXED, common_kind, text_of, typed

Library = Literal["pandas", "polars", "arrow"]
Day = str | dt.date | None

_POSITION = "(position)"
"""A column that numbers a frame's rows on their way through the core."""


def _make_frame(columns: Mapping[str, list[Any]], library: Library) -> Any:
    if one_of("library", library, ("pandas", "polars", "arrow")) == "arrow":
        return import_module("pyarrow").table(columns)
    return import_module(library).DataFrame(columns)


def _read_columns(text: str) -> dict[str, list[str]]:
    header, *rows = csv.reader(io.StringIO(text, newline=""))
    return {name: [row[position] for row in rows] for position, name in enumerate(header)}


def _cells_of(table: Any) -> dict[str, list[Any]]:
    frame, columns = as_frame(table), {}
    for position, name in enumerate(frame.names):
        column = frame.column(position)
        entries = [*column.entries, None]
        columns[name] = [entries[code] for code in column.code_array()]
    return columns


def _numbered_file(cells: Mapping[str, list[Any]]) -> _core.Input:
    rows = zip(*(map(cell_text, column) for column in cells.values()), strict=True)
    numbered = ([*row, str(position)] for position, row in enumerate(rows))
    return rows_as_file([[*cells, _POSITION], *numbered], "frame")


def _typed_cells(texts: Iterable[str], kind: str) -> list[Any]:
    """As in Model.complete(): "(none)" is a null where the column is not one of text."""
    if kind in ("", "str"):
        return [text or None for text in texts]
    nulls = ("",) if kind == LIST else ("", _core.NONE)
    return [None if text in nulls else typed(text, kind) for text in texts]


class NearProduct(Product):
    """What Model.nearest() gives."""

    __module__ = "conet"
    changes: dict[str, dict[str, Any]]
    """By attribute: the value that was wanted, as "from", and the one that it has, as "to"."""
    row: dict[str, Any] | None = None
    """With `among`: all the cells of its row."""
    line: int | None = None
    """With `among`: its line in a file, or its position from 0 in a frame."""


class Forecast(dict[str, Any]):
    """What `conet forecast --json` prints, with its figures as frames. A notebook shows its plot.

    Each frame has "before", and the interval "low" to "high". Under a change it also has "after"
    and "shift", and the interval is that of "after".
    """

    __module__ = "conet"

    def __init__(self, answer: Mapping[str, Any], svg: str, library: Library) -> None:
        super().__init__(answer)
        self.svg = svg
        self._library = library

    @property
    def take_rates(self) -> Any:
        """A row for each "attribute" and "value"."""
        return self._frame("take_rates", ["attribute", "value"])

    @property
    def totals(self) -> Any:
        """Of the mean product, by "total". Several currencies each have one, as "price in EUR"."""
        return self._frame("totals", ["total"])

    @property
    def parts(self) -> Any:
        """For all the orders, by "part"."""
        return self._frame("parts", ["part"])

    def _frame(self, section: str, keys: list[str]) -> Any:
        last = self.get("changed", self)
        keeps_currency = last.get("currency") == self.get("currency")

        def figures(
            outlook: Mapping[str, Any], currency: str | None
        ) -> Iterator[tuple[tuple[str, ...], Any]]:
            for name, figure in outlook[section].items():
                if isinstance(figure, dict):
                    yield from (((name, value), rate) for value, rate in figure.items())
                elif (section, name) == ("totals", "price") and currency and not keeps_currency:
                    yield (f"price in {currency}",), figure
                else:
                    yield (name,), figure
            for own, figure in outlook.get("prices", {}).items() if section == "totals" else ():
                yield (f"price in {own}",), figure

        before = dict(figures(self, self.get("currency")))
        after = dict(figures(last, last.get("currency")))
        intervals = dict(figures(last["intervals"], last.get("currency")))
        rows = list(before | after)
        # A value that one side lacks is never taken there, but a total that it lacks is unknown.
        absent = math.nan if section == "totals" else 0.0
        columns: dict[str, list[Any]] = {
            key: [row[at] for row in rows] for at, key in enumerate(keys)
        }
        columns["before"] = [float(before.get(row, absent)) for row in rows]
        if last is not self:
            columns["after"] = [float(after.get(row, absent)) for row in rows]
            columns["shift"] = [
                float(after.get(row, absent) - before.get(row, absent)) for row in rows
            ]
        for end, name in enumerate(("low", "high")):
            columns[name] = [float(intervals.get(row, (absent, absent))[end]) for row in rows]
        return _make_frame(columns, self._library)

    def _repr_svg_(self) -> str:
        return self.svg


class Planning(Net):
    """The part of a Model that plans. `where` and `on` are as in Model.complete()."""

    def _plan(
        self, choices: Choices | None, where: str | None, on: Day, lock: Names = ()
    ) -> _core.Plan:
        question = choice_texts(choices or {}), where or "", day_text(on), name_list(lock)
        return _core.Plan(self._native, *question)

    def sample(
        self,
        choices: Choices | None = None,
        orders: int = 1,
        *,
        where: str | None = None,
        on: Day = None,
        seed: int = 0,
        library: Library = "pandas",
        progress: Progress = None,
    ) -> Any:
        """A frame of orders that can be built, drawn from the model, with their totals."""
        if whole("orders", orders) == 0:
            raise Error("orders must be 1 or more")
        with listening(progress) as listener:
            plan = self._plan(choices, where, on)
            text, remarks, answer = plan.sample(orders, whole("seed", seed), listener)
        self._queries.checked(json.loads(answer), choices or {})
        notes(remarks)
        kinds = {each.list_name or each.name: each.type for each in self._native.attributes()}
        kinds.setdefault("currency", "")
        columns = _read_columns(text).items()
        cells = {name: _typed_cells(texts, kinds.get(name, "float")) for name, texts in columns}
        return _make_frame(cells, library)

    @overload
    def nearest(
        self,
        choices: Choices,
        /,
        *,
        among: Table | None = None,
        top: int | None = None,
        lock: Names = (),
        where: str | None = None,
        on: Day = None,
        progress: Progress = None,
    ) -> list[NearProduct]: ...

    @overload
    def nearest(
        self,
        orders: FrameT,
        /,
        *,
        defaults: Choices | None = None,
        ignore: Names = (),
        errors: OnErrors = "raise",
        lock: Names = (),
        where: str | None = None,
        on: Day = None,
        progress: Progress = None,
    ) -> FrameT: ...

    def nearest(
        self,
        given: Any,
        /,
        *,
        lock: Names = (),
        where: str | None = None,
        on: Day = None,
        **options: Any,
    ) -> Any:
        """The products that change fewest of the choices, nearest first.

        A frame of past orders comes back with each row carried over to the catalogue, and with a
        column "changes".

        Args:
            lock: Attributes that never change. Nor do contexts.
            among: For a mapping: only the units of this table count.
            top: For a mapping: how many; by default 1, or 5 with `among`.
            defaults: For a frame: choices that hold for every row.
            ignore, errors: For a frame: as in complete().
        """
        if isinstance(given, Mapping):
            return self._nearest(self._plan(given, where, on, lock), given, **options)
        plan = self._plan(options.pop("defaults", None), where, on, lock)
        return self._carry_over(plan, given, **options)

    def _nearest(
        self,
        plan: _core.Plan,
        choices: Choices,
        among: Table | None = None,
        top: int | None = None,
        progress: Progress = None,
    ) -> list[NearProduct]:
        cells = None if among is None or is_file(among) else _cells_of(among)
        units = None if among is None else _numbered_file(cells) if cells else as_file(among, "")
        count = (1 if among is None else 5) if top is None else whole("top", top)
        with listening(progress) as listener:
            answer = json.loads(plan.nearest(count, units, listener))
        products = []
        for entry in self._queries.checked(answer, choices)["products"]:
            product = self._queries.product(entry, choices)
            near = NearProduct(product)
            vars(near).update(vars(product), row=entry.get("row"), line=entry.get("line"))
            near.changes = {
                name: {end: self._queries.value(name, text) for end, text in change.items()}
                for name, change in entry["changes"].items()
            }
            if cells:
                near.line = int(entry["row"][_POSITION])
                near.row = {name: column[near.line] for name, column in cells.items()}
            products.append(near)
        return products

    def _carry_over(
        self,
        plan: _core.Plan,
        orders: Any,
        ignore: Names = (),
        errors: OnErrors = "raise",
        progress: Progress = None,
    ) -> Any:
        one_of("errors", errors, ("raise", "warn", "ignore"))
        frame, cells = as_frame(orders), _cells_of(orders)
        file = _numbered_file(cells)
        with listening(progress) as listener:
            text, failures = plan.carry_over(file, [*name_list(ignore), _POSITION], listener)
        notes(file.notes)
        # The header is line 1, and a cell with line ends takes further lines.
        heights = [
            1 + sum(text_of(cell).count("\n") for cell in row)
            for row in zip(*cells.values(), strict=True)
        ]
        ends = 2 + np.cumsum(heights)
        failed = [int(np.searchsorted(ends, line, "right")) for line, _ in failures]
        report_failures(failed, [reason for _, reason in failures[:MAX_REASONS]], "row", errors)

        written = _read_columns(text)
        positions = list(map(int, written.pop(_POSITION)))
        replaced: dict[int, Any] = {}
        appended: dict[str, Any] = {}
        for at, (name, texts) in enumerate(written.items()):
            old = cells[frame.names[at]] if at < len(cells) else [None] * frame.rows
            new, kind = list(old), common_kind(old) or ""
            for position, cell in zip(positions, texts, strict=True):
                if cell != cell_text(old[position]):
                    new[position] = _typed_cells([cell], kind)[0]
            if at >= len(cells):
                appended[name] = _build(frame, new)
            elif list(map(text_of, new)) != list(map(text_of, old)):
                replaced[at] = _build(frame, new)
        return frame.with_columns(replaced, appended)

    def forecast(
        self,
        choices: Choices | None = None,
        *,
        orders: int = 1000,
        if_: Names = (),
        options: Tables | None = None,
        parts: Table | None = None,
        where: str | None = None,
        on: Day = None,
        seed: int = 0,
        threads: int = 0,
        library: Library = "pandas",
        progress: Progress = None,
    ) -> Forecast:
        """The take rates, totals and parts of the coming orders, and what a change would do.

        Args:
            if_: A rule, or several, that would hold from now on.
            options: The options table, or several, that would replace the model's.
            parts: A table with the columns part, quantity and when.
        """
        tables = [
            as_file(each, "options.csv") for each in ([] if options is None else listed(options))
        ]
        with listening(progress) as listener:
            answer, svg = self._plan(choices, where, on).forecast(
                whole("orders", orders),
                whole("seed", seed),
                "\n".join(name_list(if_)),
                tables,
                None if parts is None else as_file(parts, "parts.csv"),
                thread_count(threads),
                listener,
            )
        return Forecast(self._queries.checked(json.loads(answer), choices or {}), svg, library)


def _build(frame: Frame, cells: list[Any]) -> Any:
    """A column of the frame's library. Values of several types become text."""
    if common_kind(cells) == MIXED:
        cells = [text_of(cell) or None for cell in cells]
    entries = [cell for cell in cells if cell is not None]
    is_filled = np.array([cell is not None for cell in cells], bool)
    codes = np.where(is_filled, is_filled.cumsum() - 1, -1).astype(np.int32)
    return frame.build(entries or [""], codes, not is_filled.all(), False)
