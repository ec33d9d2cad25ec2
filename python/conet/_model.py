"""The model that users hold."""

from collections.abc import Iterable, Mapping
from typing import Any, Self, overload

from conet import _core
from conet._arguments import (
    Choices,
    Names,
    thread_count,
    whole,
)
from conet._catalogue import vet
from conet._errors import Error
from conet._inputs import Csv, File, FilePath, Orders, Table, as_input, as_inputs, output_path
from conet._job import MAX_REASONS, Method, OnErrors, Task, make_job, report_failures
from conet._net import FrameT, Net, Product
from conet._progress import Progress, listening
from conet._queries import Queries
from conet._report import Report
from conet._vocabulary import Types, read_types


def _refuse(given: str, **options: object) -> None:
    if names := [name for name, value in options.items() if value]:
        raise TypeError(f"{names[0]}= does not apply to {given}")


class Model(Net):
    """A net, and perhaps a recommender and a catalogue. Immutable, so threads can share it.

    learn(), load() and generate() make one.
    """

    __module__ = "conet"

    def __init__(self, native: _core.Model, types: Types | None = None) -> None:
        super().__init__(native, types)
        self._queries = Queries(native, self._vocabulary)

    def __reduce__(self) -> tuple[Any, ...]:
        return loads, (self.to_json(),)

    def __repr__(self) -> str:
        parts = [f"{self.kind} of {self._native.visible} attributes"]
        parts += ["recommender"] * self.has_recommender + ["catalogue"] * self.has_catalogue
        return f"<conet.Model: {', '.join(parts)}>"

    @property
    def has_recommender(self) -> bool:
        return self._native.has_recommender

    @property
    def has_catalogue(self) -> bool:
        return self._native.has_catalogue

    @overload
    def complete(
        self, choices: Choices = ..., /, *, method: Method = None, hidden: bool = False
    ) -> Product: ...

    @overload
    def complete(
        self,
        frame: FrameT,
        /,
        *,
        method: Method = None,
        defaults: Choices | None = None,
        errors: OnErrors = "raise",
        threads: int = 0,
        progress: Progress = None,
    ) -> FrameT: ...

    def complete(
        self,
        given: Any = None,
        /,
        *,
        method: Method = None,
        hidden: bool = False,
        defaults: Choices | None = None,
        errors: OnErrors = "raise",
        threads: int = 0,
        progress: Progress = None,
    ) -> Any:
        """One likely product that keeps the choices and can be built, for a mapping or each row.

        A null is an open choice. A frame comes back with its absent attributes appended.

        Args:
            method: "best", the default for a learnt model, or "sweep".
            hidden: For a mapping: also gives the attributes that only the catalogue has.
            defaults: For a frame: choices for the rows that leave them open.
            errors: For a frame: with "warn" or "ignore", rows that fail stay as they are.
        """
        if given is None or isinstance(given, Mapping):
            _refuse("a mapping", defaults=defaults)
            return self.top(given or {}, 1, method=method, hidden=hidden)[0][0]
        _refuse("a frame", hidden=hidden)
        return self._fill(given, make_job("complete", method, defaults, errors, threads, progress))

    def top(
        self, choices: Choices, count: int, *, method: Method = None, hidden: bool = False
    ) -> list[tuple[Product, float | None]]:
        """Distinct products, best first. A recommender that ranks several gives their chances."""
        return self._queries.products(choices, method or "", whole("count", count), hidden)

    def explain(
        self, choices: Choices, *, method: Method = None, hidden: bool = False
    ) -> dict[str, dict[str, Any]]:
        """For each attribute, the "value" that complete() gives, its "reason" and a "text"."""
        return self._queries.reasons(choices, method or "", hidden)

    @overload
    def recommend(
        self,
        choices: Choices = ...,
        /,
        *,
        only: Names = (),
        chosen: bool = False,
        why: bool = False,
        hidden: bool = False,
    ) -> dict[str, list[dict[str, Any]]]: ...

    @overload
    def recommend(
        self,
        frame: FrameT,
        /,
        *,
        defaults: Choices | None = None,
        errors: OnErrors = "raise",
        threads: int = 0,
        progress: Progress = None,
    ) -> FrameT: ...

    def recommend(
        self,
        given: Any = None,
        /,
        *,
        only: Names = (),
        chosen: bool = False,
        why: bool = False,
        hidden: bool = False,
        defaults: Choices | None = None,
        errors: OnErrors = "raise",
        threads: int = 0,
        progress: Progress = None,
    ) -> Any:
        """Ranks each open attribute's values, with their "probability" and whether "allowed".

        In a frame, each null gets its own likeliest value, given its row's filled cells.

        Args:
            only: For a mapping: ranks these attributes alone.
            chosen: For a mapping: also ranks the chosen attributes, each given the other choices.
            why: For a mapping: says which choices a value is "ruled_out_by".
            hidden, defaults, errors: As for complete().
        """
        if given is None or isinstance(given, Mapping):
            _refuse("a mapping", defaults=defaults)
            return self._queries.rankings(given or {}, only, chosen, why, hidden)
        _refuse("a frame", only=only, chosen=chosen, why=why, hidden=hidden)
        return self._fill(given, make_job("recommend", None, defaults, errors, threads, progress))

    def fill_csv(
        self,
        source: File | Csv,
        output: FilePath,
        task: Task = "complete",
        *,
        method: Method = None,
        defaults: Choices | None = None,
        errors: OnErrors = "raise",
        verbatim: bool = False,
        threads: int = 0,
        progress: Progress = None,
    ) -> None:
        """Does a task from one CSV file to another, in bounded memory."""
        job = make_job(task, method, defaults, errors, threads)
        opened = as_input(source)
        files = opened, output_path(output, opened)
        with listening(progress) as listener:
            lines, reasons = self._native.stream(
                job.options,
                *files,
                job.defaults,
                verbatim,
                errors == "raise",
                MAX_REASONS,
                listener,
            )
        report_failures(lines, reasons, "line", errors)

    def evaluate(
        self,
        test: Table,
        *,
        count: str | None = None,
        max_orders: int = 0,
        seed: int = 0,
        threads: int = 0,
        progress: Progress = None,
    ) -> Report:
        """How well the model predicts orders that it has not seen."""
        orders = Orders(test, count).to_test(self._native)
        options = whole("seed", seed), thread_count(threads), whole("max_orders", max_orders)
        with listening(progress) as listener:
            return Report(*_core.evaluate(self._native, orders, *options, listener))

    def constrain(
        self, catalogue: File | Iterable[File], *, memory_mib: int = 512, progress: Progress = None
    ) -> Self:
        """This model under a catalogue of what can be built, in place of any that it has."""
        sources = as_inputs(catalogue)
        if not sources:
            raise Error("there is no catalogue; without_catalogue() removes one")
        memory = whole("memory_mib", memory_mib, bits=32) << 20
        with listening(progress) as listener:
            compiled = _core.Catalogue.for_model(self._native, sources, memory, listener)
            vet(compiled, listener)
        return self._like(compiled.attach_to(self._native))

    def without_catalogue(self) -> Self:
        return self._like(self._native.without_catalogue())

    def catalogue_report(self, history: Table | None = None, *, count: str | None = None) -> Report:
        """What the catalogue allows, and how many past orders can still be built."""
        orders = None if history is None else Orders(history, count).to_test(self._native)
        return Report(*_core.Catalogue.of(self._native).report(orders, None))


def _parse(text: str, name: FilePath) -> Model:
    return Model(_core.Model.parse(text, name), read_types(text))


def load(file: File) -> Model:
    """Reads a model file, or a CP-net in XML."""
    source = as_input(file)
    return _parse(source.text(), source.path)


def loads(text: str) -> Model:
    """The inverse of Model.to_json() and Model.to_xml()."""
    return _parse(text.removeprefix("\ufeff"), "text")


# Pickles name this function, and must outlive a change to the package's private modules.
loads.__module__ = "conet"
