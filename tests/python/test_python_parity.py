"""Python and the program give the same model and the same answers."""

import datetime as dt
import html
import io
import json
import re

import conet
import pandas as pd
import polars as pl
import pyarrow.csv
import pytest


def as_words(choices):
    return [f"{name}={value}" for name, value in choices.items()]


def read_text_cells(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False, na_values=[""])


@pytest.fixture
def saved(constrained, tmp_path):
    constrained.save(tmp_path / "model.json")
    return "model.json"


def test_version(program, root):
    assert conet.__version__ in program("--version").stdout
    assert f'version = "{conet.__version__}"' in (root / "pyproject.toml").read_text()


def test_a_file_and_its_frames_give_the_programs_model(model, bike_model, bikes, orders, tmp_path):
    path = bikes / "orders.csv"
    orders.to_parquet(tmp_path / "orders.parquet")
    assert model.to_json() == bike_model.read_text()
    for history in (orders, pl.read_csv(path), tmp_path / "orders.parquet"):
        assert conet.learn(history).to_json() == model.to_json()


def test_numbers_and_gaps_give_the_programs_model(program, tmp_path):
    rows = [
        f"{i},{i % 3},{['', '1.5', '2'][i % 3]},{['', ' Red', 'red'][i % 5 % 3]}" for i in range(90)
    ]
    path = tmp_path / "orders.csv"
    path.write_text("\n".join(["id,doors,litres,colour", *rows]))
    program("learn", path, "-o", "model.json")
    for read in (pd.read_csv, pl.read_csv, pyarrow.csv.read_csv):
        with pytest.warns(conet.Note) as notes:
            document = json.loads(conet.learn(read(path)).to_json())
        assert "left out column 'id'" in str(notes[0].message)
        assert "keep=" in str(notes[0].message)
        assert notes[0].filename == __file__
        types = [attribute.pop("type", None) for attribute in document["attributes"]]
        assert types == ["int", "float", None]
        assert document == json.loads((tmp_path / "model.json").read_text())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"separable": True, "recommender": False}, "--separable --no-recommender"),
        ({"tables": "full", "effort": "low", "seed": 3}, "--tables full --effort low --seed 3"),
        ({"order": ["size", "frame"], "acyclic": True}, "--order size,frame --acyclic"),
        ({"tables": "rules", "min_orders": 20}, "--tables rules --min-orders 20"),
        ({"kind": "cp-net"}, "--kind cp-net"),
        ({"kind": "lp-tree"}, "--kind lp-tree"),
        ({"count": "n", "ignore": "rack"}, "--count n --ignore rack"),
    ],
)
def test_learning_options(program, orders, tmp_path, options, words):
    history = orders.head(400).assign(n=["1", "3"] * 200)
    history.to_csv(tmp_path / "orders.csv", index=False)
    expected = program("learn", "orders.csv", "-o", "-", *words.split()).stdout
    assert conet.learn(history, **options).to_json() == expected


def test_catalogues(program, model, constrained, bike_model, bikes, orders, tmp_path):
    catalogue, history = bikes / "catalogue.txt", bikes / "orders.csv"
    report = program.json("constrain", bike_model, catalogue, "-o", "m.json", "--history", history)
    assert constrained.catalogue_report(orders) == report
    assert model.constrain(catalogue, history=orders).to_json() == (tmp_path / "m.json").read_text()
    assert constrained.to_json() == program("constrain", bike_model, catalogue, "-o", "-").stdout
    learnt = program("learn", history, "--constraints", catalogue, "-o", "-").stdout
    assert conet.learn(orders, constraints=catalogue).to_json() == learnt
    assert constrained.without_catalogue().to_json() == bike_model.read_text()


@pytest.mark.parametrize("choices", [{}, {"line": "cargo"}, {"Frame": "Carbon", "size": "XL"}])
def test_one_product(program, constrained, saved, choices):
    words = as_words(choices)
    for method in ("best", "sweep"):
        answer = program.json("complete", saved, *words, "--method", method, "--why", "--hidden")
        assert constrained.complete(choices, method=method, hidden=True) == answer["completion"]
        assert constrained.explain(choices, method=method, hidden=True) == {
            name: {"value": answer["completion"][name], **why}
            for name, why in answer["why"].items()
        }
    answer = program.json("complete", saved, *words, "--top", 3)
    assert constrained.top(choices, 3) == [
        (product["completion"], product["probability"])
        for product in [answer, *answer["runners_up"]]
    ]
    answer = program.json("recommend", saved, *words, "--why", "--chosen")
    assert constrained.recommend(choices, why=True, chosen=True) == answer["recommendations"]


def test_conflict(program, constrained, saved):
    choices = {"size": "M", "line": "road", "child_seat": "yes"}
    answer = program.json("complete", saved, *as_words(choices), status=1)
    with pytest.raises(conet.ConflictError, match=re.escape(answer["error"])) as caught:
        constrained.complete(choices)
    assert caught.value.conflict == answer["conflict"] == {"line": "road", "child_seat": "yes"}
    assert caught.value.repairs == answer["repairs"]


@pytest.mark.parametrize("task", ["complete", "recommend"])
def test_rows_under_a_catalogue(program, constrained, saved, baskets, tmp_path, task):
    rows = baskets.drop(columns="motor").assign(paint_shop=[None, None, None, "wet"] * 175)
    rows.to_csv(tmp_path / "in.csv", index=False)
    result = program(task, saved, "size=L", "--input", "in.csv", status=1)
    options = {"defaults": {"size": "L"}, "errors": "ignore"}
    filled = getattr(constrained, task)(rows, **options)
    pd.testing.assert_frame_equal(filled, read_text_cells(result.stdout), check_dtype=False)
    constrained.fill_csv(tmp_path / "in.csv", tmp_path / "out.csv", task, **options)
    assert (tmp_path / "out.csv").read_text() == result.stdout


