"""The total, price changes, the budget, and ruling values out."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def priced(serve, priced_model):
    return serve(priced_model)


def amount(locator):
    return float(locator.inner_text().replace(",", ""))


def test_a_tile_has_its_own_price_and_the_rest_apart(visitor, page, priced):
    visitor.visit(priced)
    assert visitor.option("line", "cargo").locator(".price").inner_text() == "1,400"
    small = visitor.option("battery", "250 Wh")
    small.scroll_into_view_if_needed()
    expect(small.locator(".brings")).to_contain_text("+1,250 for Line: road, Motor: lightweight")
    expect(small.locator(".price")).to_be_empty()
    assert "The suggestions would change to" in small.get_attribute("title")
    visitor.choose(line="cargo")
    quote = priced.ask("complete", {"choices": {"line": "cargo"}})
    assert amount(page.locator(".total b")) == quote["price"]


def test_a_budget_holds_and_takes_part_in_conflicts(visitor, page, priced):
    cheapest = priced.ask("complete", {"choices": {"line": "cargo"}, "cheapest": True})["price"]
    budget, total = page.get_by_role("textbox", name="Budget"), page.locator(".total b")
    visitor.visit(priced).enter(budget, str(cheapest - 100))
    assert amount(total) <= cheapest - 100
    expect(visitor.option("line", "cargo")).to_contain_text("Over your budget")
    visitor.choose(line="cargo")
    expect(visitor.dialog).to_contain_text(
        f"Nothing with Line: cargo costs {cheapest - 100:,} or less. "
        f"With all your choices, the cheapest is {cheapest:,}."
    )
    visitor.apply()
    assert amount(total) == cheapest
    expect(budget).to_have_value(str(cheapest))

    visitor.enter(budget, "5")
    expect(visitor.dialog).to_contain_text("Nothing costs 5 or less")
    visitor.click("Cancel")
    expect(budget).to_have_value(str(cheapest))
    visitor.enter(budget, "")
    assert page.url.endswith("#line=cargo")
    expect(visitor.summary).to_contain_text(f"prices start at {cheapest:,}")


def test_values_can_be_ruled_out_and_allowed_again(visitor, page, shop):
    visitor.visit(shop).click("Rule out values of Frame")
    visitor.choose(frame="steel")
    visitor.choose(frame="alloy")
    visitor.click("Done")
    page.reload()
    assert visitor.wait().shown()["frame"] not in ("steel", "alloy")
    expect(visitor.option("frame", "steel")).to_contain_text("You ruled this out")
    expect(visitor.option("line", "cargo")).to_contain_text("Needs what you ruled out")
    visitor.choose(line="cargo")
    expect(visitor.dialog).to_contain_text("Frame: not steel, Frame: not alloy and Line: cargo")
    visitor.apply()
    (left,) = visitor.summary.get_by_role("button", name="Remove").all()
    left.click()
    visitor.wait()
    assert page.url.endswith("#line=cargo")


def test_any_value_can_be_ruled_out(visitor, serve, hostile_model, hostile_values):
    visitor.visit(serve(hostile_model)).click("Rule out values of 3")
    options = visitor.card("3").get_by_role("option")
    for value in hostile_values["3"][:-1]:
        options.filter(has_text=value.strip("\x1b\u202e")).click()
        visitor.wait()
    assert visitor.shown()["3"] == hostile_values["3"][-1]
