"""A scikit-learn imputer for categorical columns. It needs the extra "sklearn"."""

from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from conet import _core
from conet._arguments import one_of
from conet._errors import Error
from conet._job import make_job
from conet._learn import learn
from conet._model import Model

__all__ = ["Imputer"]


class Imputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fills nulls with the values that a conet model finds likely.

    Here a null is a value that is missing, in fit() too, and not the value "(none)". Values that
    fit() never saw are kept, and so are the nulls of a column that is nearly all distinct or empty.

    Args:
        strategy: "complete" fills a row with one coherent product, and "recommend" gives each cell
            its own likeliest value.
        rounds: How often to learn from data with gaps. The first round draws the missing cells at
            random from their columns, and each later one takes them from the model before it.
        effort, seed, threads: As for conet.learn().

    Attributes:
        model_: The fitted conet.Model.
    """

    model_: Model

    def __init__(
        self,
        strategy: Literal["complete", "recommend"] = "complete",
        *,
        rounds: int = 2,
        effort: Literal["low", "normal", "high"] = "normal",
        seed: int = 0,
        threads: int = 0,
    ) -> None:
        self.strategy = strategy
        self.rounds = rounds
        self.effort = effort
        self.seed = seed
        self.threads = threads

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: object = None) -> Self:
        one_of("strategy", self.strategy, ("complete", "recommend"))
        if self.rounds < 1:
            raise Error(f"rounds must be 1 or more, not {self.rounds}")
        frame = self._as_pandas(X, reset=True).dropna(axis="columns", how="all")
        filled = _draw_missing_cells(frame, np.random.default_rng(self.seed))
        # Drawn cells repeat others, which would pass a column of measurements off as categories.
        ignored = [name for name, cells in frame.items() if _is_nearly_distinct(cells)]
        for remaining in reversed(range(self.rounds if frame.isna().any(axis=None) else 1)):
            self.model_ = learn(
                filled,
                ignore=list(map(str, ignored)),
                effort=self.effort,
                seed=self.seed,
                threads=self.threads,
            )
            if remaining > 0:
                filled = self._fill(frame)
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
            cells = np.array(X, dtype=object) if isinstance(X, list) else X
            X = pd.DataFrame(
                validate_data(self, cells, reset=reset, dtype=None, ensure_all_finite=False)
            )
        frame: pd.DataFrame = X.set_axis(self.get_feature_names_out(), axis=1)
        return frame

    def _fill(self, frame: pd.DataFrame) -> pd.DataFrame:
        job = make_job(self.strategy, threads=self.threads)
        filled: pd.DataFrame = self.model_._fill(frame, replace(job, skips_unknown=True))
        return filled

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")


def _is_nearly_distinct(cells: "pd.Series[Any]") -> bool:
    return _core.is_identifier(cells.nunique(), int(cells.count()))


def _draw_missing_cells(frame: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    columns = {}
    for name, cells in frame.items():
        is_missing, rows = cells.isna().to_numpy(), np.arange(len(cells))
        rows[is_missing] = random.choice(rows[~is_missing], is_missing.sum())
        columns[name] = cells.take(rows).reset_index(drop=True)
    return pd.DataFrame(columns)
