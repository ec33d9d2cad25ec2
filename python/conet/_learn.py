"""Ways to make a model."""

from collections.abc import Iterable
from typing import Literal

from conet import _core
from conet._arguments import Names, member, name_list, thread_count, whole
from conet._catalogue import vet
from conet._errors import note
from conet._inputs import Csv, File, Orders, Table, as_input, as_inputs
from conet._model import Model
from conet._net import Kind
from conet._progress import Progress, listening


def learn(
    history: Table,
    *,
    count: str | None = None,
    ignore: Names = (),
    keep: Names = (),
    constraints: File | Iterable[File] = (),
    tables: Literal["rules", "full"] = "rules",
    separable: bool = False,
    acyclic: bool = False,
    order: Names = (),
    effort: Literal["low", "normal", "high"] = "normal",
    recommender: bool = True,
    seed: int = 0,
    threads: int = 0,
    progress: Progress = None,
) -> Model:
    """Learns a model from past orders: a frame, or a CSV or Parquet file.

    Every cell is a category, and a null is the value "(none)". A column that is nearly all distinct
    is left out with a Note.

    Args:
        count: The column of quantities.
        ignore: Columns to leave out.
        keep: Columns to use although they are nearly all distinct.
        constraints: The files of a catalogue.
        tables: Whether the net pays only for the contexts that matter, or for full tables.
        separable: Allows no dependencies.
        acyclic: Allows no cycles among them.
        order: These attributes come first, and depend only on earlier ones.
        effort: How long to search.
        recommender: Without it, the model is the net alone and holds no past product.
        threads: 0 uses every core. The model does not depend on it.
        progress: A function of the stage and its fraction, or whether to show a line.
    """
    search = (
        member("tables", tables, _core.Tables),
        separable,
        acyclic,
        name_list(order),
        member("effort", effort, _core.Effort),
        recommender,
        whole("seed", seed),
        thread_count(threads),
    )
    orders, catalogue = Orders(history, count), None
    with listening(progress) as listener:
        table = orders.to_learn_from(name_list(ignore), name_list(keep)).read(threads, listener)
        for message in table.notes():
            note(message)
        # Whatever can fail does so before the long search.
        if sources := as_inputs(constraints):
            catalogue = _core.Catalogue.for_history(table, sources, listener)
            vet(catalogue, listener)
        learnt = table.learn(*search, listener)
    return Model(learnt if catalogue is None else catalogue.attach_to(learnt), orders.types)


def from_ranking(file: File | Csv, kind: Kind = "cp-net") -> Model:
    """The net or tree of a CSV file that lists every alternative, best first."""
    return Model(_core.from_ranking(as_input(file), member("kind", kind, _core.Kind)))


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
