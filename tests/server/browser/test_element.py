"""<conet-configurator> on a page of another origin, and the example shop."""

import shutil

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_it_reports_products_and_leaves_its_host_alone(visitor, page, embed, shop_model, site):
    service = embed(
        shop_model,
        """<style>
             button, h2 { color: rgb(255, 0, 0) !important; display: inline }
             conet-configurator { --conet-accent: rgb(90, 0, 90) }
           </style>
           <p class="hint option">Our own text</p>
           <conet-configurator src="SERVICE" choices='{"size": "M"}'></conet-configurator>""",
    )
    entries = page.evaluate("history.length")
    visitor.choose(line="road")
    choices = {"size": "M", "line": "road"}
    first, second = page.evaluate("heard")
    assert (first["choices"], second["choices"]) == ({"size": "M"}, choices)
    assert second["product"] == service.ask("complete", {"choices": choices})["completion"]
    assert (page.url, page.evaluate("history.length")) == (f"{site}/#top", entries)
    expect(visitor.option("line", "road")).to_have_css("background-color", "rgb(90, 0, 90)")
    expect(visitor.card("line").get_by_role("heading")).not_to_have_css("color", "rgb(255, 0, 0)")
    expect(page.get_by_text("Our own text")).to_have_css("font-size", "16px")
    page.get_by_text("Our own text").click()
    visitor.press("Control+z")
    assert visitor.chosen == choices

    page.evaluate(
        "link => document.querySelector('conet-configurator').choices = link", first["link"]
    )
    page.wait_for_function("() => heard.length === 3")
    assert visitor.chosen == {"size": "M"}


def test_locked_choices_stay(visitor, page, embed, shop_model):
    embed(
        shop_model,
        """<conet-configurator src="SERVICE" locked="line=cargo" choices="line=road&size=M">
           </conet-configurator>""",
    )
    expect(visitor.card("line").get_by_role("option")).to_have_text(["cargo"])
    visitor.choose(frame="carbon")
    expect(visitor.dialog).to_contain_text("Line: cargo and Frame: carbon cannot go together")
    expect(visitor.dialog.get_by_role("button")).to_have_text(["Cancel"])
    visitor.click("Cancel")
    visitor.click("Reset")
    last = page.evaluate("heard.at(-1)")
    assert (last["choices"], last["product"]["line"]) == ({}, "cargo")


def test_two_elements_and_properties_set_early(page, embed, shop_model):
    embed(
        shop_model,
        """<conet-configurator src="SERVICE"></conet-configurator>
           <script>document.body.firstElementChild.choices = { line: "city" }</script>""",
    )
    page.evaluate("""() => {
      const second = document.createElement("conet-configurator");
      second.choices = [["line", "road"]];
      document.body.append(second);
    }""")
    expect(page.locator(".option[data-state=chosen] bdi")).to_have_text(["city", "road"])


def test_texts_numbers_and_money_are_the_hosts(visitor, page, embed, priced_model):
    texts = '{"total": "Summe", "budget": "Höchstens", "someChosen": "{chosen} von {count}"}'
    markup = f"""<conet-configurator currency="EUR" texts='{texts}'></conet-configurator>"""
    embed(priced_model, markup, lang="de")
    visitor.choose(line="cargo")
    price = f"{page.evaluate('heard.at(-1).price'):,}".replace(",", ".")
    expect(page.locator(".total")).to_have_text(f"Summe{price} €")
    expect(visitor.summary).to_contain_text("1 von 1")
    expect(visitor.option("line", "cargo")).to_contain_text(" %")
    visitor.enter(page.get_by_label("Höchstens"), "9.999,50 €")
    assert page.evaluate("heard.at(-1).link") == "line=cargo&!budget=9999.5"


def test_a_context_from_the_host_is_used_and_not_asked(visitor, page, embed, cabinet_model):
    embed(
        cabinet_model,
        '<conet-configurator src="SERVICE" context="market=NO&day=1"></conet-configurator>',
    )
    expect(visitor.card("market")).to_have_count(0)
    assert visitor.shown()["wood"] == "pine"
    page.evaluate("document.querySelector('conet-configurator').context = { market: 'DE' }")
    expect(visitor.option("wood", "oak")).to_have_attribute("data-state", "suggested")


def test_the_example_shop_fills_its_basket(
    visitor, page, serve, site, priced_model, root, tmp_path
):
    service = serve(priced_model, "--allow-origin", site)
    shutil.copytree(root / "examples" / "shop", tmp_path, dirs_exist_ok=True)
    index = tmp_path / "index.html"
    index.write_text(index.read_text().replace("http://127.0.0.1:8080/", service.url))
    visitor.open(site)
    visitor.hold_answers()
    visitor.option("line", "city").click()
    visitor.button("Add to basket").click()
    expect(visitor.button("Basket (0)")).to_be_visible()
    visitor.release_answers()
    visitor.click("Basket (1)")
    expect(page.locator("#items")).to_contain_text("A city bike")
    visitor.click("Remove")
    visitor.click("Close")
    prices = []
    for line in ("cargo", "road"):
        visitor.choose(line=line)
        visitor.click("Add to basket")
        prices.append(service.ask("complete", {"choices": {"line": line}})["price"])
    visitor.click("Basket (2)")
    expect(page.locator("#sum")).to_have_text(f"€{sum(prices):,.2f}")
    visitor.button("Change").first.click()
    expect(visitor.option("line", "cargo")).to_have_attribute("data-state", "chosen")
    visitor.choose(size="S")
    visitor.click("Update the basket")
    page.reload()
    visitor.wait().click("Basket (2)")
    expect(page.locator("#items li").first).to_contain_text("size S")
    visitor.button("Remove").first.click()
    expect(page.locator("#sum")).to_have_text(f"€{prices[1]:,.2f}")

    # Another tab adds a bike, whose stored price counts for nothing.
    visitor.button("Change").click()
    visitor.click("Leave the basket as it is")
    page.evaluate("""() => {
      const [bike] = JSON.parse(localStorage.basket);
      localStorage.basket = JSON.stringify([bike, { ...bike, id: "other", price: 1 }]);
    }""")
    visitor.click("Add to basket")
    visitor.click("Basket (3)")
    expect(page.locator("#sum")).to_have_text(f"€{3 * prices[1]:,.2f}")

    page.route(f"{service.url}**", lambda route: route.abort())
    page.reload()
    expect(page.get_by_text("The configurator is not here yet")).to_be_visible()
    visitor.button("Basket (3)").click()
    expect(page.get_by_text("No price just now")).to_have_count(3)
