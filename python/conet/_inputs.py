"""What may stand for a file or for a table of orders, and how a file reaches the core."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal

from conet import _core
from conet._arguments import one_of, whole
from conet._errors import Error
from conet._frames import DataFrame

FilePath = str | os.PathLike[str]
File = FilePath | IO[str] | IO[bytes]


@dataclass(frozen=True)
class Csv:
    """A table file whose layout is given, and not detected."""

    __module__ = "conet"
    file: File
    encoding: str = ""
    delimiter: str = ""
    header_line: int = 0
    sheet: str = ""
    """Of a workbook."""
    decimal: Literal["", "point", "comma"] = ""
    date_order: Literal["", "dmy", "mdy", "ymd"] = ""


Table = File | Csv | DataFrame
Tables = Table | Iterable[Table]


def is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike | Csv) or callable(getattr(source, "read", None))


def as_path(path: FilePath) -> Path:
    """To the core, "-" is a standard stream; here it is a file like any other."""
    expanded = Path(path).expanduser()
    return expanded.absolute() if expanded == Path("-") else expanded


def as_input(source: File | Csv) -> _core.Input:
    csv = source if isinstance(source, Csv) else Csv(source)
    file = _open(csv)
    file.set_notation(
        one_of("decimal", csv.decimal, ("", "point", "comma")),
        one_of("date_order", csv.date_order, ("", "dmy", "mdy", "ymd")),
    )
    return file


def _open(csv: Csv) -> _core.Input:
    if len(csv.delimiter.encode()) > 1 or csv.delimiter in ('"', "\r", "\n"):
        raise Error("the delimiter must be one ASCII character, and no quote or line end")
    layout = csv.delimiter or "\0", whole("header_line", csv.header_line), csv.sheet
    if isinstance(csv.file, str | os.PathLike):
        return _core.Input(as_path(csv.file), None, csv.encoding, *layout)
    if not is_file(csv.file):
        raise TypeError(f"expected a path or an open file, not {type(csv.file).__name__}")
    name, content = str(getattr(csv.file, "name", "input")), csv.file.read()
    if isinstance(content, str):
        return _core.Input(name, content.encode(), "utf-8", *layout)
    return _core.Input(name, content, csv.encoding, *layout)


def listed(tables: Any) -> list[Any]:
    """Frames, arrays and open files can be iterated too, but each is one table."""
    is_array = any(hasattr(type(tables), name) for name in ("columns", "shape"))
    is_one = is_array or is_file(tables) or isinstance(tables, Mapping)
    return list(tables) if isinstance(tables, Iterable) and not is_one else [tables]


def output_path(output: FilePath, source: _core.Input) -> Path:
    path = as_path(output)
    if path.is_file() and source.path.is_file() and path.samefile(source.path):
        raise Error(f"{_core.quote(path.name)} is the input, and will not be overwritten")
    return path
