"""Answers for one half-chosen product: the core's JSON, in Python's types."""

import datetime as dt
import json
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TypedDict

from conet import _core
from conet._arguments import Choices, Names, choice_texts, day_text, name_list
from conet._errors import ConflictError, StuckError, notes
from conet._values import kind_of, plain, text_of, typed


class Wishes(TypedDict, total=False):
    """What a question may say beside its choices. See Model.complete()."""

    where: str | None
    on: str | dt.date | None
    lock: Names
    time_limit: float


class Product(dict[str, Any]):
    """A value for each attribute."""

    __module__ = "conet"
    price: Decimal | None = None
    totals: dict[str, Decimal]
    """What each column of numbers in the options table adds up to."""
    currency: str | None = None
    lines: list[dict[str, Any]]
    """The parts of the price: each has an "amount", and an "attribute" and "value" or a "rule"."""
    needs: list[str]
    """The contexts that must be given before there is a price."""
    lists: dict[str, list[str]]
    """The items that it has of each multi-select."""


class Rankings(dict[str, list[dict[str, Any]]]):
    """The values of each attribute, likeliest first."""

    __module__ = "conet"
    next: str | None = None
    """The open attribute whose answer would tell most about the others."""
    currency: str | None = None
    exact: bool = True
    """Whether each probability is within 0.1 point of the model's own."""
    margin: float | None = None
    """Where the probabilities were drawn: twice the largest standard error."""


def _money(amount: float) -> Decimal:
    """Exact up to 15 digits."""
    return Decimal(repr(amount))


class Queries:
    """Safe to share between threads."""

    def __init__(self, model: _core.Model) -> None:
        self._model = model
        self._types = {
            attribute.name: attribute.type
            for attribute in model.attributes()
            if attribute.type and not attribute.list_name
        }
        # Working memory costs far more than an answer, so each is kept for the next query.
        self._idle: list[_core.Configuration] = []

    def value(self, name: str, text: str) -> Any:
        return typed(text, self._types[name]) if name in self._types else text

    def values(
        self, texts: Mapping[str, str] | Iterable[tuple[str, str]], choices: Choices | None = None
    ) -> Product:
        """A chosen value that would come back as text comes in the choice's own type."""
        values = Product(texts)
        values.totals, values.lists, values.lines, values.needs = {}, {}, [], []
        for name in self._types.keys() & values.keys():
            values[name] = self.value(name, values[name])
        for spelling, given in (choices or {}).items():
            if not isinstance(given, str) and text_of(given):
                name = self._model.name(str(spelling))
                if isinstance(values.get(name), str):
                    values[name] = typed(values[name], kind_of(plain(given)))
        return values

    def _ask(self, query: str, choices: Choices, wishes: Mapping[str, Any], **options: Any) -> Any:
        for name in wishes.keys() - Wishes.__annotations__.keys():
            raise TypeError(f"{name}= does not apply to a mapping")
        question = options | {
            "choices": choice_texts(choices),
            "where": wishes.get("where"),
            "on": day_text(wishes.get("on")),
            "lock": name_list(wishes.get("lock", ())),
        }
        try:
            configuration = self._idle.pop()
        except IndexError:
            configuration = _core.Configuration(self._model)
        time_limit = wishes.get("time_limit", _core.QUESTION_TIME_LIMIT)
        answer = json.loads(configuration.ask(query, json.dumps(question), time_limit))
        self._idle.append(configuration)
        return self.checked(answer, choices)

    def checked(self, answer: Any, choices: Choices) -> Any:
        """Gives the answer's notes, and raises its conflict."""
        notes(answer.get("notes", []))
        if "conflict" in answer:
            for repair in answer["repairs"]:
                repair |= {side: self.values(repair[side], choices) for side in ("drop", "instead")}
            raise ConflictError(
                answer["error"],
                conflict=self.values(answer["conflict"], choices),
                lowest_price=_money(answer["lowest_price"]) if "lowest_price" in answer else None,
                **{key: answer.get(key, []) for key in ("wishes", "rules", "repairs")},
            )
        if "stuck" in answer:
            raise StuckError(answer["error"], **answer["stuck"])
        return answer

    def products(
        self, choices: Choices, wishes: Wishes, **options: Any
    ) -> list[tuple[Product, float | None]]:
        answer = self._ask("complete", choices, wishes, **options)
        entries = [answer, *answer.get("runners_up", [])]
        return [(self.product(entry, choices), entry.get("probability")) for entry in entries]

    def product(self, entry: Mapping[str, Any], choices: Choices) -> Product:
        product = self.values(entry["completion"], choices)
        product.totals = {name: _money(sum_) for name, sum_ in entry.get("totals", {}).items()}
        product.price, product.lists = product.totals.get("price"), entry.get("lists", {})
        product.currency, product.needs = entry.get("currency"), entry.get("needs", [])
        product.lines = [
            line | {"amount": _money(line["amount"])} for line in entry.get("lines", [])
        ]
        return product

    def reasons(
        self, choices: Choices, wishes: Wishes, **options: Any
    ) -> dict[str, dict[str, Any]]:
        answer = self._ask("complete", choices, wishes, why=True, **options)
        product = self.values(answer["completion"], choices)
        for reason in answer["why"].values():
            if "choices" in reason:
                reason["choices"] = self.values(reason["choices"], choices)
        return {name: {"value": product[name], **why} for name, why in answer["why"].items()}

    def rankings(self, choices: Choices, wishes: Mapping[str, Any], **options: Any) -> Rankings:
        answer = self._ask("recommend", choices, wishes, **options)
        rankings = Rankings(answer["recommendations"])
        rankings.next, rankings.currency = answer.get("next"), answer.get("currency")
        rankings.exact, rankings.margin = answer.get("exact", True), answer.get("margin")
        for name, ranking in rankings.items():
            for entry in ranking:
                entry["value"] = self.value(name, entry["value"])
                entry["probability"] = float(entry["probability"])
                for key in entry.keys() & {"price", "lowest_price"}:
                    entry[key] = _money(entry[key])
                if "ruled_out_by" in entry:
                    entry["ruled_out_by"] = self.values(entry["ruled_out_by"], choices)
        return rankings
