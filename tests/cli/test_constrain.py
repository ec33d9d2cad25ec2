import csv

import pytest


@pytest.fixture
def catalogue(root):
    return root / "examples" / "bikes" / "catalogue.txt"


@pytest.fixture
def orders(root):
    return root / "examples" / "bikes" / "orders.csv"


def test_an_unrecorded_cell_does_not_rule_an_order_out(
    conet, bike_model, catalogue, orders, tmp_path
):
    header, first = orders.read_text().splitlines()[:2]
    rest = first.partition(",")[2]
    (tmp_path / "few.csv").write_text(f"{header}\n{first}\n?,{rest}\nunheard-of,{rest}\n")
    few = ("--history", tmp_path / "few.csv", "--unknown", "?")
    report = conet.json("constrain", bike_model, catalogue, *few)
    assert (report["rows"], report["buildable_rows"]) == (3, 2)


def test_reports_the_past_orders_that_break_the_catalogue(conet, bike_model, catalogue, orders):
    report = conet.json("constrain", bike_model, catalogue, "-o", "m.json", "--history", orders)
    with orders.open() as file:
        rows = list(csv.DictReader(file))
    broken = [
        row
        for row in rows
        if (row["frame"], row["size"]) == ("titanium", "XL")
        or (row["line"], row["motor"], row["brakes"]) == ("cargo", "high-torque", "hydraulic disc")
    ]
    assert 0 < report["rows"] - report["buildable_rows"] == len(broken)
    assert report["products"].isdigit()
    assert report["catalogue_only_values"] == {"colour": ["lavender"]}
    assert report["hidden_attributes"] == ["paint_shop"]


@pytest.mark.parametrize("method", ["best", "sweep"])
def test_the_solver_gives_the_diagrams_answers(conet, bike_model, catalogue, method):
    conet("constrain", bike_model, catalogue, "-o", "diagram.json")
    report = conet.json("constrain", bike_model, catalogue, "-o", "solver.json", "--memory", 0)
    assert (report["engine"], report["products"]) == ("solver", None)

    def answer(*choices, status):
        by_diagram, by_solver = (
            conet.json("complete", model, *choices, "--method", method, status=status)
            for model in ("diagram.json", "solver.json")
        )
        assert by_diagram == by_solver
        return by_diagram

    completion = answer("line=road", "colour=lavender", status=0)["completion"]
    assert completion["frame"] in ("alloy", "titanium")
    assert "paint_shop" not in completion
    conflict = answer("frame=carbon", "size=M", "colour=cream", status=1)["conflict"]
    assert conflict == {"frame": "carbon", "colour": "cream"}


def test_a_new_catalogue_replaces_the_old_one(conet, bike_model, catalogue):
    (conet.folder / "new.csv").write_text("line,frame\ncargo,carbon\ncity,*\n")
    conet("constrain", bike_model, catalogue, "-o", "m.json")
    conet("constrain", "m.json", "new.csv", "-o", "m.json")
    assert conet.json("complete", "m.json", "line=cargo")["completion"]["frame"] == "carbon"
    conet("complete", "m.json", "colour=lavender", status=2)
    conet("constrain", "m.json", "--remove", "-o", "m.json")
    assert (conet.folder / "m.json").read_text() == bike_model.read_text()


def test_an_empty_catalogue_is_explained_and_not_written(conet, bike_model):
    (conet.folder / "rules.txt").write_text("line = city\nsize != XL\nline = road\n")
    result = conet("constrain", bike_model, "rules.txt", "-o", "m.json", status=1)
    assert "rules.txt:1\n  rules.txt:3\n" in result.stdout
    assert conet.json("constrain", bike_model, "rules.txt", status=1)["products"] == "0"
    assert not (conet.folder / "m.json").exists()


def test_mistakes_lose_nothing(conet, bike_model):
    rules = conet.folder / "rules.txt"
    rules.write_text("line = city -> frame = stel\n")
    assert "'steel'" in conet("constrain", bike_model, rules, "-o", "m.json", status=2).stderr
    assert "is an input" in conet("constrain", bike_model, rules, "-o", rules, status=2).stderr
    assert "CATALOGUE" in conet("constrain", bike_model, "-o", "m.json", status=2).stderr
    assert [path.name for path in conet.folder.iterdir()] == ["rules.txt"]


def test_pipes_carry_the_catalogue_and_the_model(conet, bike_model):
    result = conet("constrain", bike_model, "-", "-o", "-", stdin="line = road\n")
    assert "Buildable products" in result.stderr
    assert conet.json("complete", "-", stdin=result.stdout)["completion"]["line"] == "road"


PRICES = """attribute,value,price
,,1000
frame,alloy,0.10
frame,carbon,900
frame,steel,120
frame,*,0
"""


def test_rules_and_options_are_each_replaced_alone(conet, bike_model):
    def constrain(*arguments):
        return conet.json("constrain", "m.json", *arguments, "-o", "m.json")

    def dead_frames(*arguments):
        return constrain(*arguments)["dead_values"].get("frame")

    (conet.folder / "m.json").write_text(bike_model.read_text())
    (conet.folder / "prices.csv").write_text(PRICES)
    (conet.folder / "dearer.csv").write_text(PRICES.replace("1000", "1050"))
    (conet.folder / "rules.txt").write_text("price <= 1150\nframe != titanium\n")
    (conet.folder / "partial.csv").write_text(PRICES.replace("frame,*,0\n", ""))
    result = conet("constrain", "m.json", "--options", "partial.csv", "-o", "m.json", status=2)
    assert "no price for frame = step-through, frame = titanium" in result.stderr
    constrain("--options", "prices.csv")
    assert dead_frames("rules.txt") == ["carbon", "titanium"]
    assert dead_frames("--options", "dearer.csv") == ["carbon", "steel", "titanium"]
    result = conet("constrain", "m.json", "--remove-options", "-o", "m.json", status=2)
    assert "rules.txt, line 1" in result.stderr
    assert dead_frames("--remove") is None
    constrain("--remove-options")
    assert (conet.folder / "m.json").read_text() == bike_model.read_text()


def test_the_encoding_applies_to_every_file(conet):
    (conet.folder / "ru.csv").write_text("цвет,size\n" + "синий,S\nбелый,M\n" * 9, "cp1251")
    (conet.folder / "ru.txt").write_text("цвет != синий\n", "cp1251")
    arguments = ("--encoding", "windows-1251", "--constraints", "ru.txt")
    conet("learn", "ru.csv", "-o", "m.json", *arguments)
    assert conet.json("complete", "m.json")["completion"]["цвет"] == "белый"


def test_a_total_row_is_no_product(conet, bike_model):
    (conet.folder / "t.csv").write_text("line,plants\ncargo,1\ncity,2\nTotal,3\n")
    report = conet.json("constrain", bike_model, "t.csv")
    assert report["catalogue_only_values"] == {}
    assert "total" in " ".join(report["notes"]).lower()
