import json

import pytest

NET = {
    "format": "conet",
    "version": 1,
    "kind": "co-net",
    "attributes": [
        {"name": "A", "values": ["a", "na"], "rules": [{"best": "a"}]},
        {
            "name": "B",
            "values": ["b", "nb\x1b[31m"],
            "rules": [{"when": {"A": "a"}, "best": "b"}, {"best": "nb\x1b[31m"}],
        },
    ],
}


@pytest.fixture
def net(tmp_path):
    (tmp_path / "net.json").write_text(json.dumps(NET))
    return "net.json"


def test_gives_both_equations(conet, net):
    found = conet.json("score", net, "-", "--count", "n", stdin="B,A,n\nb,a,3\nb,na,1\n")
    assert found["rows"] == 4
    assert found["model_bits"] == pytest.approx(3.7680 + 1.5186 + 1 + 2.5186 + 2, abs=1e-3)
    assert found["data_bits"] == pytest.approx(3 * 1.5186 + 3.7680, abs=1e-3)
    assert found["bytes"] == 3
    assert found["mean_code_length"] == 0.5


def test_reports_unknown_values_and_goes_on(conet, net):
    result = conet("score", net, "-", "--json", stdin="A,B\na,b\nnew,b\n")
    found = json.loads(result.stdout)
    assert (found["rows"], found["skipped_rows"]) == (1, 1)
    assert "1 order " in result.stderr


def test_lists_unusual_orders_safely(conet, net):
    orders = "A,B\na,b\nna,b\nna,b\n"
    [row] = conet.json("score", net, "-", "--unusual", 5, stdin=orders)["unusual"]
    assert (row["line"], row["orders"], row["code"]) == (3, 2, {"A": "na", "B": "b"})
    text = conet("score", net, "-", "--unusual", 5, stdin=orders).stdout
    assert "A = na, not a" in text
    assert "\x1b" not in text


def test_names_a_missing_column(conet, net):
    assert "'B'" in conet("score", net, "-", stdin="A\na\n", status=2).stderr


def test_never_writes_over_its_input(conet, net, tmp_path):
    (tmp_path / "orders.csv").write_text("A,B\na,b\n")
    conet("score", net, "orders.csv", "-o", "orders.csv", status=2)
    assert (tmp_path / "orders.csv").read_text() == "A,B\na,b\n"


def test_scores_a_published_net(conet, data):
    renault = data / "renault"
    found = conet.json("score", renault / "medium.published.json", renault / "medium.csv")
    assert (found["rows"], found["bytes"]) == (14_786, 40_408)


def test_scores_a_net_whose_best_value_does_not_exist(conet, tmp_path):
    attribute = {"name": "A", "values": ["0", "-1", "1"], "rules": [{"best": "-"}]}
    (tmp_path / "net.json").write_text(json.dumps({**NET, "attributes": [attribute]}))
    result = conet("score", "net.json", "-", "--json", stdin="A\n-1\n")
    assert "predicts nothing" in result.stderr
    assert json.loads(result.stdout)["data_bits"] == pytest.approx(2.5186 + 1, abs=1e-3)
