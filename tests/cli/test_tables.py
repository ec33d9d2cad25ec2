"""Exports as they come: packed files, workbooks, roles, and tables of queries."""

import csv
import datetime
import gzip
import io
import json
import random
import subprocess
import sys
import zipfile
from xml.sax.saxutils import escape

import pytest

HEADER = ["ordered", "market", "paint", "width", "doors", "extras"]
EXTRAS = ["", "tow bar", "rack; tow bar", "tow bar; rack", "rack"]
ORDERS = [
    [
        datetime.date(2024, 1, 1) + datetime.timedelta(index // 2),
        ["NO", "SE", "DK"][index % 3],
        ["crème", "red"][index % 7 == 0],
        600 + index % 20 * 12.5,
        "two" if index % 20 >= 10 else "one",
        EXTRAS[index // 3 % 5],
    ]
    for index in range(120)
]
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def as_zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def as_xlsx(rows):
    texts = []

    def cell(place, value):
        if isinstance(value, datetime.date):
            return f'<c r="{place}" s="1"><v>{(value - datetime.date(1899, 12, 30)).days}</v></c>'
        if not isinstance(value, str):
            return f'<c r="{place}"><v>{value:.17g}</v></c>'
        texts.append(f"<si><t>{escape(value)}</t></si>")
        return f'<c r="{place}" t="s"><v>{len(texts) - 1}</v></c>' if value else ""

    sheet = "".join(
        f'<row r="{line}">'
        + "".join(cell(f"{'ABCDEF'[column]}{line}", value) for column, value in enumerate(row))
        + "</row>"
        for line, row in enumerate(rows, 1)
    )
    parts = {"worksheet": "sheet.xml", "sharedStrings": "texts.xml", "styles": "/xl/styles.xml"}
    links = "".join(
        f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="{path}"/>'
        for kind, path in parts.items()
    )
    return as_zip(
        {
            "xl/workbook.xml": f'<workbook xmlns:r="{LINKS}"><sheets>'
            '<sheet name="Orders" r:id="worksheet"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            "xl/sheet.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
            "xl/texts.xml": f"<sst>{''.join(texts)}</sst>",
            "xl/styles.xml": '<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>',
        }
    )


def as_zstd(content):
    """One frame with one block that is stored as it is."""
    return b"\x28\xb5\x2f\xfd\x00\x50" + (len(content) << 3 | 1).to_bytes(3, "little") + content


@pytest.fixture
def vans(conet, tmp_path):
    (tmp_path / "orders.csv").write_bytes(as_csv([HEADER, *ORDERS]))
    conet("learn", "orders.csv", "--context", "market", "-o", "vans.json")
    return "vans.json"


def completed(conet, model, queries, *words, **options):
    result = conet("complete", model, "--input", "-", *words, stdin=queries, **options)
    return list(csv.DictReader(io.StringIO(result.stdout))), result.stderr


def test_the_same_orders_give_the_same_model_from_any_file(conet, tmp_path, vans):
    plain = as_csv([HEADER, *ORDERS])
    for contents in (
        [gzip.compress(plain[:99]) + gzip.compress(plain[99:])],
        [as_zstd(plain)],
        [as_zip({"export/orders.csv": plain, "__MACOSX/._orders.csv": "x"})],
        [as_xlsx([["Orders, 2024"], [], HEADER, *ORDERS])],
        [as_xlsx([HEADER, *ORDERS[:50]]), as_csv(row[::-1] for row in [HEADER, *ORDERS[50:]])],
    ):
        for index, content in enumerate(contents):
            (tmp_path / f"part{index}").write_bytes(content)
        files = [f"part{index}" for index in range(len(contents))]
        model = conet("learn", *files, "--context", "market", "-o", "-").stdout
        assert model == (tmp_path / vans).read_text()


def test_a_file_that_cannot_be_read_says_why(conet, tmp_path):
    packed = gzip.compress(as_csv([HEADER, *ORDERS]))
    for content, message in (
        (packed[:-20], "damaged or cut short"),
        (packed[:-8] + b"\0\0\0\0" + packed[-4:], "damaged or cut short"),
        (as_zstd(b"a,b\n1,2\n")[:-2], "cut short"),
        (as_zip({"a.csv": "a\n1\n", "b.csv": "a\n1\n"}), "holds 2 files"),
        (as_zip({"xl/workbook.xml": "<workbook"}), "damaged"),
        (b"PAR1\x15\x04", "conet.learn("),
    ):
        (tmp_path / "orders").write_bytes(content)
        assert message in conet("learn", "orders", "-o", "-", status=2).stderr


def test_learn_ends_with_a_line_for_each_role(conet, vans):
    lines = conet("learn", "orders.csv", "--context", "market", "-o", vans).stderr.splitlines()
    assert [line.split(": ")[1] for line in lines[-4:]] == ["ordered", "market", "width", "extras"]
    assert "from 2024-01-01 to 2024-02-29" in lines[-4]


def test_queries_have_lists_numbers_and_contexts(conet, vans):
    queries = 'ordered,market,width,extras\nnow,FI,"801,5",Tow bar;rack\n,SE,610,(none)\n'
    (first, second), notes = completed(conet, vans, queries)
    assert list(first) == ["ordered", "market", "width", "extras", "paint", "doors"]
    assert list(first.values()) == ["now", "FI", "801.5", "rack; tow bar", "crème", "two"]
    assert (second["width"], second["extras"], second["doors"]) == ("610", "(none)", "one")
    assert "FI" in notes
    assert "line 2" in completed(conet, vans, "width\n5000\n", status=2)[1]


def test_completed_rows_get_their_totals_and_the_commands_numbers(conet, tmp_path, vans):
    (tmp_path / "options.csv").write_text("attribute,value,price\n,,100\ndoors,two,20.5\n*,*,0\n")
    conet("constrain", vans, "--options", "options.csv", "-o", vans)
    rows, _ = completed(conet, vans, "doors,price\ntwo,mine\none,\n", "width=641")
    assert [(row["width"], row["price"], row["total price"]) for row in rows] == [
        ("641", "mine", "120.5"),
        ("641", "", "100"),
    ]


def test_orders_with_lists_decode_as_they_were_encoded(conet, vans):
    codes = conet("encode", vans, "orders.csv").stdout
    rows = csv.DictReader(io.StringIO(conet("decode", vans, "-", stdin=codes).stdout))
    assert [(row["market"], float(row["width"]), row["extras/rack"] == "yes") for row in rows] == [
        (order[1], order[3], "rack" in order[5]) for order in ORDERS
    ]


def test_a_model_of_long_form_takes_long_form(conet):
    rows = [(index, HEADER[at], order[at]) for index, order in enumerate(ORDERS) for at in (3, 4)]
    history = as_csv([("order", "name", "value"), *rows]).decode()
    conet("learn", "-", "--long", "order,name,value", "-o", "long.json", stdin=history)
    queries = "order,name,value\n7,width,800\n8,width,600\n"
    assert [(row["order"], row["doors"]) for row in completed(conet, "long.json", queries)[0]] == [
        ("7", "two"),
        ("8", "one"),
    ]
    assert conet.json("score", "long.json", "-", stdin=history)["rows"] == len(ORDERS)


def test_long_form_keeps_every_order_with_its_cells_and_its_line(conet):
    history = "order,market,name,value\n1,NO,size,S\n1,NO,doors,2\n2,SE,size,L\n2,SE,doors,4\n"
    roles = ("--long", "order,name,value", "--context", "market")
    conet("learn", "-", *roles, "-o", "long.json", stdin=history)
    # Widened, the last order looks like a row of totals.
    queries = "order,market,name,value\n1,NO,size,S\n1,NO,doors,2\n2,FI,size,L\nSum,,doors,4\n"
    rows, notes = completed(conet, "long.json", queries)
    assert [row["order"] for row in rows] == ["1", "2", "Sum"]
    assert "line 4: " in notes
    # A column that passes through may have more texts than an attribute may have values.
    buyers = [f"b{index}" for index in range(66_000)]
    queries = "order,buyer,name,value\n" + "".join(f"{each},{each},size,S\n" for each in buyers)
    assert [row["buyer"] for row in completed(conet, "long.json", queries)[0]] == buyers


def test_columns_of_queries_are_matched_or_the_run_stops(conet, bike_model):
    slip = "id,line,color,child seat\n1,city,cream,yes\n"
    assert "did you mean 'colour'?" in completed(conet, bike_model, slip, status=2)[1]
    [row], _ = completed(conet, bike_model, slip, "--ignore", "color")
    assert (row["color"], row["child_seat"]) == ("cream", "yes")
    strangers = "foo,bar\ncargo,black\n"
    assert "no column is an attribute" in completed(conet, bike_model, strangers, status=2)[1]
    rows, _ = completed(conet, bike_model, "line,colour,,\ncargo,black,Anna,rush\nroad,,Bob,call\n")
    assert [row["line"] for row in rows] == ["cargo", "road"]
    rows, notes = completed(conet, bike_model, "line,colour,n\ncargo,,5\nroad,,7\nTotal,,12\n")
    assert (len(rows), "1 row of totals" in notes) == (2, True)


def test_fleet_orders_invent_no_rules(conet):
    rng = random.Random(1)
    rows = [[*rng.choices("wxyz", k=6), 40 if rng.random() < 0.05 else 1] for _ in range(2000)]
    history = as_csv(["abcdefn", *rows]).decode()
    assert conet.json("learn", "-", "--count", "n", "-o", "m.json", stdin=history)["rules"] == 6


def test_a_model_is_as_private_as_its_history(conet, tmp_path, vans):
    (tmp_path / "orders.csv").chmod(0o600)
    conet("learn", "orders.csv", "-o", "private.json")
    assert (tmp_path / "private.json").stat().st_mode & 0o077 == 0


def test_learning_again_keeps_the_catalogue(conet, tmp_path, vans):
    (tmp_path / "rules.txt").write_text("doors = one -> paint = red\n")
    conet("constrain", vans, "rules.txt", "-o", vans)
    assert "kept the catalogue" in conet("learn", "orders.csv", "-o", vans).stderr
    conet("complete", vans, "doors=one", "paint=crème", status=1)
    other = conet("learn", "-", "-o", vans, stdin="a,b\nx,y\n", status=2)
    assert "--drop-catalogue" in other.stderr
    conet("learn", "orders.csv", "-o", vans, "--drop-catalogue")
    assert "catalogue" not in json.loads((tmp_path / vans).read_text())


def test_the_encoding_holds_for_every_file_and_declared_values_stay_apart(conet, tmp_path):
    (tmp_path / "orders.csv").write_text("цвет,v\nсиний,1.1\nсиний,1.10\n", encoding="cp1251")
    (tmp_path / "rules.txt").write_text("цвет: синий, белый\nv: 1.1, 1.10\n", encoding="cp1251")
    words = ["--encoding", "windows-1251", "--constraints", "rules.txt", "-o", "model.json"]
    assert int(conet.json("learn", "orders.csv", *words)["catalogue"]["products"]) == 4
    attributes = json.loads((tmp_path / "model.json").read_text())["attributes"]
    assert attributes[1]["values"] == ["1.1", "1.10"]


def test_the_example_export_is_what_its_generator_writes(root):
    folder = root / "examples" / "bikes"
    command = [sys.executable, "-B", folder / "generate_export.py"]
    written = subprocess.run(command, capture_output=True, check=True).stdout
    assert written == (folder / "export.csv").read_bytes()
