"""What a model can say of its net alone."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Literal, Self, TypeVar, overload

from conet import _core
from conet._arguments import Choices, choice_texts, member, thread_count, whole
from conet._batch import fill_frame
from conet._drawing import draw
from conet._errors import note
from conet._frames import DataFrame
from conet._inputs import File, FilePath, Orders, Table, as_input, as_path
from conet._job import Job, OnErrors, make_job
from conet._progress import Progress, listening
from conet._report import Report
from conet._vocabulary import Types, Vocabulary, add_types

Kind = Literal["co-net", "cp-net", "lp-tree"]
Product = dict[str, Any]
FrameT = TypeVar("FrameT", bound=DataFrame)


def whole_product(alternative: Choices) -> list[tuple[str, str]]:
    """As in a history, a null is the value "(none)"."""
    return choice_texts(alternative, null=_core.NONE)


class Net:
    """The base of Model."""

    def __init__(self, native: _core.Model, types: Types | None = None) -> None:
        self._native = native
        self._vocabulary = Vocabulary(native, types or {})

    def _like(self, native: _core.Model) -> Self:
        return type(self)(native, self._vocabulary.types)

    @property
    def kind(self) -> str:
        """One of "co-net", "cp-net" and "lp-tree"."""
        return self._native.kind

    @property
    def attributes(self) -> dict[str, list[Any]]:
        """The values of each attribute, but for those that only the catalogue has."""
        visible = self._vocabulary.attributes[: self._native.visible]
        return {attribute.name: list(attribute.values.values()) for attribute in visible}

    def to_json(self) -> str:
        """The content of the model file."""
        return add_types(self._native.to_json(), self._vocabulary.types)

    def save(self, path: FilePath) -> None:
        """Writes the model file, which appears whole or not at all."""
        _core.write_file(as_path(path), self.to_json())

    def show(self, format: Literal["text", "dot", "svg"] = "text", *, swaps: bool = False) -> str:
        """The rules in words, or the graph; with `swaps`, every swap. SVG needs Graphviz."""
        return self._native.show(format, swaps)

    def summary(self) -> dict[str, Any]:
        """Each attribute's values, parents and rules, as `conet show --json` gives them."""
        summary: dict[str, Any] = json.loads(_core.summary(self._native))
        return summary

    def _repr_svg_(self) -> str | None:
        return draw(self._native)

    def _fill(self, frame: Any, job: Job) -> Any:
        return fill_frame(self._native, self._vocabulary, frame, job)

    @overload
    def encode(self, product: Choices, /) -> Product: ...

    @overload
    def encode(self, frame: FrameT, /, *, errors: OnErrors = ..., threads: int = 0) -> FrameT: ...

    def encode(self, given: Any, /, *, errors: OnErrors = "raise", threads: int = 0) -> Any:
        """Whole products without the values that the net predicts. A null is "(none)"."""
        if isinstance(given, Mapping):
            code = self._native.run_one_row(_core.Task.encode, whole_product(given))
            return self._vocabulary.typed(code)
        return self._fill(given, make_job("encode", errors=errors, threads=threads))

    @overload
    def decode(self, code: Choices, /) -> Product: ...

    @overload
    def decode(self, frame: FrameT, /, *, errors: OnErrors = ..., threads: int = 0) -> FrameT: ...

    def decode(self, given: Any, /, *, errors: OnErrors = "raise", threads: int = 0) -> Any:
        """The inverse of encode(), so "(none)" becomes a null again."""
        if isinstance(given, Mapping):
            texts = self._native.run_one_row(_core.Task.decode, choice_texts(given))
            nulls = {name: None for name, text in texts if text == _core.NONE}
            return self._vocabulary.typed(texts) | nulls
        return self._fill(given, make_job("decode", errors=errors, threads=threads))

    def score(
        self, data: Table, *, count: str | None = None, unusual: int = 0, threads: int = 0
    ) -> dict[str, Any]:
        """The description lengths of the net and the orders, and the most `unusual` orders."""
        orders = Orders(data, count).to_test(self._native)
        scores: dict[str, Any] = json.loads(
            _core.score(self._native, orders, whole("unusual", unusual), thread_count(threads))
        )
        for row in scores.get("unusual", []):
            row["code"] = self._vocabulary.typed(row["code"])
            for name, text in row["expected"].items():
                row["expected"][name] = text and self._vocabulary.value(name, text)
        return scores

    def check(self, *, progress: Progress = None) -> Report:
        """The net's "class", and a "witness" if it is not conditionally acyclic."""
        with listening(progress) as listener:
            return Report(*_core.check(self._native, listener))

    def compare(
        self,
        first: Choices,
        second: Choices,
        *,
        budget: int = _core.COMPARE_BUDGET,
        progress: Progress = None,
    ) -> Report:
        """Which whole product dominates: the "result", with "swaps" as its proof."""
        pair = whole_product(first), whole_product(second)
        with listening(progress) as listener:
            report = Report(*_core.compare(self._native, *pair, whole("budget", budget), listener))
        for swap in report["swaps"] + report.get("reverse_swaps", []):
            for end in ("from", "to"):
                swap[end] = self._vocabulary.value(swap["attribute"], swap[end])
        return report

    def read_query(self, xml: File) -> tuple[Product, Product]:
        """The better and the worse alternative of a dominance query in XML."""
        better, worse = _core.read_query(self._native, as_input(xml))
        return self._vocabulary.typed(better), self._vocabulary.typed(worse)

    def query_xml(self, better: Choices, worse: Choices, net_file: str) -> str:
        """A dominance query in XML, about the net in `net_file`."""
        pair = whole_product(better), whole_product(worse)
        return _core.write_query(self._native, *pair, net_file)

    def convert(self, to: Kind, *, branch_always: bool = False, progress: Progress = None) -> Self:
        """The net as another kind. Values that it does not rank come as they are declared."""
        kind = member("to", to, _core.Kind)
        if self._native.has_recommender or self._native.has_catalogue:
            note("only the net is converted: the result has no recommender and no catalogue")
        with listening(progress) as listener:
            return self._like(_core.convert(self._native, kind, branch_always, listener))

    def to_xml(self) -> str:
        """The net as a CP-net, in the XML of GenCPnet and CRISNER."""
        return _core.to_xml(self._native)

    def rank(self, alternative: Choices) -> int:
        """An alternative's place in an LP-tree's order, from 1 for the best."""
        # Unlike int, Decimal has no limit on digits.
        return int(Decimal(_core.rank(self._native, whole_product(alternative))))

    def alternative_at(self, rank: int) -> Product:
        """The inverse of rank()."""
        return self._vocabulary.typed(_core.alternative_at(self._native, str(Decimal(rank))))

    def write_history(
        self,
        path: FilePath,
        orders: int = 1_000,
        *,
        noise: float = 0.1,
        root_noise: float | None = None,
        seed: int = 1,
        progress: Progress = None,
    ) -> None:
        """Writes synthetic orders as CSV. Each value misses the net's best with chance `noise`."""
        shape = whole("orders", orders), noise, root_noise, whole("seed", seed)
        with listening(progress) as listener:
            _core.write_history(self._native, as_path(path), *shape, listener)
