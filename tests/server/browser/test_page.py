"""The service's own page: choosing, the history, links and downloads."""

import csv
import json
import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

NO_SEAT = {"child_seat": "no"}


def test_a_choice_shows_the_services_product_and_likelihoods(visitor, page, shop):
    visitor.visit(shop).choose(line="road")
    question = {"choices": {"line": "road"}}
    ranking = shop.ask("recommend", question)
    # A road bike has no place for a child seat, and so no card.
    assert "child_seat" not in visitor.shown()
    assert visitor.shown() | NO_SEAT == shop.ask("complete", question)["completion"]
    assert visitor.chosen == {"line": "road"}
    assert visitor.shown("forced") | NO_SEAT == ranking["forced"] != NO_SEAT
    best = ranking["recommendations"]["frame"][0]
    chance = visitor.option("frame", best["value"]).locator(".chance").inner_text()
    assert int(chance.strip("<>%")) == pytest.approx(100 * best["probability"], abs=1)
    expect(visitor.option("frame", "steel")).to_contain_text("Not with Line: road")
    looks = {
        page.locator(f".option[data-state={state}]").first.evaluate(
            "tile => getComputedStyle(tile).backgroundColor"
        )
        for state in ("chosen", "suggested", "forced", "ruled-out")
    }
    assert len(looks) == 4
    # The model has no prices, numbers or lists.
    expect(page.get_by_role("textbox").or_(page.get_by_role("checkbox"))).to_have_count(0)


def test_undo_redo_reset_and_the_link(visitor, page, shop):
    both = {"line": "city", "colour": "sage green"}
    visitor.visit(shop, line="city").choose(colour="sage green")
    for button, choices in [
        ("Undo", {"line": "city"}),
        ("Redo", both),
        ("Reset", {}),
        ("Undo", both),
    ]:
        visitor.click(button)
        assert visitor.chosen == choices
    visitor.click("Copy link")
    expect(page.get_by_text("Link copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    page.goto("about:blank")
    assert visitor.open(link).chosen == both


def test_back_and_forward_go_one_choice_at_a_time(visitor, page, shop):
    def go(way, choices):
        way()
        expect(page.locator(".option[data-state=chosen]")).to_have_count(len(choices))
        assert visitor.wait().chosen == choices

    visitor.visit(shop).choose(line="cargo")
    # Two quick clicks share one answer, and are still two steps.
    visitor.hold_answers()
    visitor.option("size", "M").click()
    visitor.option("colour", "cream").click()
    visitor.release_answers()
    go(page.go_back, {"line": "cargo", "size": "M"})
    # A cancelled click is no step, and leaves the way forward.
    visitor.choose(frame="carbon")
    visitor.click("Cancel")
    go(page.go_forward, {"line": "cargo", "size": "M", "colour": "cream"})
    visitor.choose(frame="carbon")
    go(page.go_back, {"line": "cargo", "size": "M"})
    expect(visitor.dialog).to_be_hidden()
    go(page.go_back, {"line": "cargo"})
    go(page.go_back, {})


def test_reset_ends_the_filter_and_the_search(visitor, page, shop):
    visitor.visit(shop, line="city")
    cards = page.locator(".attribute").count()
    page.locator(".filter[data-state=chosen]").click()
    visitor.search("city")
    expect(page.locator(".attribute")).to_have_count(1)
    visitor.click("Reset")
    expect(page.locator(".attribute")).to_have_count(cards)
    expect(page.get_by_label("Search options")).to_have_value("")


def test_an_outdated_link_keeps_what_it_can(visitor, page, shop):
    visitor.open(f"{shop.url}#frame=carbon&wings=yes&size=XXL&!budget=900&%zz&=&lights")
    assert visitor.chosen == {"frame": "carbon"}
    expect(visitor.notices).to_contain_text("Wings: yes, Size: XXL and Budget: 900")
    assert page.url.endswith("#frame=carbon")


def test_a_slow_older_answer_never_overwrites_a_newer_one(visitor, page, shop):
    visitor.visit(shop).hold_answers("cargo")
    visitor.option("line", "cargo").click()
    page.wait_for_function("() => window.held === 2")
    visitor.choose(line="road")
    visitor.release_answers()
    product = shop.ask("complete", {"choices": {"line": "road"}})["completion"]
    assert visitor.shown() | NO_SEAT == product
    assert page.url.endswith("#line=road")


def test_the_keyboard_is_enough(visitor, page, shop):
    visitor.visit(shop).press("/")
    page.keyboard.type("child")
    expect(page.get_by_role("listbox")).to_have_count(1)
    visitor.press("Enter", "End", "Space")
    assert visitor.chosen == {"child_seat": "yes"}
    expect(visitor.option("child_seat", "yes")).to_be_focused()
    visitor.press("ArrowLeft", "Enter")
    assert visitor.chosen == {"child_seat": "no"}
    visitor.press("Delete")
    assert visitor.chosen == {}
    visitor.press("Control+z")
    assert visitor.chosen == {"child_seat": "no"}
    visitor.press("Tab", "Tab")
    expect(visitor.button("Copy link")).to_be_focused()


def test_hostile_names_stay_text(visitor, page, serve, conet, hostile_model, hostile_values):
    visitor.use_phone().visit(serve(hostile_model, "--title", "<i>Shop</i>", "--show-rules"))
    expect(page.get_by_role("heading", level=1)).to_have_text("<i>Shop</i>")
    choices = {name: values[1] for name, values in hostile_values.items()}
    visitor.choose(**choices)
    # "3" was chosen last, although JavaScript puts such a key first.
    expect(visitor.dialog.locator("del")).to_have_text(choices["12"])
    expect(visitor.dialog).to_contain_text("\\u202egnp.exe")
    visitor.apply()
    page.reload()
    product = {**choices, "12": hostile_values["12"][0]}
    assert visitor.wait().shown() == product

    assert json.loads(visitor.download("JSON").read_text())["completion"] == product
    table = visitor.download("CSV")
    with table.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file)) == [{**product, "constructor": "'@SUM(1)"}]
    conet("complete", hostile_model, "--input", table)

    for view in ("Configure", "Rules"):
        visitor.click(view)
        expect(page.get_by_text(next(iter(hostile_values))).first).to_be_attached()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(page.locator("main img, main script, h1 i")).to_have_count(0)
    assert page.evaluate("window.pwned") is None


def test_a_stuck_attribute_leaves_the_others_their_values(visitor, page, serve, root, write_net):
    cycle = json.loads((root / "examples" / "paper" / "example3.cp-net.json").read_text())
    free = {"name": "C", "values": ["c", "nc"], "rules": [{"order": ["nc", "c"]}]}
    visitor.visit(serve(write_net([*cycle["attributes"], free], "cp-net"), "--show-rules"))
    expect(page.locator(".stuck")).to_contain_text("cannot settle A and B")
    assert visitor.shown() == {"C": "nc"}
    visitor.choose(A="na")
    assert visitor.shown("suggested") == {"B": "nb", "C": "nc"}
    expect(visitor.card("B")).to_contain_text("Goes with A: na")
    expect(page.locator(".view")).not_to_contain_text(re.compile("%|cannot settle"))


def test_the_page_works_under_a_path_prefix(visitor, page, shop):
    def proxy(route):
        _, prefix, path = route.request.url.partition("/bikes/build")
        assert prefix
        reply = shop.request(route.request.method, path, route.request.post_data)
        route.fulfill(status=reply.status, headers=dict(reply.headers), body=reply.body)

    page.route("**/*", proxy)
    assert visitor.open(f"{shop.url}bikes/build/#line=cargo").chosen == {"line": "cargo"}
