"""The extension, built from python/src. Answers are the program's JSON, and values are text."""

import enum
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Path: TypeAlias = str | os.PathLike[str]
_Pairs: TypeAlias = list[tuple[str, str]]
_Progress: TypeAlias = Callable[[str, float], object] | None
_Readers: TypeAlias = tuple[int, int]
_Settings: TypeAlias = dict[str, list[str]]
_Failures: TypeAlias = tuple[list[int], list[str]]

VERSION: str
NONE: str
QUESTION_TIME_LIMIT: float
ANALYSIS_TIME_LIMIT: float
ARCHIVE_SUFFIX: str
COMPARE_BUDGET: int

class Level(enum.Enum):
    fast = 0
    normal = 1
    best = 2

class Task(enum.Enum):
    complete = 0
    recommend = 1
    encode = 2
    decode = 3

class Kind(enum.Enum):
    co_net = 0
    cp_net = 1
    lp_tree = 2

class ColumnKind(enum.Enum):
    text = 0
    numbers = 1
    dates = 2
    lists = 3

class Input:
    def __init__(
        self,
        path: _Path,
        content: bytes | None,
        encoding: str = "",
        delimiter: str = "\0",
        header_line: int = 0,
        sheet: str = "",
    ) -> None: ...
    def set_notation(self, decimal: str, date_order: str, /) -> None: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def path(self) -> Path: ...

class ArchiveJob:
    def __init__(self, level: Level | None, threads: int, source: Input) -> None: ...
    def to_bytes(self, progress: _Progress) -> bytes: ...
    def to_file(self, output: _Path, force: bool, progress: _Progress) -> None: ...

class BatchOptions:
    def __init__(
        self,
        task: Task,
        method: str,
        threads: int,
        where: str,
        on: str,
        cheapest: bool,
        time_limit: float,
        /,
    ) -> None: ...
    quote: bool
    @property
    def task(self) -> Task: ...

class Attribute:
    name: str
    values: list[str]
    list_name: str
    type: str

class Model:
    @staticmethod
    def read(source: Input, /) -> Model: ...
    def save(self, path: _Path, readers: _Readers, /) -> None: ...
    def summary(self) -> str: ...
    def to_json(self) -> str: ...
    def attributes(self) -> list[Attribute]: ...
    @property
    def visible(self) -> int: ...
    @property
    def kind(self) -> str: ...
    @property
    def has_recommender(self) -> bool: ...
    @property
    def has_catalogue(self) -> bool: ...
    @property
    def long_form(self) -> list[str]: ...
    def notes(self) -> list[str]: ...
    def without_catalogue(self) -> Model: ...
    def name(self, spelling: str, /) -> str: ...
    def show(self, format: str, swaps: bool, only: list[str], all: bool, /) -> str: ...
    def run_one_row(self, task: Task, cells: _Pairs, /) -> _Pairs: ...
    def stream(
        self,
        options: BatchOptions,
        source: Input,
        output: _Path,
        readers: _Readers,
        defaults: _Pairs,
        ignore: list[str],
        as_history: bool,
        verbatim: bool,
        all_or_nothing: bool,
        max_reasons: int,
        progress: _Progress,
    ) -> _Failures: ...

class Configuration:
    def __init__(self, model: Model, /) -> None: ...
    def ask(self, query: str, question: str, time_limit: float, /) -> str: ...

class FrameBatch:
    def __init__(
        self,
        model: Model,
        options: BatchOptions,
        header: list[str],
        ignore: list[str],
        rows: int,
        defaults: _Pairs,
        fills_only: bool,
        as_history: bool,
        /,
    ) -> None: ...
    notes: list[str]
    def fields(self) -> list[tuple[str, int | None, str, list[str], bool]]: ...
    def new_texts(self, field: int, /) -> list[str]: ...
    def set_input(
        self, field: int, codes: object, texts: list[str], is_typed: bool, /
    ) -> list[int]: ...
    def set_output(
        self,
        field: int,
        output: NDArray[np.signedinteger[Any]],
        by_value: Sequence[int],
        by_input_code: Sequence[int],
    ) -> None: ...
    def quote_columns(self) -> list[tuple[str, list[str], list[int]]]: ...
    def quantities(self) -> list[str]: ...
    def run(
        self, totals: NDArray[np.float64], max_reasons: int, progress: _Progress
    ) -> _Failures: ...

