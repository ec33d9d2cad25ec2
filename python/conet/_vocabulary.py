"""A model's attributes, with each value both as text and in its Python type."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from conet import _core
from conet._errors import Error
from conet._values import MIXED, OTHER, TEXT, common_kind, kind_of, parse, text_of

Types = dict[str, str | dict[str, str]]
"""For each attribute that is not text: its kind, or the kind of each value if they differ."""

_FILE_KEY = "python_types"


class Attribute:
    def __init__(self, name: str, texts: list[str], types: str | Mapping[str, str]) -> None:
        self.name = name
        self.texts = texts
        self.kind = types if isinstance(types, str) else TEXT
        self._types = types
        self._by_kind: dict[str, list[Any]] = {TEXT: texts}

    @cached_property
    def values(self) -> dict[str, Any]:
        """By text. A value that is not of its kind, such as "(none)", stays text."""
        types = self._types
        kinds = (types if isinstance(types, str) else types.get(text, TEXT) for text in self.texts)
        parsed = zip(self.texts, map(parse, self.texts, kinds), strict=True)
        return {text: text if value is None else value for text, value in parsed}

    def values_as(self, kind: str) -> list[Any]:
        """None for each value that a column of that kind cannot hold."""
        if kind == MIXED:
            return list(self.values.values())
        if kind not in self._by_kind:
            self._by_kind[kind] = [parse(text, kind) for text in self.texts]
        return self._by_kind[kind]


class Vocabulary:
    def __init__(self, model: _core.Model, types: Types) -> None:
        self.attributes = [
            Attribute(name, texts, types.get(name, TEXT)) for name, texts in model.attributes()
        ]
        self.by_name = {attribute.name: attribute for attribute in self.attributes}
        self.types = {name: kind for name, kind in types.items() if name in self.by_name}

    def value(self, name: str, text: str) -> Any:
        return self.by_name[name].values[text] if name in self.types else text

    def typed(self, texts: Mapping[str, str] | Iterable[tuple[str, str]]) -> dict[str, Any]:
        values: dict[str, Any] = dict(texts)
        for name in self.types.keys() & values.keys():
            values[name] = self.by_name[name].values[values[name]]
        return values


def types_of(entries: Sequence[Any]) -> str | dict[str, str]:
    """The entry in Types for a column with these distinct values."""
    values = [entry for entry in entries if text_of(entry) not in ("", _core.NONE)]
    kind = common_kind(values)
    if kind == MIXED:
        return {text_of(value): kind_of(value) for value in values if kind_of(value) != TEXT}
    return TEXT if kind is None or kind == OTHER else kind


def add_types(document: str, types: Types) -> str:
    """Leaves the rest of the model file byte for byte as the program writes it."""
    # A loaded model writes its file's other keys back by itself.
    if not types or read_types(document):
        return document
    members = document.rstrip().removesuffix("}").rstrip()
    return f'{members},\n  "{_FILE_KEY}": {json.dumps(types)}\n}}\n'


def read_types(document: str) -> Types:
    """`document` is one that the core has accepted."""
    if f'"{_FILE_KEY}"' not in document or document.lstrip().startswith("<"):
        return {}
    types = json.loads(document).get(_FILE_KEY, {})

    def is_entry(entry: Any) -> bool:
        kinds = entry.values() if isinstance(entry, dict) else [entry]
        return all(isinstance(kind, str) for kind in kinds)

    if not isinstance(types, dict) or not all(map(is_entry, types.values())):
        raise Error(f'"{_FILE_KEY}" must map names of attributes to names of types')
    return types
