"""A service that changes its model, fails or hangs while the page is open."""

import shutil

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

# Lets a test end the waits that are longer than a few seconds, without waiting.
TIMERS = """
  const realTimeout = setTimeout, realClear = clearTimeout, long = new Map();
  window.setTimeout = (action, delay) => {
    const timer = realTimeout(action, delay);
    if (delay > 5000) long.set(timer, action);
    return timer;
  };
  window.clearTimeout = timer => { long.delete(timer); realClear(timer); };
  window.setInterval = action => { window.tick = action; };
  window.runOutOfTime = () => long.forEach(action => action());
"""


@pytest.fixture
def changing(serve, conet, shop_model, root, tmp_path, reload_model):
    """The bikes, and a way to add rules to their catalogue."""
    model = shutil.copy(shop_model, tmp_path / "live.json")
    service = serve(model, "--show-rules")

    def add_rules(rules):
        catalogue = (root / "examples" / "bikes" / "catalogue.txt").read_text()
        (tmp_path / "new.txt").write_text(catalogue + rules)
        conet("constrain", shop_model, "new.txt", "-o", model)
        reload_model(service)

    return service, add_rules


def test_a_reload_is_announced_and_keeps_the_focus(visitor, page, changing):
    service, add_rules = changing
    page.add_init_script(TIMERS)
    visitor.visit(service).choose(size="M", display="LED")
    add_rules("size = M -> lights != clip-on")
    page.evaluate("tick()")
    expect(visitor.notices).to_contain_text("was updated")
    expect(visitor.option("lights", "clip-on")).to_contain_text("Not with Size: M")
    expect(visitor.option("display", "LED")).to_be_focused()
    expect(visitor.notices).to_be_in_viewport(ratio=1)
    visitor.choose(line="city")
    expect(visitor.notices).to_be_in_viewport(ratio=1)
    visitor.click("Rules")
    expect(visitor.notices).to_be_in_viewport(ratio=1)
    visitor.click("Dismiss")
    expect(visitor.notices).to_be_empty()


def test_a_withdrawn_value_costs_no_other_choice(visitor, page, changing):
    service, add_rules = changing
    visitor.visit(service, colour="cream", display="LED", size="M")
    add_rules("colour != cream")
    visitor.choose(line="city")
    expect(visitor.notices).to_contain_text("left out: Colour: cream.")
    assert visitor.chosen == {"display": "LED", "size": "M", "line": "city"}

    add_rules("size = M -> display != LED")
    visitor.return_to_tab()
    expect(visitor.dialog).to_contain_text("Display: LED and Size: M cannot go together")
    visitor.click("Cancel")
    assert visitor.chosen == {"display": "LED", "line": "city"}
    assert page.url.endswith("#display=LED&line=city")


def test_a_value_that_the_new_model_lacks_is_no_failure(
    visitor, page, serve, write_net, plain, reload_model
):
    service = serve(
        write_net([plain("colour", "red", "blue"), plain("size", "S", "M")]), "--show-rules"
    )
    visitor.visit(service, colour="blue")
    write_net([plain("colour", "green", "red"), plain("size", "S", "M")])
    reload_model(service)
    visitor.choose(size="M")
    expect(visitor.notices).to_contain_text("left out: Colour: blue")
    expect(visitor.button("Try again")).to_be_hidden()
    assert visitor.shown() == {"colour": "green", "size": "M"}
    visitor.click("Rules")
    page.get_by_role("combobox").select_option("Colour")
    expect(page.locator(".rule bdi")).to_have_text("green")


def test_a_service_that_hangs_gets_a_message_and_a_retry(visitor, page, shop):
    page.add_init_script(TIMERS)
    visitor.visit(shop)
    page.route("**/v1/complete", lambda _: None)
    with page.expect_request("**/v1/complete"):
        visitor.option("line", "city").click()
    page.evaluate("runOutOfTime()")
    expect(visitor.notices).to_contain_text("taking too long")
    expect(page.locator(".cards")).to_have_css("opacity", "1")
    page.unroute_all(behavior="ignoreErrors")
    visitor.click("Try again")
    assert visitor.chosen == {"line": "city"}
    expect(visitor.notices).to_be_empty()


def test_the_notice_goes_when_the_service_is_back(visitor, page, shop):
    visitor.visit(shop)
    page.route("**/v1/*", lambda route: route.abort())
    visitor.choose(line="city")
    expect(visitor.notices).to_contain_text("cannot be reached")
    page.unroute_all(behavior="ignoreErrors")
    visitor.return_to_tab()
    expect(visitor.notices).to_be_empty()
    assert visitor.wait().chosen == {"line": "city"}


def test_nothing_can_be_downloaded_before_there_is_a_product(visitor, page, shop):
    page.route("**/v1/model", lambda route: route.abort(), times=1)
    visitor.visit(shop, line="city")
    expect(visitor.notices).to_contain_text("cannot be reached")
    expect(visitor.button("Download CSV")).to_be_hidden()
    visitor.click("Try again")
    assert "city" in visitor.download("CSV").read_text()