class Plan:
    def __init__(
        self, model: Model, choices: _Pairs, where: str, on: str, lock: list[str], /
    ) -> None: ...
    def sample(self, orders: int, seed: int, progress: _Progress) -> tuple[str, list[str], str]: ...
    def nearest(self, top: int, among: Input | None, progress: _Progress) -> str: ...
    def carry_over(
        self, orders: Input, ignore: list[str], progress: _Progress
    ) -> tuple[str, list[tuple[int, str]]]: ...
    def forecast(
        self,
        orders: int,
        seed: int,
        change: str,
        options: list[Input],
        parts: Input | None,
        threads: int,
        progress: _Progress,
    ) -> tuple[str, str]: ...

class Orders:
    def __init__(self, settings: _Settings, project: _Path | None) -> None: ...
    ignored: list[str]
    kept: tuple[list[str], list[str]]
    files: list[str]
    notes: list[str]
    def add_file(self, source: Input, /) -> None: ...
    def add_frame(self, name: str, repeats: NDArray[np.uint64], /) -> None: ...
    def add_column(
        self, name: str, texts: list[str], codes: NDArray[np.int32], kind: ColumnKind, type: str, /
    ) -> None: ...
    def prepare(self, catalogue: CatalogueFiles, progress: _Progress) -> Learning: ...

class Learning:
    notes: list[str]
    roles: list[str]
    left_out: list[str]
    unit: str
    report: tuple[str, str] | None
    def learn(self, progress: _Progress) -> Model: ...
    def backtest(
        self, last_date: str, orders: Orders, max_orders: int, progress: _Progress
    ) -> tuple[str, str, str]: ...

class CatalogueFiles:
    @property
    def is_empty(self) -> bool: ...
    def add(self, source: Input, /) -> None: ...
    def add_options(self, source: Input, /) -> None: ...
    def keep_from(self, model: Model, /) -> None: ...
    def compile(
        self, base: Model, memory_bytes: int, time_limit: float, progress: _Progress
    ) -> Catalogue: ...

class Catalogue:
    def report(self, progress: _Progress) -> tuple[str, str]: ...
    def attach_to(self, model: Model, history: Orders | None, progress: _Progress) -> Model: ...

def end_thread_pool() -> None: ...
def printable(text: str, /) -> str: ...
def quote(text: str, /) -> str: ...
def clean_name(text: str, /) -> str: ...
def readers_of(files: Sequence[_Path], /) -> _Readers: ...
def write_project(file: _Path, settings: _Settings, force: bool, /) -> _Pairs: ...
def test_archive(source: Input, threads: int, progress: _Progress) -> int: ...
def require_column(header: list[str], name: str, /) -> int: ...
def catalogue_report(
    model: Model, history: Orders | None, progress: _Progress
) -> tuple[str, str]: ...
def score(model: Model, orders: Orders, unusual: int, /) -> str: ...
def evaluate(
    model: Model,
    test: Orders,
    history: Orders | None,
    seed: int,
    max_orders: int,
    progress: _Progress,
) -> tuple[str, str, str]: ...
def report(model: Model, progress: _Progress) -> tuple[str, str]: ...
def diff(old: Model, new: Model, progress: _Progress) -> tuple[str, str]: ...
def check(model: Model, time_limit: float, progress: _Progress) -> tuple[str, str]: ...
def compare(
    model: Model, first: _Pairs, second: _Pairs, budget: int, progress: _Progress
) -> tuple[str, str]: ...
def read_query(model: Model, source: Input, /) -> tuple[_Pairs, _Pairs]: ...
def write_query(model: Model, better: _Pairs, worse: _Pairs, net_file: str, /) -> str: ...
def convert(model: Model, kind: Kind, branch_always: bool, progress: _Progress) -> Model: ...
def to_xml(model: Model, /) -> str: ...
def from_ranking(source: Input, kind: Kind, /) -> Model: ...
def rank(model: Model, alternative: _Pairs, /) -> str: ...
def alternative_at(model: Model, rank: str, /) -> _Pairs: ...
def generate_net(
    kind: Kind,
    attributes: int,
    values: int,
    min_parents: int,
    max_parents: int,
    switches: int,
    seed: int,
    /,
) -> Model: ...
def write_history(
    model: Model,
    output: _Path,
    readers: _Readers,
    orders: int,
    noise: float,
    root_noise: float | None,
    seed: int,
    progress: _Progress,
) -> None: ...
