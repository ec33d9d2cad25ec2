"""Errors, files, signals, threads, processes and notebooks."""

import io
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
import xml.etree.ElementTree as ET
from concurrent.futures import ThreadPoolExecutor

import conet
import pandas as pd
import pytest


@pytest.fixture(scope="module")
def long_history(tmp_path_factory):
    """Learning this with high effort takes many seconds, and no test lets it finish."""
    path = tmp_path_factory.mktemp("long") / "orders.csv"
    conet.generate(attributes=150, values=4).write_history(path, 20_000, noise=0.3)
    return path


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda m: m.complete({"lin": "cargo"}), conet.Error, "did you mean 'line'"),
        (lambda m: m.complete({"line": "kargo"}), ValueError, "did you mean 'cargo'"),
        (lambda m: m.complete({"line": "road", "LINE": "city"}), conet.Error, "two values"),
        (lambda m: m.complete({}, method="fast"), conet.Error, "unknown method"),
        (lambda m: m.complete("orders.csv"), TypeError, "fill_csv"),
        (lambda m: m.complete(pd.DataFrame(), threads=-1), conet.Error, "threads must be 0"),
        (lambda m: m.encode(pd.DataFrame({"line": ["road"]})), conet.Error, "no column for"),
        (lambda m: m.recommend(pd.DataFrame(), why=True), TypeError, "why= does not apply"),
        (lambda m: m.rank(m.complete()), conet.Error, "only an LP-tree"),
        (lambda m: m.catalogue_report(), conet.Error, "no catalogue"),
        (lambda m: m.save("/no/such/folder/model.json"), FileNotFoundError, "model.json"),
        (lambda _: conet.learn("absent.csv"), FileNotFoundError, "absent.csv"),
        (lambda _: conet.learn(io.StringIO("a,b\n1,2\n1,2,3\n")), conet.Error, "line 3"),
        (lambda _: conet.learn(pd.DataFrame({"a": []})), conet.Error, "no orders"),
        (lambda _: conet.learn("x.csv", effort="max"), conet.Error, "one of 'low', 'normal'"),
        (lambda _: conet.loads("{"), conet.Error, "line 1"),
        (
            lambda _: conet.decompress(conet.compress(b"a,b\n" * 99)[:-3]),
            conet.Error,
            "short|damaged",
        ),
    ],
)
def test_errors(model, call, error, message):
    with pytest.raises(error, match=message):
        call(model)


def test_errors_keep_their_details_through_pickle(model):
    with pytest.raises(conet.EmptyCatalogueError) as caught:
        model.constrain(io.StringIO("line = road\nline = city\n"))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy)) == (conet.EmptyCatalogueError, str(caught.value))
    assert len(copy.report["contradiction"]) == 2


def test_a_stuck_sweep():
    rules = '[{"when": {"%s": "1"}, "best": "1"}, {"best": "0"}]'
    net = conet.loads(
        '{"format": "conet", "version": 1, "kind": "co-net", "attributes": ['
        f'{{"name": "A", "values": ["0", "1"], "rules": {rules % "B"}}},'
        f'{{"name": "B", "values": ["0", "1"], "rules": {rules % "A"}}}]}}'
    )
    with pytest.raises(conet.StuckError) as caught:
        net.complete()
    assert caught.value.waiting == {"A": ["B"], "B": ["A"]}
    with pytest.raises(conet.RowsError) as caught:
        net.complete(pd.DataFrame({"A": ["1", None]}))
    assert caught.value.rows == [1]


def test_files_as_people_save_them():
    content = "größe;farbe\nS;grün\nS;grün\nL;weiß\n"
    expected = {"größe": ["L", "S"], "farbe": ["grün", "weiß"]}
    for source in (
        io.StringIO(content),
        io.BytesIO(content.encode("utf-16")),
        conet.Csv(io.BytesIO(content.encode("cp850")), encoding="cp850", delimiter=";"),
    ):
        assert conet.learn(source).attributes == expected


def test_nothing_is_lost(model, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("line\nroad\nrowed\n")
    source.chmod(0o600)
    output.write_text("old")
    with pytest.raises(conet.Error, match="is the input"):
        model.fill_csv(source, source)
    with pytest.raises(conet.RowsError, match="line 3"):
        model.fill_csv(source, output)
    with pytest.raises((FileExistsError, conet.Error), match="exists"):
        conet.compress_file(source, output)
    assert output.read_text() == "old"
    assert conet.compress_file(source).stat().st_mode & 0o777 == 0o600


def test_ctrl_c_stops_learning(long_history):
    stages = []

    def interrupt(stage, fraction):
        assert 0 <= fraction <= 1
        stages.append(stage)
        if len(stages) == 3:
            # From another thread, so that the signal arrives while the extension is waiting.
            threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            conet.learn(long_history, effort="high", progress=interrupt)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert all(stages)


def test_other_threads_run_meanwhile_and_progress_is_shown(long_history, capsys):
    shown = []

    def interrupt_once_shown():
        while not done.wait(0.05) and "%" not in "".join(shown):
            shown.append(capsys.readouterr().err)
        if not done.is_set():
            signal.raise_signal(signal.SIGUSR1)

    done = threading.Event()
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    threading.Thread(target=interrupt_once_shown).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            conet.learn(long_history, effort="high", progress=True)
    finally:
        done.set()
        signal.signal(signal.SIGUSR1, previous)


def test_threads_share_a_model(constrained, orders):
    queries = orders[["line", "colour"]].head(200).to_dict("records")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(constrained.complete, queries)) == list(
            map(constrained.complete, queries)
        )


def learn_and_complete(history, rows):
    return conet.learn(history).complete(rows)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_child_processes(model, orders, baskets, start):
    expected = model.complete(baskets)
    with multiprocessing.get_context(start).Pool(1) as pool:
        assert pool.apply_async(model.complete, [baskets]).get(120).equals(expected)
        if start == "fork":
            assert pool.apply_async(learn_and_complete, [orders, baskets]).get(120).equals(expected)
    assert model.complete(baskets).equals(expected)


@pytest.mark.parametrize("has_graphviz", [True, False])
def test_notebooks_draw_names_as_text(monkeypatch, has_graphviz):
    names = ['<script>"&', "plain"]
    model = conet.learn(pd.DataFrame([["a", "x"], ["b", "y"]] * 40, columns=names))
    if not has_graphviz:
        monkeypatch.setenv("PATH", "")
    picture = ET.fromstring(model._repr_svg_())
    assert sorted(text.text for text in picture.findall(".//{*}text")) == names
    assert repr(model) == "<conet.Model: co-net of 2 attributes, recommender>"


def test_importing_loads_no_frame_library():
    code = "import sys, conet; print({'pandas', 'polars', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("page", ["../README.md", "python.md", "tutorials/analysts.md"])
def test_the_code_in_the_docs_runs(run_page, page):
    assert "cargo" in run_page(page)
