"""Data frames as dictionary-coded columns. A frame's library is imported only when it is in use."""

import sys
from typing import Any

from conet._frames.base import Codes, Column, DataFrame, Frame

__all__ = ["Codes", "Column", "DataFrame", "Frame", "as_frame"]


def _is_instance(value: object, module: str, *types: str) -> bool:
    library = sys.modules.get(module)
    return library is not None and any(isinstance(value, getattr(library, name)) for name in types)


def as_frame(native: Any) -> Frame:
    if _is_instance(native, "pandas", "DataFrame"):
        from conet._frames.pandas import PandasFrame

        return PandasFrame(native)
    if _is_instance(native, "polars", "DataFrame"):
        from conet._frames.polars import PolarsFrame

        return PolarsFrame(native)
    if _is_instance(native, "pyarrow", "Table", "RecordBatch"):
        from conet._frames.arrow import ArrowFrame

        return ArrowFrame(native)
    hints = {
        "LazyFrame": "call its collect() first",
        "Series": "for one product, call its to_dict() first",
        "DataFrame": "for Spark, use conet.spark",
        "str": "for a file, use fill_csv()",
        "PosixPath": "for a file, use fill_csv()",
    }
    name = type(native).__name__
    hint = f"; {hints[name]}" if name in hints else ""
    raise TypeError(f"expected a pandas, Polars or Arrow frame, not {name}{hint}")
