"""Products as customers think of them: a quote for each market, and a feature model's tree."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

TREE = """features
    Computer {abstract true}
        mandatory
            Processor
                alternative
                    Fast
                        alternative
                            F1
                            F2
                    Slow
                        alternative
                            S1
                            S2
            Storage
                mandatory
                    Cable
                    Disk
                        or
                            SSD
                            HDD
        optional
            Sound
                optional
                    Speakers
            Fan
constraints
    F2 => Fan
"""


@pytest.fixture(params=["desktop", "phone"])
def anywhere(request, visitor):
    return visitor.use_phone() if request.param == "phone" else visitor


def cards(page):
    return page.locator(".attribute h2").all_inner_texts()


def amounts(page):
    """The quote's lines, and then its total."""
    texts = page.locator(".line .amount, .total b").all_text_contents()
    return [float("".join(c for c in text if c in "-.0123456789")) for text in texts if text]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_tree_has_cards_for_groups_and_details_under_what_is_chosen(
    visitor, page, serve, make_model, tmp_path
):
    (tmp_path / "tree.uvl").write_text(TREE)
    visitor.visit(serve(make_model("learn", "--constraints", tmp_path / "tree.uvl")))
    assert {"Processor", "Disk", "More options"} <= set(cards(page))
    assert not {"Fast", "Slow", "Storage"} & set(cards(page))
    expect(page.locator("h2.group")).to_have_text(["Storage"])
    expect(visitor.card("Disk").get_by_role("checkbox")).to_have_count(2)
    expect(page.locator(".view")).not_to_contain_text("%")

    visitor.choose(Processor="Fast", Fast="F2")
    expect(visitor.option("Computer", "Fan")).to_have_attribute("data-state", "forced")
    for part in ("F2", "Fan", "Cable"):
        expect(visitor.summary).to_contain_text(part)
    expect(visitor.option("Processor", "Slow")).not_to_have_attribute("data-state", "ruled-out")
    visitor.choose(Processor="Slow")
    assert page.url.endswith("#Slow=yes")
    assert {"Fast", "Slow"} & set(cards(page)) == {"Slow"}
    expect(visitor.summary).not_to_contain_text("F2")

    visitor.search("processor")
    visitor.press("Enter")
    assert cards(page) == ["Processor", "Fast", "Slow"]
    visitor.choose(Fast="F1")
    assert page.url.endswith("#F1=yes")
    assert visitor.chosen == {"Processor": "Fast", "Fast": "F1"}
    visitor.click("Clear Processor")
    assert visitor.chosen == {}


@pytest.fixture(scope="module")
def computers(make_model, data):
    return make_model("learn", "--constraints", data / "feature-models" / "pc-richmond.uvl")


def test_a_real_computer(anywhere, page, serve, computers):
    anywhere.visit(serve(computers))
    assert len(cards(page)) < 40
    expect(page.locator(".pager")).to_be_hidden()
    anywhere.choose(**{"Processor": "Intel Core i5", "Intel Core i5": "i5-7500 Kaby Lake"})
    expect(anywhere.summary).to_contain_text("i5-7500 Kaby Lake")
    anywhere.choose(Processor="Intel Pentium")
    expect(anywhere.dialog).to_be_hidden()
    expect(anywhere.summary).to_contain_text("G4")
    assert fits(page)


@pytest.fixture(scope="module")
def caravans(make_model, data, tmp_path_factory):
    """The synthetic caravans, with a currency for each market."""
    source, folder = data / "caravans", tmp_path_factory.mktemp("caravans")
    codes = {"market": "currency", "UK": "GBP", "NO": "NOK", "SE": "SEK"}
    rows = (source / "prices_by_market.csv").read_text().splitlines()
    prices = [f"{row},{codes.get(row.split(',')[2], 'EUR')}\n" for row in rows]
    (folder / "prices.csv").write_text("".join(prices))
    header, *orders = (source / "export.csv").read_text().splitlines()
    first, last = (header.split(";").index(name) for name in ("market", "socket"))
    kept = [",".join(row.split(";")[first : last + 1]) + "\n" for row in [header, *orders[::8]]]
    (folder / "orders.csv").write_text("".join(kept))
    return make_model(
        *("learn", folder / "orders.csv", "--context", "market"),
        *("--constraints", source / "rules.txt", "--constraints", source / "packages.txt"),
        *("--options", folder / "prices.csv"),
    )


