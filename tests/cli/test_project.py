"""The project file, and what a run keeps of the model that it replaces."""

import json
import tomllib

import pytest

HEADER = "order no,ordered,status,email,Approver,market,paint,width"
ROWS = [
    f"A{n:05},2024-{n % 12 + 1:02}-15,{'cancelled' if n % 10 == 0 else 'done'},c{n}@example.org,"
    f"Xa{'bcdfg'[n % 5]} Yo{'bcdfg'[n % 5]},{['NO', 'SE'][n % 2]},{['red', 'blue', 'red'][n % 3]},"
    f"{600 + n % 11 * 10}"
    for n in range(120)
]


@pytest.fixture
def export(tmp_path):
    (tmp_path / "export.csv").write_text("\n".join([HEADER, *ROWS]) + "\n")
    return tmp_path / "export.csv"


def attributes(path):
    return {each["name"]: each for each in json.loads(path.read_text())["attributes"]}


def test_init_proposes_roles_and_learn_repeats_the_run(conet, export, tmp_path):
    words = ("--context", "market", "--rows", 'status != "cancelled"', "--seed", "3")
    stop = conet("learn", "export.csv", *words, "-o", "plain.json", status=2).stderr
    assert "\nconet:     --ignore 'Approver' or --keep 'Approver'" in stop
    assert "1 doubt" in conet("init", "export.csv", *words).stderr
    text = (tmp_path / "conet.toml").read_text()
    assert tomllib.loads(text) == {
        "history": ["export.csv"],
        "output": "model.json",
        "rows": 'status != "cancelled"',
        "seed": 3,
        "date": "ordered",
        "context": ["market"],
        "numeric": ["width"],
        "ignore": ["order no", "email", "Approver"],
        "columns": ["status", "paint"],
    }
    assert '"Approver",  # DOUBT' in text
    assert "'red' and 'blue'" in text
    assert "example.org" not in text
    assert "left out 12 rows by --rows" in conet("learn").stderr
    conet("learn", "export.csv", *words, "--ignore", "Approver", "-o", "plain.json")
    assert (tmp_path / "model.json").read_text() == (tmp_path / "plain.json").read_text()
    assert "exists" in conet("init", "export.csv", status=2).stderr
    assert (tmp_path / "conet.toml").read_text() == text


def test_a_new_column_stops_the_run_and_the_command_line_wins(conet, export, tmp_path):
    conet("init", "export.csv")
    export.write_text("\n".join([f"{HEADER},roof", *(f"{row},glass" for row in ROWS)]))
    assert "'roof'" in conet("learn", status=2).stderr
    assert not (tmp_path / "model.json").exists()
    conet("learn", "--keep", "roof,Approver", "--ignore", "paint", "-o", "other.json")
    assert list(attributes(tmp_path / "other.json")) == [
        "status",
        "Approver",
        "market",
        "width",
        "roof",
    ]


def test_paths_start_from_the_file_and_may_be_patterns(conet, tmp_path):
    folder = tmp_path / "shop [1]"
    folder.mkdir()
    for month in (1, 2):
        (folder / f"m{month}.csv").write_text("paint,roof\nred,glass\nblue,steel\n")
    (folder / "rules.txt").write_text("paint = red -> roof = glass\n")
    (folder / "p.toml").write_text(
        'history = "m*.csv"\noutput = "m.json"\nconstraints = ["rules.txt"]\n'
    )
    assert conet.json("learn", "--project", "shop [1]/p.toml")["orders"] == 4
    first = (folder / "m.json").read_text()
    type(conet)(folder)("learn", "--project", "p.toml")
    assert (folder / "m.json").read_text() == first


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('contxt = "market"', "line 3: unknown option 'contxt'; did you mean 'context'?"),
        ('effort = "max"', "line 3: --effort takes one of 'low', 'normal'"),
        ("seed = -1", "line 3: --seed takes a whole number"),
        ('date = ["a", "b"]', "line 3: --date takes one value"),
        ("date = ordered", "conet.toml, line 3"),
        ("[learn]", "line 3: unknown option"),
        ('constraints = "r*.txt"', "no file matches 'r*.txt'"),
    ],
)
def test_a_mistake_in_the_file_is_named(conet, export, tmp_path, line, message):
    (tmp_path / "conet.toml").write_text(f'history = "export.csv"\noutput = "m.json"\n{line}\n')
    assert message in conet("learn", status=2).stderr


def test_learning_again_keeps_the_roles(conet, export, tmp_path):
    roles = ["--context", "market", "--customer", "email", "--ignore", "Approver,status"]
    conet(
        "learn", "export.csv", *roles, "--rows", "status = done", "--keep", "width", "-o", "m.json"
    )
    first = (tmp_path / "m.json").read_text()
    assert "--context 'market'" in conet("learn", "export.csv", "-o", "m.json").stderr
    assert (tmp_path / "m.json").read_text() == first
    conet("learn", "export.csv", "--ignore", "market", "-o", "m.json")
    assert list(attributes(tmp_path / "m.json")) == ["paint", "width"]
    conet("learn", "export.csv", "--ignore", "Approver", "--fresh", "-o", "m.json")
    assert list(attributes(tmp_path / "m.json")) == ["status", "market", "paint", "width"]


def test_learning_again_stops_at_edited_rules(conet, tmp_path):
    history = "paint\n" + "red\n" * 20 + "blue\n" * 5
    conet("learn", "-", "-o", "m.json", stdin=history)
    model = json.loads((tmp_path / "m.json").read_text())
    model["attributes"][0]["rules"] = [{"best": "blue"}]
    (tmp_path / "m.json").write_text(json.dumps(model))
    assert "edited by hand" in conet("learn", "-", "-o", "m.json", stdin=history, status=2).stderr
    assert json.loads((tmp_path / "m.json").read_text()) == model
    conet("learn", "-", "-o", "m.json", "--fresh", stdin=history)
    assert conet.json("complete", "m.json")["completion"] == {"paint": "red"}


def test_orders_mean_the_same_in_learning_and_in_the_catalogues_report(conet, tmp_path):
    (tmp_path / "h.csv").write_text("who,paint,n\n" + "a,red,1\n" * 9 + "b,blue,40\n")
    (tmp_path / "rules.txt").write_text("paint != blue\n")
    roles = ("--customer", "who", "--count", "n", "--constraints", "rules.txt")
    learnt = conet.json("learn", "h.csv", *roles, "-o", "m.json")
    tested = conet.json("constrain", "m.json", "rules.txt", "--history", "h.csv", "-o", "c.json")
    assert learnt["orders"] == 10
    for report in (learnt["catalogue"], tested):
        assert (report["rows"], report["buildable_rows"]) == (10, 9)


def test_a_failed_expectation_writes_no_model(conet, export, tmp_path):
    (tmp_path / "rules.txt").write_text(
        "market = NO -> paint = red\nexpect possible market = NO and paint = blue\n"
    )
    conet("init", "export.csv", "--constraints", "rules.txt")
    assert "rules.txt:1" in conet("learn", "--quiet", status=1).stderr
    assert not (tmp_path / "model.json").exists()