def test_codes(program, model, bike_model, bikes, orders):
    codes = model.encode(orders)
    expected = read_text_cells(program("encode", bike_model, bikes / "orders.csv").stdout)
    pd.testing.assert_frame_equal(codes, expected, check_dtype=False)
    pd.testing.assert_frame_equal(model.decode(codes), orders)
    product = orders.iloc[5].to_dict()
    assert model.encode(product) == codes.iloc[5].dropna().to_dict()
    assert model.decode(model.encode(product)) == product


def test_score_and_evaluate(program, model, bike_model, orders, tmp_path):
    test = orders.tail(300).replace({"colour": {"cream": "mauve"}})
    test.to_csv(tmp_path / "test.csv", index=False)
    scores = program.json("score", bike_model, "test.csv")
    assert scores["skipped_rows"] > 0
    assert model.score(test) == scores
    assert len(model.score(test, unusual=4)["unusual"]) == 4
    evaluation = model.evaluate(test)
    assert evaluation == program.json("evaluate", bike_model, "test.csv")
    assert str(evaluation) in program("evaluate", bike_model, "test.csv").stdout
    assert "<svg" in evaluation.svg


@pytest.mark.parametrize("name", ["figure1a.cp-net", "figure1c.lp-tree", "figure1e.co-net"])
def test_reasoning(program, root, tmp_path, name):
    path = root / "examples" / "paper" / f"{name}.json"
    net = conet.load(path)
    assert net.check() == program.json("check", path)
    assert net.show() == program("show", path).stdout
    assert net.show("dot", swaps=True) == program("show", path, "--swaps", "--format", "dot").stdout
    assert net.summary() == program.json("show", path)
    for kind in ("co-net", "cp-net", "lp-tree"):
        assert net.convert(kind).to_json() == program("convert", path, "--to", kind).stdout
    assert net.to_xml() == program("convert", path, "--to", "xml").stdout
    assert conet.loads(net.to_xml()).attributes == net.attributes

    pair = {"A": "a", "B": "b", "C": "c"}, {"A": "na", "B": "nb", "C": "c"}
    (tmp_path / "query.xml").write_text(net.query_xml(*pair, "net.xml"))
    assert net.read_query(tmp_path / "query.xml") == pair
    assert net.compare(*pair) == program.json("compare", path, "--query", "query.xml")


def test_report_and_diff(program, model, bike_model, orders, tmp_path):
    report = model.report()
    assert report["orders"] == len(orders)
    assert (
        report.html == model.show("html") == program("show", bike_model, "--format", "html").stdout
    )
    assert html.unescape(re.search(r'srcdoc="([^"<]*)"', report._repr_html_())[1]) == report.html
    changed = conet.learn(orders.replace({"colour": {"cream": "mauve"}}))
    changed.save(tmp_path / "new.json")
    changes = conet.diff(bike_model, changed)
    assert changes == program.json("diff", bike_model, "new.json")
    assert "mauve" in str(changes)
    assert conet.diff(model, model)["changes"] == []


def test_backtest(program, export, tmp_path):
    history = export.drop(columns=["buyer", "extras"])
    history.to_csv(tmp_path / "orders.csv", index=False)
    expected = program.json("evaluate", "orders.csv", "--context", "market", "--backtest", "2024")
    for until in (2024, "2024-12", dt.date(2024, 12, 31)):
        assert conet.backtest(history, until, context="market") == expected


def test_rankings_and_ranks(program, root):
    paper = root / "examples" / "paper"
    ranking = paper / "example4.ranking.csv"
    for kind in ("co-net", "cp-net"):
        expected = program("convert", ranking, "--to", kind).stdout
        assert conet.from_ranking(ranking, kind).to_json() == expected
    tree = conet.load(paper / "figure1c.lp-tree.json")
    for entry in program.json("rank", paper / "figure1c.lp-tree.json")["ranked"]:
        assert tree.rank(entry["alternative"]) == int(entry["rank"])
        assert tree.alternative_at(int(entry["rank"])) == entry["alternative"]


def test_generating(program, tmp_path):
    net = conet.generate("cp-net", attributes=12, values=3, switches=1, seed=7)
    shape = ["--attributes", 12, "--values", 3, "--switches", 1, "--seed", 7]
    program("generate", "cp-net", *shape, "-o", "net.json")
    assert net.to_json() == (tmp_path / "net.json").read_text()
    net.write_history(tmp_path / "orders.csv", 50, noise=0.2)
    expected = program("generate", "history", "--from", "net.json", "--orders", 50, "--noise", 0.2)
    assert (tmp_path / "orders.csv").read_text() == expected.stdout


def test_archives(program, bikes, tmp_path):
    original = (bikes / "orders.csv").read_bytes()
    program("compress", bikes / "orders.csv", "-o", "orders.csv.cnz")
    archive = tmp_path / "orders.csv.cnz"
    assert conet.compress(original) == archive.read_bytes()
    assert conet.decompress(archive.read_bytes()) == original
    assert conet.verify_archive(archive) == len(original)
    assert conet.decompress_file(archive).read_bytes() == original
