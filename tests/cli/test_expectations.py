RULES = """market: DE, NO
family: caravan, campervan
water: small, large
market = NO -> water = small
expect possible market = NO and family = campervan
"""


def test_a_failed_expectation_writes_no_model(conet, tmp_path):
    (tmp_path / "rules.txt").write_text(RULES)
    conet("learn", "--constraints", "rules.txt", "-o", "old.json")
    (tmp_path / "rules.txt").write_text(RULES + "family = campervan -> water = large\n")
    report = conet.json("constrain", "old.json", "rules.txt", "-o", "new.json", status=1)
    (failed,) = report["failed_expectations"]
    assert [rule["line"] for rule in failed["rules"]] == [4, 6]
    assert not (tmp_path / "new.json").exists()
