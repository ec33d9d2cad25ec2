"""Wishes, prices, locks, numbers, lists and contexts on the command line."""

import csv
import gzip
import io
import json

import pytest

NET = {
    "format": "conet",
    "version": 2,
    "kind": "co-net",
    "attributes": [
        {"name": "market", "role": "context", "values": ["DE", "NO"], "rules": [{"best": "DE"}]},
        {"name": "width", "kind": "number", "values": [400, 800], "rules": [{"best": 400}]},
        {"name": "seats", "values": ["cloth", "leather"], "rules": [{"best": "cloth"}]},
        {"name": "drive", "values": ["front", "all"], "rules": [{"best": "all"}]},
        {
            "name": "extras/tow bar",
            "kind": "item",
            "list": "extras",
            "values": ["no", "yes"],
            "rules": [{"best": "no"}],
        },
    ],
}
OPTIONS = """attribute,value,price,until
,,43000,
seats,cloth,0,2030-12-31
seats,leather,3350,
drive,front,0,
drive,all,1500.50,
"""


@pytest.fixture
def van(conet, tmp_path):
    (tmp_path / "net.json").write_text(json.dumps(NET))
    (tmp_path / "rules.txt").write_text("# Norway\nmarket = NO -> drive = all\n")
    (tmp_path / "options.csv").write_text(OPTIONS)
    conet("constrain", "net.json", "rules.txt", "--options", "options.csv", "-o", "van.json")
    return ["van.json", "--on", "2030-01-01"]


def test_a_product_has_its_price_and_what_was_given(conet, van):
    result = conet("complete", *van, "width=641", "extras=Tow Bar")
    assert result.stdout == (
        "width = 641\nseats = cloth\ndrive = all\nextras/tow bar = yes\n\nprice 44,500.50\n"
    )
    assert "'NO'" in conet("complete", *van, "market=N0", status=2).stderr
    assert conet.json("complete", *van, "--cheapest")["price"] == 43000
    assert conet.json("complete", *van, "market=NO", "--cheapest")["price"] == 44500.5


def test_a_quote_is_in_the_markets_currency(conet, van, tmp_path):
    (tmp_path / "base.csv").write_text("market,price,currency\nDE,43000,EUR\nNO,495000,NOK\n")
    (tmp_path / "seats.csv").write_text(
        "attribute,value,market,price\nseats,*,,0\nseats,leather,DE,3350\nseats,leather,NO,38005\n"
    )
    (tmp_path / "offer.txt.gz").write_bytes(gzip.compress(b"price -2.5% until 2030-01-01"))
    tables = ["--options", "base.csv", "--options", "seats.csv"]
    conet("constrain", "net.json", "offer.txt.gz", *tables, "-o", "van.json")
    assert conet("complete", *van, "market=NO", "seats=leather", "--quote").stdout.endswith(
        "base price                    495,000\n"
        "seats = leather                38,005\n"
        "price -2.5% until 2030-01-01  -13,325.12\n"
        "total in NOK                  519,679.88\n"
    )
    assert "market" in conet("complete", *van, "--quote", status=2).stderr

    (tmp_path / "rows.csv").write_text("market,seats\nDE,cloth\n,cloth\n")
    result = conet("complete", *van, "--input", "rows.csv", "--quote")
    german, unknown = csv.DictReader(io.StringIO(result.stdout))
    assert (german["price"], german["currency"]) == ("41925", "EUR")
    assert [line["amount"] for line in json.loads(german["lines"])] == [43000, -1075]
    assert (unknown["price"], unknown["currency"], unknown["lines"]) == ("", "", "")
    assert "depends on market" in result.stderr


def test_a_budget_says_what_it_would_take(conet, van):
    question = ["complete", *van, "seats=leather", "--where", "price < 45000"]
    answer = conet.json(*question, status=1)
    assert answer["error"] == (
        "nothing with seats = leather costs under 45,000; the cheapest is 46,350"
    )
    assert [(repair["instead"], repair.get("drop_wishes")) for repair in answer["repairs"]] == [
        ({}, ["price < 45000"]),
        ({"seats": "cloth"}, None),
    ]
    assert len(conet.json(*question, "--lock", "seats", status=1)["repairs"]) == 1


def test_a_conflict_cites_its_rule_and_keeps_the_context(conet, van):
    said = conet("complete", *van, "market=NO", "drive=front", status=1).stderr
    assert "by rules.txt:2: market = NO -> drive = all" in said
    assert "no repair keeps" in said


def test_several_wishes_must_all_hold(conet, van):
    wishes = ["--where", "seats = leather or drive = all", "--where", "price <= 46500"]
    ranked = conet.json("recommend", *van, "drive=all", *wishes)
    assert ranked["forced"] == {"seats": "cloth"}
    assert [value["lowest_price"] for value in ranked["recommendations"]["seats"]] == [
        44500.5,
        47850.5,
    ]


def test_an_option_is_gone_after_its_last_day(conet, van):
    later = ["complete", van[0], "--on", "2031-01-01"]
    assert conet.json(*later)["completion"]["seats"] == "leather"
    assert "on sale" in conet.json(*later, "seats=cloth", status=1)["error"]
