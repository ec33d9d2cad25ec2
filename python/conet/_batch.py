"""A task on every row of a frame. Python sees each column's dictionary, and never its cells."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from conet import _core
from conet._errors import notes
from conet._frames import Codes, Column, Frame, as_frame
from conet._job import MAX_REASONS, Job, report_failures
from conet._progress import listening
from conet._values import LIST, MIXED, TEXT, parse, text_of, typed

_NULL = -1


class _Output:
    """A column of the result.

    Its dictionary has three parts: the input's entries, the model's other values, and then those
    that the column's type cannot hold. The highest code in use tells how much of it is needed.
    """

    def __init__(self, name: str, kind: str, texts: list[str], task: _core.Task) -> None:
        self.name = name
        self.column: Column | None = None
        self.entries: list[Any] = []
        self.by_input_code: list[int] = []
        self.by_value: list[int | None] = [None] * len(texts)
        self._task = task
        self._texts = texts
        # A list that was kept as one category is its text.
        self._learnt_kind = self._kind = TEXT if kind == LIST and texts else kind or TEXT
        self._keeps_type = False
        # Where the dictionary's first and second parts end.
        self._own = self._fitting = 0

    def adopt(self, column: Column, texts: list[str], named: list[int]) -> None:
        """Starts from the input's entries, each of which names a value or is -1."""
        self.column = column
        kind = column.kind(self._learnt_kind)
        # Codes are text where they need "(none)", so decoding goes back to the learnt type.
        if kind in (None, LIST) or (kind == TEXT != self._kind and self._task == _core.Task.decode):
            self._convert(texts)
        else:
            self._kind, self._keeps_type = str(kind), True
            self.entries, self.by_input_code = list(column.entries), list(range(len(texts)))
        for code, text, value in zip(self.by_input_code, texts, named, strict=True):
            # Text gets the model's own spelling, as it does from the program.
            if value != _NULL and (self._kind != TEXT or text == self._texts[value]):
                self.by_value[value] = code

    def _convert(self, texts: list[str]) -> None:
        values = [parse(text, self._kind) for text in texts]
        pairs = zip(values, texts, strict=True)
        if any(value is None and text not in ("", _core.NONE) for value, text in pairs):
            self._kind, values = TEXT, [text or None for text in texts]
        self.entries = [value for value in dict.fromkeys(values) if value is not None]
        codes = {value: code for code, value in enumerate(self.entries)}
        self.by_input_code = [codes.get(value, _NULL) for value in values]

    def add_other_values(self) -> list[int]:
        """Returns each value's code."""
        texts, by_value = self._texts, self.by_value
        if _core.NONE in texts and self._writes_none_as_null():
            by_value[texts.index(_core.NONE)] = _NULL
        self._own = len(self.entries)
        others = [value for value, code in enumerate(by_value) if code is None]
        parsed = {value: self._parse(texts[value]) for value in others}
        self._fitting = self._own + sum(entry is not None for entry in parsed.values())
        for value in sorted(others, key=lambda value: parsed[value] is None):
            by_value[value] = len(self.entries)
            self.entries.append(texts[value] if parsed[value] is None else parsed[value])
        return [code for code in by_value if code is not None]

    def _parse(self, text: str) -> Any:
        """None if the column cannot hold the value."""
        return typed(text, self._learnt_kind) if self._kind == MIXED else parse(text, self._kind)

    def _writes_none_as_null(self) -> bool:
        if self._task == _core.Task.encode:
            return False
        return self._task == _core.Task.decode or self._kind not in (TEXT, MIXED)

    def code_bytes(self) -> int:
        # These are the widths that pandas gives to a Categorical's codes.
        size = len(self.entries)
        needed = 1 if size < 127 else 2 if size < 32_767 else 4
        return max(needed, 1 if self.column is None else self.column.code_bytes)

    def build(self, frame: Frame, codes: Codes, categorical: bool, job: Job, gaps: bool) -> Any:
        """`gaps` tells whether cells may have stayed open."""
        has_nulls = (gaps or _NULL in self.by_value) and bool(codes.min(initial=0) < 0)
        needed = len(self.entries)
        if needed > self._own and not job.fixes_types:
            needed = int(codes.max(initial=_NULL)) + 1
        if self.column is not None:
            categorical = self.column.is_categorical
        if needed > self._fitting or self._fitting == 0:
            return frame.build(list(map(text_of, self.entries)), codes, has_nulls, categorical)
        if self.column is None or not self._keeps_type:
            return frame.build(self.entries[: self._fitting], codes, has_nulls, categorical)
        kept = self._own if needed <= self._own else self._fitting
        return self.column.rebuild(self.entries[:kept], codes, has_nulls)


