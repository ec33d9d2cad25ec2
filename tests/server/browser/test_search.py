"""Finding values, and models too large to show at once."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_enter_twice_chooses_what_was_searched_for(visitor, shop):
    visitor.visit(shop)
    for text in ("lavender", "750wh", "ALLOY frame"):
        visitor.search(text)
        visitor.press("Enter", "Enter")
    assert visitor.chosen == {"frame": "alloy"}
    visitor.search("")
    assert visitor.chosen == {"frame": "alloy", "colour": "lavender", "battery": "750 Wh"}


def test_search_takes_words_as_people_type_them(visitor, page, serve, write_net, plain):
    models = ["Corolla Cross", "Yaris", "Corolla", *(f"Model {number}" for number in range(20))]
    net = [
        plain("trim", "Corolla Sport", "plain"),
        plain("make", "Ford", "Toyota"),
        plain("model", *models),
        plain("plant", "Köln", "Łódź", "Tromsø", "Gießen", "Saint-Étienne"),
        plain("engine", "15", "1.5"),
    ]
    visitor.visit(serve(write_net(net)))
    for text, found in {
        "corolla": ["Corolla", "Corolla Cross", "Corolla Sport"],
        "cross corolla": ["Corolla Cross"],
        "toyota yaris": ["Toyota", "Yaris"],
        "lodz": ["Łódź"],
        "tromso": ["Tromsø"],
        "GIESSEN": ["Gießen"],
        "saint etienne": ["Saint-Étienne"],
        "1,5": ["1.5"],
        "nothing": [],
    }.items():
        visitor.search(text)
        expect(page.get_by_role("option")).to_have_text(found)
    visitor.search("")
    visitor.enter(page.get_by_label("Find a value of Model"), "corolla")
    visitor.press("Enter")
    assert visitor.chosen == {"model": "Corolla"}


def test_a_long_list_grows_on_request(visitor, serve, write_net, plain):
    paints = [f"paint {number}" for number in range(5000)]
    visitor.visit(serve(write_net([plain("paint", *paints)])))
    options = visitor.card("paint").get_by_role("option")
    expect(options).to_have_count(8)
    visitor.click("Show 200 more")
    expect(options).to_have_count(208)
    visitor.search("T 4999")
    expect(options).to_have_text(["paint 4999"])


def assert_work_is_bounded(visitor, page, name, value):
    """What the browser draws, and what the service must rank, do not grow with the model."""
    visitor.search(name)
    visitor.press("Enter")
    with page.expect_request("**/v1/recommend") as ranking:
        visitor.choose(**{name: value})
    assert visitor.chosen == {name: value}
    visitor.search("")
    visitor.press("Enter")
    assert 0 < len(ranking.value.post_data_json["only"]) <= 40
    assert page.locator("*").count() < 3000


def test_50_000_attributes_come_in_pages(visitor, page, serve, write_net, plain):
    net = [plain(f"v{number}", "on", "off") for number in range(50_000)]
    visitor.visit(serve(write_net(net)))
    visitor.click("More")
    expect(page.locator(".pager")).to_contain_text("41–80 of 50,000")
    assert_work_is_bounded(visitor, page, "v49999", "off")
    visitor.summary.get_by_text("v49999").click()
    expect(visitor.option("v49999", "off")).to_be_focused()


def test_automotive01_stays_light(visitor, page, serve, make_model, data):
    model = make_model("learn", "--constraints", data / "feature-models" / "automotive01.uvl")
    service = serve(model, "--timeout", 60)
    visitor.visit(service)
    tile = page.locator(".option:not([data-state])").first
    name = tile.get_attribute("data-value")
    with page.expect_request("**/v1/recommend") as ranking:
        tile.click()
    assert visitor.wait().page.url.endswith(f"#{name}=yes")
    questions = ranking.value.post_data_json["batch"]
    assert sum(len(each["only"]) for each in questions if each.get("why")) < 400
    assert page.locator("*").count() < 8000
