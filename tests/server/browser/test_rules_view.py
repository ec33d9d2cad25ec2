"""The Rules view."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def inspect(visitor, name):
    visitor.click("Rules")
    visitor.page.get_by_role("combobox").select_option(name)


def test_the_net_and_its_rules(visitor, page, shop):
    attributes = shop.get("/v1/model").json["attributes"]
    (brakes,) = (attribute for attribute in attributes if attribute["name"] == "brakes")
    visitor.visit(shop).click("Rules")
    expect(page.get_by_role("radio")).to_have_count(len(attributes))
    expect(page.locator(".edge")).to_have_count(sum(len(each["parents"]) for each in attributes))
    page.get_by_role("radio", name="Brakes").locator("text").click()
    expect(page.locator(".edge.parent")).to_have_count(len(brakes["parents"]))
    expect(page.locator(".rule .then bdi")).to_have_text([rule["best"] for rule in brakes["rules"]])
    expect(page.locator(".rule.applies")).to_have_count(1)
    visitor.press("ArrowRight")
    expect(page.get_by_role("radio", checked=True)).to_be_focused()
    expect(page.get_by_role("combobox")).not_to_have_value("Brakes")


def test_the_fitting_rule_is_shown_and_not_taken_for_the_product(
    visitor, page, serve, write_net, plain
):
    codes = [f"c{number}" for number in range(150)]
    rules = [{"when": {"code": code}, "best": "black"} for code in codes]
    net = [
        {"name": name, "values": ["black", "green"], "rules": rules} for name in ("seat", "roof")
    ]
    visitor.visit(
        serve(write_net([plain("code", *codes), *net]), "--show-rules"), code="c140", seat="green"
    )
    fitting = page.locator(".rule.applies")
    inspect(visitor, "Seat")
    expect(fitting).to_contain_text("c140")
    expect(fitting.locator(".tag")).to_have_text("This rule fits, but your product has green")
    visitor.button("Show more rules").scroll_into_view_if_needed()
    inspect(visitor, "Roof")
    expect(fitting.locator(".tag")).to_have_text("Your product")
    expect(fitting).to_be_in_viewport()


def test_cp_nets_keep_their_orders_and_an_lp_tree_is_named(visitor, page, serve, root):
    visitor.visit(serve(root / "examples" / "paper" / "example3.cp-net.json", "--show-rules"))
    inspect(visitor, "A")
    expect(page.locator(".then")).to_have_text(["a then na", "na then a"])
    tree = root / "examples" / "paper" / "figure1c.lp-tree.json"
    visitor.visit(serve(tree, "--show-rules")).click("Rules")
    expect(page.locator("#about-kind")).to_contain_text("This is an LP-tree")


def test_rules_agree_with_show_on_real_vehicles(visitor, page, serve, conet, data, tmp_path):
    header, *rows = (data / "tables" / "vehicles.csv").read_text().splitlines(keepends=True)
    (tmp_path / "cars.csv").write_text("".join([header, *rows[::5]]))
    conet("learn", "cars.csv", "--ignore", "hwy,cty,year", "-o", "cars.json")
    attributes = conet.json("show", "cars.json")["attributes"]
    visitor.visit(serve(tmp_path / "cars.json", "--show-rules"), model="Corolla")
    product = page.evaluate("configurator.result.product")

    def holds(value, condition):
        if not isinstance(condition, dict):
            return value in ([condition] if isinstance(condition, str) else condition)
        if "not" in condition:
            return not holds(value, condition["not"])
        return condition.get("min", -1e9) <= float(value) <= condition.get("max", 1e9)

    visitor.click("Rules")
    for place, attribute in enumerate(attributes):
        page.get_by_role("combobox").select_option(index=place)
        rule = next(
            rule
            for rule in attribute["rules"]
            if all(holds(product[name], each) for name, each in rule.get("when", {}).items())
        )
        marked = page.locator(".rule.applies")
        expect(marked).to_be_in_viewport()
        expect(marked.locator(".then")).to_contain_text(f"of {rule['orders']:,} order")
        expect(marked.locator(".when b")).to_have_count(len(rule.get("when", {})))
        expect(page.locator("#rules")).not_to_contain_text("undefined")


def test_values_that_a_rule_leaves_out_are_named(visitor, page, serve, write_net, plain):
    codes = [f"c{number}" for number in range(30)]
    rules = [{"when": {"code": codes[1:]}, "best": "a"}, {"best": "b"}]
    net = write_net([plain("code", *codes), {"name": "seat", "values": ["a", "b"], "rules": rules}])
    visitor.visit(serve(net, "--show-rules"))
    inspect(visitor, "Seat")
    expect(page.locator(".when").first).to_have_text("When Code is anything but c0")
    expect(page.locator(".applies .when")).to_have_text("Otherwise")


def test_a_public_service_has_no_rules_view(visitor, serve, shop_model):
    visitor.visit(serve(shop_model)).choose(line="city")
    assert visitor.chosen == {"line": "city"}
    expect(visitor.button("Rules")).to_be_hidden()
