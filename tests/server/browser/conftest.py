"""One Chromium for all tests, a visitor who uses the page, and sites on another origin."""

import csv
import functools
import http.server
import json
import shutil
import signal
import threading
from urllib.parse import urlencode

import pytest

PATIENCE = 30_000  # milliseconds; only a failing test waits this long
PHONE = {"width": 360, "height": 640}

# Holds back the answers to questions that mention a text, until release() is called.
HOLD = """text => {
  const realFetch = fetch;
  const gate = new Promise(open => window.release = () => { window.fetch = realFetch; open(); });
  window.fetch = async (address, request) => {
    if (!request.body?.includes(text)) return realFetch(address, request);
    const response = await realFetch(address, { ...request, signal: undefined });
    const body = await response.json();
    window.held = (window.held ?? 0) + 1;
    await gate;
    return { ok: response.ok, headers: response.headers, json: async () => body };
  };
}"""


class Visitor:
    """Each action waits until the service's answer is shown."""

    def __init__(self, page):
        self.page = page
        self.dialog = page.get_by_role("dialog")
        self.notices = page.get_by_role("alert")
        self.summary = page.get_by_role("region", name="Your product")

    def card(self, name):
        return self.page.locator(f"[data-name={json.dumps(name, ensure_ascii=False)}]")

    def option(self, name, value):
        return self.card(name).locator(f"[data-value={json.dumps(value, ensure_ascii=False)}]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def wait(self):
        self.page.locator(".view[aria-busy=false]").wait_for(state="attached")
        return self

    def open(self, address):
        self.page.goto(address)
        return self.wait()

    def visit(self, service, **choices):
        return self.open(f"{service.url}#{urlencode(choices)}")

    def click(self, name):
        self.button(name).click()
        self.wait()

    def choose(self, **choices):
        for name, value in choices.items():
            self.option(name, value).click()
            self.wait()

    def apply(self, place=0):
        self.dialog.get_by_role("button", name="Apply").nth(place).click()
        self.wait()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def enter(self, field, text):
        field.fill(text)
        self.press("Enter")

    def search(self, text):
        self.page.get_by_label("Search options").fill(text)

    def shown(self, states="chosen suggested forced"):
        """The values that are marked with one of the states."""
        pairs = self.page.locator("[role=option]").evaluate_all(
            """(tiles, states) => tiles
                .filter(tile => states.includes(tile.dataset.state))
                .map(tile => [tile.closest('section').dataset.name, tile.dataset.value])""",
            states.split(),
        )
        return dict(pairs)

    @property
    def chosen(self):
        return self.shown("chosen")

    def download(self, kind):
        with self.page.expect_download() as started:
            self.click(f"Download {kind}")
        return started.value.path()

    def use_phone(self):
        self.page.set_viewport_size(PHONE)
        return self

    def hold_answers(self, text="choices"):
        self.page.evaluate(HOLD, text)

    def release_answers(self):
        self.page.evaluate("() => { release(); return new Promise(done => setTimeout(done)); }")
        self.wait()

    def return_to_tab(self):
        self.page.evaluate("dispatchEvent(new Event('focus'))")


@pytest.fixture(scope="session")
def browser_context():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    with playwright.sync_playwright() as driver:
        playwright.expect.set_options(timeout=PATIENCE)
        browser = driver.chromium.launch(
            executable_path=chromium,
            args=["--no-first-run", *(f"--disable-{feature}" for feature in quiet)],
        )
        yield browser.new_context(
            permissions=["clipboard-read", "clipboard-write"],
            locale="en-GB",
            reduced_motion="reduce",
        )


@pytest.fixture
def page(browser_context):
    """A tab that must throw no error, break no policy and call no other machine."""
    page = browser_context.new_page()
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def visitor(page):
    return Visitor(page)


@pytest.fixture
def write_net(tmp_path):
    def write(attributes, kind="co-net"):
        net = {"format": "conet", "version": 1, "kind": kind, "attributes": attributes}
        (tmp_path / "net.json").write_text(json.dumps(net))
        return tmp_path / "net.json"

    return write


@pytest.fixture(scope="session")
def plain():
    """An attribute of a hand-written net, whose first value is the best."""
    return lambda name, *values: {"name": name, "values": values, "rules": [{"best": values[0]}]}


@pytest.fixture(scope="session")
def reload_model():
    def reload(service):
        before = service.get("/v1/model").headers["Conet-Model"]
        service.process.send_signal(signal.SIGHUP)
        service.wait_until(lambda: service.get("/v1/model").headers["Conet-Model"] != before)

    return reload


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        # The strictest kind of host page, which loads only what allows it.
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path):
    """The origin of a web server for the files in tmp_path."""
    handler = functools.partial(QuietFiles, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def embed(visitor, serve, site, tmp_path):
    """Opens a page of another origin that holds some markup, and records the element's events."""

    def open_with(model, markup, lang="en"):
        service = serve(model, "--allow-origin", site)
        (tmp_path / "index.html").write_text(
            f"""<!doctype html><html lang="{lang}"><meta charset="utf-8"><title>Shop</title>
            <script>
              heard = [];
              addEventListener("conet-change", event => heard.push(event.detail));
            </script>
            <script src="{service.url}conet-configurator.js"></script>
            {markup.replace("SERVICE", service.url)}""",
            encoding="utf-8",
        )
        visitor.open(f"{site}/#top")
        return service

    return open_with


@pytest.fixture(scope="session")
def priced_model(make_model, shop_model, root):
    catalogue = root / "examples" / "bikes" / "catalogue.txt"
    options = root / "examples" / "shop" / "options.csv"
    return make_model("constrain", shop_model, catalogue, "--options", options)


@pytest.fixture(scope="session")
def cabinet_model(make_model, tmp_path_factory):
    """Learnt from synthetic orders with a context, a measurement and a list."""
    folder = tmp_path_factory.mktemp("cabinets")
    extras = ["", "light", "light; lock", "mirror", "light"]
    with (folder / "orders.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["market", "wood", "width", "doors", "extras"])
        for order in range(600):
            market, wood = [("NO", "pine"), ("DE", "oak"), ("DE", "oak"), ("NO", "pine")][order % 4]
            width = 400 + 50 * (order % 17)
            doors = "two" if width >= 600 else "one"
            table.writerow(
                [market, "ash" if order % 7 == 0 else wood, width, doors, extras[order % 5]]
            )
    (folder / "rules.txt").write_text(
        'width > 900 -> doors = two\n"extras/mirror" = yes -> wood != ash\n'
    )
    roles = ["--context", "market", "--numeric", "width", "--multi", "extras"]
    return make_model("learn", folder / "orders.csv", *roles, "--constraints", folder / "rules.txt")
