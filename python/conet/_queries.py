"""Answers for one half-chosen product, in Python's types."""

import json
from collections.abc import Callable
from typing import Any

from conet import _core
from conet._arguments import Choices, Names, choice_texts, name_list
from conet._errors import ConflictError, StuckError
from conet._values import TEXT, kind_of, parse, plain, text_of
from conet._vocabulary import Vocabulary


class Queries:
    """Safe to share between threads."""

    def __init__(self, model: _core.Model, vocabulary: Vocabulary) -> None:
        self._model = model
        self._vocabulary = vocabulary
        # Working memory costs far more than an answer, so each is kept for the next query.
        self._idle: list[_core.Asker] = []

    def _ask(self, question: Callable[[_core.Asker], str], choices: Choices) -> dict[str, Any]:
        try:
            asker = self._idle.pop()
        except IndexError:
            asker = _core.Asker(self._model)
        answer: dict[str, Any] = json.loads(question(asker))
        self._idle.append(asker)
        if "conflict" in answer:
            repairs = [
                {side: self._typed(texts, choices) for side, texts in repair.items()}
                for repair in answer["repairs"]
            ]
            conflict = self._typed(answer["conflict"], choices)
            raise ConflictError(answer["error"], conflict=conflict, repairs=repairs)
        if "stuck" in answer:
            raise StuckError(answer["error"], **answer["stuck"])
        return answer

    def _typed(self, texts: dict[str, str], choices: Choices) -> dict[str, Any]:
        """A model that was learnt from text answers for a chosen attribute in the choice's type."""
        values = self._vocabulary.typed(texts)
        for given_name, given in choices.items():
            if isinstance(given, str) or not text_of(given):
                continue
            name = self._model.name(str(given_name))
            if name in texts and self._vocabulary.by_name[name].kind == TEXT:
                value = parse(texts[name], kind_of(plain(given)))
                values[name] = values[name] if value is None else value
        return values

    def products(
        self, choices: Choices, method: str, count: int, hidden: bool
    ) -> list[tuple[dict[str, Any], float | None]]:
        texts = choice_texts(choices)
        answer = self._ask(
            lambda asker: asker.complete(texts, method, count, False, hidden), choices
        )
        return [
            (self._typed(product["completion"], choices), product.get("probability"))
            for product in [answer, *answer.get("runners_up", [])]
        ]

    def reasons(self, choices: Choices, method: str, hidden: bool) -> dict[str, dict[str, Any]]:
        texts = choice_texts(choices)
        answer = self._ask(lambda asker: asker.complete(texts, method, 1, True, hidden), choices)
        product = self._typed(answer["completion"], choices)
        for reason in answer["why"].values():
            if "choices" in reason:
                reason["choices"] = self._typed(reason["choices"], choices)
        return {name: {"value": product[name], **why} for name, why in answer["why"].items()}

    def rankings(
        self, choices: Choices, only: Names, chosen: bool, why: bool, hidden: bool
    ) -> dict[str, list[dict[str, Any]]]:
        texts, names = choice_texts(choices), name_list(only)
        answer = self._ask(
            lambda asker: asker.recommend(texts, names, chosen, why, hidden), choices
        )
        rankings: dict[str, list[dict[str, Any]]] = answer["recommendations"]
        for name, ranking in rankings.items():
            for entry in ranking:
                entry["value"] = self._vocabulary.value(name, entry["value"])
                entry["probability"] = float(entry["probability"])
                if "ruled_out_by" in entry:
                    entry["ruled_out_by"] = self._typed(entry["ruled_out_by"], choices)
        return rankings
