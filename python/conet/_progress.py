"""One line of progress on a terminal or in a notebook."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Listener = Callable[[str, float], object]
Progress = bool | Listener | None
"""A function of the stage and its fraction, or whether to show a line. None decides by itself."""

_PATIENCE_SECONDS = 0.5


class _Line:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._shown = ""

    def update(self, stage: str, fraction: float) -> None:
        if time.monotonic() - self._start >= _PATIENCE_SECONDS:
            self.show(f"{stage} {fraction:.0%}" if fraction > 0 else stage)

    def show(self, text: str) -> None:
        if text != self._shown:
            print(f"\r{text:{len(self._shown)}}", end="\r", file=sys.stderr, flush=True)
            self._shown = text


def _has_audience() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def listening(progress: Progress) -> Iterator[Listener | None]:
    if callable(progress):
        yield progress
    elif _has_audience() if progress is None else progress:
        line = _Line()
        try:
            yield line.update
        finally:
            line.show("")
    else:
        yield None