def test_a_caravan_in_two_markets(anywhere, page, serve, caravans):
    service = serve(caravans, "--currency=USD")
    anywhere.visit(service, family="caravan")
    expect(anywhere.summary).to_contain_text("Choose Market to see prices")
    for place in (page.locator(".cards"), anywhere.summary):
        expect(place).not_to_contain_text("Gearbox")

    anywhere.choose(market="DE")
    premium = anywhere.option("trim", "Premium")
    premium.scroll_into_view_if_needed()
    expect(premium.locator(".price")).to_have_text("€5,900")
    expect(premium.locator(".brings")).to_contain_text("Pack media")
    expect(anywhere.card("market").locator(".price")).to_have_count(0)
    anywhere.enter(page.get_by_role("textbox", name="Budget"), "45000")

    anywhere.choose(market="NO")
    expect(anywhere.dialog).to_be_hidden()
    expect(anywhere.notices).to_contain_text("Budget: €45,000")
    quote = service.ask("complete", {"choices": {"family": "caravan", "market": "NO"}})
    *lines, total = amounts(page)
    assert sum(lines) == pytest.approx(total) == quote["price"]
    expect(page.locator(".total")).to_contain_text("NOK")
    expect(anywhere.summary).to_contain_text("Discount")
    assert fits(page)

    anywhere.search("gearbox")
    expect(anywhere.card("gearbox")).to_contain_text("Does not apply")
    page.emulate_media(media="print")
    expect(page.locator(".cards")).to_be_hidden()
    assert page.locator(".lines").evaluate("list => list.scrollHeight === list.clientHeight")


def test_an_alternative_is_taken_as_it_was_shown(visitor, page, serve, priced_model):
    service = serve(priced_model)
    visitor.visit(service, line="city")
    with page.expect_response(
        lambda reply: '"distinct"' in (reply.request.post_data or "")
    ) as sent:
        visitor.button("Alternatives").click()
    answer = sent.value.json()
    other = answer["runners_up"][-1]
    assert (
        sum(answer["completion"][name] != value for name, value in other["completion"].items()) > 1
    )
    visitor.button("Take this one").last.click()
    expect(page.locator(".total b")).to_have_text(f"{other['price']:,}")
    page.wait_for_function("() => location.hash.includes('&')")
    assert page.evaluate("configurator.result.product") == other["completion"]
    visitor.wait().click("Undo")
    assert visitor.chosen == {"line": "city"}


@pytest.mark.parametrize(
    ("exactness", "shown"), [({"exact": False}, False), ({"exact": False, "margin": 0.013}, True)]
)
def test_a_percentage_is_exact_or_has_its_margin(visitor, page, shop, exactness, shown):
    def roughen(route):
        response = route.fetch()
        route.fulfill(response=response, json=response.json() | exactness)

    page.route("**/v1/recommend", roughen)
    visitor.visit(shop)
    assert (page.locator(".chance").count() > 0) == shown
    assert ("off by 2%" in visitor.summary.text_content()) == shown


def test_the_nearest_units_in_stock_say_how_they_differ(visitor, page, serve, shop_model, tmp_path):
    (tmp_path / "stock.csv").write_text("unit,line,size\nA1,cargo,L\nB2,cargo,M\n")
    visitor.visit(serve(shop_model, "--stock", tmp_path / "stock.csv"), line="cargo", size="M")
    visitor.click("In stock")
    units = page.get_by_role("list", name="In stock").get_by_role("listitem")
    expect(units).to_contain_text(["B2Has all that you chose", "A1Size: L"])
    visitor.button("Take this one").last.click()
    expect(visitor.option("size", "L")).to_have_attribute("data-state", "chosen")
