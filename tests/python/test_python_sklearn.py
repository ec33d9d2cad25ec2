import pickle

import conet
import numpy as np
import pandas as pd
import pytest
from conet.sklearn import Imputer
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder


def test_it_learns_from_gaps_and_beats_the_commonest_value(orders, baskets):
    filled = Imputer("recommend").fit_transform(baskets)
    commonest = SimpleImputer(strategy="most_frequent").fit_transform(baskets.astype(object))
    truth, gaps = orders.head(len(baskets)).to_numpy(), baskets.isna().to_numpy()
    assert filled.where(~gaps).equals(baskets)
    assert not filled.isin([conet.NONE]).any(axis=None)
    assert (filled.to_numpy() == truth)[gaps].mean() > (commonest == truth)[gaps].mean() + 0.1


def test_in_a_pipeline(orders, baskets):
    pipeline = make_pipeline(
        Imputer(rounds=1, effort="low"),
        OneHotEncoder(handle_unknown="ignore"),
        LogisticRegression(),
    )
    features, lines = baskets.drop(columns="line"), orders["line"].head(len(baskets))
    assert cross_val_score(pipeline, features, lines, cv=2, error_score="raise").min() > 0.7
    restored = pickle.loads(pickle.dumps(pipeline.fit(features, lines)))
    assert (restored.predict(features) == pipeline.predict(features)).all()
    assert clone(pipeline[0]).get_params()["effort"] == "low"


def test_arrays_and_unseen_values():
    imputer = Imputer().fit(np.array([[1, 10], [2, 20], [2, 20], [np.nan, 10]] * 20))
    rows = np.array([[1, np.nan], [np.nan, 20], [7, np.nan]])
    filled = imputer.transform(rows)
    assert filled[:2].tolist() == [[1, 10], [2, 20]]
    assert filled[2, 0] == 7
    assert filled[2, 1] in (10, 20)
    assert list(imputer.set_output(transform="pandas").transform(rows).columns) == ["x0", "x1"]
    with pytest.raises(ValueError, match="expecting 2 features"):
        imputer.transform(rows[:, :1])
    with pytest.raises(NotFittedError):
        Imputer().transform(rows)


def test_measurements_and_empty_columns_pass_through():
    weights = np.where(np.arange(80) % 2, np.linspace(0, 1, 80), np.nan)
    rows = pd.DataFrame(
        {"colour": ["red", "red", "red", None] * 20, "weight": weights, "empty": None}
    )
    pd.testing.assert_frame_equal(Imputer().fit_transform(rows), rows.assign(colour="red"))
