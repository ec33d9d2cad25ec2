"""What people do without thinking: type and click on, go back, search from far down."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def budget_of(page):
    return page.get_by_role("textbox", name="Budget")


def test_a_typed_budget_and_the_next_click_both_take_effect(visitor, page, serve, priced_model):
    visitor.visit(serve(priced_model))
    budget_of(page).fill("3000")
    visitor.button("Copy link").click()
    expect(page.get_by_text("Link copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").endswith("#!budget=3000")
    budget_of(page).fill("2900")
    visitor.press("Tab")
    expect(visitor.button("Copy link")).to_be_focused()
    for wrong in ("12345678901234", "1.23456789"):
        visitor.enter(budget_of(page), wrong)
        expect(budget_of(page)).to_have_attribute("aria-invalid", "true")
    assert page.url.endswith("#!budget=2900")


def test_raising_the_budget_gives_what_it_promised(visitor, page, serve, priced_model):
    service = serve(priced_model)
    visitor.open(f"{service.url}#line=city&!budget=2600&brakes=rim").choose(line="cargo")
    promised = visitor.dialog.locator(".changes").first.locator("ins").all_inner_texts()
    visitor.apply()
    brakes = visitor.option("brakes", visitor.shown()["brakes"]).locator("bdi")
    assert set(promised) == {brakes.inner_text(), page.locator(".total b").inner_text()}

    choices = {"line": "cargo", "colour": "lavender", "battery": "750 Wh"}
    cheapest = service.ask("complete", {"choices": choices, "cheapest": True})["price"]
    visitor.visit(service, **choices).enter(budget_of(page), "2500")
    expect(visitor.dialog).to_contain_text(f"the cheapest is {cheapest:,}.")


def test_a_match_stands_under_the_search_box(visitor, page, serve, priced_model):
    box = page.get_by_label("Search options")
    visitor.use_phone().visit(serve(priced_model), line="city")
    page.locator(".filter[data-state=chosen]").click()
    visitor.search("old words")
    visitor.click("Reset")
    visitor.card("lights").scroll_into_view_if_needed()
    visitor.search("lavender")
    expect(visitor.option("colour", "lavender")).to_be_in_viewport(ratio=1)
    assert box.bounding_box()["y"] + 100 < page.locator(".bar").bounding_box()["y"]

    page.locator(".filter[data-state=suggested]").click()
    visitor.choose(colour="lavender")
    visitor.press("/")
    page.keyboard.type("lave")
    expect(box).to_have_value("lave")
    expect(visitor.option("colour", "lavender")).to_be_visible()


def test_typing_the_suggested_number_chooses_it(visitor, page, serve, cabinet_model):
    visitor.visit(serve(cabinet_model))
    field = page.get_by_role("textbox", name="Width")
    suggested = field.input_value()
    field.fill(suggested)
    visitor.choose(wood="ash")
    assert visitor.chosen == {"width": suggested, "wood": "ash"}


def test_reset_ends_ruling_out_and_back_agrees_with_undo(visitor, page, shop):
    visitor.visit(shop, line="city").click("Rule out values of Colour")
    visitor.click("Reset")
    visitor.choose(colour="lavender", size="M")
    assert visitor.chosen == {"colour": "lavender", "size": "M"}
    page.go_back()
    expect(page.locator(".option[data-state=chosen]")).to_have_count(1)
    visitor.wait().click("Undo")
    assert visitor.chosen == {}


def test_a_link_whose_last_choice_is_gone_can_be_repaired(
    visitor, serve, conet, bike_model, root, tmp_path
):
    (tmp_path / "options.csv").write_text("attribute,value,until\ncolour,cream,2020-01-01\n")
    rules = root / "examples" / "bikes" / "catalogue.txt"
    conet("constrain", bike_model, rules, "--options", "options.csv", "-o", "model.json")
    service = serve(tmp_path / "model.json")
    visitor.visit(service, line="road", frame="titanium", size="XL", colour="cream").apply()
    expect(visitor.dialog).to_be_hidden()
    assert visitor.shown()["colour"] != "cream"


def test_a_low_window_still_lists_the_product(visitor, page, serve, priced_model):
    page.set_viewport_size({"width": 1280, "height": 600})
    visitor.visit(serve(priced_model))
    assert page.locator(".lines").bounding_box()["height"] > 200