class _ListOutput(_Output):
    """A multi-select: lists if its column holds lists, or did in the history, and else text."""

    def adopt(self, column: Column, texts: list[str], named: list[int]) -> None:
        self.column, self.entries = column, texts
        self.by_input_code = list(range(len(texts)))
        kind = column.kind(self._learnt_kind)
        self._kind = kind if kind in (TEXT, LIST) else self._kind

    def code_bytes(self) -> int:
        return 4

    def build(self, frame: Frame, codes: Codes, categorical: bool, job: Job, gaps: bool) -> Any:
        kind = LIST if self._kind == LIST else TEXT
        nulls = ("", _core.NONE) if self._task == _core.Task.decode and kind == TEXT else ("",)
        # The last entry is never used. It tells the frame the type, should all lists be empty.
        texts = [*self.entries, self.name]
        entries = [None if text in nulls else parse(text, kind) for text in texts]
        return frame.build(entries, codes, has_nulls=True, categorical=False)


def _allocate(widths: Sequence[int], rows: int) -> list[Codes]:
    """One allocation is large enough for huge pages, which saves most of the page faults."""
    starts = [0, *accumulate(-(-width * rows // 64) * 64 for width in widths)]
    memory = np.empty(starts.pop(), np.uint8)
    return [
        memory[start : start + width * rows].view(f"i{width}")
        for start, width in zip(starts, widths, strict=True)
    ]


def fill_frame(model: _core.Model, native: Any, job: Job) -> Any:
    frame = as_frame(native)
    batch = _core.FrameBatch(
        model,
        job.options,
        frame.names,
        job.ignore,
        frame.rows,
        job.defaults,
        job.fills_only,
        job.as_history,
    )
    fields, outputs = batch.fields(), []
    for index, (name, position, kind, values, _) in enumerate(fields):
        outputs.append((_Output if values else _ListOutput)(name, kind, values, job.options.task))
        if position is not None:
            column = frame.column(position)
            texts = list(map(text_of, column.entries))
            is_typed = column.kind(kind) in ("int", "float", "decimal", LIST)
            outputs[-1].adopt(column, texts, batch.set_input(index, column.codes, texts, is_typed))

    by_value = [output.add_other_values() for output in outputs]
    arrays = _allocate([output.code_bytes() for output in outputs], frame.rows)
    for index, output in enumerate(outputs):
        batch.set_output(index, arrays[index], by_value[index], output.by_input_code)
    totals = np.empty((len(batch.quantities()), frame.rows))
    with listening(job.progress) as listener:
        failed, reasons = batch.run(totals, 0 if job.errors == "ignore" else MAX_REASONS, listener)
    notes(batch.notes)
    report_failures(failed, reasons, "row", job.errors)

    columns = [output.column for output in outputs if output.column is not None]
    categorical = bool(columns) and all(column.is_categorical for column in columns)
    replaced, appended = {}, {}
    for index, (name, position, _, values, may_stay_open) in enumerate(fields):
        if not values:
            outputs[index].entries += batch.new_texts(index)
        gaps = bool(failed) or may_stay_open
        cells = outputs[index].build(frame, arrays[index], categorical, job, gaps)
        if position is None:
            appended[name] = cells
        else:
            replaced[position] = cells
    quote = dict(zip(batch.quantities(), map(frame.floats, totals), strict=True))
    words = {name: (texts, codes) for name, texts, codes in batch.quote_columns()}
    if job.fixes_types:
        nulls = ([""], [_NULL] * frame.rows)
        words = {
            name: words.get(name, nulls) for name in ("currency", "lines") if job.options.quote
        }
    for name, (texts, codes) in words.items():
        quote[name] = frame.build(texts, np.array(codes, np.int32), True, False)
    for name, cells in quote.items():
        # The input's own column of that name passes through.
        while name in frame.names or name in appended:
            name = f"total {name}"
        appended[name] = cells
    return frame.with_columns(replaced, appended)
