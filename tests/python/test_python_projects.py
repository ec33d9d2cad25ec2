"""Projects, doubts and typed cells from Python."""

import conet
import pandas as pd
import pytest
from conet.sklearn import Imputer

pytestmark = pytest.mark.filterwarnings("ignore::conet.Note")


def test_a_project_gives_the_programs_model(program, bikes, tmp_path):
    (tmp_path / "rules.txt").write_text("line = cargo -> frame != carbon\n")
    conet.init(
        bikes / "export.csv",
        tmp_path / "conet.toml",
        constraints=tmp_path / "rules.txt",
        context="market",
        count="quantity",
        rows="ordered >= 2025-09",
        effort="low",
    )
    model = conet.learn(project=tmp_path / "conet.toml")
    assert not (tmp_path / "model.json").exists()
    program("learn")
    assert model.to_json() == (tmp_path / "model.json").read_text()
    assert "size" not in conet.learn(project=tmp_path / "conet.toml", ignore="size").attributes


def test_doubts_are_named_in_keywords():
    days = pd.date_range("2030-01-01", periods=40)
    frame = pd.DataFrame({"warranty": days, "service": days, "paint": "red"})
    with pytest.raises(conet.Error, match=r'(?s)date="warranty".*ignore=\["warranty", "service"\]'):
        conet.learn(frame)


def test_an_item_may_hold_a_semicolon():
    lists = [["rack; large", "bell"]] * 9 + [["bell"], []]
    model = conet.learn(pd.DataFrame({"line": "city", "extras": lists}))
    assert model.complete({"extras": ["rack; large"]}).lists == {"extras": ["rack; large"]}
    filled = model.complete(pd.DataFrame({"extras": [["rack; large"], None]}))
    assert list(filled["extras"]) == [["rack; large"], ["bell", "rack; large"]]


def test_the_numbers_of_an_options_frame_stay_numbers():
    options = pd.DataFrame({"attribute": "line", "value": ["a", "b"], "price": [1.125, 1 / 3]})
    model = conet.learn(pd.DataFrame({"line": ["a", "b"]}), options=options)
    assert [str(model.complete({"line": line}).price) for line in "ab"] == ["1.125", "0.333333"]


def test_past_orders_keep_their_nulls_on_request():
    orders = pd.DataFrame({"line": "city", "hook": ["yes"] * 9 + [None]})
    assert conet.learn(orders).complete(orders, as_history=True)["hook"].iloc[-1] == conet.NONE


@pytest.mark.parametrize("values", [["red", "blue"], [1, 2], [True, False], [0.5, 1.5]])
def test_the_imputer_fills_categories(values):
    cells = [values[0]] * 12 + [values[1]] * 3 + [None]
    frame = pd.DataFrame({"a": cells, "b": ["x"] * 15 + ["y"]}).astype("category")
    filled = Imputer().fit_transform(frame)
    assert list(filled["a"]) == [*cells[:-1], values[0]]
    assert filled.dtypes.equals(frame.dtypes)
