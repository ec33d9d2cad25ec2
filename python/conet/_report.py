import json
from typing import Any


class Report(dict[str, Any]):
    """What the command prints with --json, as a dict. str() gives it in words."""

    __module__ = "conet"

    def __init__(self, as_json: str, text: str, svg: str | None = None) -> None:
        super().__init__(json.loads(as_json))
        self._text = text
        self.svg = svg
        """A plot, for an evaluation."""

    def __str__(self) -> str:
        return self._text.rstrip("\n")

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(str(self))
