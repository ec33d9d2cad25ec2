"""The main flow in Firefox. Playwright drives only its own build, so this uses Marionette."""

import shutil
import socket

import pytest

marionette_driver = pytest.importorskip("marionette_driver")

PATIENCE = 120  # seconds; only a failing test waits this long


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("no Firefox")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    client = marionette_driver.marionette.Marionette(
        bin=program,
        port=port,
        headless=True,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
        startup_timeout=PATIENCE,
    )
    try:
        client.start_session()
        yield client
    finally:
        client.instance.close(clean=True)
        client.instance = None
        client.client.close()


def test_choosing_repairing_and_going_back(firefox, shop):
    def find(selector):
        script = """return [...document.querySelector("conet-configurator").shadowRoot
            ?.querySelectorAll(".view[aria-busy=false] " + arguments[0]) ?? []]"""
        return firefox.execute_script(script, [selector])

    def until(condition):
        return marionette_driver.Wait(firefox, PATIENCE, 0.02).until(lambda _: condition())

    def click(selector):
        until(lambda: find(selector))[0].click()

    def shows(*values):
        tiles = "[role=option][data-state=chosen]"
        until(lambda: [tile.get_attribute("data-value") for tile in find(tiles)] == list(values))

    firefox.navigate(f"{shop.url}#size=M")
    click("[data-value=carbon]")
    shows("carbon", "M")
    click("[data-value=cargo]")
    assert "cannot go together" in until(lambda: find("dialog[open] p"))[0].text
    click("dialog[open] .repair")
    shows("cargo", "M")
    product = shop.ask("complete", {"choices": {"size": "M", "line": "cargo"}})["completion"]
    assert [value.text for value in find(".line bdi")] == [
        value for value in product.values() if value != "no"
    ]
    assert (
        find("[data-value=cargo]")[0].value_of_css_property("background-color")
        == "rgb(13, 107, 87)"
    )
    firefox.execute_script("history.back()")
    shows("carbon", "M")
    assert firefox.get_url().endswith("#size=M&frame=carbon")
