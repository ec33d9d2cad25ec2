"""Workbooks and packed files as other programs write them."""

import gzip
import io
import json
import zipfile

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
FORMATS = ["General", "&quot;RAL &quot;0000", "h:mm:ss", "0%"]


def as_zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def cell(value):
    """A text, a number, a number with its style, or the cell's own XML."""
    if isinstance(value, str):
        return value if value.startswith("<c") else f'<c t="inlineStr"><is><t>{value}</t></is></c>'
    number, style = value if isinstance(value, tuple) else (value, 0)
    return f'<c s="{style}"><v>{number}</v></c>'


def workbook(rows, hidden=(), settings=""):
    """Its parts are not in their usual folder."""

    def links(**targets):
        each = (
            f'<Relationship Id="{k}" Type="{LINKS}/{k}" Target="{v}"/>' for k, v in targets.items()
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    sheet = "".join(
        f'<row hidden="{int(line in hidden)}">{"".join(map(cell, row))}</row>'
        for line, row in enumerate(rows, 1)
    )
    codes = "".join(
        f'<numFmt numFmtId="{164 + n}" formatCode="{f}"/>' for n, f in enumerate(FORMATS)
    )
    styles = "".join(f'<xf numFmtId="{164 + n}"/>' for n in range(len(FORMATS)))
    return as_zip(
        {
            "_rels/.rels": links(officeDocument="book/main.xml"),
            "book/main.xml": f'<workbook><sheets><sheet name="A" id="worksheet"/></sheets>'
            f"{settings}</workbook>",
            "book/_rels/main.xml.rels": links(worksheet="../sheet.xml", styles="styles.xml"),
            "sheet.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
            "book/styles.xml": f"<styleSheet><numFmts>{codes}</numFmts>"
            f"<cellXfs>{styles}</cellXfs></styleSheet>",
        }
    )


def learnt(conet, contents, *words):
    for index, content in enumerate(contents):
        (conet.folder / f"part{index}").write_bytes(content)
    result = conet("learn", *(f"part{n}" for n in range(len(contents))), *words, "-o", "-")
    attributes = json.loads(result.stdout)["attributes"]
    return {attribute["name"]: attribute["values"] for attribute in attributes}, result.stderr


def test_a_number_cell_is_never_read_again_as_text(conet):
    book = workbook([["w", "x"], [1.125, "two\nlines"], [2 / 3, "a"], ["3,5", "a"], [2.375, "a"]])
    german = b"w;x\n1.125;a\n2,25;a\n"
    values, _ = learnt(conet, [book, german], "--numeric", "w")
    assert values["w"] == ["0.666667", "1.125", "2.25", "2.375", "3.5", "1125"]
    values, _ = learnt(conet, [workbook([["w", "x"], [1.5, "a"], [1.5, "a"]]), b"w;x\n1,5;a\n"])
    assert values["w"] == ["1.5"]


def test_queries_keep_their_types_and_units(conet, tmp_path):
    history = "w,size\n1 cm,S\n2000 cm,L\n"
    conet("learn", "-", "--numeric", "w", "-o", "m.json", stdin=history)
    (tmp_path / "q.xlsx").write_bytes(workbook([["w", "id"], [1.125, 1], ["200 cm", 2]]))
    rows = conet("complete", "m.json", "--input", "q.xlsx").stdout.splitlines()
    assert [row.split(",")[0] for row in rows] == ["w", "1.125", "200"]
    stream = ("complete", "m.json", "--input", "-")
    assert "in cm" in conet(*stream, stdin="w\n200 mm\n", status=2).stderr
    assert "\n1125," in conet(*stream, "--decimal", "comma", stdin="w\n1.125\n").stdout


def test_cells_come_as_they_are_shown(conet):
    error = '<c t="e"><v>#REF!</v></c>'
    rows = [
        ["time", "ral", "tint", "part"],
        [(0.4, 2), (3020, 1), (0.7, 3), "top_x005F_x1200_"],
        [(0.5, 2), error, (0.7, 3), "a_x0026_b"],
    ]
    values, notes = learnt(conet, [workbook(rows, hidden=[3])])
    assert values == {"ral": ["RAL 3020"], "tint": ["70%"], "part": ["a&b", "top_x1200_"]}
    assert "1 hidden row" in notes
    assert "ral: 1 cell not recorded" in notes


def test_a_formula_that_was_never_calculated_is_refused(conet, tmp_path):
    rows = [["a", "b"], ["x", '<c r="B2"><f>1+1</f><v>0</v></c>']]
    assert learnt(conet, [workbook(rows)])[0]["b"] == ["0"]
    (tmp_path / "lazy").write_bytes(workbook(rows, settings='<calcPr fullCalcOnLoad="1"/>'))
    assert "B2 was never calculated" in conet("learn", "lazy", "-o", "-", status=2).stderr


def test_packed_files_of_other_programs(conet):
    text = b"a,b\nx,y\n"
    zstd = b"\x28\xb5\x2f\xfd\x00\x50" + (len(text) << 3 | 1).to_bytes(3, "little") + text
    for content in (
        as_zip({"Aufträge.csv": text, "__MACOSX/._Aufträge.csv": "x"}),
        b"\x50\x2a\x4d\x18\x04\0\0\0" + len(zstd).to_bytes(4, "little") + zstd,
        gzip.compress(text) + bytes(500),
    ):
        assert learnt(conet, [content])[0] == {"a": ["x"], "b": ["y"]}


def test_an_encoding_that_cannot_be_read_names_its_file(conet, tmp_path):
    words = "a,cenuşiu\nb,ţesătură\nc,roşu închis\n" * 30
    (tmp_path / "ro.csv").write_bytes(f"x,culoare\n{words}".encode("cp1250"))
    assert "ro.csv seems to be in" in conet("learn", "ro.csv", "-o", "-", status=2).stderr
    assert conet.json("learn", "ro.csv", "--encoding", "cp1250", "-o", "m.json")["orders"] == 90


def test_past_orders_keep_their_empty_cells_on_request(conet):
    history = "line,hook,extras\n" + "city,yes,mat; net\n" * 20 + "city,,net\ncity,yes,\n"
    conet("learn", "-", "--multi", "extras", "-o", "m.json", stdin=history)
    stream, order = ("complete", "m.json", "--input", "-"), "line,hook,extras\ncity,,\n"
    assert "--as-history" in conet(*stream, stdin=order).stderr
    result = conet(*stream, "--as-history", stdin=order)
    assert (result.stdout.splitlines()[1], result.stderr) == ("city,(none),(none)", "")
