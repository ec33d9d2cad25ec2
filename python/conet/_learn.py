"""Ways to make a model."""

import datetime as dt
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Unpack

from conet import _core
from conet._arguments import Names, day_text, member, whole
from conet._catalogue import check_report, read_files
from conet._errors import Error, notes
from conet._inputs import Csv, File, FilePath, Table, Tables, as_input, as_path, listed
from conet._model import Model
from conet._net import Kind
from conet._orders import Repeated, Roles, add_tables, as_settings
from conet._privacy import readers_of
from conet._progress import Listener, Progress, listening
from conet._report import Report


class Learning(Roles, total=False):
    """The options that learn() and backtest() share."""

    kind: Kind
    tables: Literal["shares", "rules", "full"]
    min_orders: int
    separable: bool
    acyclic: bool
    order: Names
    effort: Literal["low", "normal", "high"]
    recommender: bool
    seed: int
    threads: int


def _paths(files: Any) -> list[str]:
    return [os.fspath(as_path(file)) for file in listed(files)]


def _settings(options: Mapping[str, Any], /, **of_the_run: Any) -> dict[str, list[str]]:
    return as_settings(options, Learning.__annotations__) | as_settings(of_the_run, of_the_run)


def open_orders(
    history: Tables | Repeated | None,
    options: Mapping[str, Any],
    project: FilePath | None = None,
    /,
    **of_the_run: Any,
) -> tuple[_core.Orders, list[Path]]:
    """Also gives the files that the orders and the project are in."""
    orders = _core.Orders(_settings(options, **of_the_run), project and as_path(project))
    paths = [] if history is None else add_tables(orders, history, is_test=False)
    return orders, [*paths, *map(Path, orders.files)]


def _prepare(
    orders: _core.Orders, catalogue: _core.CatalogueFiles, listener: Listener | None
) -> _core.Learning:
    learning = orders.prepare(catalogue, listener)
    # A role that was found comes with the options that overrule it. The others are no news.
    notes([*learning.notes, *(line for line in learning.roles if "--" in line)])
    if learning.report is not None:
        check_report(Report(*learning.report))
    return learning


def init(
    history: FilePath | Iterable[FilePath],
    project: FilePath = "conet.toml",
    *,
    constraints: FilePath | Iterable[FilePath] = (),
    options: FilePath | Iterable[FilePath] = (),
    output: FilePath | None = None,
    force: bool = False,
    **learning: Unpack[Learning],
) -> None:
    """Writes a project file with a role for each column. It takes the options of learn().

    A column in doubt is left out, marked in the file, and named in a Note.
    """
    files = {"history": history, "constraints": constraints, "options": options, "output": output}
    settings = _settings(learning) | {key: _paths(each) for key, each in files.items() if each}
    doubts = _core.write_project(as_path(project), settings, force)
    notes(f"{_core.quote(name)} is in doubt: {why}" for name, why in doubts)


def learn(
    history: Tables | None = None,
    *,
    project: FilePath | None = None,
    constraints: Table | Iterable[Table] = (),
    options: Tables | None = None,
    memory_mib: int | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
    **learning: Unpack[Learning],
) -> Model:
    """Learns a model from past orders: a frame or a file, or several, matched by column name.

    A null is the value "(none)". A column whose role is certain gets it, and one that names people
    or orders is left out, each with a Note. One Error lists the columns that are in doubt. Without
    a history, the model is that of the catalogue, or else that of conet.toml.

    Args:
        project: A project file. Other arguments win over it, and its output is not written.
        rows: Only the rows that meet this rule, such as "status != cancelled".
        columns: The columns without a role. Any further one is then an Error.
        count: The column of quantities.
        count_as: Whether a quantity counts separate "orders", or the "units" of one.
        ignore: Columns to leave out.
        keep: Columns to learn as plain categories, whatever they look like.
        date: The column that says when an order was placed. Recent orders count more.
        date_order: "dmy", "mdy" or "ymd", for text such as 01/02/2024.
        decimal: "point" or "comma", for text such as 1.200.
        blank_rows: Whether rows without a filled cell are "orders", or to "skip".
        context: Columns that are known and not chosen, as a market is.
        customer: The column that says who ordered. None of it is stored.
        numeric: Measurements.
        multi: Columns of lists.
        unknown: The value, or values, of cells that were not recorded. "" stands for nulls.
        long: The columns ORDER, NAME and VALUE of a table with a row for each order and attribute.
        constraints: The files of a catalogue.
        options: The table of labels, prices and sale dates, or several.
        kind: "co-net", the default, "cp-net" or "lp-tree".
        tables: "shares", the default, or the paper's code lengths with "rules" or "full" tables.
        min_orders: No rule or stored product rests on fewer orders. 5 by default.
        separable: Allows no dependencies.
        acyclic: Allows no cycles among them.
        order: These attributes come first, and depend only on earlier ones.
        effort: How long to search.
        recommender: Without it, the model is the net alone.
        memory_mib, time_limit: For compiling the catalogue.
        threads: 0 uses every core. The model does not depend on it.
        progress: A function of the stage and its fraction, or whether to show a line.
    """
    run: dict[str, Any] = {"memory": memory_mib, "time_limit": time_limit}
    if project is None:
        files, catalogue_paths = read_files(constraints, options, learning)
        if history is None and files.is_empty:
            if not Path("conet.toml").exists():
                raise Error("give a history, a catalogue as constraints=, or a project=")
            project = "conet.toml"
    else:
        files, catalogue_paths = _core.CatalogueFiles(), []
        run["constraints"] = _paths(constraints) or None
        run["options"] = None if options is None else _paths(options)
    if history is not None:
        run["history"] = []
    orders, paths = open_orders(history, learning, project, **run)
    with listening(progress) as listener:
        model = _prepare(orders, files, listener).learn(listener)
    notes(model.notes())
    return Model(model, readers_of(paths + catalogue_paths))


def backtest(
    history: Tables,
    until: str | int | dt.date,
    *,
    max_orders: int = 0,
    progress: Progress = None,
    **learning: Unpack[Learning],
) -> Report:
    """Learns from the orders up to a year, a month or a day, and evaluates on those that follow."""
    orders, _ = open_orders(history, learning)
    with listening(progress) as listener:
        table = _prepare(orders, _core.CatalogueFiles(), listener)
        limit = whole("max_orders", max_orders)
        return Report(*table.backtest(day_text(until), orders, limit, listener))


def from_ranking(file: File | Csv, kind: Kind = "cp-net") -> Model:
    """The net or tree of a CSV file that lists every alternative, best first."""
    source = as_input(file)
    net = _core.from_ranking(source, member("kind", kind, _core.Kind))
    notes(source.notes)
    return Model(net, readers_of([source.path]))


def generate(
    kind: Kind = "co-net",
    *,
    attributes: int = 10,
    values: int = 2,
    min_parents: int = 0,
    max_parents: int = 3,
    switches: int = 0,
    seed: int = 1,
) -> Model:
    """A random net. With `switches`, it is cyclic and conditionally acyclic."""
    shape = (
        whole("attributes", attributes),
        whole("values", values),
        whole("min_parents", min_parents),
        whole("max_parents", max_parents),
        whole("switches", switches),
        whole("seed", seed),
    )
    return Model(_core.generate_net(member("kind", kind, _core.Kind), *shape))
