from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conet._frames.base import Codes, Column, Frame
from conet._values import OTHER, TEXT, plain

_KINDS = {
    pa.types.is_string: TEXT,
    pa.types.is_large_string: TEXT,
    pa.types.is_string_view: TEXT,
    pa.types.is_integer: "int",
    pa.types.is_floating: "float",
    pa.types.is_boolean: "bool",
    pa.types.is_decimal: "decimal",
    pa.types.is_timestamp: "datetime",
    pa.types.is_date: "date",
    pa.types.is_time: "time",
    pa.types.is_duration: "timedelta",
    pa.types.is_null: None,
}


def _indices(codes: Codes, has_nulls: bool) -> Any:
    validity = pa.py_buffer(np.packbits(codes >= 0, bitorder="little")) if has_nulls else None
    buffers = [validity, pa.py_buffer(codes)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(codes.dtype), len(codes), buffers)


def _build(dictionary: Any, indices: Any, categorical: bool, ordered: bool = False) -> Any:
    if categorical:
        return pa.DictionaryArray.from_arrays(indices, dictionary, ordered=ordered, safe=False)
    # Arrow cannot take from views.
    if pa.types.is_string_view(dictionary.type):
        return dictionary.cast(pa.large_string()).take(indices).cast(dictionary.type)
    return dictionary.take(indices)


class _ArrowColumn(Column):
    def __init__(self, cells: Any) -> None:
        self.is_categorical = pa.types.is_dictionary(cells.type)
        coded = cells if self.is_categorical else pc.dictionary_encode(cells)
        self.codes = coded.unify_dictionaries() if coded.num_chunks > 1 else coded
        self._type = coded.type
        if self.is_categorical:
            self.code_bytes = self._type.index_type.byte_width
        self._distinct = (
            self.codes.chunk(0).dictionary
            if self.codes.num_chunks > 0
            else pa.array([], self._type.value_type)
        )
        self.size = len(self._distinct)

    @cached_property
    def entries(self) -> list[Any]:
        if pa.types.is_floating(self._type.value_type):
            return list(map(plain, self._distinct.to_numpy(zero_copy_only=False)))
        entries: list[Any] = self._distinct.to_pylist()
        return entries

    def kind(self, learnt_kind: str) -> str | None:
        return next((kind for test, kind in _KINDS.items() if test(self._type.value_type)), OTHER)

    def code_array(self) -> Codes:
        indices = [chunk.indices.cast(pa.int32()) for chunk in self.codes.chunks]
        codes: Codes = pa.chunked_array(indices, pa.int32()).fill_null(-1).to_numpy()
        return codes

    def rebuild(self, entries: list[Any], codes: Codes, has_nulls: bool) -> Any:
        try:
            is_same = entries == self.entries
            dictionary = self._distinct if is_same else pa.array(entries, self._type.value_type)
        except (OverflowError, pa.ArrowException):
            dictionary = pa.array(entries)
        indices = _indices(codes, has_nulls)
        if self.is_categorical and codes.itemsize == self.code_bytes:
            indices = indices.view(self._type.index_type)
        return _build(dictionary, indices, self.is_categorical, self._type.ordered)


class ArrowFrame(Frame):
    def __init__(self, native: Any) -> None:
        super().__init__(native.schema.names, native.num_rows)
        self._native = native

    def _column(self, position: int) -> Column:
        cells = self._native.column(position)
        return _ArrowColumn(
            cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
        )

    def build(self, entries: list[Any], codes: Codes, has_nulls: bool, categorical: bool) -> Any:
        return _build(pa.array(entries), _indices(codes, has_nulls), categorical)

    def with_columns(self, replaced: dict[int, Any], appended: dict[str, Any]) -> Any:
        fields, columns = list(self._native.schema), self._native.columns
        for position, cells in replaced.items():
            field = fields[position].with_type(cells.type)
            fields[position] = field.with_nullable(field.nullable or cells.null_count > 0)
            columns[position] = cells
        fields += [pa.field(name, cells.type) for name, cells in appended.items()]
        schema = pa.schema(fields, self._native.schema.metadata)
        return type(self._native).from_arrays([*columns, *appended.values()], schema=schema)
