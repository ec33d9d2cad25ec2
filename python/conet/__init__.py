"""Preference networks for configurable products.

>>> model = conet.learn("orders.csv")  # or a pandas, Polars or Arrow frame
>>> model.complete({"line": "cargo"})
"""

import os

from conet import _core
from conet._archive import compress, compress_file, decompress, decompress_file, verify_archive
from conet._errors import (
    ConflictError,
    EmptyCatalogueError,
    Error,
    ExpectationError,
    Note,
    RowsError,
    StuckError,
)
from conet._inputs import Csv
from conet._learn import backtest, from_ranking, generate, init, learn
from conet._model import Model, diff, load, loads
from conet._planning import Forecast, NearProduct
from conet._queries import Product, Rankings
from conet._report import Report

__all__ = [
    "NONE",
    "ConflictError",
    "Csv",
    "EmptyCatalogueError",
    "Error",
    "ExpectationError",
    "Forecast",
    "Model",
    "NearProduct",
    "Note",
    "Product",
    "Rankings",
    "Report",
    "RowsError",
    "StuckError",
    "backtest",
    "compress",
    "compress_file",
    "decompress",
    "decompress_file",
    "diff",
    "from_ranking",
    "generate",
    "init",
    "learn",
    "load",
    "loads",
    "verify_archive",
]

__version__: str = _core.VERSION

NONE: str = _core.NONE
"""The value "nothing chosen", which an empty cell of a history stands for."""

os.register_at_fork(before=_core.end_thread_pool)
