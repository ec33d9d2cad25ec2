"""A puzzle in a catalogue or a net ends in "unknown", not in work without end."""

import pytest

UNKNOWN = 3


def pigeonholes(condition):
    """16 slots that must all differ, and that have only 15 values under the condition."""
    slots = [f"s{number}" for number in range(16)]
    values = ", ".join(f"c{number}" for number in range(16))
    lines = ["mode: normal, eco", "region: US, EU"]
    for position, slot in enumerate(slots):
        lines += [f"{slot}: {values}", f"{condition} -> {slot} != c0"]
        lines += [f"{slot} != {other}" for other in slots[:position]]
    return "\n".join(lines)


@pytest.fixture(autouse=True)
def model(conet, tmp_path):
    (tmp_path / "orders.csv").write_text("mode,region\nnormal,EU\neco,US\nnormal,US\n")
    conet("learn", "orders.csv", "-o", "model.json")


def test_a_hard_question_is_unknown_and_an_easy_one_is_answered(conet, tmp_path):
    (tmp_path / "rules.txt").write_text(pigeonholes("mode = eco and region = EU"))
    options = ["--memory", "0", "--time-limit", "2", "-o", "model.json"]
    assert "time ran out" in conet("constrain", "model.json", "rules.txt", *options).stdout
    for question in (["recommend", "mode=eco"], ["complete", "mode=eco", "region=EU"]):
        command = [question[0], "model.json", *question[1:], "--time-limit", "0.2"]
        assert "unknown" in conet(*command, status=UNKNOWN).stderr
    assert "US" in conet("complete", "model.json", "mode=eco", "region=US").stdout


def test_no_model_is_written_while_a_value_may_be_dead(conet, tmp_path):
    (tmp_path / "hard.txt").write_text(pigeonholes("mode = eco"))
    options = ["--memory", "0", "--time-limit", "0.2", "-o", "new.json"]
    result = conet("constrain", "model.json", "hard.txt", *options, status=UNKNOWN)
    assert "unknown" in result.stderr
    assert not (tmp_path / "new.json").exists()


def test_check_has_a_time_limit(conet):
    conet("generate", "cp-net", "--attributes", "30", "--cyclic", "-o", "net.json")
    assert "unknown" in conet("check", "net.json", "--time-limit", "1e-9", status=UNKNOWN).stderr
    assert "conditionally acyclic" in conet("check", "net.json", "--time-limit", "0").stdout
