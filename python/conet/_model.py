"""The model that users hold."""

from collections.abc import Iterable, Mapping
from typing import Any, Self, Unpack, overload

from conet import _core
from conet._arguments import Choices, Names, name_list, whole
from conet._batch import fill_frame
from conet._catalogue import MEMORY_MIB, compile_files, read_files
from conet._errors import Error, notes
from conet._inputs import Csv, File, FilePath, Table, Tables, as_input, output_path
from conet._job import MAX_REASONS, ForRows, Job, Method, Task, report_failures
from conet._net import FrameT
from conet._orders import Reading, as_orders
from conet._planning import Planning
from conet._privacy import readers_of
from conet._progress import Progress, listening
from conet._queries import Product, Rankings, Wishes
from conet._report import Report


class Model(Planning):
    """A net, and perhaps a recommender and a catalogue. Immutable, so threads can share it.

    learn(), load() and generate() make one.
    """

    __module__ = "conet"

    def __reduce__(self) -> tuple[Any, ...]:
        return loads, (self.to_json(),), {"_readers": self._readers}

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
        self,
        choices: Choices = ...,
        /,
        *,
        method: Method = None,
        cheapest: bool = False,
        hidden: bool = False,
        **wishes: Unpack[Wishes],
    ) -> Product: ...

    @overload
    def complete(
        self,
        frame: FrameT,
        /,
        *,
        method: Method = None,
        cheapest: bool = False,
        **options: Unpack[ForRows],
    ) -> FrameT: ...

    def complete(
        self, given: Any = None, /, *, method: Method = None, cheapest: bool = False, **options: Any
    ) -> Any:
        """One likely product that keeps the choices and can be built, for a mapping or each row.

        A null is an open choice. A frame comes back with its absent attributes appended.

        Args:
            method: "best", the default for a learnt model, or "sweep".
            cheapest: Gives the product with the lowest price, and the likeliest of those that tie.
            where: A rule for this question, such as "colour != black and price <= 45000".
            on: The day whose options are on sale. Today by default.
            time_limit: Seconds for one product, after which TimeoutError is raised. 0 sets none.
            lock: For a mapping: choices that no repair of a conflict gives up.
            hidden: For a mapping: also gives the attributes that only the catalogue has.
            defaults: For a frame: choices for the rows that leave them open.
            ignore: For a frame: columns that pass through, whatever they are called.
            as_history: For a frame: its rows are past orders, so a null is "(none)".
            quote: For a frame: adds a column with the "lines" of each price, as JSON.
            errors: For a frame: with "warn" or "ignore", rows that fail stay as they are.
            threads, progress: For a frame: as for learn().
        """
        if given is None or isinstance(given, Mapping):
            return self.top(given or {}, 1, method=method, cheapest=cheapest, **options)[0][0]
        return fill_frame(self._native, given, Job("complete", options, method, cheapest))

    def top(
        self,
        choices: Choices,
        count: int,
        *,
        distinct: int = 1,
        method: Method = None,
        cheapest: bool = False,
        hidden: bool = False,
        **wishes: Unpack[Wishes],
    ) -> list[tuple[Product, float | None]]:
        """Distinct products, best first. A recommender that ranks several gives their chances.

        Each differs from all earlier ones in at least `distinct` attributes.
        """
        return self._queries.products(
            choices,
            wishes,
            top=whole("count", count),
            distinct=whole("distinct", distinct),
            method=method,
            cheapest=cheapest,
            hidden=hidden,
        )

    def explain(
        self,
        choices: Choices,
        *,
        method: Method = None,
        cheapest: bool = False,
        hidden: bool = False,
        **wishes: Unpack[Wishes],
    ) -> dict[str, dict[str, Any]]:
        """For each attribute, the "value" that complete() gives, its "reason" and a "text"."""
        return self._queries.reasons(
            choices, wishes, method=method, cheapest=cheapest, hidden=hidden
        )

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
        **wishes: Unpack[Wishes],
    ) -> Rankings: ...

    @overload
    def recommend(self, frame: FrameT, /, **options: Unpack[ForRows]) -> FrameT: ...

    def recommend(self, given: Any = None, /, **options: Any) -> Any:
        """Ranks each open attribute's values, with their "probability" and whether "allowed".

        In a frame, each null gets its own likeliest value, given its row's filled cells. It takes
        the options of complete() but `method` and `cheapest`, and for a mapping these:

        Args:
            only: Ranks these attributes alone.
            chosen: Also ranks the chosen attributes, each given the other choices.
            why: Says which choices a value is "ruled_out_by", and by which "rules".
        """
        if given is not None and not isinstance(given, Mapping):
            return fill_frame(self._native, given, Job("recommend", options))
        flags = {name: options.pop(name, False) for name in ("chosen", "why", "hidden")}
        only = name_list(options.pop("only", ()))
        return self._queries.rankings(given or {}, options, only=only, **flags)

    def fill_csv(
        self,
        source: File | Csv,
        output: FilePath,
        task: Task = "complete",
        *,
        method: Method = None,
        cheapest: bool = False,
        verbatim: bool = False,
        **options: Unpack[ForRows],
    ) -> None:
        """Does a task from one CSV file to another, in bounded memory."""
        job, opened = Job(task, options, method, cheapest), as_input(source)
        with listening(job.progress) as listener:
            lines, reasons = self._native.stream(
                job.options,
                opened,
                output_path(output, opened),
                readers_of([opened.path], self._readers),
                job.defaults,
                job.ignore,
                job.as_history,
                verbatim,
                job.errors == "raise",
                MAX_REASONS,
                listener,
            )
        notes(opened.notes)
        report_failures(lines, reasons, "line", job.errors)

    def evaluate(
        self,
        test: Tables,
        *,
        history: Tables | None = None,
        max_orders: int = 0,
        seed: int = 0,
        threads: int = 0,
        progress: Progress = None,
        **reading: Unpack[Reading],
    ) -> Report:
        """How well the model predicts orders that it has not seen.

        With the `history` that it learnt from, it also counts the pairs that were never sold.
        """
        orders, _ = as_orders(test, reading, threads)
        past = None if history is None else as_orders(history, reading, threads)[0]
        options = whole("seed", seed), whole("max_orders", max_orders)
        with listening(progress) as listener:
            report = Report(*_core.evaluate(self._native, orders, past, *options, listener))
        notes(orders.notes)
        return report

    def report(self, *, progress: Progress = None) -> Report:
        """Take rates, what drives them, kinds of customer and trends. A notebook shows its page."""
        with listening(progress) as listener:
            figures, page = _core.report(self._native, listener)
        return Report(figures, self.show(), html=page)

    def constrain(
        self,
        catalogue: Table | Iterable[Table] = (),
        *,
        options: Tables | None = None,
        history: Tables | None = None,
        memory_mib: int = MEMORY_MIB,
        time_limit: float = _core.ANALYSIS_TIME_LIMIT,
        progress: Progress = None,
        **reading: Unpack[Reading],
    ) -> Self:
        """This model with new rules of what can be built, or a new table of options and prices.

        Each replaces the model's own, and the other stays. With the `history` that the model was
        learnt from, its shares are fitted to the orders that can be built.
        """
        files, paths = read_files(catalogue, options)
        if files.is_empty:
            raise Error("there is no catalogue; without_catalogue() removes one")
        files.keep_from(self._native)
        orders = None if history is None else as_orders(history, reading)[0]
        with listening(progress) as listener:
            compiled = compile_files(files, self._native, memory_mib, time_limit, listener)
            constrained = compiled.attach_to(self._native, orders, listener)
        notes([] if orders is None else orders.notes)
        notes(constrained.notes())
        return type(self)(constrained, readers_of(paths, self._readers))

    def without_catalogue(self) -> Self:
        return type(self)(self._native.without_catalogue(), self._readers)

    def catalogue_report(self, history: Tables | None = None, **reading: Unpack[Reading]) -> Report:
        """What the catalogue allows, and how many past orders can still be built."""
        orders = None if history is None else as_orders(history, reading)[0]
        report = Report(*_core.catalogue_report(self._native, orders, None))
        notes([] if orders is None else orders.notes)
        return report


def diff(old: Model | File, new: Model | File, *, progress: Progress = None) -> Report:
    """The "changes" from one model to the next, most important first, and none that is chance."""
    first, second = (model if isinstance(model, Model) else load(model) for model in (old, new))
    with listening(progress) as listener:
        return Report(*_core.diff(first._native, second._native, listener))


def load(file: File) -> Model:
    """Reads a model file, or a CP-net in XML."""
    source = as_input(file)
    return Model(_core.Model.read(source), readers_of([source.path]))


def loads(text: str) -> Model:
    """The inverse of Model.to_json() and Model.to_xml()."""
    return Model(_core.Model.read(_core.Input("text", text.encode(), "utf-8")))


# Pickles name this function, and must outlive a change to the package's private modules.
loads.__module__ = "conet"
