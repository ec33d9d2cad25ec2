"""The configurator page, in Chromium."""

import csv
import json
import re
import signal
from urllib.parse import urlencode

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def card(page, name):
    return page.locator(f"[data-name={json.dumps(name)}]")


def option(page, name, value):
    return card(page, name).locator(f"[data-value={json.dumps(value)}]")


def settled(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    return page


def visit(page, service, **choices):
    page.goto(f"{service.url}#{urlencode(choices)}")
    return settled(page)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settled(page)


def choose(page, name, value):
    option(page, name, value).click()
    settled(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def shown(page, states="chosen suggested forced"):
    """The values that are marked with one of the states."""
    return dict(
        page.evaluate(
            """states => [...document.querySelectorAll('[role=option]')]
                .filter(tile => states.includes(tile.dataset.state))
                .map(tile => [tile.closest('section').dataset.name, tile.dataset.value])""",
            states.split(),
        )
    )


def download(page, kind):
    with page.expect_download() as started:
        click(page, f"Download {kind}")
    return started.value.path()


def write_net(path, attributes):
    net = {"format": "conet", "version": 1, "kind": "co-net", "attributes": attributes}
    path.write_text(json.dumps(net))
    return path


def test_a_choice_shows_the_services_product_and_likelihoods(page, shop):
    choose(visit(page, shop), "line", "road")
    question = {"choices": {"line": "road"}}
    ranking = shop.ask("recommend", question)
    assert shown(page) == shop.ask("complete", question)["completion"]
    assert shown(page, "chosen") == {"line": "road"}
    assert shown(page, "forced") == ranking["forced"] != {}
    best = ranking["recommendations"]["frame"][0]
    expect(option(page, "frame", best["value"])).to_contain_text(f"{best['probability']:.0%}")
    expect(option(page, "frame", "steel")).to_contain_text("Not with Line: road")

    page.wait_for_function("() => document.getAnimations().length === 0")
    looks = {
        page.locator(f".option[data-state={state}]").first.evaluate(
            "tile => getComputedStyle(tile).backgroundColor"
        )
        for state in ("chosen", "suggested", "forced", "ruled-out")
    }
    assert len(looks) == 4


def test_a_ruled_out_option_offers_repairs(page, shop):
    before = {"frame": "carbon", "size": "M"}
    choose(visit(page, shop, **before), "line", "cargo")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Frame: carbon and Line: cargo cannot go together")
    press(page, "Escape")
    expect(dialog).to_be_hidden()
    assert shown(settled(page), "chosen") == before

    choose(page, "line", "cargo")
    promised = dialog.locator("ins").inner_text()
    press(page, "Enter")
    assert shown(page, "chosen") == {"size": "M", "line": "cargo"}
    assert shown(page)["frame"] == promised
    click(page, "Undo")
    assert shown(page, "chosen") == before


def test_undo_redo_reset_and_the_link(page, shop):
    both = {"line": "city", "colour": "sage green"}
    choose(visit(page, shop, line="city"), "colour", "sage green")
    for button, choices in [
        ("Undo", {"line": "city"}),
        ("Redo", both),
        ("Reset", {}),
        ("Undo", both),
    ]:
        click(page, button)
        assert shown(page, "chosen") == choices
    click(page, "Copy link")
    expect(page.get_by_text("Link copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    page.goto("about:blank")
    page.goto(link)
    assert shown(settled(page), "chosen") == both


def test_an_outdated_link_keeps_what_it_can(page, shop):
    visit(page, shop, frame="carbon", wings="yes", size="XXL", line="cargo")
    click(page, "Cancel")
    assert shown(page, "chosen") == {"frame": "carbon"}
    expect(page.get_by_role("alert")).to_contain_text("Wings: yes and Size: XXL")


def test_a_slow_older_answer_never_overwrites_a_newer_one(page, shop):
    # The answers about cargo bikes are held back, and ignore the page's attempt to abort them.
    page.add_init_script("""
        const realFetch = fetch;
        const gate = new Promise(open => window.openGate = open);
        window.held = 0;
        window.fetch = async (path, options) => {
          const response = await realFetch(path, { ...options, signal: undefined });
          if (!options.body?.includes('cargo')) return response;
          const body = await response.json();
          window.held++;
          await gate;
          return { ok: true, headers: response.headers, json: async () => body };
        };""")
    option(visit(page, shop), "line", "cargo").click()
    page.wait_for_function("() => window.held === 2")
    choose(page, "line", "road")
    page.evaluate("() => { openGate(); return new Promise(done => setTimeout(done)); }")
    assert shown(page) == shop.ask("complete", {"choices": {"line": "road"}})["completion"]
    assert page.url.endswith("#line=road")


def test_the_keyboard_is_enough(page, shop):
    press(visit(page, shop), "/")
    page.keyboard.type("child")
    expect(page.get_by_role("listbox")).to_have_count(1)
    press(page, "Enter", "End", "Space")
    assert shown(page, "chosen") == {"child_seat": "yes"}
    expect(option(page, "child_seat", "yes")).to_be_focused()
    press(page, "ArrowLeft", "Enter")
    assert shown(page, "chosen") == {"child_seat": "no"}
    press(page, "Delete")
    assert shown(page, "chosen") == {}
    press(page, "Control+z")
    assert shown(page, "chosen") == {"child_seat": "no"}
    press(page, "Tab", "Tab")
    expect(page.get_by_role("button", name="Copy link")).to_be_focused()


def test_the_net_and_its_rules(page, shop):
    attributes = shop.get("/v1/model").json["attributes"]
    (brakes,) = (attribute for attribute in attributes if attribute["name"] == "brakes")
    click(visit(page, shop), "Rules")
    expect(page.get_by_role("radio")).to_have_count(len(attributes))
    expect(page.locator(".edge")).to_have_count(sum(len(each["parents"]) for each in attributes))
    page.get_by_role("radio", name="Brakes").locator("text").click()
    expect(page.locator(".edge.parent")).to_have_count(len(brakes["parents"]))
    expect(page.locator(".rule .then bdi")).to_have_text([rule["best"] for rule in brakes["rules"]])
    expect(page.locator(".rule.applies")).to_have_count(1)
    press(page, "ArrowRight")
    expect(page.get_by_role("radio", checked=True)).to_be_focused()
    expect(page.get_by_role("combobox")).not_to_have_value("Brakes")


def test_hostile_names_stay_text(page, serve, conet, hostile_model, hostile_values):
    service = serve(hostile_model, "--title", "<i>Shop</i>")
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, service)
    expect(page.get_by_role("heading", level=1)).to_have_text("<i>Shop</i>")
    choices = {name: values[1] for name, values in hostile_values.items()}
    for name, value in choices.items():
        card(page, name).get_by_role("option").filter(has_text=value.strip("\u202e")).click()
        settled(page)
    # "3" was chosen last, although JavaScript puts such a key first.
    expect(page.get_by_role("dialog").locator("del")).to_have_text(choices["12"])
    expect(page.get_by_role("dialog")).to_contain_text("\\u202egnp.exe")
    press(page, "Enter")
    page.reload()
    product = {**choices, "12": hostile_values["12"][0]}
    assert shown(settled(page)) == product

    assert json.loads(download(page, "JSON").read_text())["completion"] == product
    table = download(page, "CSV")
    with table.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file)) == [{**product, "constructor": "'@SUM(1)"}]
    conet("complete", hostile_model, "--input", table)

    for view in ("Configure", "Rules"):
        click(page, view)
        assert next(iter(hostile_values)) in page.locator("main").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(page.locator("main img, main script, h1 i")).to_have_count(0)
    assert page.evaluate("window.pwned") is None


def test_a_hand_written_net_has_no_likelihoods_and_can_be_stuck(page, serve, root):
    visit(page, serve(root / "examples" / "paper" / "example3.cp-net.json"))
    expect(page.get_by_role("alert")).to_contain_text("cannot settle A and B")
    choose(page, "A", "na")
    assert shown(page, "suggested") == {"B": "nb"}
    expect(card(page, "B")).to_contain_text("Best when A is na")
    expect(page.locator("main")).not_to_contain_text(re.compile("%|cannot settle"))


def test_many_attributes_and_long_lists_can_be_searched(page, serve, tmp_path):
    attributes = [
        {"name": f"v{number}", "values": ["on", "off"], "rules": [{"best": "on"}]}
        for number in range(150)
    ]
    paints = [f"paint {number}" for number in range(5000)]
    attributes.append({"name": "paint", "values": paints, "rules": [{"best": "paint 77"}]})
    visit(page, serve(write_net(tmp_path / "net.json", attributes)))
    expect(card(page, "paint").get_by_role("option")).to_have_count(8)
    click(page, "Show 200 more values")
    expect(card(page, "paint").get_by_role("option")).to_have_count(208)
    page.get_by_label("Search attributes").fill("T 4999")
    expect(page.get_by_role("option")).to_have_text(["paint 4999"])
    choose(page, "paint", "paint 4999")
    page.get_by_label("Search attributes").fill("")
    page.locator(".filter[data-state=chosen]").click()
    expect(page.get_by_role("listbox")).to_have_count(1)
    click(page, "Rules")
    expect(page.locator("#graph-caption")).to_contain_text("1 of 151 attributes")


def test_the_page_follows_a_reload_and_outlasts_a_failure(page, serve, tmp_path):
    def offer(*values):
        colour = {"name": "colour", "values": values, "rules": [{"best": values[0]}]}
        return write_net(tmp_path / "net.json", [colour])

    service = serve(offer("red", "blue"))
    visit(page, service)
    offer("red", "blue", "green")
    service.process.send_signal(signal.SIGHUP)
    assert "reloaded" in service.process.stderr.readline()
    choose(page, "colour", "blue")
    expect(page.get_by_role("option")).to_have_text(["red", "blue", "green"])

    page.route("**/v1/complete", lambda route: route.abort(), times=1)
    choose(page, "colour", "green")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    click(page, "Try again")
    assert shown(page, "chosen") == {"colour": "green"}


def test_the_page_works_under_a_path_prefix(page, shop):
    def proxy(route):
        _, prefix, path = route.request.url.partition("/bikes/build")
        assert prefix
        reply = shop.request(route.request.method, path, route.request.post_data)
        route.fulfill(status=reply.status, headers=dict(reply.headers), body=reply.body)

    page.route("**/*", proxy)
    page.goto(f"{shop.url}bikes/build/#line=cargo")
    assert shown(settled(page), "chosen") == {"line": "cargo"}
