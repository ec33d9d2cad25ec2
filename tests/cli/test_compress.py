import os
import pty
import subprocess

import pytest

TABLE = (
    b"size;colour\r\n" + b"".join(b'%d;"r\xe9d"\r\n' % (row % 7) for row in range(500)) + b"ragged"
)


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "t.csv"
    path.write_bytes(TABLE)
    return path


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_default_names_and_the_input_is_kept(conet, table):
    conet("compress", "t.csv")
    assert table.read_bytes() == TABLE
    table.unlink()
    conet("decompress", "t.csv.cnz")
    assert table.read_bytes() == TABLE
    assert names(table.parent) == ["t.csv", "t.csv.cnz"]


@pytest.mark.parametrize("level", [[], ["-1"], ["--best"], ["--level", "fast"]])
def test_pipes(conet, level):
    archive = conet("compress", *level, stdin=TABLE, text=False)
    assert archive.stderr == b""
    assert len(archive.stdout) < 150
    assert conet("decompress", "-", stdin=archive.stdout, text=False).stdout == TABLE


def test_stdout_flag_writes_no_file(conet, table):
    assert conet("compress", "-c", "t.csv", text=False).stdout.startswith(b"\x89CNZ")
    assert names(table.parent) == ["t.csv"]


def test_nothing_is_replaced_without_force(conet, table):
    conet("compress", "t.csv")
    table.write_text("newer")
    assert "exists" in conet("compress", "t.csv", status=2).stderr
    assert "exists" in conet("decompress", "t.csv.cnz", status=2).stderr
    assert table.read_text() == "newer"
    conet("decompress", "t.csv.cnz", "--force")
    assert table.read_bytes() == TABLE


def test_the_input_is_never_replaced(conet, table):
    conet("compress", "t.csv", "-o", "./t.csv", "--force", status=2)
    assert table.read_bytes() == TABLE


def test_a_private_file_stays_private(conet, table):
    table.chmod(0o600)
    conet("compress", "t.csv")
    conet("decompress", "t.csv.cnz", "-o", "back.csv")
    for name in ("t.csv.cnz", "back.csv"):
        assert (table.parent / name).stat().st_mode & 0o777 == 0o600


def test_json_gives_the_sizes(conet, table):
    result = conet.json("compress", "t.csv", "-o", "a")
    sizes = {"original_bytes": len(TABLE), "archive_bytes": (table.parent / "a").stat().st_size}
    assert result == {**sizes, "output": "a"}
    assert conet.json("decompress", "--test", "a") == {**sizes, "intact": True}
    assert "-o" in conet.json("compress", "-c", "t.csv", status=2)["error"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda archive: archive[:-1], "cut short"),
        (lambda archive: archive[:-1] + bytes([archive[-1] ^ 1]), "damaged"),
        (lambda _: TABLE, "not a conet archive"),
    ],
)
def test_a_bad_archive_leaves_no_file(conet, tmp_path, spoil, message):
    (tmp_path / "bad.cnz").write_bytes(spoil(conet("compress", stdin=TABLE, text=False).stdout))
    for command in (["decompress"], ["decompress", "--test"], ["compress", "-t"]):
        assert message in conet(*command, "bad.cnz", status=2).stderr
    assert names(tmp_path) == ["bad.cnz"]


def test_an_unknown_suffix_needs_an_output_name(conet, table):
    assert "-o" in conet("decompress", table.name, status=2).stderr


def test_an_archive_is_not_written_to_a_terminal(conet, table):
    main, terminal = pty.openpty()
    result = subprocess.run(
        [conet.path, "compress", "-c", table], stdout=terminal, stderr=subprocess.PIPE, check=False
    )
    os.close(main)
    os.close(terminal)
    assert result.returncode == 2
    assert b"terminal" in result.stderr
