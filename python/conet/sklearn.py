"""A scikit-learn imputer for tables of choices. It needs the extra "sklearn"."""

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from conet import _core
from conet._arguments import one_of
from conet._batch import fill_frame
from conet._errors import Error
from conet._job import Job
from conet._learn import learn
from conet._model import Model

__all__ = ["Imputer"]


def _measurements(frame: pd.DataFrame) -> list[str]:
    """The columns of many different fractions, which learn() would ask about."""
    return [
        str(name)
        for name, cells in frame.items()
        if cells.dtype.kind == "f" and cells.nunique() >= 8 and (cells % 1 > 0).any()
    ]


class Imputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fills nulls with the values that a conet model finds likely, and changes no other cell.

    Here a null is a cell that was not recorded, in fit() too, and not the value "(none)". The nulls
    of a column that the model leaves out, such as one of names, stay.

    Args:
        strategy: "complete" fills a row with one coherent product, and "recommend" gives each cell
            its own likeliest value.
        rounds: The first round learns from the recorded cells. Each later one learns again, with
            the gaps as the model before it fills them.
        effort, seed, threads: As for conet.learn().
        roles: More of its keywords, such as {"numeric": ["width"], "keep": ["code"]}.

    Attributes:
        model_: The fitted conet.Model.
    """

    model_: Model

    def __init__(
        self,
        strategy: Literal["complete", "recommend"] = "complete",
        *,
        rounds: int = 1,
        effort: Literal["low", "normal", "high"] = "normal",
        seed: int = 0,
        threads: int = 0,
        roles: dict[str, Any] | None = None,
    ) -> None:
        self.strategy = strategy
        self.rounds = rounds
        self.effort = effort
        self.seed = seed
        self.threads = threads
        self.roles = roles

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: object = None) -> Self:
        one_of("strategy", self.strategy, ("complete", "recommend"))
        if self.rounds < 1:
            raise Error(f"rounds must be 1 or more, not {self.rounds}")
        frame = self._as_pandas(X, reset=True)
        options: Any = {
            "effort": self.effort,
            "seed": self.seed,
            "threads": self.threads,
            "unknown": "",
            "blank_rows": "skip",
            "numeric": [] if self.roles else _measurements(frame),
        }
        for number in range(self.rounds):
            history = self._fill(frame) if number > 0 else frame
            self.model_ = learn(history, **(options | (self.roles or {})))
        return self

    def transform(self, X: Any) -> Any:
        """Gives a pandas frame for a pandas frame, and otherwise an array."""
        check_is_fitted(self)
        filled = self._fill(self._as_pandas(X, reset=False))
        return (
            filled.set_axis(X.columns, axis=1) if isinstance(X, pd.DataFrame) else filled.to_numpy()
        )

    def _as_pandas(self, X: Any, reset: bool) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            # NumPy would turn a list's NaN into text where it stands beside text.
            is_list = isinstance(X, list)
            cells = np.array(X, dtype=object) if is_list else X
            cells = validate_data(self, cells, reset=reset, dtype=None, ensure_all_finite=False)
            X = pd.DataFrame(cells).infer_objects() if is_list else pd.DataFrame(cells)
        frame: pd.DataFrame = X.set_axis(self.get_feature_names_out(), axis=1)
        return frame

    def _fill(self, frame: pd.DataFrame) -> pd.DataFrame:
        learnt = {item.list_name or item.name for item in self.model_._native.attributes()}
        others = [name for name in frame.columns if _core.clean_name(name) not in learnt]
        job = Job(self.strategy, {"threads": self.threads, "ignore": others})
        job.fills_only = True
        filled: pd.DataFrame = fill_frame(self.model_._native, frame, job)
        for name, cells in frame.items():
            if not cells.hasnans:
                filled[name] = cells
            elif cells.dtype == object:
                # A column's codes do not tell apart objects that are equal, such as 1 and True.
                filled[name] = cells.mask(cells.isna(), filled[name].to_numpy(object))
        return filled

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")
