"""The report and diff, on synthetic orders whose truth is known."""

import csv
import json
import random
from html.parser import HTMLParser

import pytest

HOSTILE = '<img src=x onerror="alert(1)">&amp;'


def van(rng, awning_for_campers=0.7, colours=(5, 3, 2)):
    line = rng.choices(["cargo", "camper", "taxi"], [5, 3, 2])[0]
    camper = line == "camper"
    return {
        "line": line,
        "awning": "yes" if rng.random() < (awning_for_campers if camper else 0.02) else "no",
        "roof": "high" if rng.random() < (0.9 if camper else 0.2) else "low",
        "seats": rng.choices(["2", "7"], [1, 19] if line == "taxi" else [19, 1])[0],
        "colour": rng.choices(["white", "silver", "black"], colours)[0],
    }


def vans(seed, orders=3000, **shares):
    rng = random.Random(seed)
    return [van(rng, **shares) for _ in range(orders)]


@pytest.fixture
def learn(conet, tmp_path):
    def learn_model(name, rows, *options):
        with (tmp_path / "orders.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        conet("learn", "orders.csv", "-o", name, *options)
        return name

    return learn_model


def figures_of(conet, model):
    return conet.json("show", model, "--format", "html")["figures"]


def changes(conet, old, new):
    return conet.json("diff", old, new)["changes"]


def test_the_report_finds_what_was_planted(conet, learn, tmp_path):
    rows = vans(1)
    for row in rows[:6]:
        row["colour"] = "pink"
    (tmp_path / "rules.txt").write_text("colour: white, silver, pink, gold\n")
    figures = figures_of(conet, learn("model.json", rows, "--constraints", "rules.txt"))
    attributes = {attribute["name"]: attribute for attribute in figures["attributes"]}

    assert figures["orders"] == 3000
    assert figures["attributes"][0]["name"] == "line"
    assert attributes["line"]["values"][0] == {
        "value": "cargo",
        "share": pytest.approx(0.5, abs=0.03),
        "orders": sum(row["line"] == "cargo" for row in rows),
        "forecast": pytest.approx(0.5, abs=0.03),
    }
    assert attributes["awning"]["driver"]["attribute"] == "line"
    assert attributes["colour"]["driver"] is None
    rule = attributes["awning"]["rules"][0]
    campers = [row for row in rows if row["line"] == "camper"]
    assert (rule["when"], rule["value"], rule["orders"]) == (
        {"line": "camper"},
        "yes",
        len(campers),
    )
    assert rule["share"] == pytest.approx(sum(r["awning"] == "yes" for r in campers) / len(campers))

    kinds = [kind["choices"][0]["value"] for kind in figures["customers"]]
    assert set(kinds) == {"cargo", "camper", "taxi"}
    pairs = [{pair["first"]["value"], pair["second"]["value"]} for pair in figures["together"]]
    assert {"taxi", "7"} in pairs
    assert not any(pair & {"white", "silver"} for pair in pairs)
    [weak] = figures["weak_options"]
    lists = [[option["value"] for option in weak[key]] for key in list(weak)[1:]]
    assert lists == [["black"], ["gold"], ["pink"]]


def test_independent_columns_give_no_findings(conet, learn):
    rng = random.Random(1)
    rows = [{name: rng.choice("xyz") for name in "abcde"} for _ in range(2000)]
    figures = figures_of(conet, learn("model.json", rows))
    assert [figures[key] for key in ("findings", "customers", "together")] == [[], [], []]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_keeps_text_as_text(conet, learn, tmp_path):
    rows = [{HOSTILE + name: HOSTILE + cell for name, cell in row.items()} for row in vans(1, 600)]
    conet("show", learn("model.json", rows), "-o", "report.html")
    page = Page((tmp_path / "report.html").read_text())
    assert "svg" in page.tags
    assert not page.tags & {"img", "script", "link", "iframe"}
    assert all(name not in ("src", "onerror") for name, _ in page.attributes)
    assert all(value.startswith("#") for name, value in page.attributes if name == "href")
    assert f"{HOSTILE}line = {HOSTILE}camper" in page.text


@pytest.mark.parametrize("name", ["figure1a.cp-net", "figure1c.lp-tree", "example3.cp-net"])
def test_a_net_without_counts_gets_its_rules_and_no_shares(conet, root, name):
    net = root / "examples" / "paper" / f"{name}.json"
    text = Page(conet("show", net, "--format", "html").stdout).text
    assert "no counts of orders" in text
    assert "a > na" in text
    assert changes(conet, net, net) == []


def test_two_samples_of_one_population_do_not_differ(conet, learn):
    rows = vans(1)
    rows[0]["colour"] = "pink"
    old = learn("old.json", rows)
    for seed, orders in [(2, 3000), (3, 400), (4, 12000)]:
        found = conet.json("diff", old, learn("new.json", vans(seed, orders)))
        assert (found["changes"], found["rare_values"]) == ([], 1)
    assert "No changes" in conet("diff", old, "new.json").stdout


def test_a_planted_shift_comes_first(conet, learn):
    old = learn("old.json", vans(1))
    found = changes(conet, old, learn("new.json", vans(2, colours=(3, 3, 4))))
    assert [(change["kind"], change["attribute"]) for change in found] == [
        ("take_rates", "colour"),
        ("suggestion", "colour"),
    ]
    assert {move["value"] for move in found[0]["values"]} == {"white", "black"}
    assert (found[1]["old"], found[1]["new"]) == ("white", "black")


def test_finds_a_suggestion_that_changed_for_one_line(conet, learn):
    old = learn("old.json", vans(1))
    found = changes(conet, old, learn("new.json", vans(2, awning_for_campers=0.3)))
    assert {change["attribute"] for change in found[:2]} == {"awning"}
    assert any(change.get("given") == {"line": "camper"} for change in found)


def test_finds_two_changes_that_cancel_in_the_take_rates(conet, learn):
    def shirts(seed, red_for):
        rng = random.Random(seed)
        sizes = [rng.choice("SL") for _ in range(2000)]
        return [
            {"size": size, "colour": "red" if (size == red_for) == (rng.random() < 0.8) else "blue"}
            for size in sizes
        ]

    found = changes(conet, learn("old.json", shirts(1, "S")), learn("new.json", shirts(2, "L")))
    assert {change["kind"] for change in found} == {"suggestion"}


def test_lists_new_and_retired_options(conet, learn):
    rows = [{**row, "colour": row["colour"].replace("black", "\x1b[1mred")} for row in vans(2)]
    old, new = learn("old.json", vans(1)), learn("new.json", rows)
    found = {
        change["kind"]: change["values"][0]["value"] for change in changes(conet, old, new)[:2]
    }
    assert found == {"retired_options": "black", "new_options": "\x1b[1mred"}
    assert "\x1b" not in conet("diff", old, new).stdout


def test_lists_what_changed_in_the_catalogue(conet, learn, tmp_path):
    plain = learn("plain.json", vans(1))
    for name, rule, price in [
        ("old", "taxi -> roof = low", 900),
        ("new", "cargo -> seats = 2", 950),
    ]:
        (tmp_path / "rules.txt").write_text(f"line = {rule}\n")
        (tmp_path / "options.csv").write_text(f"attribute,value,price\nawning,yes,{price}\n")
        conet("constrain", plain, "rules.txt", "--options", "options.csv", "-o", name)
    found = {change["kind"]: change for change in changes(conet, "old", "new")}
    assert "line = cargo with seats = 7" in found["forbidden_pairs"]["text"]
    assert "line = taxi with roof = high" in found["allowed_pairs"]["text"]
    assert found["catalogue_rules"]["added"] == ["line = cargo -> seats = 2"]
    assert found["options_table"]["entries"] == ["price of awning = yes 900 -> 950"]
    assert changes(conet, "old", plain)[0]["kind"] == "catalogue_removed"
    assert changes(conet, "old", "old") == []


def test_lists_a_rule_that_was_added_by_hand(conet, learn, tmp_path):
    model = json.loads((tmp_path / learn("old.json", vans(1))).read_text())
    colour = next(entry for entry in model["attributes"] if entry["name"] == "colour")
    colour["rules"].insert(0, {"when": {"line": "taxi", "roof": "high"}, "best": "black"})
    (tmp_path / "new.json").write_text(json.dumps(model))
    found = {change["kind"]: change for change in changes(conet, "old.json", "new.json")}
    assert found["rules"]["added"] == ["when line = taxi and roof = high: colour = black"]


def test_the_report_shows_a_trend_and_no_other(conet, learn):
    rows = [
        {**row, "year": 2019 + age}
        for age in range(6)
        for row in vans(age, 500, colours=(6 - age, 3, 1 + age))
    ]
    figures = figures_of(conet, learn("model.json", rows, "--date", "year"))
    [trend] = figures["trends"]
    assert trend["attribute"] == "colour"
    assert abs(trend["new_share"] - trend["old_share"]) == pytest.approx(0.4, abs=0.07)
    assert len(trend["shares"]) == len(figures["periods"])
    assert sum(period["orders"] for period in figures["periods"]) == 3000


def test_compares_measurements_by_a_threshold(conet, learn):
    def desks(seed, mean):
        rng = random.Random(seed)
        return [
            {"width": round(rng.gauss(mean, 100)), "top": rng.choice("ab")} for _ in range(2000)
        ]

    old = learn("old.json", desks(1, 900), "--numeric", "width")
    assert changes(conet, old, learn("new.json", desks(2, 900), "--numeric", "width")) == []
    found = changes(conet, old, learn("new.json", desks(3, 960), "--numeric", "width"))
    [move] = found[0]["values"]
    assert move["value"].startswith("at least ")
    assert move["new_share"] - move["old_share"] == pytest.approx(0.24, abs=0.08)


def test_past_orders_and_forecasts_are_told_apart(conet, learn, tmp_path):
    rng = random.Random(1)
    rows = [
        {**row, "year": 2019 + age, "height": rng.randrange(600, 900)}
        for age in range(6)
        for row in vans(age, 400, colours=(5, 3, 4 if age < 3 else 0))
    ]
    for row in rows:
        row["size"] = "SML"[(row["height"] - 600) // 100]
        row["seats"] = "7" if row["line"] == "taxi" else "2"
    rules = "height: 600..900\ncolour: white, silver, gold\nline = taxi <-> seats = 7\n"
    (tmp_path / "rules.txt").write_text(rules)
    (tmp_path / "options.csv").write_text("attribute,value,like\ncolour,gold,white\n")
    options = [
        "--date=year",
        "--numeric=height",
        "--constraints=rules.txt",
        "--options=options.csv",
    ]
    figures = figures_of(conet, learn("model.json", rows, *options))
    attributes = {attribute["name"]: attribute for attribute in figures["attributes"]}

    black = sum(row["colour"] == "black" for row in rows)
    colours = {each["value"]: each for each in attributes["colour"]["values"]}
    assert (colours["black"]["orders"], colours["black"]["forecast"]) == (black, 0)
    assert colours["gold"]["share"] == 0 < colours["gold"]["forecast"]
    weak = {each["attribute"]: each for each in figures["weak_options"]}
    assert weak["colour"]["dead"] == [{"value": "black", "orders": black}]

    driver = attributes["size"]["driver"]
    assert (driver["attribute"], driver["values"][0]["value"][:7]) == ("height", "600 to ")
    conditions = [rule["condition"] for each in attributes.values() for rule in each["rules"]]
    assert not any("height in" in condition for condition in conditions)
    # The catalogue decides the seats, so they are no finding.
    assert attributes["seats"]["rules"] == []
    assert all(pair["second"]["attribute"] != "seats" for pair in figures["together"])
    assert "awning" in {finding["attribute"] for finding in figures["findings"]}


def test_every_take_rate_is_on_the_page(conet, learn):
    rows = [{**row, "make": f"make {place % 30}."} for place, row in enumerate(vans(1, 900))]
    text = Page(conet("show", learn("model.json", rows), "--format", "html").stdout).text
    assert all(f"make {number}." in text.split("The rules")[0] for number in range(30))


def test_diff_leads_with_lost_sales_and_then_with_prices(conet, learn, tmp_path):
    rows = [{**row, "market": "NO" if place % 4 else "DE"} for place, row in enumerate(vans(1))]
    plain = learn("plain.json", rows, "--context=market")
    common = (
        "market = NO -> roof = high\nline != taxi <-> seats = 2\nline = cargo -> colour = white\n"
    )
    versions = {
        "old": ("price -650 when awning = yes\nprice -5% when line = taxi\n", "900,2998-12-31"),
        "new": ("price -6500 when awning = yes\nroof = high -> seats = 7\n", "990,2998-06-30"),
    }
    for name, (rules, awning) in versions.items():
        (tmp_path / "rules.txt").write_text(common + rules)
        table = f"attribute,value,price,until\n,,30000,\nawning,yes,{awning}\n"
        (tmp_path / "options.csv").write_text(table)
        conet("constrain", plain, "rules.txt", "--options", "options.csv", "-o", name)
    found = [change for change in changes(conet, "old", "new") if change["importance"] == 1]
    lost = found[0]
    assert (lost["given"], lost["attribute"]) == ({"market": "NO"}, "line")
    assert sorted(lost["values"]) == ["camper", "cargo"]
    # The seats go with the lines, and are not named again.
    assert sum(change.get("given") == {"market": "NO"} for change in found) == 1
    assert [change["text"] for change in found if change["kind"] != "lost_options"] == [
        "Discount changed: price -6500 when awning = yes, which was price -650",
        "Discount dropped: price -5% when line = taxi",
        "The last day of awning = yes was 2998-12-31, and is now 2998-06-30",
        "The price of awning = yes rises from 900 to 990 (+10.0%)",
    ]


def test_diff_names_the_market_and_the_families_of_the_caravans(conet, data, tmp_path):
    header, *orders = (data / "caravans" / "export.csv").read_text().splitlines()
    first, last = (header.split(";").index(name) for name in ("market", "socket"))
    kept = [",".join(row.split(";")[first : last + 1]) + "\n" for row in [header, *orders[::8]]]
    (tmp_path / "orders.csv").write_text("".join(kept))
    (tmp_path / "more.txt").write_text("pack_winter = yes -> water_l = 45\n")
    rules = data / "caravans" / "rules.txt"
    conet("learn", "orders.csv", "--context=market", "--constraints", rules, "-o", "old.json")
    conet("constrain", "old.json", rules, "more.txt", "-o", "new.json")
    opening = conet("diff", "old.json", "new.json").stdout.splitlines()[3]
    assert "market = NO, customers can no longer buy family = campervan or motorhome" in opening


def test_a_feature_model_is_printed_as_its_tree(conet, tmp_path):
    (tmp_path / "tree.uvl").write_text(
        "features\n\tPC\n\t\tmandatory\n\t\t\tCPU\n\t\t\t\talternative\n"
        "\t\t\t\t\tFast\n\t\t\t\t\t\talternative\n\t\t\t\t\t\t\tF1\n\t\t\t\t\t\t\tF2\n"
        "\t\t\t\t\tSlow\n\t\toptional\n\t\t\tFan\n"
    )
    conet("learn", "--constraints", "tree.uvl", "-o", "pc.json")
    product = conet("complete", "pc.json", "F2=yes", "Fan=no").stdout
    assert product == "PC\n  CPU\n    Fast\n      F2\n"
    assert "F1" not in conet("recommend", "pc.json").stdout
    groups = conet("recommend", "pc.json", "Fast=yes").stdout
    assert "  CPU\n    1 of: Fast (chosen)\n    Fast\n      1 of: F" in groups


def test_why_names_only_the_conditions_that_decide(conet, learn):
    rows = [
        {"make": f"m{place % 12}", "size": "L" if place % 12 < 5 else "S"} for place in range(1200)
    ]
    reason = conet.json("complete", learn("model.json", rows), "make=m3", "--why")["why"]["size"]
    assert "m3" in reason["text"]
    assert not any(f"m{other}" in reason["text"] for other in (0, 1, 2, 4, 5))
